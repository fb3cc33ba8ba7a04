// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/module/pull.h"
#include "collect/sysfs.h"
#include "collect/tracefs.h"
#include "rig.h"

#define KSFT_SKIP 4

#define format_into(buffer, fmt) do {				\
	va_list args;						\
								\
	va_start(args, fmt);					\
	vsnprintf(buffer, sizeof(buffer), fmt, args);		\
	va_end(args);						\
} while (0)

struct rig rig;

void rig_must(int ret, const struct error *err)
{
	if (!ret)
		return;
	printf("Bail out! %s\n", err->msg);
	exit(1);
}

int rig_shell(const char *fmt, ...)
{
	char command[512];
	int status;
	pid_t pid;

	format_into(command, fmt);
	fflush(stdout);
	pid = fork();
	if (!pid) {
		execlp("sh", "sh", "-c", command, NULL);
		_exit(127);
	}
	return waitpid(pid, &status, 0) == pid && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void rig_load_module(const char *name)
{
	struct error err;

	if (rig_shell("m=%s; [ -d /sys/module/$m ] || modprobe $m", name))
		rig_must(error_set(&err, -ENOENT, "cannot load %s", name), &err);
}

long rig_setting(const char *name, long otherwise)
{
	const char *value = getenv(name);

	return value ? strtol(value, NULL, 10) : otherwise;
}

void rig_reload_symbols(void)
{
	struct error err;

	catalog_close(&rig.catalog);
	rig_must(catalog_open(&rig.catalog, &err), &err);
}

void rig_open(void)
{
	struct error err;

	if (geteuid()) {
		puts("KTAP version 1\n1..0 # SKIP needs root");
		exit(KSFT_SKIP);
	}
	rig_load_module("fncost");
	rig_load_module("fncost_fixture");
	rig_must(kernel_open(&rig.link, &err) ?: sysfs_online_cpus(&rig.cpus, &err), &err);
	rig.rec = recording_create();
	rig_reload_symbols();
}

void rig_pin(int n)
{
	struct error err;
	cpu_set_t set;

	CPU_ZERO(&set);
	for (size_t i = 0; i < rig.cpus.nr; i++)
		if (n < 0 || (size_t)n == i)
			CPU_SET(rig.cpus.cpus[i], &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		rig_must(error_set(&err, -errno, "cannot move to CPU %d: %m", n), &err);
}

void rig_set_online(unsigned int cpu, bool online)
{
	struct error err;

	if (rig_shell("echo %d >/sys/devices/system/cpu/cpu%u/online", online, cpu))
		rig_must(error_set(&err, -EIO, "CPU %u does not go %s", cpu,
				   online ? "online" : "offline"), &err);
}

bool rig_clock_counts_instructions(void)
{
	for (int tries = 0; tries < 10; tries++) {
		if (!fixture_try("is-icount"))
			return true;
		fixture("nap 1 200000");
	}
	return false;
}

void rig_set_others_online(bool online)
{
	for (size_t i = 1; i < rig.cpus.nr; i++)
		rig_set_online(rig.cpus.cpus[i], online);
}

bool rig_has_lockdep(void)
{
	return !access("/proc/lockdep", F_OK);
}

bool rig_plain_kretprobes(void)
{
	return !access("/sys/module/fncost/parameters/kretprobes", F_OK);
}

bool rig_is_preempt_rt(void)
{
	return !rig_shell("uname -v | grep -q PREEMPT_RT");
}

bool rig_has_direct_calls(void)
{
	return !rig_shell("[ $(uname -m) != ppc64le ] && grep -q ' register_ftrace_direct' /proc/kallsyms");
}

static bool direct_hash_leaks(bool on_x86)
{
	struct utsname uts;

	return !uname(&uts) && strverscmp(uts.release, "6.8") < 0 &&
	       on_x86 == !strcmp(uts.machine, "x86_64");
}

bool rig_takes_few_direct_calls(void)
{
	return direct_hash_leaks(false);
}

bool rig_uses_own_trampoline(void)
{
	/* That function came with the one ops for all direct calls. */
	return direct_hash_leaks(true) ||
	       !rig_shell("[ $(uname -m) = x86_64 ] && grep -q ' update_ftrace_direct_add' /proc/kallsyms");
}

size_t rig_traced_functions(void)
{
	struct error err;
	size_t nr = 0;
	char *text;

	rig_must(tracefs_read("enabled_functions", &text, &err), &err);
	for (const char *at = text; (at = strstr(at, " (")); at = strchrnul(at, '\n'))
		nr++;
	free(text);
	return nr;
}

int fixture_try(const char *job)
{
	int fd = open("/dev/fncost_fixture", O_WRONLY | O_CLOEXEC);
	int ret = fd < 0 || write(fd, job, strlen(job)) < 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);
	return ret;
}

void fixture(const char *fmt, ...)
{
	struct error err;
	char job[200];
	int ret;

	format_into(job, fmt);
	ret = fixture_try(job);
	rig_must(error_set(&err, ret, "fixture job '%s': %s", job, strerror(-ret)), &err);
}

void call_vfs_fallocate(int times)
{
	int fd = open("/dev/null", O_WRONLY | O_CLOEXEC);
	struct error err;

	while (times--)
		if (!fallocate(fd, 0, 0, 1) || errno != ENODEV)
			rig_must(error_set(&err, -EIO, "fallocate() on /dev/null: %m"), &err);
	close(fd);
}

pid_t fixture_fork(int n, const char *job)
{
	pid_t pid;

	fflush(stdout);
	pid = fork();
	if (pid)
		return pid;
	netlink_close(rig.link);
	rig_pin(n);
	_exit(!!fixture_try(job));
}

bool child_succeeds(pid_t pid)
{
	int status;

	return waitpid(pid, &status, 0) == pid && !status;
}

void watch_start(struct watch *watch, const char *pattern, const struct scope *scope,
		 const struct session_config *config)
{
	const struct strlist patterns = { (char **)&pattern, 1 };
	static const struct session_config counting;
	static const struct scope system;
	struct probe_set set = {};
	struct site *sites;
	struct error err;
	size_t nr;

	*watch = (struct watch){};
	config = config ?: &counting;
	rig_must(catalog_select(&rig.catalog, &patterns, rig.rec, &set, &err), &err);
	nr = catalog_sites(&rig.catalog, rig.rec, &set, config->sampling, &sites);
	free(set.functions);
	rig_must(session_start(&watch->session, rig.link, scope ?: &system, config, sites, nr, &err),
		 &err);
	if (config->sampling && !watch->session.sampling)
		rig_must(error_set(&err, -EIO, "%s", watch->session.info.no_sampling), &err);
	watch_enable(watch, true);
}

void watch_enable(struct watch *watch, bool on)
{
	struct error err;

	rig_must(session_enable(&watch->session, on, &err), &err);
}

void watch_read(struct watch *watch, int n)
{
	struct cpulist cpus = {};
	struct error err;

	if (n >= 0)
		cpus = (struct cpulist){ &rig.cpus.cpus[n], 1 };
	totals_clear(&watch->totals);
	rig_must(pull_totals(&watch->session, &cpus, &watch->totals, &err), &err);
}

void watch_stop(struct watch *watch)
{
	session_stop(&watch->session);
	free(watch->session.sites);
	totals_clear(&watch->totals);
}

uint32_t rig_function(const char *name)
{
	int function = recording_find_function(rig.rec, name);
	struct error err;

	if (function < 0)
		rig_must(error_set(&err, -ENOENT, "%s was never selected", name), &err);
	return (uint32_t)function;
}

double watch_calls(const struct watch *watch, const char *name)
{
	return totals_calls(&watch->totals, rig_function(name));
}

double watch_inclusive(const struct watch *watch, const char *name, enum quantity q)
{
	const struct sample *sample = totals_sample(&watch->totals, rig_function(name));

	return sample ? sample->inclusive[q].sum / sample->weight : NAN;
}

double watch_self(const struct watch *watch, const char *name, enum quantity q)
{
	const struct sample *sample = totals_sample(&watch->totals, rig_function(name));

	return sample ? sample->self[q].sum / sample->weight : NAN;
}

int64_t ledger_lost(const struct ledger *ledger)
{
	int64_t lost = 0;

	for (int i = 0; i < NR_LOSSES; i++)
		lost += ledger->lost[i];
	return lost;
}
