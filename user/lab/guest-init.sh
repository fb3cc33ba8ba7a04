#!/fncost/busybox sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The first process of a guest of ab's: runs the job, and sends its results to the host.
job=/fncost/job

# The device of the virtio port named $1. Ports appear a moment after their driver loads.
port() {
	until grep -lsx "$1" /sys/class/virtio-ports/*/name >/fncost/port; do
		usleep 10000
	done
	echo "/dev/$(basename "$(dirname "$(cat /fncost/port)")")"
}

# The disk, or else memory, with the files that the job was given.
mount_scratch() {
	mkdir -p $job/work /fncost/given
	mount --bind $job/work /fncost/given
	{ [ -b /dev/vda ] && mke2fs /dev/vda >/dev/null && mount -t ext2 /dev/vda $job/work; } ||
		mount -t tmpfs tmpfs $job/work
	cp -a /fncost/given/. $job/work
	sync
}

/fncost/busybox mkdir -p /proc /sys /dev /tmp /run /root /etc /bin /usr/bin /fncost/applets
/fncost/busybox mount -t proc proc /proc
for directory in /fncost/applets /bin /usr/bin; do
	/fncost/busybox --install -s $directory
done
export PATH=/fncost/applets HOME=/root
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mkdir /dev/shm /dev/pts
for place in tracefs:/sys/kernel/tracing debugfs:/sys/kernel/debug cgroup2:/sys/fs/cgroup \
	devpts:/dev/pts tmpfs:/dev/shm; do
	mount -t "${place%:*}" "${place%:*}" "${place#*:}"
done
chmod 1777 /tmp
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
ip link set lo up
[ -e /etc/passwd ] || printf 'root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n' >/etc/passwd
for module in /fncost/drivers/*; do
	[ ! -e "$module" ] || insmod "$module"
done

# A sign of life that starts no process.
mkfifo /fncost/never
while echo; do
	# shellcheck disable=SC3045 # busybox has it
	read -r -t 2 _
done >"$(port status)" <>/fncost/never &
files=$(port files)
echo "guest is up"

mount_scratch
PATH=/fncost/with:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:$PATH $job/run
tar -cf - -C $job out >"$files"
reboot -f
