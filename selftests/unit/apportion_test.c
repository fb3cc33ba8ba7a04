// SPDX-License-Identifier: GPL-2.0
/* Blame from counts and stacks, in a made-up kernel of which few calls were timed, or none. */
#include "analysis/blame/blame.h"
#include "analysis/profile/api.h"
#include "analysis/profile/shares.h"
#include "ktap.h"
#include "simulated.h"

#define PROFILE_RUNS 10
#define SAMPLES_A_RUN 2000

static struct rng rng;
static struct sim *sims[NR_SIDES];
static struct recording *recs[NR_SIDES];
static const char *events[NR_SIDES];
/* Of the samples, those in which frame pointers skip the caller. */
static double prologue_share;
/* The functions that a side timed, with a space after each. */
static const char *timed[NR_SIDES];
static struct blame blame;

static void forget(void)
{
	blame_clear(&blame);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		recording_destroy(recs[side]);
		recs[side] = NULL;
		free(sims[side]);
	}
}

/* Returns NEW's kernel. */
static struct sim *start(bool sweep)
{
	forget();
	prologue_share = 0;
	for (enum side side = BASE; side < NR_SIDES; side++) {
		sims[side] = sim_create(40);
		sims[side]->sweep = sweep;
		sim_add(sims[side], NULL, "added", 0, 400);
		sim_add(sims[side], "wake", "_raw_spin_unlock_irqrestore", 1, 20);
		events[side] = "cpu-clock";
		timed[side] = NULL;
	}
	return sims[NEW];
}

static double poisson(double mean)
{
	double nr = 0, sum = -log(rng_uniform(&rng));

	for (; sum < mean; nr++)
		sum -= log(rng_uniform(&rng));
	return nr;
}

static void add_samples(struct run *run, uint32_t frame, double nr)
{
	if (nr)
		*array_push(run->stacks, run->nr_stacks) = (struct stack_total){ frame, nr, nr };
}

/* The samples of @calls calls of @caller for each unit of work, and of all below it. */
static void sample_callees(enum side side, const struct sim_state *s, struct run *run, int caller,
			   uint32_t parent, double calls)
{
	struct frames *frames = &recs[side]->frames;
	const struct sim *sim = sims[side];

	for (const struct sim_call *c = sim->calls; c < sim->calls + sim->nr_calls; c++) {
		double its_calls = calls * c->rate * s->factor[c->callee], nr, skipped;
		const char *name = sim->functions[c->callee].name;
		uint32_t frame;

		if (c->caller != caller)
			continue;
		frame = frames_add(frames, (int)parent, name, 8);
		nr = poisson(SAMPLES_A_RUN * its_calls * s->self_ns[c->callee] / s->unit_ns);
		skipped = caller >= 0 ? round(prologue_share * nr) : 0;
		add_samples(run, frame, nr - skipped);
		if (skipped)
			add_samples(run, frames_add(frames, frames->items[parent].parent, name, 0), skipped);
		sample_callees(side, s, run, c->callee, frame, its_calls);
	}
}

static bool is_timed(enum side side, uint32_t function)
{
	char word[64];

	snprintf(word, sizeof(word), "%s ", recs[side]->functions[function].name);
	return strstr(timed[side], word);
}

static void add_timing_runs(enum side side)
{
	struct recording *rec = recs[side];
	size_t first = rec->nr_runs;

	sim_record(sims[side], rec, PHASE_SURVEY, 8, NULL, &rng);
	for (struct run *run = rec->runs + first; run < rec->runs + rec->nr_runs; run++) {
		struct totals *t = &run->totals;
		size_t nr_samples = 0, nr_edges = 0;

		run->phase = PHASE_TIMING;
		for (size_t i = 0; i < t->nr_samples; i++)
			if (is_timed(side, t->samples[i].function))
				t->samples[nr_samples++] = t->samples[i];
		for (size_t i = 0; i < t->nr_edges; i++)
			if (is_timed(side, t->edges[i].caller))
				t->edges[nr_edges++] = t->edges[i];
		t->nr_samples = nr_samples;
		t->nr_edges = nr_edges;
	}
}

