// SPDX-License-Identifier: GPL-2.0
/* What only recordings have: callees, parameters, CPUs, samples and events that take turns. */
#include <stdlib.h>

#include "analysis/diagnose/diagnosis.h"
#include "ktap.h"
#include "math/rng.h"
#include "recording/counters.h"
#include "render/diagnosis.h"
#include "util/alloc.h"

#define RUNS 12
#define CALLS 10000

enum { PARENT, CHILD, TINY, NR_FUNCTIONS };
enum { INSTRUCTIONS, MISSES, BRANCHES };

/* Zeros are the usual. */
struct world {
	const char *child_name;
	bool sweep;		/* a call does 1, 2 or 3 times the work */
	bool one_counter;	/* no event shares a run with instructions */
	double more[NR_FUNCTIONS][3];
	double scatter;		/* of CHILD's calls, of which only 4 are then sampled */
	bool throttled;		/* those 4 were to be all, and stand for no others */
	bool called_once;
	int odd_runs;		/* only this many have more */
	bool second_cpu_only;
	int cpus;
	int boots;		/* of its own, on each side */
	bool icount;
};

static struct recording *recs[NR_SIDES];
static struct diagnosis d;
static struct rng rng;

static double per_call(const struct world *w, int function, size_t event, int cpu)
{
	static const double instructions[] = { 20000, 10000, 10 }, rates[] = { 1, 0.002, 0.01 };
	bool planted = !w->second_cpu_only || cpu == 1;

	return instructions[function] * rates[event] * (1 + planted * w->more[function][event]) *
	       (1 + 0.01 * rng_normal(&rng));
}

static void fill(struct totals *totals, const struct run *run, const struct world *w, double size)
{
	double calls = w->called_once ? 1 : CALLS;

	for (int f = 0; f < NR_FUNCTIONS; f++) {
		struct sample *s = array_push(totals->samples, totals->nr_samples);
		double scatter = f == CHILD ? w->scatter : 0;
		double weight = scatter && w->throttled ? 4 : calls;

		*array_push(totals->counts, totals->nr_counts) = (struct count){ f, calls };
		*s = (struct sample){ .function = f, .samples = scatter ? 4 : calls, .weight = weight };
		s->weight_sq = s->weight * s->weight / (double)s->samples;
		for (size_t k = 0; k < run->nr_events; k++) {
			double x = size * per_call(w, f, run->events[k], totals->cpu);

			s->self[Q_EVENT + k] =
				(struct moments){ weight * x, weight * x * x * (1 + scatter * scatter) };
			s->inclusive[Q_EVENT + k] = s->self[Q_EVENT + k];
			if (f == CHILD)
				totals->samples[PARENT].inclusive[Q_EVENT + k].sum += calls * x;
		}
	}
}

static void add_run(struct recording *rec, const struct world *w, int number)
{
	struct run run = run_init(PHASE_SURVEY);
	int size = w->sweep ? 1 + number % 3 : 1;

	if (!w->one_counter || number % 2 == 0)
		run.events[run.nr_events++] = INSTRUCTIONS;
	if (!w->one_counter || number % 2)
		run.events[run.nr_events++] = w->one_counter || number % 2 ? MISSES : BRANCHES;
	run.params = xcalloc(1, sizeof(*run.params));
	run.params[0] = xasprintf("%d", size);
	run.boot = (size_t)number * rec->nr_boots / RUNS;
	run.probe_set = 0;
	run.sampled = true;
	fill(&run.totals, &run, w, size);
	for (int cpu = 0; cpu < w->cpus; cpu++) {
		struct totals *totals = array_push(run.per_cpu, run.nr_per_cpu);

		totals->cpu = cpu;
		fill(totals, &run, w, size);
	}
	recording_add_run(rec, &run);
}

static struct recording *record(const struct world *w)
{
	struct recording *rec = recording_create();
	struct world usual = *w;

	if (!w->boots)
		recording_add_boot(rec, "0f8fad5b-d9cb-469f-a165-70867728950e");
	for (int i = 0; i < w->boots; i++) {
		static int boots;
		char id[16];

		snprintf(id, sizeof(id), "%d", boots++);
		recording_add_boot(rec, id);
		if (w->icount)
			facts_set(&rec->boots[i].facts, "clock.counts", "instructions");
	}
	recording_add_function(rec, "parent");
	recording_add_function(rec, w->child_name ?: "child");
	recording_add_function(rec, "tiny");
	recording_add_probe_set(rec, (uint32_t[]){ PARENT, CHILD, TINY }, NR_FUNCTIONS);
	strlist_split(&rec->event_names, "instructions,cache-misses,branch-misses", ',');
	strlist_add(&rec->param_names, "size");
	memset(usual.more, 0, sizeof(usual.more));
	for (int i = 0; i < RUNS; i++)
		add_run(rec, w->odd_runs && i >= w->odd_runs ? &usual : w, i);
	return rec;
}

