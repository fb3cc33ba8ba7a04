// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/capability.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "collect/machine/api.h"
#include "collect/pmu/api.h"
#include "measure/doctor.h"
#include "util/api.h"

struct exam {
	struct findings *findings;
	const struct doctor_trial *trial;
	struct facts facts;
	uint64_t capabilities;
};

#define ok(exam, name, ...) findings_add((exam)->findings, name, FINDING_OK, NULL, __VA_ARGS__)
#define warn(exam, name, ...) findings_add((exam)->findings, name, FINDING_WARN, __VA_ARGS__)
#define fail(exam, name, ...) findings_add((exam)->findings, name, FINDING_FAIL, __VA_ARGS__)

static const char install[] = "In fncost's source, run 'make' and 'sudo make install'.";
static const char sign[] =
	"Sign fncost.ko with the kernel's scripts/sign-file and enrol the key with 'mokutil --import', or turn Secure Boot off.";

void doctor_try(struct doctor_trial *trial)
{
	struct event_list events;
	struct netlink *link;
	struct error ignored;
	char *text;

	*trial = (struct doctor_trial){};
	trial->module = kernel_open(&link, &trial->module_error);
	if (!trial->module) {
		trial->module = kernel_info(link, &trial->info, &trial->module_error);
		session_resolve_events(link, &events, NULL, &ignored);
		netlink_close(link);
	} else {
		event_list_resolve(&events, NULL, NULL, &ignored);
	}
	error_format(&trial->no_events, "%s", events.missing ?: "");
	event_list_clear(&events);
	trial->tracefs = tracefs_read("available_filter_functions", &text, &trial->tracefs_error);
	if (!trial->tracefs)
		free(text);
	if (!trial->tracefs && !tracefs_read("current_tracer", &text, &ignored)) {
		trial->other_tracer = !strncmp(text, "function", strlen("function"));
		free(text);
	}
}

static bool fact_is(const struct exam *exam, const char *key, const char *value)
{
	return !strcmp(facts_get(&exam->facts, key) ?: "", value);
}

static bool file_has(const char *path, const char *part)
{
	char *text = sysfs_read("%s", path);
	bool found = text && strstr(text, part);

	free(text);
	return found;
}

static uint64_t read_capabilities(void)
{
	char *status = sysfs_read("/proc/self/status");
	const char *line = status ? strstr(status, "CapEff:") : NULL;
	uint64_t mask = line ? strtoull(line + strlen("CapEff:"), NULL, 16) : 0;

	free(status);
	return mask;
}

static bool capable(const struct exam *exam, int capability)
{
	return exam->capabilities >> capability & 1;
}

static void check_privilege(struct exam *exam)
{
	if (!capable(exam, CAP_PERFMON) && !capable(exam, CAP_SYS_ADMIN))
		fail(exam, "privilege", "Run fncost with sudo.",
		     "neither CAP_PERFMON nor CAP_SYS_ADMIN");
	else if (sysfs_exists("/proc/self/uid_map") && !file_has("/proc/self/uid_map", "4294967295"))
		fail(exam, "privilege", "Run fncost on the host, outside the container.",
		     "capable only within a user namespace");
	else
		ok(exam, "privilege", "%s",
		   capable(exam, CAP_SYS_ADMIN) ? "CAP_SYS_ADMIN" : "CAP_PERFMON");
}

/* The releases of the kernels that have the module installed. */
static void find_installed(struct strlist *releases)
{
	static const char *const dirs[] = { "", "*/", "*/*/" };
	struct strlist paths = {};

	for (size_t i = 0; i < ARRAY_SIZE(dirs); i++)
		sysfs_glob(&paths, "/lib/modules/*/%sfncost.ko*", dirs[i]);
	for (size_t i = 0; i < paths.nr; i++) {
		char *release = paths.items[i] + strlen("/lib/modules/");

		release[strcspn(release, "/")] = '\0';
		if (strlist_find(releases, release) < 0)
			strlist_add(releases, release);
	}
	strlist_clear(&paths);
}

/* @why holds what modprobe printed. Returns whether that tells the cause. */
static bool explain_refusal(struct exam *exam, const char *why)
{
	static const char unsigned_module[] = "installed, but not signed with a key that this kernel trusts";
	static const char other_kernel[] = "installed, but built for another kernel or configuration";
	static const struct {
		const char *words, *cause, *fix;
	} refusals[] = {
		{ "Key was rejected", unsigned_module, sign },
		{ "Required key not available", unsigned_module, sign },
		{ "Exec format error", other_kernel, install },
		{ "invalid module format", other_kernel, install },
		{ "Unknown symbol", other_kernel, install },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		if (strcasestr(why, refusals[i].words)) {
			fail(exam, "module", refusals[i].fix, "%s", refusals[i].cause);
			return true;
		}
	}
	return false;
}

