// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/api.h"
#include "lab/task.h"

#define POLL_S 0.2
/* Between SIGTERM and SIGKILL. */
#define GRACE_S 5
#define MAX_OUTPUT_BYTES (1UL << 30)

double task_deadline;

char *program_find(const char *name)
{
	char *path OWNED_TEXT = xasprintf("%s:/usr/sbin:/sbin", getenv("PATH") ?: "/usr/bin:/bin");
	struct strlist directories OWNED_LIST = {};

	if (strchr(name, '/'))
		return access(name, X_OK) || path_is_directory(name) ? NULL : xstrdup(name);
	strlist_split(&directories, path, ':');
	for (size_t i = 0; i < directories.nr; i++) {
		char *file = xasprintf("%s/%s", *directories.items[i] ? directories.items[i] : ".",
				       name);

		if (!access(file, X_OK) && !path_is_directory(file))
			return file;
		free(file);
	}
	return NULL;
}

int program_require(const char *name, const char *package, struct error *err)
{
	char *path OWNED_TEXT = program_find(name);

	return path ? 0 :
	       error_set(err, -ENOENT, "%s is missing; on Debian, install the package %s", name,
				    package);
}

static void __attribute__((noreturn)) become(const struct task *task, const char *program,
					     int output, int messages)
{
	int input = open(task->input ?: "/dev/null", O_RDONLY);
	const char **argv = NULL;
	sigset_t none;
	size_t nr = 0;

	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	for (const char *const *word = task->words; *word; word++)
		*array_push(argv, nr) = *word;
	for (size_t i = 0; task->more && i < task->more->nr; i++)
		*array_push(argv, nr) = task->more->items[i];
	*array_push(argv, nr) = NULL;
	for (const char *const *setting = task->environment; setting && *setting; setting++)
		putenv((char *)*setting);
	if (dup2(messages, STDERR_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
	    dup2(input, STDIN_FILENO) >= 0 && (!task->directory || !chdir(task->directory)))
		execv(program, (char **)argv);
	perror(program);
	_exit(127);
}

static int check_stop(struct error *err)
{
	if (interrupt_signal())
		return error_set(err, -EINTR, "interrupted");
	if (task_deadline && clock_now() > task_deadline)
		return error_set(err, -ETIME, "--max-time is up");
	return 0;
}

bool task_was_stopped(int ret)
{
	return ret == -EINTR || ret == -ETIME;
}

int task_sleep(double seconds, struct error *err)
{
	double end = clock_now() + seconds;

	while (!check_stop(err) && clock_now() < end)
		interrupt_wait(fmin(end, clock_now() + POLL_S));
	return check_stop(err);
}

static void end_group(pid_t pid)
{
	double end = clock_now() + GRACE_S;
	siginfo_t info = {};

	kill(-pid, SIGTERM);
	while (!waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) && !info.si_pid &&
	       clock_now() < end)
		interrupt_wait(clock_now() + POLL_S);
	kill(-pid, SIGKILL);
	waitpid(pid, NULL, 0);
}

static int await(const struct task *task, pid_t pid, struct error *err)
{
	double end = task->timeout_s ? clock_now() + task->timeout_s : INFINITY;
	int status, ret = 0;

	while (!ret && waitpid(pid, &status, WNOHANG) != pid) {
		interrupt_wait(clock_now() + POLL_S);
		ret = check_stop(err) ?: task->watch ? task->watch(task->data, err) : 0;
		if (!ret && clock_now() > end)
			ret = error_set(err, -ETIMEDOUT, "%s did not end within %g s", *task->words,
					task->timeout_s);
	}
	if (!ret)
		return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	end_group(pid);
	return ret;
}

/* Closes @fd. */
static char *take_text(int fd)
{
	char *text = NULL;
	size_t size = 0;

	lseek(fd, 0, SEEK_SET);
	file_read_all(fd, MAX_OUTPUT_BYTES, &text, &size);
	close(fd);
	if (text && size && text[size - 1] == '\n')
		text[size - 1] = '\0';
	return text ?: xstrdup("");
}

static void explain(const struct task *task, int status, const char *messages, struct error *err)
{
	if (task->log)
		error_format(err, "see %s", task->log);
	else if (*messages)
		error_format(err, "%s",
			     messages + strlen(messages) - strnlen(messages, sizeof(err->msg) / 2));
	else
		error_format(err, "%s exited with %d", *task->words, status);
}

int task_run(const struct task *task, struct error *err)
{
	char *program OWNED_TEXT = program_find(*task->words), *text OWNED_TEXT = NULL;
	int messages, output, ret = check_stop(err);
	sigset_t children;
	pid_t pid;

	if (ret || !program)
		return ret ?: error_set(err, -ENOENT, "cannot find the program %s", *task->words);
	messages = task->log ? open(task->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) :
			       memfd_create("messages", MFD_CLOEXEC);
	if (messages < 0)
		return error_set(err, -errno, "cannot write %s: %m", task->log ?: "to memory");
	output = task->output ? memfd_create("output", MFD_CLOEXEC) : messages;
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	sigprocmask(SIG_BLOCK, &children, NULL);

	pid = fork();
	if (!pid)
		become(task, program, output, messages);
	if (pid > 0)
		setpgid(pid, pid);
	ret = pid < 0 ? error_set(err, -errno, "cannot start %s: %m", program) :
	      await(task, pid, err);
	if (task->output)
		*task->output = take_text(output);
	text = take_text(messages);
	if (ret > 0)
		explain(task, ret, text, err);
	return ret;
}

int task_must(const struct task *task, int code, const char *what, struct error *err)
{
	int ret = task_run(task, err);

	return ret > 0 ? error_set(err, code, "%s%s %s", what, task->log ? ";" : ":", err->msg) :
	       ret;
}

char *task_estimate(double seconds)
{
	if (!seconds)
		return xstrdup("");
	if (seconds < 100)
		return xasprintf(", in about %.0f s", fmax(seconds, 1));
	return xasprintf(", in about %.0f min", seconds / 60);
}
