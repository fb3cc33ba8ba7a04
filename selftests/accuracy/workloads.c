// SPDX-License-Identifier: GPL-2.0
/* The workloads of commits.list, and one for entry code. Each takes some milliseconds. */
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define READERS 16
#define CGROUP_DEPTH 8

static int file, there[2], back[2];

static void require(bool ok)
{
	if (ok)
		return;
	perror("workloads");
	exit(1);
}

/* A heap that is empty has no mapping to grow. */
static void move_break(void)
{
	static long start;

	start = start ?: syscall(SYS_brk, syscall(SYS_brk, 0) + 4096);
	require(syscall(SYS_brk, start + 4096) > start && syscall(SYS_brk, start) == start);
}

static void in_child(int unshared)
{
	int status;

	if (!fork())
		_exit(unshared && unshare(unshared));
	require(wait(&status) > 0 && !status);
}

static void fork_and_wait(void)
{
	in_child(0);
}

static void leave_ipc_namespace(void)
{
	in_child(CLONE_NEWIPC);
}

static void write_a_byte(void)
{
	require(pwrite(file, "x", 1, 0) == 1);
}

static void exchange(void)
{
	char byte;

	require(write(there[1], "x", 1) == 1 && read(back[0], &byte, 1) == 1);
}

static void make_a_device(void)
{
	struct ifreq request = { .ifr_flags = IFF_TUN };
	int fd = open("/dev/net/tun", O_RDWR);

	require(fd >= 0 && !ioctl(fd, TUNSETIFF, &request) && !close(fd));
}

/* As glibc makes fstat(). */
static void stat_a_file(void)
{
	struct stat st;

	require(!syscall(SYS_newfstatat, file, "", &st, AT_EMPTY_PATH));
}

static void open_and_close(void)
{
	require(!close(open("/dev/null", O_RDONLY)));
}

static void enter_the_kernel(void)
{
	require(getppid() > 0);
}

static void start_readers(int nr)
{
	char byte;

	require(!pipe(there) && !pipe(back));
	while (nr--) {
		if (fork())
			continue;
		close(there[1]);
		while (read(there[0], &byte, 1) == 1)
			require(write(back[1], &byte, 1) == 1);
		_exit(0);
	}
}

static void enter_cgroups(int depth)
{
	int procs;

	require(!chdir("/sys/fs/cgroup"));
	while (depth--) {
		mkdir("nested", 0755);
		require(!chdir("nested"));
	}
	procs = open("cgroup.procs", O_WRONLY);
	require(write(procs, "0", 1) == 1);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*step)(void);
		int steps, readers, cgroups;
	} workloads[] = {
		{ "brk", move_break, .steps = 2000 },
		{ "fork", fork_and_wait, .steps = 50 },
		{ "write", write_a_byte, .steps = 8000 },
		{ "readers", exchange, .steps = 1000, READERS },
		{ "cgroups", exchange, 1000, 1, CGROUP_DEPTH },
		{ "netdev", make_a_device, .steps = 3 },
		{ "ipc", leave_ipc_namespace, .steps = 10 },
		{ "fstat", stat_a_file, .steps = 12000 },
		{ "close", open_and_close, .steps = 3000 },
		{ "getppid", enter_the_kernel, .steps = 50000 },
	};

	for (size_t i = 0; argc == 2 && i < sizeof(workloads) / sizeof(*workloads); i++) {
		if (strcmp(argv[1], workloads[i].name) != 0)
			continue;
		file = open("/tmp/workload", O_RDWR | O_CREAT, 0600);
		if (workloads[i].cgroups)
			enter_cgroups(workloads[i].cgroups);
		start_readers(workloads[i].readers);
		for (int step = 0; step < workloads[i].steps; step++)
			workloads[i].step();
		close(there[1]);
		while (wait(NULL) > 0)
			;
		return 0;
	}
	fputs("usage: workloads NAME\n", stderr);
	return 2;
}
