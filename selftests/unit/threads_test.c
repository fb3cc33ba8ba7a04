// SPDX-License-Identifier: GPL-2.0
/* What --threads makes of planted machines. */
#include "analysis/differences.h"
#include "collect/module/threads.h"
#include "ktap.h"
#include "simulated_source.h"

/* The plan as a spec, or the error. Valid until the next call. */
static const char *plan(const char *spec, const char *scope_text)
{
	static struct error out;
	struct strlist pairs = {};
	struct cpulist scope = {};
	struct threads threads;
	char *text;

	if (scope_text)
		cpulist_parse(&scope, scope_text, &out);
	if (!threads_plan(&threads, spec, &scope, &out)) {
		for (size_t i = 0; i < threads.nr; i++) {
			char *cpus = cpulist_format(&threads.items[i].cpus);
			char *affinity = cpulist_format(&threads.items[i].affinity);

			strlist_addf(&pairs, "%s/%s", cpus, affinity);
			free(cpus);
			free(affinity);
		}
		text = strlist_join(&pairs, ":");
		error_format(&out, "%s", text);
		free(text);
	}
	strlist_clear(&pairs);
	threads_clear(&threads);
	cpulist_clear(&scope);
	return out.msg;
}

#define CHECK_PLAN(spec, scope, want) \
	CHECK(CHECK_CONTAINS(plan(spec, scope), want) && CHECK_CONTAINS(want, plan(spec, scope)))

static void plant_siblings(unsigned int cpu, const char *file, const char *list)
{
	char *name = xasprintf(CPU_DIR "cpu%u/topology/%s_siblings_list", cpu, file);

	plant(name, list);
	free(name);
}

/* Numbered as on x86: the second threads come last. Node 2 has only memory. */
static void plant_two_packages(void)
{
	static const char *const cores[] = { "0,4", "1,5", "2,6", "3,7" };
	static const char *const packages[] = { "0-1,4-5", "2-3,6-7" };

	sim_plant_machine(8, 0);
	for (unsigned int cpu = 0; cpu < 8; cpu++) {
		plant_siblings(cpu, "thread", cores[cpu % 4]);
		plant_siblings(cpu, "core", packages[cpu % 4 / 2]);
	}
	plant("sys/devices/system/node/node0/cpulist", "0,4\n");
	plant("sys/devices/system/node/node1/cpulist", "1-3,5-7\n");
	plant("sys/devices/system/node/node2/cpulist", "\n");
}

static void every_form(void)
{
	plant_two_packages();
	CHECK_PLAN(NULL, NULL, "0-7/");
	CHECK_PLAN("cpu", NULL, "0/0:1/1:2/2:3/3:4/4:5/5:6/6:7/7");
	CHECK_PLAN("", NULL, "0/0:1/1:2/2:3/3:4/4:5/5:6/6:7/7");
	CHECK_PLAN("core", NULL, "0,4/0,4:1,5/1,5:2,6/2,6:3,7/3,7");
	CHECK_PLAN("package", NULL, "0-1,4-5/0-1,4-5:2-3,6-7/2-3,6-7");
	CHECK_PLAN("numa", NULL, "0,4/0,4:1-3,5-7/1-3,5-7");
	CHECK_PLAN("1", NULL, "0-7/");
	CHECK_PLAN("3", NULL, "0-1/:2-4/:5-7/");
	CHECK_PLAN("100", NULL, "0/:1/:2/:3/:4/:5/:6/:7/");
	CHECK_PLAN("0,2-4/2-4:1,5-7/5-7", NULL, "0,2-4/2-4:1,5-7/5-7");
	CHECK_PLAN("0-3/0:4-63/0", NULL, "0-3/0:4-7/0");
	CHECK_PLAN("0/0:7/0", NULL, "0-3/0:4-7/0");
}

static void scope_filters_the_cpus_read(void)
{
	plant_two_packages();
	CHECK_PLAN(NULL, "2,5", "2,5/");
	CHECK_PLAN("cpu", "2,5", "2/2:5/5");
	CHECK_PLAN("core", "2,6-7", "2,6/2,6:7/3,7");
	CHECK_PLAN("numa", "2,5", "2,5/1-3,5-7");
	CHECK_PLAN("2", "4-7", "4-5/:6-7/");
	CHECK_PLAN("0-5/0:6-7/0", "4-7", "4-5/0:6-7/0");
}

