// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/profile/profile_sort.h"
#include "analysis/profile/stacks.h"
#include "ktap.h"
#include "render/folded.h"
#include "util/alloc.h"

static struct recording *rec;
static struct profile profile;

static void start(uint32_t nr_functions)
{
	uint32_t *all = xcalloc(nr_functions, sizeof(*all));
	char name[16];

	profile_clear(&profile);
	recording_destroy(rec);
	rec = recording_create();
	recording_add_boot(rec, "one");
	for (uint32_t f = 0; f < nr_functions; f++) {
		snprintf(name, sizeof(name), "f%u", f);
		all[f] = recording_add_function(rec, name);
	}
	recording_add_probe_set(rec, all, nr_functions);
	free(all);
}

static struct run *add_run(enum phase phase)
{
	struct run run = run_init(phase);

	run.probe_set = 0;
	run.sampled = true;
	return recording_add_run(rec, &run);
}

static struct moments moments_of(double weight, double mean, double sd)
{
	return (struct moments){ weight * mean, weight * (mean * mean + sd * sd) };
}

/* 1,000 calls, of which 100 were sampled. */
static struct sample *add_calls(struct totals *totals, uint32_t function, double ns, double self_ns)
{
	struct sample *sample = array_push(totals->samples, totals->nr_samples);

	*array_push(totals->counts, totals->nr_counts) = (struct count){ function, 1000 };
	sample->function = function;
	sample->samples = 100;
	sample->weight = 1000;
	sample->weight_sq = 100 * 10 * 10;
	sample->inclusive[Q_CPU_NS] = moments_of(1000, ns, 10);
	sample->self[Q_CPU_NS] = moments_of(1000, self_ns, 0);
	return sample;
}

static void add_edge(struct totals *totals, uint32_t caller, uint32_t callee, double ns)
{
	*array_push(totals->edges, totals->nr_edges) =
		(struct edge){ caller, callee, 1000, 1000 * ns, 0, 0 };
}

static const struct profile_row *build(void)
{
	profile_clear(&profile);
	profile_build(&profile, rec, true);
	return profile.all.rows;
}

static void error_bars_take_the_wider_spread(void)
{
	const struct profile_row *row;

	start(2);
	add_calls(&add_run(PHASE_MODEL)->totals, 1, 999, 999);
	add_calls(&add_run(PHASE_SURVEY)->totals, 0, 100, 40);
	row = build();
	CHECK(row->calls.value == 1000 && isnan(row->calls.error) && row->samples == 100);
	CHECK(row->total_ns == 100000 && row->self_total_ns == 40000);
	/* t(99) * 10 / sqrt(99) */
	CHECK_NEAR(row->costs[Q_CPU_NS].inclusive.error, 1.9942, 0.001);
	CHECK(row[1].calls.value == 0 && isnan(row[1].costs[Q_CPU_NS].inclusive.value));

	add_calls(&add_run(PHASE_SURVEY)->totals, 0, 110, 40);
	add_calls(&add_run(PHASE_SURVEY)->totals, 0, 120, 40);
	row = build();
	CHECK_NEAR(row->costs[Q_CPU_NS].inclusive.value, 110, 1e-9);
	/* t(2) * 10 / sqrt(3) */
	CHECK_NEAR(row->costs[Q_CPU_NS].inclusive.error, 24.841, 0.001);
}

static void error_bars_hold_the_calibrations_spread(void)
{
	struct run *run;

	start(1);
	run = add_run(PHASE_SURVEY);
	add_calls(&run->totals, 0, 100, 40);
	run->probe_ns = 5;
	run->probe_error_ns = 12;
	CHECK_NEAR(build()->costs[Q_CPU_NS].self.error, Z_95 * 12, 0.001);
}

