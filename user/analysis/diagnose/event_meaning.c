// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/diagnose/event_meaning.h"
#include "util/api.h"

/* The first match counts. Names are matched in lower case, with "_" for any punctuation. */
static const struct event_meaning meanings[] = {
	{ TOPIC_INSTRUCTIONS, 1,
	  "instructions|instruction|instr?(s)|inst?(s)|insn?(s)|ir|inst_retired?(_any|_any_p)|instructions_retired|retired_instructions|pm_?(run_)inst_cmpl|papi_tot_ins" },
	{ TOPIC_CYCLES, 1,
	  "?(cpu_|ref_)cycles|cpu_clk_unhalted*|unhalted_core_cycles|cycles_not_in_halt|pm_?(run_)cyc|papi_tot_cyc|@(cpu|task)_clock" },
	{ TOPIC_CYCLES, 0.5, "*stall*" },
	{ TOPIC_SHARING, 100,
	  "*hitm*|*xsnp_fwd*|*memory_ordering*|*_system_*@(ext|near|far|rmt)_cache*|l[12]d_cache_inval|pm_data_from_*@(l2|l3|l21|l31|regent)_mod|papi_ca_@(inv|itv)" },
	{ TOPIC_NUMA, 300,
	  "*remote*|node_*miss*|*_system_*@(io_rmt|rmt_dram|io_far)|pm_data_from_[rd]mem" },
	{ TOPIC_TLB, 5, "l1[di]_tlb_refill*" },
	{ TOPIC_TLB, 30, "*tlb*@(miss|walk|refill)*|papi_tlb_??" },
	{ TOPIC_ICACHE, 150, "ilmr|pm_inst_from_l3miss|instruction_cache_refills_from_system" },
	{ TOPIC_ICACHE, 15,
	  "i1mr|*@(icache|i_cache|l1i|instruction_cache|code_rd)*@(miss|refill)*|papi_l?_icm" },
	{ TOPIC_BRANCHES, 15, "*branch*mis[sp]*|br_mis*|*mispred*|pm_br_mpred*|b[ci]m|papi_br_msp" },
	{ TOPIC_FAULTS, 2000, "?(page|minor|major)?(_)fault?(s)" },
	{ TOPIC_DCACHE, 12,
	  "d1m[rw]|*@(l1|l2|dcache)*@(miss|refill|replacement)*|pm_ld_miss_l1|papi_l[12]_[dt]cm" },
	{ TOPIC_DCACHE, 150,
	  "dlm[rw]|*@(cache|llc|l3)*@(miss|refill)*|*local_dram*|*_system_*@(io_lcl|lcl_dram|io_near)|papi_l3_[dt]cm" },
	/* What programs do all the time, such as loads and branches, and then all the rest. */
	{ TOPIC_OTHER, 0.1, "d[rw]|b[ci]|branches|*_@(loads|stores|references|instructions)" },
	{ TOPIC_OTHER, 10, "*" },
};

/* What the kernel makes of perf's generic names, where that is not what they suggest. */
static const struct {
	const char *fact, *value;	/* a pattern */
	const char *generic, *event;
} translations[] = {
	{ "cpu.implementer", "*", "cache_misses", "l1d_cache_refill" },
	{ "cpu.implementer", "*", "dtlb_load_misses", "l1d_tlb_refill" },
	{ "cpu.implementer", "*", "itlb_load_misses", "l1i_tlb_refill" },
	{ "cpu.model", "POWER*", "cache_misses", "pm_ld_miss_l1" },
	{ "cpu.model", "@(AMD|Hygon) *", "cache_misses", "l2_cache_misses" },
};

/* Without perf's ":u" and ":k", and the "cpu/.../" or "skl::" that names a PMU. */
static char *plain_name(const char *name)
{
	const char *pmu = strstr(name, "::"), *slash = strchr(name, '/');
	char *plain, *end;

	if (pmu)
		name = pmu + 2;
	else if (slash && strchr(slash + 1, '/'))
		name = slash + 1;
	plain = xstrdup(name);
	end = strrchr(plain, ':');
	if (end && !end[1 + strspn(end + 1, "ukhp")])
		*end = '\0';
	plain[strcspn(plain, "/")] = '\0';
	for (char *c = plain; *c; c++)
		*c = isalnum((unsigned char)*c) ? (char)tolower(*c) : '_';
	return plain;
}

static bool matches(const char *patterns, const char *name)
{
	char *any = xasprintf("@(%s)", patterns);
	bool found = !fnmatch(any, name, FNM_EXTMATCH);

	free(any);
	return found;
}

static const char *translate(const char *plain, const struct facts *machine)
{
	for (size_t i = 0; machine && i < ARRAY_SIZE(translations); i++) {
		const char *value = facts_get(machine, translations[i].fact);

		if (value && !strcmp(plain, translations[i].generic) &&
		    matches(translations[i].value, value))
			return translations[i].event;
	}
	return plain;
}

const struct event_meaning *event_meaning(const char *name, const struct facts *machine)
{
	const struct event_meaning *meaning = meanings;
	char *plain = plain_name(name);

	name = translate(plain, machine);
	while (meaning + 1 < meanings + ARRAY_SIZE(meanings) && !matches(meaning->patterns, name))
		meaning++;
	free(plain);
	return meaning;
}
