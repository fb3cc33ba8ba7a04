// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/api.h"
#include "daemon/notifier.h"
#include "util/api.h"

#define TIMEOUT_S 300

static void describe(struct strlist *env, const char *event, const struct alert *alert)
{
	struct strlist causes = {};
	char *names;

	for (size_t i = 0; i < alert->nr_causes; i++)
		strlist_add(&causes, alert->causes[i].function);
	names = strlist_join(&causes, " ");
	strlist_addf(env, "FNCOST_EVENT=%s", event);
	strlist_addf(env, "FNCOST_CHANGE_PCT=%.1f", alert->change_pct);
	strlist_addf(env, "FNCOST_CAUSES=%s", names);
	free(names);
	strlist_clear(&causes);
}

static int spawn(pid_t *pid, const char *command, const struct strlist *extra)
{
	char *const argv[] = { "sh", "-c", (char *)command, NULL };
	char **envp;
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attr;
	sigset_t defaults;
	size_t nr = 0;
	int ret;

	while (environ[nr])
		nr++;
	envp = xcalloc(nr + extra->nr + 1, sizeof(*envp));
	memcpy(mempcpy(envp, environ, nr * sizeof(*envp)), extra->items, extra->nr * sizeof(*envp));

	sigemptyset(&defaults);
	sigaddset(&defaults, SIGPIPE);
	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigdefault(&attr, &defaults);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	ret = posix_spawn(pid, "/bin/sh", &actions, &attr, argv, envp);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attr);
	free(envp);
	return -ret;
}

int notifier_start(struct notifier *notifier, const char *command, const char *event,
		   const struct alert *alert, struct error *err)
{
	struct notice *slot = notifier->running;
	struct strlist env = {};
	pid_t pid;
	int ret;

	while (slot->pid)
		if (++slot == notifier->running + NOTIFIER_SLOTS)
			return error_set(err, -EBUSY,
					 "the --on-alert command was not run: %d are still running",
					 NOTIFIER_SLOTS);
	describe(&env, event, alert);
	ret = spawn(&pid, command, &env);
	strlist_clear(&env);
	if (ret)
		return error_set(err, ret, "cannot run the --on-alert command: %s", strerror(-ret));
	*slot = (struct notice){ pid, clock_now() + TIMEOUT_S };
	return 0;
}

int notifier_reap(struct notifier *notifier, struct error *err)
{
	int ret = 0;

	for (struct notice *n = notifier->running; n < notifier->running + NOTIFIER_SLOTS; n++) {
		int status = 0;

		if (!n->pid)
			continue;
		if (!waitpid(n->pid, &status, WNOHANG)) {
			if (clock_now() > n->deadline)
				kill(-n->pid, SIGKILL);
			continue;
		}
		n->pid = 0;
		if (WIFSIGNALED(status))
			ret = error_set(err, -ECHILD,
					"the --on-alert command died of signal %d; it has %d s to finish",
					WTERMSIG(status), TIMEOUT_S);
		else if (status)
			ret = error_set(err, -ECHILD, "the --on-alert command exited with status %d",
					WEXITSTATUS(status));
	}
	return ret;
}