static void a_negative_cost_is_missing(void)
{
	const struct profile_row *row;

	start(1);
	add_calls(&add_run(PHASE_SURVEY)->totals, 0, 100, -2);
	row = build();
	CHECK(isnan(row->costs[Q_CPU_NS].self.value) && isnan(row->self_total_ns));
	CHECK_EQ(row->costs[Q_CPU_NS].inclusive.value, 100);
	profile_clear(&profile);
	profile_build_beside(&profile, rec, NULL, true);
	CHECK_EQ(profile.all.rows->costs[Q_CPU_NS].self.value, -2);
}

static void one_sample_has_no_error_bar(void)
{
	start(1);
	add_calls(&add_run(PHASE_SURVEY)->totals, 0, 100, 40)->weight_sq = 1000 * 1000;
	CHECK(isnan(build()->costs[Q_CPU_NS].inclusive.error));
}

static void calls_are_averaged_over_the_runs_that_probed(void)
{
	start(2);
	add_calls(&add_run(PHASE_MODEL)->totals, 0, 1, 1);
	add_run(PHASE_MODEL);
	add_run(PHASE_MODEL)->probe_set = recording_add_probe_set(rec, (uint32_t[]){ 1 }, 1);
	CHECK_EQ(build()->calls.value, 500);
}

static void rotated_events_are_not_diluted(void)
{
	static const double per_call[] = { 200, 300, 7 };
	const struct profile_row *row;

	start(1);
	strlist_split(&rec->event_names, "cycles,instructions,cache-misses,never", ',');
	for (size_t event = 0; event < ARRAY_SIZE(per_call); event++) {
		struct run *run = add_run(PHASE_SURVEY);

		run->events[run->nr_events++] = event;
		add_calls(&run->totals, 0, 1, 1)->inclusive[Q_EVENT] =
			moments_of(1000, per_call[event], 0);
	}
	row = build();
	CHECK_EQ(row->costs[Q_EVENT + 2].inclusive.value, 7);
	CHECK(isnan(row->costs[Q_EVENT + 3].inclusive.value));
	CHECK_EQ(row->ipc, 1.5);
}

static void silent_raw_event_is_missing(void)
{
	const struct profile_row *row;
	struct sample *sample;
	struct run *run;

	start(1);
	strlist_split(&rec->event_names, "r1234,r01c2,ref-cycles", ',');
	run = add_run(PHASE_SURVEY);
	for (; run->nr_events < 3; run->nr_events++)
		run->events[run->nr_events] = run->nr_events;
	sample = add_calls(&run->totals, 0, 1, 1);
	sample->inclusive[Q_EVENT + 1] = moments_of(1000, 0.5, 0);
	row = build();
	CHECK(isnan(row->costs[Q_EVENT].inclusive.value));
	CHECK_EQ(row->costs[Q_EVENT + 1].inclusive.value, 0.5);
	CHECK_EQ(row->costs[Q_EVENT + 2].inclusive.value, 0);
	if (CHECK(profile.notes.nr == 1))
		CHECK_CONTAINS(profile.notes.items[0], "r1234 never counted");
}

static void percentiles_come_from_all_runs(void)
{
	static const struct bucket buckets[] = {
		{ 1000, 2000, 20 }, { 100, 200, 490 }, { 100, 200, 490 },
	};
	const struct profile_row *row;

	start(1);
	for (size_t i = 0; i < ARRAY_SIZE(buckets); i++) {
		struct sample *sample = add_calls(&add_run(PHASE_SURVEY)->totals, 0, 1, 1);

		*array_push(sample->buckets, sample->nr_buckets) = buckets[i];
	}
	row = build();
	CHECK_NEAR(row->latency_ns[PROFILE_P50], 100 + 100 * 500.0 / 980, 0.1);
	CHECK_NEAR(row->latency_ns[PROFILE_P99], 1500, 1);
}

static void idle_functions_are_listed_only_if_few(void)
{
	for (uint32_t extra = 0; extra < 2; extra++) {
		start(PROFILE_MAX_IDLE_ROWS + extra);
		add_calls(&add_run(PHASE_SURVEY)->totals, 5, 1, 1);
		build();
		CHECK_EQ(profile.all.nr, extra ? 1 : PROFILE_MAX_IDLE_ROWS);
	}
}