static void check_installed(struct exam *exam)
{
	const char *why = exam->trial->module_error.msg;
	const char *said = strstr(why, "\nmodprobe: ");

	if (exam->trial->module == -EPERM) {
		fail(exam, "module", "Run 'sudo modprobe fncost'.", "installed, but not loaded");
	} else if (!explain_refusal(exam, why)) {
		why = said ? said + 1 : why;
		fail(exam, "module", "See dmesg. If the kernel was rebuilt, rebuild the module too.",
		     "installed, but: %.*s", (int)strcspn(why, "\n"), why);
	}
}

static void check_module(struct exam *exam)
{
	const char *release = facts_get(&exam->facts, "kernel.release");
	const char *why = exam->trial->module_error.msg;
	int length = (int)strcspn(why, "\n");
	struct strlist releases = {};
	char *others;

	find_installed(&releases);
	others = strlist_join(&releases, ", ");
	if (!exam->trial->module)
		ok(exam, "module", "loaded; counting a call costs %.0f ns",
		   exam->trial->info.count_ns);
	else if (sysfs_exists("/sys/module/fncost"))
		fail(exam, "module", NULL, "loaded, but: %.*s", length, why);
	else if (strlist_find(&releases, release) >= 0)
		check_installed(exam);
	else if (releases.nr)
		fail(exam, "module", install, "installed for %s, but this kernel is %s", others,
		     release);
	else
		fail(exam, "module", install, "not loaded, and not installed for %s", release);
	free(others);
	strlist_clear(&releases);
}

static void check_lockdown(struct exam *exam)
{
	static const char lockdown[] = "/sys/kernel/security/lockdown";
	bool locked = file_has(lockdown, "[integrity]");
	bool loaded = !exam->trial->module || sysfs_exists("/sys/module/fncost");

	if (file_has(lockdown, "[confidentiality]"))
		fail(exam, "lockdown", "Boot with lockdown=integrity, or with Secure Boot off.",
		     "confidentiality mode forbids tracing");
	else if (loaded)
		ok(exam, "lockdown", "%s", locked ? "integrity mode, which allows tracing" : "none");
	else if (sysfs_read_long(0, "/proc/sys/kernel/modules_disabled"))
		fail(exam, "lockdown", "Reboot, and load fncost before that is set.",
		     "kernel.modules_disabled forbids loading modules");
	else if (locked || file_has("/sys/module/module/parameters/sig_enforce", "Y"))
		warn(exam, "lockdown", sign, "only signed modules load (%s)",
		     locked ? "lockdown" : "module.sig_enforce");
	else
		ok(exam, "lockdown", "none");
}

/* Those of the NULL-ended @options that are @enabled, or not, for free(); NULL if none. */
static char *list_options(const struct exam *exam, const char *const *options, bool enabled)
{
	struct strlist found = {};
	char *text;

	for (; *options; options++) {
		char *key = xasprintf("config.%s", *options);

		if (fact_is(exam, key, "y") == enabled)
			strlist_addf(&found, "CONFIG_%s", *options);
		free(key);
	}
	text = found.nr ? strlist_join(&found, ", ") : NULL;
	strlist_clear(&found);
	return text;
}

static void check_config(struct exam *exam)
{
	static const char *const needed[] = {
		"MODULES", "NET", "KALLSYMS", "FUNCTION_TRACER", "DYNAMIC_FTRACE", NULL
	};
	static const char *const wanted[] = { "KRETPROBES", "PERF_EVENTS", "SCHED_INFO", NULL };
	static const char *const slow[] = {
		"KASAN", "KCSAN", "KMSAN", "PROVE_LOCKING", "DEBUG_KMEMLEAK", NULL
	};
	static const char rebuild[] = "Enable that, and rebuild the kernel.";
	char *lacking = list_options(exam, needed, false);
	char *limiting = list_options(exam, wanted, false);
	char *slowing = list_options(exam, slow, true);

	if (!facts_get(&exam->facts, "config.HZ"))
		warn(exam, "config", "Enable CONFIG_IKCONFIG_PROC, or install /boot/config-RELEASE.",
		     "not found, so compare cannot list the options that differ");
	else if (lacking)
		fail(exam, "config", rebuild, "lacks %s", lacking);
	else if (limiting)
		warn(exam, "config", rebuild, "calls can be counted, but measuring all of their cost needs %s",
		     limiting);
	else
		ok(exam, "config", "has all that is needed");
	if (slowing)
		warn(exam, "debug", "Measure on a kernel that is built without.",
		     "costs are distorted by %s", slowing);
	free(lacking);
	free(limiting);
	free(slowing);
}

