/* SPDX-License-Identifier: GPL-2.0 */
/* Another program, such as git, make, QEMU or ssh, run to its end. No shell comes in between. */
#ifndef FNCOST_LAB_TASK_H
#define FNCOST_LAB_TASK_H

#include "lab/files.h"

#define WORDS(...) ((const char *const []){ __VA_ARGS__, NULL })

struct task {
	const char *const *words;	/* up to NULL */
	const struct strlist *more;	/* further arguments, or NULL */
	const char *directory;		/* or NULL, like the next five */
	const char *const *environment;	/* "NAME=VALUE", or "NAME" to unset it */
	const char *input;
	const char *log;		/* gets its messages, and its output unless that is wanted */
	char **output;			/* for free(), without the last newline */
	/* Asked a few times a second. A negative errno ends the program. */
	int (*watch)(void *data, struct error *err);
	void *data;
	double timeout_s;		/* 0 for none */
};

/* By clock_now(), for all tasks; 0 for none. */
extern double task_deadline;

/*
 * Returns the exit status, with the last message or the log's path in @err if that is not 0.
 * Or -EINTR after Ctrl-C, -ETIME at the deadline, -ETIMEDOUT, or another errno.
 */
int task_run(const struct task *task, struct error *err);
/* The same, but a status other than 0 is the error @code, whose message starts with @what. */
int task_must(const struct task *task, int code, const char *what, struct error *err);
/* Sleep, unless Ctrl-C or the deadline comes first. */
int task_sleep(double seconds, struct error *err);
/* Whether the user or the deadline stopped the work, and nothing went wrong. */
bool task_was_stopped(int ret);

/* Its path, for free(); or NULL. It may be in an sbin directory that PATH lacks. */
char *program_find(const char *name);
/* An error that names the Debian @package, if there is no such program. */
int program_require(const char *name, const char *package, struct error *err);
/* ", in about 3 min", or "" for 0; for free(). */
char *task_estimate(double seconds);

#endif
