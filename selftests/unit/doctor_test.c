// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sys/utsname.h>

#include "collect/sysfs.h"
#include "ktap.h"
#include "measure/doctor.h"
#include "planted.h"
#include "util/alloc.h"

#define CONFIG "CONFIG_HZ=250\nCONFIG_MODULES=y\nCONFIG_NET=y\nCONFIG_KALLSYMS=y\n" \
	"CONFIG_FUNCTION_TRACER=y\nCONFIG_PERF_EVENTS=y\nCONFIG_SCHED_INFO=y\n"
#define FULL_CONFIG CONFIG "CONFIG_DYNAMIC_FTRACE=y\nCONFIG_KRETPROBES=y\n"
#define CPU "sys/devices/system/cpu/"

static struct doctor_trial trial;
static struct findings findings;

static void plant_healthy(void)
{
	sysfs_root = planted_reset();
	plant("proc/self/status", "CapEff:\t000001ffffffffff\n");
	plant("proc/self/uid_map", "0 0 4294967295\n");
	plant("proc/config.gz", FULL_CONFIG);
	plant("proc/sys/kernel/ftrace_enabled", "1\n");
	plant("proc/sys/kernel/perf_event_paranoid", "2\n");
	plant(CPU "online", "0\n");
	trial = (struct doctor_trial){};
}

/* Whether the check @name comes out so, and says @words in its detail or its fix. */
static bool finds(const char *name, enum severity severity, const char *words)
{
	findings_clear(&findings);
	doctor_examine(&findings, &trial);
	for (size_t i = 0; i < findings.nr; i++) {
		const struct finding *finding = &findings.items[i];

		if (strcmp(finding->name, name) != 0)
			continue;
		if (finding->severity == severity &&
		    (strstr(finding->detail, words) || strstr(finding->fix ?: "", words)))
			return true;
		printf("# %s: %s\n", name, finding->detail);
	}
	return false;
}

static void a_healthy_machine_passes(void)
{
	plant_healthy();
	CHECK(finds("module", FINDING_OK, "loaded"));
	CHECK_EQ(findings_count(&findings, FINDING_OK), findings.nr);
}

static void each_bad_setting_is_found_alone(void)
{
	static const struct {
		const char *file, *text, *check;
		enum severity severity;
		const char *words;
	} cases[] = {
		{ "proc/self/status", "CapEff:\t400000000\n", "privilege", FINDING_FAIL, "sudo" },
		{ "proc/self/status", "CapEff:\t4000000000\n", "kallsyms", FINDING_FAIL, "SYSLOG" },
		{ "proc/self/uid_map", "0 1000 1\n", "privilege", FINDING_FAIL, "namespace" },
		{ "sys/kernel/security/lockdown", "none integrity [confidentiality]\n", "lockdown",
		  FINDING_FAIL, "Secure Boot" },
		{ "proc/config.gz", CONFIG, "config", FINDING_FAIL, "lacks CONFIG_DYNAMIC_FTRACE" },
		{ "proc/config.gz", CONFIG "CONFIG_DYNAMIC_FTRACE=y\n", "config", FINDING_WARN,
		  "CONFIG_KRETPROBES" },
		{ "proc/config.gz", "", "config", FINDING_WARN, "not found" },
		{ "proc/config.gz", FULL_CONFIG "CONFIG_KASAN=y\n", "debug", FINDING_WARN, "KASAN" },
		{ "proc/sys/kernel/ftrace_enabled", "0\n", "ftrace", FINDING_FAIL, "enabled=1" },
		{ "proc/sys/kernel/kptr_restrict", "2\n", "kallsyms", FINDING_FAIL, "restrict=1" },
		{ CPU "cpu0/cpufreq/scaling_governor", "ondemand\n", "governor", FINDING_WARN,
		  "ondemand" },
		{ CPU "intel_pstate/no_turbo", "0\n", "turbo", FINDING_WARN, "no_turbo" },
		{ CPU "cpufreq/boost", "1\n", "turbo", FINDING_WARN, "boost" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		plant_healthy();
		plant(cases[i].file, cases[i].text);
		CHECK(finds(cases[i].check, cases[i].severity, cases[i].words));
		CHECK_EQ(findings_count(&findings, FINDING_OK), findings.nr - 1);
	}
}

static void a_missing_module_is_explained(void)
{
	struct utsname uts;
	char path[256];

	plant_healthy();
	trial.module = error_set(&trial.module_error, -ENOENT, "it failed:\nmodprobe: odd\nadvice");
	CHECK(finds("module", FINDING_FAIL, "not installed"));
	plant("lib/modules/5.0-old/updates/dkms/fncost.ko.xz", "");
	CHECK(finds("module", FINDING_FAIL, "installed for 5.0-old, but"));
	uname(&uts);
	snprintf(path, sizeof(path), "lib/modules/%s/extra/fncost.ko", uts.release);
	plant(path, "");
	CHECK(finds("module", FINDING_FAIL, "installed, but: modprobe: odd"));
	error_format(&trial.module_error, "it failed:\nmodprobe: ERROR: Exec format error");
	CHECK(finds("module", FINDING_FAIL, "built for another kernel"));
	CHECK(finds("module", FINDING_FAIL, "make install"));
	error_format(&trial.module_error, "it failed:\nmodprobe: ERROR: Key was rejected by service");
	CHECK(finds("module", FINDING_FAIL, "not signed"));
	plant("sys/module/module/parameters/sig_enforce", "Y\n");
	CHECK(finds("lockdown", FINDING_WARN, "module.sig_enforce"));
	plant("sys/kernel/security/lockdown", "none [integrity] confidentiality\n");
	CHECK(finds("lockdown", FINDING_WARN, "sign-file"));
	trial.module = -EPERM;
	CHECK(finds("module", FINDING_FAIL, "sudo modprobe"));
}

static void a_missing_tracefs_is_explained(void)
{
	plant_healthy();
	trial.tracefs = error_set(&trial.tracefs_error, -ENOENT, "no such file");
	plant("proc/filesystems", "nodev\tsysfs\n");
	CHECK(finds("tracefs", FINDING_FAIL, "has no tracefs"));
	CHECK(finds("tracefs", FINDING_FAIL, "CONFIG_FUNCTION_TRACER"));
	plant("proc/filesystems", "nodev\tsysfs\nnodev\ttracefs\n");
	CHECK(finds("tracefs", FINDING_FAIL, "mount -t tracefs"));
	plant("sys/kernel/tracing/README", "");
	CHECK(finds("tracefs", FINDING_FAIL, "no such file"));
}

static void limits_do_not_stop_recording(void)
{
	plant_healthy();
	error_format(&trial.no_events, "there is no PMU");
	snprintf(trial.info.no_sampling, sizeof(trial.info.no_sampling), "the proof failed");
	CHECK(finds("pmu", FINDING_WARN, "no PMU"));
	CHECK(finds("timing", FINDING_WARN, "the proof failed"));
	CHECK_EQ(findings_count(&findings, FINDING_FAIL), 0);
}

int main(void)
{
	RUN(a_healthy_machine_passes);
	RUN(each_bad_setting_is_found_alone);
	RUN(a_missing_module_is_explained);
	RUN(a_missing_tracefs_is_explained);
	RUN(limits_do_not_stop_recording);
	findings_clear(&findings);
	planted_done();
	return ktap_done();
}