static void absent_cpus_get_a_reader(void)
{
	sim_plant_machine(12, 0);
	plant(CPU_DIR "online", "0-1,4-5\n");
	CHECK_PLAN(NULL, NULL, "0-11/");
	CHECK_PLAN("cpu", NULL, "0,2-3/0:1,6-7/1:4,8-9/4:5,10-11/5");
	CHECK_PLAN("2", NULL, "0-3,6-7/:4-5,8-11/");
	CHECK_PLAN("numa", NULL, "0-11/0-1,4-5");
	CHECK_PLAN("core", NULL, "0-11/");
	CHECK_PLAN("cpu", "2-3", "2-3/");
	CHECK_PLAN("0-5/2:6-11/3", NULL, "0-5/2:6-11/3");
	plant(CPU_DIR "possible", "0-1,4-5,16-17\n");
	CHECK_PLAN("0-4/0:5-16/0", NULL, "0-1,4,17/0:5,16/0");
}

static void default_follows_the_topology(void)
{
	sim_plant_machine(32, 2);
	CHECK_PLAN(NULL, NULL, "0-31/");
	sim_plant_machine(128, 2);
	CHECK_PLAN(NULL, NULL, "0-31/0-63:32-63/0-63:64-95/64-127:96-127/64-127");
	CHECK_PLAN(NULL, "100-110", "100-110/");
	CHECK_PLAN(NULL, "48-111", "48-63/0-47:64-87/112-127:88-111/112-127");
	plant(CPU_DIR "isolated", "2-127\n");
	plant(CPU_DIR "nohz_full", "1\n");
	CHECK_PLAN(NULL, NULL, "0-31/0:32-63/0:64-95/0:96-127/0");
}

static void bad_specs(void)
{
	static const char *const unknown[] = {
		"0", "-1", "cores", "0-3", "2x", " 2", "1.5", "99999999999999999999", ":", "numa:",
	};

	plant_two_packages();
	for (size_t i = 0; i < ARRAY_SIZE(unknown); i++)
		CHECK_CONTAINS(plan(unknown[i], NULL), "--threads takes cpu, core, package, numa");
	CHECK_CONTAINS(plan("0-3/", NULL), "'' is not a list of CPUs");
	CHECK_CONTAINS(plan("/0", NULL), "'' is not a list of CPUs");
	CHECK_CONTAINS(plan("3-0/0", NULL), "'3-0' is not a list of CPUs");
	CHECK_CONTAINS(plan("0/1/2", NULL), "'1/2' is not a list of CPUs");
	CHECK_CONTAINS(plan("0-3/0:4-7", NULL), "'4-7' is not CPUS/AFFINITY");
	CHECK_CONTAINS(plan("0-7/0:", NULL), "'' is not CPUS/AFFINITY");
	CHECK_CONTAINS(plan("0-4/0:4-7/1", NULL), "CPU 4 has two readers");
	CHECK_CONTAINS(plan("8-9/0", NULL), "no CPU in '8-9', only 0-7");
	CHECK_CONTAINS(plan("0-7/99", NULL), "no CPU in '99', only 0-7");
	CHECK_CONTAINS(plan("0-3/0:4-7/0", "5"), "--cpu leaves out all of '0-3'");
	CHECK_CONTAINS(plan("cpu", "7-8"), "there is no CPU 8");
	planted_reset();
	CHECK_CONTAINS(plan("cpu", NULL), "is sysfs mounted?");
}

static void readers_are_no_difference(void)
{
	struct recording *a = recording_create(), *b = recording_create();
	struct differences found;

	facts_set(&a->recipe.options, "duration", "1");
	facts_set(&b->recipe.options, "duration", "2");
	facts_set(&b->recipe.options, "threads", "numa");
	differences_find(&found, a, b);
	CHECK(found.nr == 1 && differences_have(&found, "--duration"));
	differences_clear(&found);
	recording_destroy(a);
	recording_destroy(b);
}

int main(void)
{
	RUN(every_form);
	RUN(scope_filters_the_cpus_read);
	RUN(absent_cpus_get_a_reader);
	RUN(default_follows_the_topology);
	RUN(bad_specs);
	RUN(readers_are_no_difference);
	planted_done();
	return ktap_done();
}
