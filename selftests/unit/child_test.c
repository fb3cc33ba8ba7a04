// SPDX-License-Identifier: GPL-2.0
/* Running a workload: its failures, its output, and the processes that it leaves. */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/interrupt.h"
#include "collect/process/child.h"
#include "collect/process/descendants.h"
#include "collect/process/processes.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "planted.h"

/* Leaves four processes, each harder to end than the last, and their IDs in "pids". */
#define LITTER									\
	"stay='echo $$ >>pids; exec sleep 200'; exec >/dev/null 2>&1; : >pids;"	\
	"sh -c \"$stay\" & (setsid sh -c \"$stay\" &);"				\
	"(setsid sh -c \"trap '' TERM; $stay\" &); (setsid $blank sh -c \"$stay\" &);" \
	"until [ $(wc -l <pids) -eq 4 ]; do sleep 0.02; done;"

static struct child_outcome outcome;
static struct error err;

static int run(const char *script, struct child_options options)
{
	double wall_s;

	options.outcome = &outcome;
	return child_run((char *[]){ "sh", "-c", (char *)script, NULL }, &options, &wall_s, &err);
}

static int run_plainly(const char *script)
{
	return run(script, (struct child_options){ .output = CHILD_OUTPUT_CAPTURE });
}

static void a_failure_names_no_output(void)
{
	CHECK_EQ(run_plainly("seq 1000; exit 3"), -ECHILD);
	CHECK(!strcmp(outcome.failure, "exited with status 3"));
	CHECK_CONTAINS(err.msg, "\n999\n1000");
	CHECK_EQ(run_plainly("kill -9 $$"), -ECHILD);
	CHECK_CONTAINS(outcome.failure, "was killed by signal 9");
	CHECK(!run_plainly("true") && !*outcome.failure);
}

static void only_an_overdue_run_has_hung(void)
{
	struct child_options options = { .times.limit_s = 0.1 };

	CHECK_EQ(run("trap 'exit 0' TERM; while :; do sleep 0.05; done", options), -ETIMEDOUT);
	CHECK(outcome.late && strstr(outcome.failure, "hung"));
	options = (struct child_options){ .deadline = clock_now() + 0.1, .times.overdue_s = 1e-6 };
	CHECK_EQ(run("exec sleep 200", options), -ETIMEDOUT);
	options = (struct child_options){ .deadline = clock_now() + 0.1, .times.overdue_s = 150 };
	CHECK(run("exec sleep 200", options) == -ETIME && !*outcome.failure);
}

static char *printed(struct capture *capture, const char *script, bool *cut)
{
	capture_reset(capture);
	CHECK(!run(script, (struct child_options){
		.output = CHILD_OUTPUT_CAPTURE, .capture = capture, .times.usual_s = 0.05 }));
	return capture_text(capture, cut);
}

/* Follow the lines that count up from @first, and return the one after. */
static char *count_up(char *text, long first, long *last)
{
	for (*last = first - 1; strtol(text, NULL, 10) == *last + 1; ++*last)
		text = strchr(text, '\n') + 1;
	return text;
}

static void output_is_bounded(void)
{
	struct capture capture;
	char *text, *rest;
	long last;
	bool cut;

	if (!CHECK(!capture_open(&capture, &err)))
		return;
	text = printed(&capture, "seq 6000000", &cut);
	CHECK(cut && strlen(text) <= ((CAPTURE_HEAD_MIB + CAPTURE_TAIL_MIB) << 20) + 6);
	rest = count_up(text, 1, &last);
	if (CHECK(last > 100000 && !strncmp(rest, "[...]\n", 6)))
		CHECK(!*count_up(rest + 6, strtol(rest + 6, NULL, 10), &last) && last == 6000000);
	free(text);

	text = printed(&capture, "seq 700000", &cut);
	CHECK(!cut && !*count_up(text, 1, &last) && last == 700000);
	free(text);

	CHECK_EQ(write(capture.to, "unread\n", 7), 7);
	text = printed(&capture, "printf 'a\\0b'; echo c >/dev/stderr", &cut);
	CHECK(!strcmp(text, "a bc\n") && !outcome.held_up);
	free(text);
	capture_close(&capture);
}

