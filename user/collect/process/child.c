// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/process/child.h"
#include "collect/process/descendants.h"
#include "collect/process/file_limit.h"
#include "collect/process/hugepages.h"

/* How long a child may take to obey a signal. */
#define GRACE_S		3
/* How long it may stay stopped. */
#define STOPPED_S	5
#define MAX_NOTICE_S	600
/* As seldom as the scheduler's statistics are read, since our calls are counted too. */
#define MAX_IDLE_S	10
#define TAIL_BYTES	600

struct child {
	const char *name;
	const struct child_options *options;
	struct capture *capture;	/* NULL for none */
	struct child_outcome outcome;
	pid_t pid;			/* 0 once it has been waited for */
	int status;
	double idle_s;			/* between two looks at its output */
	/* By clock_now(), and INFINITY for never. */
	double began;			/* or when we were last resumed */
	double stopped;
	double notice;
	double deadline;
};

static double after(double start, double seconds)
{
	return seconds ? start + seconds : INFINITY;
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
	file_limit_restore(true);
	ret = posix_spawnp(pid, argv[0], &actions, &attrs, argv, environ);
	file_limit_restore(false);
	hugepages_lift_refusal(false);
	posix_spawnattr_destroy(&attrs);
	posix_spawn_file_actions_destroy(&actions);
	return -ret;
}

/* Returns whether it has ended. Its orphans are our children too, and must not stay zombies. */
static bool reap(struct child *child)
{
	int status;
	pid_t pid;

	while (child->pid && (pid = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED)) > 0) {
		if (pid != child->pid)
			continue;
		child->status = status;
		child->stopped = WIFSTOPPED(status) && !child->options->interactive ? clock_now() :
										     INFINITY;
		if (WIFEXITED(status) || WIFSIGNALED(status)) {
			child->pid = 0;
			descendants_set_command(0);
		}
	}
	return !child->pid;
}

/* Ask, and then kill. One that is stuck in the kernel is left to descendants_end(). */
static void end(struct child *child, int signo)
{
	for (int tries = 0; tries < 2 && child->pid; tries++) {
		double deadline = clock_now() + GRACE_S;

		kill(child->pid, tries ? SIGKILL : signo);
		kill(child->pid, SIGCONT);
		while (!reap(child) && interrupt_wait(deadline) == SIGCHLD)
			;
	}
}

static int PRINTF_LIKE(3, 4) fail(struct child *child, int code, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(child->outcome.failure, sizeof(child->outcome.failure), fmt, args);
	va_end(args);
	return code;
}

/* 0 if it may run on. */
static int judge_time(struct child *child, double now)
{
	const struct child_times *times = &child->options->times;
	bool cut = now >= child->deadline;

	if (now >= child->stopped + STOPPED_S || (cut && isfinite(child->stopped)))
		return fail(child, -ETIMEDOUT, "hung, stopped by SIG%s",
			    sigabbrev_np(WSTOPSIG(child->status)));
	child->outcome.late = now >= after(child->began, times->limit_s) ||
			      (cut && now >= after(child->began, times->overdue_s));
	if (child->outcome.late)
		return fail(child, -ETIMEDOUT, "hung, and was ended after %.*f s",
			    now - child->began < 10, now - child->began);
	return cut ? -ETIME : 0;
}

static double drain_due(const struct child *child)
{
	return child->capture ? capture_due(child->capture, child->idle_s) : INFINITY;
}

static double next_due(const struct child *child)
{
	double limit = after(child->began, child->options->times.limit_s);

	return fmin(fmin(fmin(child->deadline, limit), child->stopped + STOPPED_S),
		    fmin(child->notice, drain_due(child)));
}

