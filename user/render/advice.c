// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "render/advice.h"
#include "util/api.h"

static const struct {
	const char *key;
	const char *title;
	const char *hint;
	const char *perf_event;
} topics[NR_TOPICS] = {
	[TOPIC_OTHER] = {
		"unknown", "its counters changed",
		"The events point to no one cause. Compare its code in the two builds.",
		"cycles",
	},
	[TOPIC_CYCLES] = {
		"stalls", "more cycles for the same instructions",
		"No recorded event explains it. Record both sides with more events.",
		NULL,
	},
	[TOPIC_INSTRUCTIONS] = {
		"instructions", "more instructions",
		"A call does more work: look for a longer loop, a new check or lost inlining.",
		"instructions",
	},
	[TOPIC_SHARING] = {
		"sharing", "cache-line contention (true or false sharing)",
		"CPUs take a line from each other. If perf c2c shows them at different offsets, the sharing is false: pad or move the fields. At one offset it is true: keep a copy for each CPU, or write less often.",
		NULL,
	},
	[TOPIC_NUMA] = {
		"numa", "remote NUMA memory",
		"Its data lies on another node. Check who touches the memory first, and where the task runs.",
		NULL,
	},
	[TOPIC_DCACHE] = {
		"data_cache", "data cache misses",
		"Look for a structure that grew, a longer stride or another order of access.",
		"cache-misses",
	},
	[TOPIC_ICACHE] = {
		"instruction_cache", "instruction cache misses",
		"Its code grew or moved, or other code evicts it; 'fncost layout' compares the placement.",
		"L1-icache-load-misses",
	},
	[TOPIC_TLB] = {
		"tlb", "TLB misses",
		"It touches more pages, has lost its huge pages, or the TLB is flushed more often.",
		"dTLB-load-misses",
	},
	[TOPIC_BRANCHES] = {
		"branch_misses", "branch misses",
		"Look for a branch that now follows the data, or a new indirect call.",
		"branch-misses",
	},
	[TOPIC_FAULTS] = {
		"page_faults", "page faults",
		"It touches fresh memory. Look for a buffer that is no longer reused or populated.",
		"page-faults",
	},
};

/* A command with parameters has no one form. */
static char *workload(const struct recording *rec)
{
	if (!rec->recipe.command.nr || rec->recipe.params.nr)
		return xstrdup("COMMAND");
	return shell_line(&rec->recipe.command);
}

/* What perf calls the function: no "FILE:" before it, and no "#2" after. */
static char *perf_symbol(const char *name)
{
	const char *colon = strchr(name, ':');
	char *symbol, *word;

	if (colon && colon[1] && colon[1] != ':')
		name = colon + 1;
	symbol = xasprintf("%.*s", (int)strcspn(name, "#"), name);
	word = shell_word(symbol);
	free(symbol);
	return word;
}

static const char *perf_event(const struct symptom *s)
{
	for (const struct evidence *ev = s->evidence; ev < s->evidence + s->nr_evidence; ev++) {
		if (ev->topic != s->cause)
			continue;
		if (s->cause == TOPIC_TLB && strcasestr(ev->event, "itlb"))
			return "iTLB-load-misses";
		if (s->cause == TOPIC_DCACHE && (strcasestr(ev->event, "l1") || strcasestr(ev->event, "d1")))
			return "L1-dcache-load-misses";
		break;
	}
	return topics[s->cause].perf_event;
}

const char *advice_title(enum topic cause)
{
	return topics[cause].title;
}

struct advice advice_for(const struct diagnosis *d, const struct diagnosed_function *f)
{
	enum topic cause = f->symptom.cause;
	struct advice advice = { topics[cause].key, topics[cause].title, topics[cause].hint, {} };
	char *command = workload(d->recs[NEW]), *symbol = perf_symbol(f->name);

	if (cause == TOPIC_SHARING) {
		strlist_addf(&advice.commands, "perf c2c record -a -- %s", command);
		strlist_add(&advice.commands, "perf c2c report --stdio");
	} else if (cause == TOPIC_NUMA) {
		strlist_addf(&advice.commands, "perf mem record -a -- %s", command);
		strlist_add(&advice.commands, "perf mem report --stdio --sort=sym,mem");
	} else if (cause == TOPIC_CYCLES) {
		strlist_addf(&advice.commands, "fncost record -o FILE -e @all -- %s", command);
	} else {
		strlist_addf(&advice.commands, "perf record -a -e %s -- %s", perf_event(&f->symptom),
			     command);
		strlist_addf(&advice.commands, "perf annotate --stdio %s", symbol);
	}
	free(command);
	free(symbol);
	return advice;
}