static void record(enum side side)
{
	struct recording *rec = sim_recording(sims[side]);
	uint32_t root = frames_add(&rec->frames, -1, events[side], 0);

	recs[side] = rec;
	sim_record(sims[side], rec, PHASE_SURVEY, 20, NULL, &rng);
	sim_record(sims[side], rec, PHASE_PROFILE, PROFILE_RUNS, &(struct strlist){}, &rng);
	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		struct sim_state s = {};

		run->cpu_s = run->time_s;
		run->sampled = false;
		run->totals.nr_samples = 0;
		run->totals.nr_edges = 0;
		if (run->phase != PHASE_PROFILE)
			continue;
		sim_draw(sims[side], &s, &rng);
		sample_callees(side, &s, run, -1, frames_add(&rec->frames, (int)root, FRAME_KERNEL, 0), 1);
	}
	if (timed[side])
		add_timing_runs(side);
}

static void compare(void)
{
	record(BASE);
	record(NEW);
	blame_find(&blame, recs[BASE], recs[NEW], 0);
}

static bool is_sole_cause(const char *function, enum cause_kind kind)
{
	const struct cause *items = blame.causes.items;

	if (blame.causes.nr == 1 && !strcmp(items->function, function) && items->kind == kind)
		return true;
	for (size_t i = 0; i < blame.causes.nr; i++)
		printf("# %s, %s, %+.1f%%\n", items[i].function, cause_kind_name(items[i].kind),
		       items[i].run_pct);
	return false;
}

static void two_boots_give_no_causes(void)
{
	int with_causes = 0;

	for (int i = 0; i < 40; i++) {
		start(i % 2);
		compare();
		CHECK(blame.from_stacks);
		with_causes += !!blame.causes.nr;
	}
	CHECK_EQ(with_causes, 0);
}

/* 20,000 calls for each size of 1 to 10. */
static void a_dearer_leaf_is_named_and_priced(void)
{
	for (int sweep = 0; sweep < 2; sweep++) {
		sim_find(start(sweep), "free")->self_ns += 200;
		compare();
		if (CHECK(is_sole_cause("free", CAUSE_TIME)))
			CHECK_NEAR(blame.causes.items->change_ns.value / (sweep ? 5.5 : 1), 4e6, 1.2e6);
	}
}

static void new_work_is_blamed_on_its_caller(void)
{
	sim_link(start(false), "release", "added", 1);
	compare();
	if (!CHECK(is_sole_cause("release", CAUSE_CALLS) && blame.causes.items->callees[NEW].nr == 1))
		return;
	CHECK_CONTAINS(blame.causes.items->callees[NEW].items[0], "added");
	CHECK_NEAR(blame.causes.items->change_ns.value, 4e6, 0.6e6);
}

static void a_skipped_caller_is_put_back(void)
{
	sim_link(start(false), "release", "added", 1);
	prologue_share = 0.3;
	compare();
	CHECK(is_sole_cause("release", CAUSE_CALLS));
}

/* Stacks that could not be walked share no call site. */
static void a_lost_caller_is_not_guessed(void)
{
	struct recording *rec;
	struct frame_link *links;
	uint32_t kernel, lone;
	double *calls;

	start(false);
	compare();
	rec = recs[BASE];
	kernel = frames_add(&rec->frames, (int)frames_add(&rec->frames, -1, "cpu-clock", 0), FRAME_KERNEL, 0);
	lone = frames_add(&rec->frames, (int)kernel, "thunk", 0);
	frames_add(&rec->frames, (int)frames_add(&rec->frames, (int)kernel, "free", 99), "thunk", 16);
	calls = vector_create(rec->nr_functions);
	calls[recording_find_function(rec, "free")] = 2;
	links = shares_link_frames(rec, calls);
	CHECK_EQ(links[lone].function, -1);
	free(links);
	free(calls);
}

static void more_calls_are_blamed_where_they_start(void)
{
	sim_link(start(false), "receive", "release", 2);
	compare();
	CHECK(is_sole_cause("receive", CAUSE_CALLS));
}

