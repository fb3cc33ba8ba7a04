// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/entries.h"
#include "math/api.h"
#include "util/api.h"

#define FDR 0.01
#define MIN_PCT 0.5
/* Between boots: as a part of the figure itself, and of the sd between runs. */
#define BIAS 0.02
#define DRIFT 0.25
/* Samples tell how many calls are made below another entry, to within this part of them. */
#define NESTED_ERROR 0.03
/* Deeper than nearly any stack. */
#define STACK_DEPTH 32

/* What follows one of these is the name of a system call. */
static const char *const syscall_prefixes[] = {
	"__x64_sys_", "__ia32_sys_", "__ia32_compat_sys_", "__arm64_sys_", "__arm64_compat_sys_",
	"__se_sys_", "__do_sys_", "sys_",
};

static const char *const syscall_spellings[][2] = {
	{ "newstat", "stat" }, { "newlstat", "lstat" }, { "newfstat", "fstat" },
	{ "newuname", "uname" }, { "umount", "umount2" }, { "sendfile64", "sendfile" },
	{ "arm64_personality", "personality" }, { "fadvise64_64", "fadvise64" },
};

/* A kernel thread's own function never returns, and so is not timed. These are just below it. */
static const char *const other_entries[][2] = {
	{ "do_page_fault", "page fault" }, { "do_user_addr_fault", "page fault" },
	{ "___do_page_fault", "page fault" }, { "lock_vma_under_rcu", "page fault" },
	{ "handle_mm_fault", "page fault" },
	{ "hrtimer_interrupt", "timer interrupt" }, { "__sysvec_apic_timer_interrupt", "timer interrupt" },
	{ "__sysvec_call_function", "IPI" }, { "__sysvec_call_function_single", "IPI" },
	{ "ipi_handler", "IPI" }, { "smp_ipi_demux_relaxed", "IPI" },
	{ "handle_irq_event", "device interrupt" },
	{ "schedule", "other task switches" },
	{ "task_work_run", "return to user space" }, { "do_notify_resume", "return to user space" },
	{ "__rseq_handle_notify_resume", "return to user space" },
	{ "arch_do_signal_or_restart", "return to user space" },
	{ "handle_softirqs", "softirq" }, { "__do_softirq", "softirq" },
	{ "run_ksoftirqd", "ksoftirqd" }, { "process_one_work", "kworker" },
	{ "process_scheduled_works", "kworker" }, { "balance_pgdat", "kswapd" },
	{ "kcompactd_do_work", "kcompactd" }, { "cpu_stopper_thread", "migration" },
	{ "rcu_gp_init", "rcu" }, { "rcu_gp_fqs_loop", "rcu" }, { "rcu_gp_cleanup", "rcu" },
};

/* For free(), or NULL if @function is no entry. */
static char *entry_name(const struct function *function)
{
	char *plain = xstrndup(function->name, function_plain_length(function->name)), *name = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(other_entries); i++)
		if (!strcmp(plain, other_entries[i][0]))
			name = xstrdup(other_entries[i][1]);
	for (size_t i = 0; !name && !function->module && i < ARRAY_SIZE(syscall_prefixes); i++) {
		const char *call = plain + strlen(syscall_prefixes[i]);

		if (strncmp(plain, syscall_prefixes[i], strlen(syscall_prefixes[i])) != 0)
			continue;
		for (size_t k = 0; k < ARRAY_SIZE(syscall_spellings); k++)
			if (!strcmp(call, syscall_spellings[k][0]))
				call = syscall_spellings[k][1];
		name = xstrdup(call);
	}
	free(plain);
	return name;
}

/* Of one side, by function. */
struct roots {
	int *entry;		/* an index in the names, or -1 */
	double *nested;		/* the part of its calls that are made below another entry */
};

static double nested_part(const struct graph *graph, const struct roots *roots, uint32_t function)
{
	const struct node *node = &graph->nodes[function];
	double calls = 0, nested = 0;

	for (const struct arc *arc = node->in; arc < node->in + node->nr_in; arc++) {
		calls += arc->calls;
		nested += arc->calls * (roots->entry[arc->caller] >= 0 ? 1 : roots->nested[arc->caller]);
	}
	return nested ? nested / fmax(calls, node->calls) : 0;
}

static struct roots find_roots(const struct graph *graph, struct names *names)
{
	size_t nr = graph->rec->nr_functions;
	struct roots roots = { xcalloc(nr + 1, sizeof(int)), xcalloc(nr + 1, sizeof(double)) };

	for (size_t f = 0; f < nr; f++) {
		char *name = graph->nodes[f].calls ? entry_name(&graph->rec->functions[f]) : NULL;

		roots.entry[f] = name ? (int)names_add(names, name) : -1;
		free(name);
	}
	for (int depth = 0; depth < STACK_DEPTH; depth++)
		for (uint32_t f = 0; f < nr; f++)
			roots.nested[f] = nested_part(graph, &roots, f);
	return roots;
}

