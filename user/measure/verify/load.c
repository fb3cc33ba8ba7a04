// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "measure/verify/load.h"

#define LONG_READ_BYTES (64UL << 10)
#define MESSAGE_BYTES 100

int load_open(struct load *load, struct error *err)
{
	*load = (struct load){
		.full = open("/dev/full", O_WRONLY | O_CLOEXEC),
		.zero = open("/dev/zero", O_RDONLY | O_CLOEXEC),
		.pipe = { -1, -1 },
		.sockets = { -1, -1 },
		.buffer = xcalloc(1, LONG_READ_BYTES),
	};
	if (load->full < 0 || load->zero < 0)
		return error_set(err, -ENOENT, "cannot open /dev/full and /dev/zero: %m");
	if (pipe2(load->pipe, O_CLOEXEC) ||
	    socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, load->sockets))
		return error_set(err, -errno, "cannot make a pipe and a socket: %m");
	load_long_read(load, 1);
	return 0;
}

void load_close(struct load *load)
{
	const int fds[] = {
		load->full, load->zero, load->pipe[0], load->pipe[1], load->sockets[0], load->sockets[1],
	};

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		if (fds[i] >= 0)
			close(fds[i]);
	free(load->buffer);
}

void load_count(const struct load *load, unsigned long times)
{
	while (times-- && write(load->full, load->buffer, 1) < 0)
		;
}

void load_long_read(const struct load *load, unsigned long times)
{
	while (times-- && read(load->zero, load->buffer, LONG_READ_BYTES) > 0)
		;
}

void load_short_read(const struct load *load, unsigned long times)
{
	while (times-- && read(load->zero, load->buffer, 1) > 0)
		;
}

static bool pass_message(const struct load *load, const int *ends)
{
	return write(ends[1], load->buffer, MESSAGE_BYTES) > 0 &&
	       read(ends[0], load->buffer, MESSAGE_BYTES) > 0;
}

void load_mixed(const struct load *load, unsigned long times)
{
	while (times-- && pass_message(load, load->pipe) && pass_message(load, load->sockets)) {
		volatile char *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
		struct stat st;

		if (page != MAP_FAILED) {
			*page = 1;
			munmap((void *)page, 1);
		}
		if (fd >= 0) {
			fstat(fd, &st);
			close(fd);
		}
	}
}

void load_instructions(const struct load *load UNUSED, unsigned long times)
{
	unsigned long turns = times / 2;

#if defined(__x86_64__)
	asm volatile("1: dec %0; jnz 1b" : "+r" (turns) : : "cc");
#elif defined(__aarch64__)
	asm volatile("1: subs %0, %0, #1; b.ne 1b" : "+r" (turns) : : "cc");
#elif defined(__powerpc64__)
	asm volatile("1: addic. %0, %0, -1; bne 1b" : "+r" (turns) : : "cr0", "xer");
#else
	while (turns--)
		asm volatile("");
#endif
}