/* The clock's samples wait for the unlock. */
static void time_with_interrupts_off_is_the_holders(void)
{
	sim_find(start(false), "_raw_spin_unlock_irqrestore")->self_ns += 2000;
	compare();
	CHECK(is_sole_cause("wake", CAUSE_TIME));
}

static void only_like_profiles_of_time_give_causes(void)
{
	for (int both = 0; both < 2; both++) {
		sim_find(start(false), "free")->self_ns += 200;
		events[BASE] = both ? "cache-misses" : "cycles";
		events[NEW] = both ? "cache-misses" : "cpu-clock";
		compare();
		CHECK(!blame.from_stacks && !blame.causes.nr);
	}
}

#define HOT "syscall send receive alloc refill schedule "

static void sides_that_timed_other_functions_give_no_causes(void)
{
	int with_causes = 0;

	for (int i = 0; i < 100; i++) {
		start(false);
		timed[BASE] = i % 2 ? HOT : NULL;
		timed[NEW] = HOT "free wake release ";
		compare();
		CHECK_EQ(blame.from_stacks, !timed[BASE]);
		with_causes += !!blame.causes.nr;
	}
	/* The false discovery rate is 1%. */
	CHECK(with_causes <= 1);
}

static void a_function_that_became_hot_needs_no_time_in_base(void)
{
	sim_find(start(false), "leaf3")->self_ns += 600;
	timed[BASE] = HOT;
	timed[NEW] = HOT "leaf3 ";
	compare();
	CHECK(is_sole_cause("leaf3", CAUSE_TIME));
}

/* As if it ended in a tail call, "release" is in one stack only, below a caller that hardly runs. */
static void one_stack_does_not_give_a_caller_all_calls(void)
{
	uint32_t rare, release;
	struct runs runs;
	struct graph graph;

	start(false);
	sim_add(sims[BASE], NULL, "rare", 0.0002, 10);
	timed[BASE] = HOT "release ";
	record(BASE);
	rare = (uint32_t)recording_find_function(recs[BASE], "rare");
	release = (uint32_t)recording_find_function(recs[BASE], "release");
	for (struct run *run = recs[BASE]->runs; run < recs[BASE]->runs + recs[BASE]->nr_runs; run++) {
		struct frames *frames = &recs[BASE]->frames;
		int root = (int)frames_add(frames, (int)frames_add(frames, -1, events[BASE], 0),
					   FRAME_KERNEL, 0);

		if (run->phase != PHASE_PROFILE)
			continue;
		run->nr_stacks = 0;
		add_samples(run, frames_add(frames, root, "syscall", 8), SAMPLES_A_RUN);
		add_samples(run, frames_add(frames, (int)frames_add(frames, root, "rare", 8), "release", 8), 1);
	}
	runs = runs_with_costs(recs[BASE], NULL);
	graph_init(&graph, &runs);
	/* One sample is worth the time of 60 of its 10,000 calls. */
	CHECK_NEAR(graph_arc(&graph, (int)rare, (int)release)->calls, 60, 30);
	graph_clear(&graph);
	runs_clear(&runs);
}

static bool scattered_times_are_blamed(int direction)
{
	int turn = 0;

	sim_find(start(false), "free")->self_ns += 400;
	timed[BASE] = "free ";
	timed[NEW] = "free ";
	record(BASE);
	record(NEW);
	for (struct run *run = recs[NEW]->runs; run < recs[NEW]->runs + recs[NEW]->nr_runs; run++) {
		double factor = run->totals.nr_samples ? 0.5 + turn++ / 7.0 : 1;

		for (size_t i = 0; i < run->totals.nr_samples; i++) {
			run->totals.samples[i].self[Q_CPU_NS].sum *= factor;
			run->totals.samples[i].inclusive[Q_CPU_NS].sum *= factor;
		}
	}
	blame_find(&blame, recs[BASE], recs[NEW], direction);
	return blame.causes.nr == 1 && !strcmp(blame.causes.items->function, "free");
}