static void check_tracing(struct exam *exam)
{
	static const char boot_ftrace[] =
		"Boot a kernel with CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE.";
	long enabled = sysfs_read_long(-1, "/proc/sys/kernel/ftrace_enabled");

	if (exam->trial->tracefs && sysfs_exists("/proc/filesystems") &&
	    !file_has("/proc/filesystems", "tracefs"))
		fail(exam, "tracefs", boot_ftrace, "this kernel has no tracefs");
	else if (exam->trial->tracefs == -ENOENT && !sysfs_exists("/sys/kernel/tracing/README"))
		fail(exam, "tracefs", "Run 'sudo mount -t tracefs nodev /sys/kernel/tracing'.",
		     "not mounted, and this process may not mount it");
	else if (exam->trial->tracefs)
		fail(exam, "tracefs", NULL, "%s", exam->trial->tracefs_error.msg);
	else
		ok(exam, "tracefs", "lists the traceable functions");
	if (enabled < 0)
		fail(exam, "ftrace", boot_ftrace, "this kernel has no function tracer");
	else if (!enabled)
		fail(exam, "ftrace", "Run 'sudo sysctl kernel.ftrace_enabled=1'.", "switched off");
	else if (exam->trial->other_tracer)
		warn(exam, "ftrace", "Write nop to /sys/kernel/tracing/current_tracer.",
		     "a function tracer is running, which makes every probe dearer");
	else
		ok(exam, "ftrace", "enabled");
}

/* The rule is that of the kernel's kallsyms_show_value(). */
static void check_addresses(struct exam *exam)
{
	long restricted = sysfs_read_long(0, "/proc/sys/kernel/kptr_restrict");
	bool for_all = !restricted &&
		       sysfs_read_long(2, "/proc/sys/kernel/perf_event_paranoid") <= 1;

	if (restricted > 1)
		fail(exam, "kallsyms", "Run 'sudo sysctl kernel.kptr_restrict=1'.",
		     "kernel.kptr_restrict=%ld hides addresses, even from root", restricted);
	else if (!for_all && !capable(exam, CAP_SYSLOG))
		fail(exam, "kallsyms", "Run fncost with sudo.",
		     "addresses are hidden without CAP_SYSLOG");
	else
		ok(exam, "kallsyms", "addresses are visible");
}

static void check_timing(struct exam *exam)
{
	const struct kernel_info *info = &exam->trial->info;

	if (exam->trial->module)
		return;
	if (*info->no_sampling)
		warn(exam, "timing", NULL, "calls are only counted, so no function can be blamed for its cost: %s",
		     info->no_sampling);
	else if (info->no_wait_time)
		warn(exam, "timing", "Enable CONFIG_SCHEDSTATS, and rebuild the kernel.",
		     "waiting for a CPU cannot be told from sleep");
	else
		ok(exam, "timing", "timing a sampled call costs %.0f ns", info->sample_ns);
}

static void check_pmu(struct exam *exam)
{
	const char *why = exam->trial->no_events.msg;

	if (*why)
		warn(exam, "pmu", strstr(why, "no PMU") ?
		     "All else works without. For a KVM guest, use QEMU's -cpu host." : NULL, "%s", why);
	else
		ok(exam, "pmu", "counts cycles and instructions");
}

static void check_frequency(struct exam *exam)
{
	const char *governor = facts_get(&exam->facts, "cpufreq.governor");

	if (fact_is(exam, "cpufreq.governor", "performance"))
		ok(exam, "governor", "performance");
	else if (governor)
		warn(exam, "governor", "Run 'sudo cpupower frequency-set -g performance'.",
		     "%s lets the clock speed vary, which adds noise", governor);
	if (fact_is(exam, "cpufreq.turbo", "off"))
		ok(exam, "turbo", "off");
	else if (fact_is(exam, "cpufreq.turbo", "on"))
		warn(exam, "turbo", sysfs_exists("/sys/devices/system/cpu/intel_pstate") ?
		     "Write 1 to /sys/devices/system/cpu/intel_pstate/no_turbo." :
		     "Write 0 to /sys/devices/system/cpu/cpufreq/boost.",
		     "on, so speed follows temperature, which adds noise");
}

void doctor_examine(struct findings *findings, const struct doctor_trial *trial)
{
	struct exam exam = { findings, trial, .capabilities = read_capabilities() };

	*findings = (struct findings){ .resolution_pct = NAN };
	machine_read_facts(&exam.facts);
	check_privilege(&exam);
	check_module(&exam);
	check_lockdown(&exam);
	check_config(&exam);
	check_tracing(&exam);
	check_addresses(&exam);
	check_timing(&exam);
	check_pmu(&exam);
	check_frequency(&exam);
	facts_clear(&exam.facts);
}