static void forget(void)
{
	diagnosis_clear(&d);
	for (int side = BASE; side < NR_SIDES && recs[side]; side++)
		recording_destroy(recs[side]);
}

static void diagnose(struct world new)
{
	struct world base = {
		.sweep = new.sweep,
		.one_counter = new.one_counter,
		.called_once = new.called_once,
		.cpus = new.cpus,
		.boots = new.boots,
		.icount = new.icount,
	};
	struct diagnose_options options = DIAGNOSE_DEFAULTS;

	forget();
	recs[BASE] = record(&base);
	recs[NEW] = record(&new);
	options.per_cpu = new.cpus;
	diagnose_recordings(recs[BASE], recs[NEW], &options, &d);
}

static bool blames_only(const char *name, enum topic cause)
{
	return d.verdict == VERDICT_REGRESSION && d.nr_anomalous == 1 &&
	       !strcmp(d.functions->name, name) && d.functions->symptom.cause == cause;
}

static void a_callee_is_blamed_without_its_caller(void)
{
	diagnose((struct world){ .more[CHILD][MISSES] = 2, .child_name = "child.isra.0" });
	if (!CHECK(blames_only("child.isra.0", TOPIC_DCACHE)))
		return;
	CHECK_EQ(d.nr_anomalous_runs, RUNS / 2.0);
	CHECK_NEAR(d.functions->symptom.evidence->per_call[BASE], 20, 1);
	CHECK_NEAR(d.functions->symptom.evidence->per_call[NEW], 60, 2);
}

static void a_sweep_is_compared_within_its_settings(void)
{
	diagnose((struct world){ .sweep = true });
	CHECK_EQ(d.verdict, VERDICT_UNCHANGED);
	diagnose((struct world){ .sweep = true, .more[CHILD][INSTRUCTIONS] = 0.15 });
	CHECK(blames_only("child", TOPIC_INSTRUCTIONS));
	CHECK_NEAR(d.functions->cost_pct, 5, 0.5);
}

static void an_event_without_instructions_is_taken_per_call(void)
{
	diagnose((struct world){ .one_counter = true, .more[PARENT][MISSES] = 1 });
	CHECK(blames_only("parent", TOPIC_DCACHE));
	CHECK_CONTAINS(d.notes.nr ? d.notes.items[0] : "", "branch-misses is not judged");
}

static void a_few_scattered_samples_prove_nothing(void)
{
	diagnose((struct world){ .more[CHILD][MISSES] = 1, .scatter = 1.5 });
	CHECK_EQ(d.verdict, VERDICT_UNCHANGED);
	diagnose((struct world){ .more[CHILD][MISSES] = 1, .scatter = 1.5, .throttled = true });
	CHECK_EQ(d.verdict, VERDICT_UNCHANGED);
}

static void a_trifle_is_left_out(void)
{
	diagnose((struct world){ .more[TINY][INSTRUCTIONS] = 1.5 });
	CHECK(d.verdict == VERDICT_UNCHANGED && !d.nr_anomalous_runs);
	CHECK_CONTAINS(d.notes.nr ? d.notes.items[0] : "", "changes in 1 function");
	diagnose((struct world){ .more[TINY][INSTRUCTIONS] = 15 });
	CHECK(blames_only("tiny", TOPIC_INSTRUCTIONS));
}

static void a_slow_path_now_and_then_is_no_finding(void)
{
	struct world w = { .called_once = true, .more[CHILD][INSTRUCTIONS] = 1.5 };

	for (w.odd_runs = 1; w.odd_runs <= 3; w.odd_runs++) {
		diagnose(w);
		CHECK_EQ(d.verdict, VERDICT_UNCHANGED);
	}
	w.odd_runs = RUNS;
	diagnose(w);
	CHECK(blames_only("child", TOPIC_INSTRUCTIONS));
}