/* Returns 0 if it may run on. */
static int do_what_is_due(struct child *child)
{
	const struct child_options *options = child->options;
	double now = clock_now();

	if (interrupt_resumed()) {
		child->outcome.suspended = true;
		child->began = now;
		child->stopped = fmax(child->stopped, now);
		child->notice = after(now, options->times.notice_s);
	}
	if (now >= drain_due(child)) {
		child->outcome.held_up |= capture_drain(child->capture);
		child->idle_s = fmin(2 * child->idle_s, MAX_IDLE_S);
	}
	if (now >= child->notice) {
		options->on_notice(child->name, now - child->began, options->data);
		child->notice = now + fmin(now - child->began, MAX_NOTICE_S);
	}
	return reap(child) ? 0 : judge_time(child, now);
}

static int await(struct child *child)
{
	int ret = 0;

	while (!ret && !reap(child)) {
		int signo = interrupt_wait(next_due(child));

		if (signo == SIGCHLD)
			continue;
		ret = signo ? -EINTR : do_what_is_due(child);
		if (ret)
			end(child, signo ?: SIGTERM);
	}
	return ret;
}

/* Add the last lines that were captured. */
static void quote_output(struct capture *capture, struct error *err)
{
	char *text = capture_text(capture, NULL), *tail = text;
	size_t len = strlen(text);

	while (len && text[len - 1] == '\n')
		text[--len] = '\0';
	if (len > TAIL_BYTES) {
		tail += len - TAIL_BYTES;
		tail += strchr(tail, '\n') ? strcspn(tail, "\n") + 1 : 0;
	}
	if (len)
		error_format(err, "%s\n%s", err->msg, tail);
	free(text);
}

static int explain(struct child *child, int ret, struct error *err)
{
	int status = child->status;

	/* The terminal signals the child too, and it may have gone first. */
	if (interrupt_signal() && ret != -ETIMEDOUT)
		return error_set(err, -EINTR, "interrupted");
	if (ret == -ETIME)
		return error_set(err, ret, "'%s' was still running when the time was up",
				 child->name);
	if (!ret && WIFSIGNALED(status))
		ret = fail(child, -ECHILD, "was killed by signal %d (%s)", WTERMSIG(status),
			   strsignal(WTERMSIG(status)));
	else if (!ret && WEXITSTATUS(status))
		ret = fail(child, -ECHILD, "exited with status %d", WEXITSTATUS(status));
	if (ret)
		error_format(err, "'%s' %s", child->name, child->outcome.failure);
	if (ret && child->capture)
		quote_output(child->capture, err);
	return ret;
}

static int run(struct child *child, char *const *argv, double *wall_s, struct error *err)
{
	const struct child_options *options = child->options;
	double start = clock_now();
	int ret = spawn(argv, options, child->capture ? child->capture->to : -1, &child->pid);

	if (ret) {
		error_format(err, "cannot run '%s': %s; %s", argv[0], strerror(-ret),
			     ret == -ENOENT ? "check its name and PATH, which sudo resets" :
					      "it has to be an executable program");
		return fail(child, ret, "could not be started (%s)", strerror(-ret));
	}
	descendants_set_command(child->pid);
	child->outcome.started = true;
	child->began = start;
	child->notice = after(start, options->times.notice_s);
	ret = await(child);
	*wall_s = clock_now() - start;
	return explain(child, ret, err);
}

int child_run(char *const *argv, const struct child_options *options, double *wall_s,
	      struct error *err)
{
	struct capture own = {};
	struct child child = {
		.name = argv[0],
		.options = options,
		.idle_s = fmin(options->times.usual_s ?: 1, MAX_IDLE_S),
		.stopped = INFINITY,
		.deadline = options->deadline ?: INFINITY,
	};
	sigset_t sigchld;
	int ret;

	sigemptyset(&sigchld);
	sigaddset(&sigchld, SIGCHLD);
	sigprocmask(SIG_BLOCK, &sigchld, NULL);
	signal(SIGCHLD, SIG_DFL);

	if (options->output == CHILD_OUTPUT_CAPTURE)
		child.capture = options->capture ?: &own;
	ret = child.capture == &own ? capture_open(&own, err) : 0;
	ret = ret ?: run(&child, argv, wall_s, err);
	if (options->outcome)
		*options->outcome = child.outcome;
	capture_close(&own);
	return ret;
}