/* Only where the total has changed. */
static void stacks_vouch_for_scattered_times(void)
{
	int alone = 0, with_stacks = 0;

	for (int i = 0; i < 10; i++) {
		alone += scattered_times_are_blamed(0);
		with_stacks += scattered_times_are_blamed(1);
	}
	printf("# named in %d of 10 by the times alone, and in %d with the stacks\n", alone,
	       with_stacks);
	CHECK(alone <= 3 && with_stacks >= 9);
}

static void a_function_that_begins_to_sleep_needs_no_time_in_base(void)
{
	start(false);
	for (enum side side = BASE; side < NR_SIDES; side++)
		sim_add(sims[side], "leaf3", "msleep", side == NEW ? 0.001 : 0,
			100)->sleep_ns = 2e6;
	timed[BASE] = HOT;
	timed[NEW] = HOT "leaf3 msleep ";
	compare();
	CHECK(is_sole_cause("leaf3", CAUSE_WAITING));
}

static void a_sleep_that_one_side_did_not_time_is_no_change(void)
{
	start(false);
	for (enum side side = BASE; side < NR_SIDES; side++)
		sim_add(sims[side], "leaf3", "msleep", 0.001, 100)->sleep_ns = 2e6;
	timed[BASE] = HOT;
	timed[NEW] = HOT "leaf3 msleep ";
	compare();
	CHECK_EQ(blame.causes.nr, 0);
}

static const struct profile_row *row_of(const struct profile *profile, const char *name)
{
	const struct profile_row *row = profile->all.rows;

	while (strcmp(row->function->name, name) != 0)
		row++;
	return row;
}

static void a_report_has_costs_from_both(void)
{
	struct profile profile;

	start(false);
	sim_add(sims[BASE], "send", "tiny", 0.001, 0.001);
	timed[BASE] = HOT;
	record(BASE);
	profile_build(&profile, recs[BASE], false);
	CHECK(profile.sampled && profile.nr_runs == 20);
	CHECK_EQ(row_of(&profile, "send")->samples, 800);
	CHECK_EQ(row_of(&profile, "free")->samples, 0);
	CHECK_NEAR(row_of(&profile, "free")->costs[Q_CPU_NS].self.value, 300, 40);
	CHECK(isnan(row_of(&profile, "free")->costs[Q_SLEEP_NS].self.value));
	CHECK(isnan(row_of(&profile, "tiny")->self_total_ns));
	profile_clear(&profile);
}

/* As with --cpu and --tree together. */
static void unknown_cpu_time_prices_nothing(void)
{
	sim_find(start(false), "free")->self_ns += 200;
	record(BASE);
	record(NEW);
	for (size_t i = 0; i < recs[NEW]->nr_runs; i++)
		recs[NEW]->runs[i].cpu_s = NAN;
	blame_find(&blame, recs[BASE], recs[NEW], 0);
	CHECK(!blame.from_stacks && !blame.causes.nr && isnan(blame.parts.functions));
}

int main(void)
{
	rng_seed(&rng, 1);
	RUN(two_boots_give_no_causes);
	RUN(a_dearer_leaf_is_named_and_priced);
	RUN(new_work_is_blamed_on_its_caller);
	RUN(a_skipped_caller_is_put_back);
	RUN(a_lost_caller_is_not_guessed);
	RUN(more_calls_are_blamed_where_they_start);
	RUN(time_with_interrupts_off_is_the_holders);
	RUN(only_like_profiles_of_time_give_causes);
	RUN(sides_that_timed_other_functions_give_no_causes);
	RUN(a_function_that_became_hot_needs_no_time_in_base);
	RUN(one_stack_does_not_give_a_caller_all_calls);
	RUN(stacks_vouch_for_scattered_times);
	RUN(a_function_that_begins_to_sleep_needs_no_time_in_base);
	RUN(a_sleep_that_one_side_did_not_time_is_no_change);
	RUN(a_report_has_costs_from_both);
	RUN(unknown_cpu_time_prices_nothing);
	forget();
	return ktap_done();
}