static void a_wait_for_the_pipe_is_told(void)
{
	CHECK(!run("head -c 70000000 /dev/zero", (struct child_options){
		.output = CHILD_OUTPUT_CAPTURE, .times.usual_s = 0.5 }) && outcome.held_up);
}

/* Sends them @signo, which may be 0. */
static int count_alive(const char *file, int signo)
{
	char *text = sysfs_read("%s", file), *at = text;
	struct process process;
	int alive = 0;

	for (pid_t pid; at && (pid = (pid_t)strtol(at, &at, 10));)
		alive += process_read(pid, &process) && !process.dead && !kill(pid, signo);
	free(text);
	return alive;
}

/* Each test of these gets a process of its own, in an empty directory. Returns its status. */
static int in_child(void (*test)(void))
{
	int status;
	pid_t pid;

	CHECK(!chdir(planted_reset()));
	fflush(stdout);
	pid = fork();
	if (!pid) {
		test();
		descendants_unwatch();
		fflush(stdout);
		_exit(ktap.failed);
	}
	waitpid(pid, &status, 0);
	return status;
}

static void litter_and_end(void)
{
	struct strlist names = {};

	CHECK(!descendants_watch(&err) && !run_plainly("blank='env -i';" LITTER));
	CHECK_EQ(count_alive("pids", 0), 4);
	CHECK(!descendants_end(&names, &err) && strlist_find(&names, "sleep") >= 0);
	CHECK(waitpid(-1, NULL, WNOHANG) < 0);
	strlist_clear(&names);

	/* This would wait for ever on a zombie. */
	CHECK(!run("p=$(sleep 0.1 >/dev/null & echo $!); while [ -e /proc/$p ]; do sleep 0.02; done",
		   (struct child_options){ .times.limit_s = 100 }));
	CHECK(!descendants_end(&names, &err) && !names.nr);
}

static void what_a_run_leaves_is_ended(void)
{
	CHECK(!in_child(litter_and_end) && !count_alive("pids", SIGKILL));
}

static void litter_and_die(void)
{
	CHECK(!descendants_watch(&err));
	run_plainly("blank='env -i';" LITTER "echo $$ >>pids; exec env -i sh -c \"kill -9 $PPID; exec sleep 200\"");
}

static void even_if_we_are_killed(void)
{
	CHECK_EQ(in_child(litter_and_die), SIGKILL);
	for (int tries = 0; count_alive("pids", 0) && tries < 6000; tries++)
		usleep(10000);
	CHECK(!count_alive("pids", SIGKILL));
}

/* A child that we had before, and the orphan that it makes during the run. */
static void litter_among_strangers(void)
{
	struct strlist names = {};

	if (!fork()) {
		execlp("sh", "sh", "-c",
		       "exec >/dev/null 2>&1; until [ -e go ]; do sleep 0.02; done; (sleep 200 & echo $! >strangers); echo $$ >>strangers; : >went; exec sleep 200",
		       NULL);
		_exit(1);
	}
	CHECK(!descendants_watch(&err));
	CHECK(!run_plainly(": >go; until [ -e went ]; do sleep 0.02; done; blank='env -i';" LITTER));
	CHECK(!descendants_end(&names, &err));
}

static void strangers_are_spared(void)
{
	CHECK(!in_child(litter_among_strangers) && !count_alive("pids", SIGKILL));
	CHECK_EQ(count_alive("strangers", SIGKILL), 2);
}

int main(void)
{
	interrupt_defer();
	RUN(a_failure_names_no_output);
	RUN(only_an_overdue_run_has_hung);
	RUN(output_is_bounded);
	RUN(a_wait_for_the_pipe_is_told);
	RUN(what_a_run_leaves_is_ended);
	RUN(even_if_we_are_killed);
	RUN(strangers_are_spared);
	planted_done();
	return ktap_done();
}
