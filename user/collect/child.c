// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/child.h"
#include "collect/hugepages.h"
#include "collect/interrupt.h"
#include "util/alloc.h"

/* How long a child may take to obey a signal. */
#define GRACE_S		3
#define TAIL_BYTES	600
#define KEPT_BYTES	(4 << 20)

static int open_capture(void)
{
	int fd = open(P_tmpdir, O_TMPFILE | O_RDWR | O_APPEND | O_CLOEXEC, 0600);

	return fd >= 0 ? fd : memfd_create("output", MFD_CLOEXEC);
}

/* The last lines that were captured, after a newline; or "". */
static const char *read_tail(int fd, char tail[static TAIL_BYTES + 2])
{
	off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
	off_t start = size > TAIL_BYTES ? size - TAIL_BYTES : 0;
	ssize_t len = size > 0 ? pread(fd, tail + 1, TAIL_BYTES, start) : 0;

	while (len > 0 && tail[len] == '\n')
		len--;
	if (len <= 0)
		return "";
	tail[0] = '\n';
	tail[len + 1] = '\0';
	return (start ? strchr(tail + 1, '\n') : NULL) ?: tail;
}

/* Benchmarks print their results last. */
static char *read_captured(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END), start = size > KEPT_BYTES ? size - KEPT_BYTES : 0;
	size_t room = size > 0 ? (size_t)(size - start) : 0;
	char *text = xcalloc(room + 1, 1);

	for (ssize_t i = pread(fd, text, room, start); i-- > 0;)
		if (!text[i])
			text[i] = ' ';
	return text;
}

static int spawn(char *const *argv, const struct child_options *options, int capture, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attrs;
	sigset_t none;
	int ret;

	posix_spawn_file_actions_init(&actions);
	if (options->no_input)
		posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	if (capture >= 0)
		posix_spawn_file_actions_adddup2(&actions, capture, STDERR_FILENO);
	if (options->output != CHILD_OUTPUT_INHERIT)
		posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

	sigemptyset(&none);
	posix_spawnattr_init(&attrs);
	posix_spawnattr_setsigmask(&attrs, &none);
	posix_spawnattr_setflags(&attrs, POSIX_SPAWN_SETSIGMASK);

	hugepages_lift_refusal(true);
	ret = posix_spawnp(pid, argv[0], &actions, &attrs, argv, environ);
	hugepages_lift_refusal(false);
	posix_spawnattr_destroy(&attrs);
	posix_spawn_file_actions_destroy(&actions);
	return -ret;
}

/* Pass a signal on, or end the child at the deadline. The second time, kill it. */
static int reap(pid_t pid, double deadline, int *status)
{
	int ret = 0;

	while (!waitpid(pid, status, WNOHANG)) {
		int signo = interrupt_wait(deadline);

		if (signo == SIGCHLD)
			continue;
		kill(pid, ret ? SIGKILL : signo ?: SIGTERM);
		ret = ret ?: signo ? -EINTR : -ETIME;
		deadline = clock_now() + GRACE_S;
	}
	return ret;
}

static int explain(const char *name, int ret, int status, int capture, struct error *err)
{
	char tail[TAIL_BYTES + 2];

	/* The terminal signals the child too, and it may have gone first. */
	if (interrupt_signal())
		return error_set(err, -EINTR, "interrupted");
	if (ret)
		return error_set(err, ret, "'%s' was still running when the time was up", name);
	if (WIFSIGNALED(status))
		return error_set(err, -ECHILD, "'%s' was killed by signal %d (%s)%s", name,
				 WTERMSIG(status), strsignal(WTERMSIG(status)),
				 read_tail(capture, tail));
	if (WEXITSTATUS(status))
		return error_set(err, -ECHILD, "'%s' exited with status %d%s", name,
				 WEXITSTATUS(status), read_tail(capture, tail));
	return 0;
}

int child_run(char *const *argv, const struct child_options *options, double *wall_s,
	      struct error *err)
{
	int capture = options->output == CHILD_OUTPUT_CAPTURE ? open_capture() : -1;
	int status = 0, ret;
	sigset_t sigchld;
	double start;
	pid_t pid;

	sigemptyset(&sigchld);
	sigaddset(&sigchld, SIGCHLD);
	sigprocmask(SIG_BLOCK, &sigchld, NULL);
	signal(SIGCHLD, SIG_DFL);

	start = clock_now();
	ret = spawn(argv, options, capture, &pid);
	if (ret) {
		error_format(err, "cannot run '%s': %s; %s", argv[0], strerror(-ret),
			     ret == -ENOENT ? "check its name and PATH, which sudo resets" :
					      "it has to be an executable program");
	} else {
		ret = reap(pid, options->deadline ?: INFINITY, &status);
		*wall_s = clock_now() - start;
		ret = explain(argv[0], ret, status, capture, err);
	}
	if (options->captured) {
		free(*options->captured);
		*options->captured = read_captured(capture);
	}
	if (capture >= 0)
		close(capture);
	return ret;
}