static void tables_are_per_cpu_and_sorted(void)
{
	struct run *run;

	start(3);
	run = add_run(PHASE_SURVEY);
	add_calls(&run->totals, 1, 100, 10);
	add_calls(&run->totals, 2, 90, 90);
	array_push(run->per_cpu, run->nr_per_cpu)->cpu = 27;
	array_push(run->per_cpu, run->nr_per_cpu)->cpu = 3;
	add_calls(&run->per_cpu[0], 2, 55, 55);
	build();
	CHECK(!strcmp(profile_sort(&profile, NULL), "self"));
	CHECK(profile.all.rows[0].function == &rec->functions[2]);
	profile_sort(&profile, "per-call");
	CHECK(profile.all.rows[0].function == &rec->functions[1]);
	CHECK(profile.all.rows[2].function == &rec->functions[0]);
	if (CHECK(profile.nr_cpus == 2 && !profile.cpus[0].nr && profile.cpus[1].cpu == 27))
		CHECK_EQ(profile.cpus[1].rows[0].total_ns, 55000);
}

static char *folded(void)
{
	struct stacks stacks;
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	build();
	stacks = stacks_build(&profile);
	folded_print(out, &stacks);
	fclose(out);
	free(stacks.frames);
	return text;
}

static void stacks_share_a_callee_and_cut_cycles(void)
{
	struct totals *totals;
	char *text;

	start(4);
	totals = &add_run(PHASE_SURVEY)->totals;
	add_calls(totals, 0, 100, 25);
	add_calls(totals, 1, 35, 10);
	add_calls(totals, 2, 100, 60);
	add_calls(totals, 3, 40, 40);
	add_edge(totals, 0, 2, 75);
	add_edge(totals, 1, 2, 25);
	add_edge(totals, 2, 2, 5);
	add_edge(totals, 2, 3, 40);
	add_edge(totals, 3, 0, 1);
	text = folded();
	CHECK(!strcmp(text, "f0 25000\nf1 10000\nf0;f2 45000\nf1;f2 15000\n"
			    "f0;f2;f3 30000\nf1;f2;f3 10000\n"));
	free(text);
}

/* Each function calls the next two: there are more paths than could ever be printed. */
static void stacks_are_bounded_and_keep_the_total(void)
{
	const uint32_t nr = 400;
	struct totals *totals;
	double total_ns = 0;
	size_t lines = 0;
	char *text;

	start(nr);
	totals = &add_run(PHASE_SURVEY)->totals;
	for (uint32_t f = 0; f < nr; f++) {
		add_calls(totals, f, nr - f, 1.5);
		for (uint32_t callee = f + 1; callee <= f + 2 && callee < nr; callee++)
			add_edge(totals, f, callee, (nr - callee) / 2.0);
	}
	text = folded();
	for (char *space = strchr(text, ' '); space; space = strchr(space + 1, ' '), lines++)
		total_ns += strtod(space, NULL);
	CHECK_EQ(total_ns, nr * 1500);
	CHECK(lines <= STACKS_MAX_FRAMES + nr);
	free(text);
}

int main(void)
{
	RUN(error_bars_take_the_wider_spread);
	RUN(error_bars_hold_the_calibrations_spread);
	RUN(a_negative_cost_is_missing);
	RUN(one_sample_has_no_error_bar);
	RUN(calls_are_averaged_over_the_runs_that_probed);
	RUN(rotated_events_are_not_diluted);
	RUN(silent_raw_event_is_missing);
	RUN(percentiles_come_from_all_runs);
	RUN(idle_functions_are_listed_only_if_few);
	RUN(tables_are_per_cpu_and_sorted);
	RUN(stacks_share_a_callee_and_cut_cycles);
	RUN(stacks_are_bounded_and_keep_the_total);
	profile_clear(&profile);
	recording_destroy(rec);
	return ktap_done();
}