/* Of one entry. */
struct tally {
	double *ns;		/* for each run: its cost of a call, times a mean run's calls */
	double calls_se_ns;	/* the error of the change that is due to those calls */
};

/* Calls vary with a sweep's parameters, and the cost of one hardly does: so they are kept apart. */
static void add_function(struct tally *tallies, const struct contrast *c, const struct roots *roots,
			 enum side side, uint32_t function)
{
	const struct subject *s = contrast_subject(c, side, function);
	const struct graph *graph = &c->graphs[side];
	double share = 1 - roots->nested[function];
	struct tally *tally;

	if (!s || roots->entry[function] < 0 || isnan(graph->nodes[function].inclusive_ns))
		return;
	tally = &tallies[roots->entry[function]];
	for (size_t i = 0; i < c->sides.nr; i++)
		if (run_table_side(&c->sides, i) == side)
			tally->ns[i] += share * s->calls[side] *
					graph_inclusive_ns(graph, run_table_run(&c->sides, i), function);
	/* Each side adds half of the variance. */
	tally->calls_se_ns = hypot(tally->calls_se_ns, share * s->more_calls.se * M_SQRT1_2 *
						       graph->nodes[function].inclusive_ns);
	tally->calls_se_ns = hypot(tally->calls_se_ns, NESTED_ERROR * roots->nested[function] *
						       s->calls[side] * graph->nodes[function].inclusive_ns);
}

static struct kernel_entry measure(const struct contrast *c, const struct tally *tally)
{
	struct kernel_entry entry = {};
	double *ns = tally->ns, error;

	for (size_t i = 0; i < c->sides.nr; i++)
		if (!run_table_run(&c->sides, i)->totals.nr_samples)
			ns[i] = NAN;
	entry.ns[BASE] = summary_median(ns, c->sides.runs[BASE].nr);
	entry.change_ns = run_table_shift_robust(&c->sides, ns);
	entry.ns[NEW] = fmax(0, entry.ns[BASE] + entry.change_ns.value);
	error = hypot(BIAS * entry.ns[BASE], DRIFT * run_table_run_sd(&c->sides, entry.change_ns));
	error = hypot(error, tally->calls_se_ns);
	entry.change_ns = estimate_widen(entry.change_ns, (struct error_part){ error, KNOWN_ERROR_DF });
	return entry;
}

static int by_change(const void *a, const void *b)
{
	double x = ((const struct kernel_entry *)a)->change_ns.value;
	double y = ((const struct kernel_entry *)b)->change_ns.value;

	return (x < y) - (x > y);
}

static void keep_clear(struct kernel_entries *entries, const struct contrast *c,
		       const struct strlist *names, const struct tally *tallies)
{
	struct kernel_entry *all = xcalloc(names->nr + 1, sizeof(*all));
	double *p = vector_create(names->nr), cutoff;

	for (size_t e = 0; e < names->nr; e++) {
		all[e] = measure(c, &tallies[e]);
		p[e] = 100 * fabs(all[e].change_ns.value) >= MIN_PCT * c->busy_ns ? all[e].change_ns.p : 1;
	}
	cutoff = fdr_cutoff(p, names->nr, FDR);
	for (size_t e = 0; e < names->nr; e++) {
		if (!(p[e] <= cutoff))
			continue;
		all[e].name = xstrdup(names->items[e]);
		*array_push(entries->items, entries->nr) = all[e];
	}
	if (entries->nr)
		qsort(entries->items, entries->nr, sizeof(*entries->items), by_change);
	free(p);
	free(all);
}

void kernel_entries_find(struct kernel_entries *entries, const struct contrast *c)
{
	struct names names = {};
	struct roots roots[] = {
		find_roots(&c->graphs[BASE], &names), find_roots(&c->graphs[NEW], &names),
	};
	struct tally *tallies = xcalloc(names.list.nr + 1, sizeof(*tallies));
	double *ns = xcalloc(names.list.nr * c->sides.nr + 1, sizeof(*ns));

	*entries = (struct kernel_entries){};
	for (size_t e = 0; e < names.list.nr; e++)
		tallies[e].ns = ns + e * c->sides.nr;
	for (enum side side = BASE; side < NR_SIDES; side++)
		for (uint32_t f = 0; f < c->graphs[side].rec->nr_functions; f++)
			add_function(tallies, c, &roots[side], side, f);
	keep_clear(entries, c, &names.list, tallies);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		free(roots[side].entry);
		free(roots[side].nested);
	}
	names_clear(&names);
	free(tallies);
	free(ns);
}

void kernel_entries_clear(struct kernel_entries *entries)
{
	for (size_t i = 0; i < entries->nr; i++)
		free(entries->items[i].name);
	free(entries->items);
	*entries = (struct kernel_entries){};
}