static void more_than_a_slow_path_counts_in_a_few_runs(void)
{
	diagnose((struct world){ .called_once = true, .odd_runs = 3, .more[CHILD][INSTRUCTIONS] = 15 });
	CHECK(blames_only("child", TOPIC_INSTRUCTIONS));
	diagnose((struct world){ .odd_runs = 3, .more[CHILD][INSTRUCTIONS] = 1.5 });
	CHECK(blames_only("child", TOPIC_INSTRUCTIONS));
}

static void one_cpu_can_be_to_blame(void)
{
	diagnose((struct world){ .cpus = 3, .second_cpu_only = true, .more[CHILD][BRANCHES] = 2 });
	CHECK(blames_only("child", TOPIC_BRANCHES) && d.functions->cpu == 1);
}

/* A miss costs 150 cycles, so a half more of them in CHILD is 5% of a run. */
static void a_boots_placement_is_no_regression(void)
{
	diagnose((struct world){ .boots = 1, .more[CHILD][MISSES] = 0.5 });
	CHECK(d.verdict == VERDICT_INCONCLUSIVE && d.nr_anomalous == 1);
	CHECK_CONTAINS(d.reason ?: "", "another boot");
	diagnose((struct world){ .boots = 1, .more[CHILD][MISSES] = -0.5 });
	CHECK_EQ(d.verdict, VERDICT_INCONCLUSIVE);
	diagnose((struct world){ .boots = 2, .odd_runs = RUNS / 2, .more[CHILD][MISSES] = 0.5 });
	CHECK_EQ(d.verdict, VERDICT_INCONCLUSIVE);
}

static void what_no_boot_explains_is_one(void)
{
	diagnose((struct world){ .boots = 2, .more[CHILD][MISSES] = 0.5 });
	CHECK(blames_only("child", TOPIC_DCACHE));
	diagnose((struct world){ .boots = 1, .more[CHILD][MISSES] = 1 });
	CHECK(blames_only("child", TOPIC_DCACHE));
	diagnose((struct world){ .boots = 1, .icount = true, .more[CHILD][MISSES] = 0.5 });
	CHECK(blames_only("child", TOPIC_DCACHE));
	diagnose((struct world){ .boots = 1, .more[CHILD][INSTRUCTIONS] = 0.15 });
	CHECK(blames_only("child", TOPIC_INSTRUCTIONS));
}

static void an_export_blames_no_caller_either(void)
{
	diagnose((struct world){ .more[CHILD][MISSES] = 2 });
	diagnosis_clear(&d);
	for (int side = BASE; side < NR_SIDES; side++) {
		struct counters table;

		counters_from_recording(&table, recs[side], PHASE_SURVEY);
		recording_destroy(recs[side]);
		recs[side] = recording_create();
		counters_to_recording(&table, recs[side]);
		counters_clear(&table);
	}
	diagnose_recordings(recs[BASE], recs[NEW], &DIAGNOSE_DEFAULTS, &d);
	CHECK(blames_only("child", TOPIC_DCACHE));
	CHECK_EQ(recs[NEW]->event_names.nr, 3);
}

static void the_next_command_is_safe_to_paste(void)
{
	struct doc *doc = doc_create("compare", DOC_TEXT);
	char *text;
	size_t size;
	FILE *out;

	diagnose((struct world){ .more[CHILD][BRANCHES] = 2 });
	strlist_split(&recs[NEW]->recipe.command, "sh|-c|echo 'a'; b\033", '|');
	out = open_memstream(&text, &size);
	diagnosis_add_brief(doc, &d);
	doc_print(out, doc);
	fclose(out);
	CHECK_CONTAINS(text, "$ perf record -a -e branch-misses -- sh -c $'echo \\x27a\\x27; b\\x1b'\n");
	free(text);
}

int main(void)
{
	rng_seed(&rng, 1);
	RUN(a_callee_is_blamed_without_its_caller);
	RUN(a_sweep_is_compared_within_its_settings);
	RUN(an_event_without_instructions_is_taken_per_call);
	RUN(a_few_scattered_samples_prove_nothing);
	RUN(a_trifle_is_left_out);
	RUN(a_slow_path_now_and_then_is_no_finding);
	RUN(more_than_a_slow_path_counts_in_a_few_runs);
	RUN(one_cpu_can_be_to_blame);
	RUN(a_boots_placement_is_no_regression);
	RUN(what_no_boot_explains_is_one);
	RUN(an_export_blames_no_caller_either);
	RUN(the_next_command_is_safe_to_paste);
	forget();
	return ktap_done();
}
