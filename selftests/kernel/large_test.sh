#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A guest of eight CPUs, which gets a ninth, stands for a large machine.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

NINTH=/sys/devices/system/cpu/cpu8/online

# The workload has to get the limit that fncost got.
few_files() {
	# shellcheck disable=SC3045 # busybox has it
	(ulimit -Sn 7 && exec "$@")
}

more_cpus_than_open_files() {
	expect 0 fixture_leaf few_files fncost stat --per-cpu --threads 8 -f fixture_leaf -- \
		dd of=/dev/fncost_fixture if=job &&
	expect 0 'open files +7 ' few_files fncost stat -f fixture_leaf -- cat /proc/self/limits &&
	few_files fncost sched record -o sched.fnc -r 2 -- true &&
	fncost sched report sched.fnc >report.txt && ! grep -i 'open files' report.txt
}

cpu_that_is_plugged_in_is_timed() {
	grep -qw possible_cpus=9 /proc/cmdline || ktap_skip "needs a CPU to plug in"
	cat >plug.sh <<-END
	touch plug
	for _ in \$(seq 60); do [ -e $NINTH ] || sleep 1; done
	echo 1 >$NINTH && taskset -c 8 dd of=/dev/fncost_fixture if=job
	END
	{ await test -e plug && echo "# plug in a CPU" >&3; } &
	fncost stat --json -a -f fixture_leaf -o out.json -- sh plug.sh &&
	holds out.json '.functions[0] | .calls == 50 and .samples > 0 and .ns_per_call > 0'
}

# selftests/vm/run reads the request there, while a test's own output is held back.
exec 3>&1
echo 'leaf 50 10000' >job
ktap_run more_cpus_than_open_files
ktap_run cpu_that_is_plugged_in_is_timed
ktap_done
