// SPDX-License-Identifier: GPL-2.0
/* Faults planted in a made-up kernel have to be blamed on the function that has them. */
#include <errno.h>

#include "analysis/blame/blame.h"
#include "analysis/blame/suspects.h"
#include "ktap.h"
#include "simulated.h"

static struct rng rng;
static struct sim *sims[NR_SIDES];
static struct recording *recs[NR_SIDES];
static struct blame blame;

static void forget(void)
{
	blame_clear(&blame);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		if (recs[side])
			recording_destroy(recs[side]);
		recs[side] = NULL;
		free(sims[side]);
	}
}

/* Two boots of one kernel, with locks that nobody waits for. Returns NEW's. */
static struct sim *start(void)
{
	forget();
	for (enum side side = BASE; side < NR_SIDES; side++) {
		struct sim *sim = sim_create(120);

		sim_add(sim, NULL, "added", 0, 0)->absent = true;
		sim_add(sim, "wake", "_raw_spin_lock", 1, 20)->flags = FUNCTION_LOCK_TEXT;
		sim_link(sim, "alloc", "_raw_spin_lock", 1);
		sim_add(sim, "_raw_spin_lock", "queued_spin_lock_slowpath", 0.01, 200);
		sim_add(sim, NULL, "__const_udelay", 0, 5);
		sim_add(sim, "__const_udelay", "delay_tsc", 1, 1000);
		sim_add(sim, NULL, "usleep_range_state", 0, 300)->sleep_ns = 20000;
		sim->probe_error_ns = 2 * rng_normal(&rng);
		sim_link(sim, "receive", "schedule", 0.05 * exp(0.1 * rng_normal(&rng)));
		sim_link(sim, "alloc", "refill", 0.05 * exp(0.1 * rng_normal(&rng)));
		sims[side] = sim;
	}
	return sims[NEW];
}

static void compare(void)
{
	for (enum side side = BASE; side < NR_SIDES; side++) {
		recs[side] = sim_recording(sims[side]);
		sim_record(sims[side], recs[side], PHASE_SURVEY, 20, NULL, &rng);
	}
	blame_find(&blame, recs[BASE], recs[NEW], 0);
}

static bool ranked(size_t rank, const char *function, enum cause_kind kind)
{
	const struct cause *items = blame.causes.items;

	if (rank < blame.causes.nr && !strcmp(items[rank].function, function) &&
	    items[rank].kind == kind)
		return true;
	for (size_t i = 0; i < blame.causes.nr; i++)
		printf("# %zu: %s, %s, %+.1f%%\n", i, items[i].function,
		       cause_kind_name(items[i].kind), items[i].run_pct);
	return false;
}

/* Whether @callee is the one function that the cause calls more often on @side. */
static bool calls_more(size_t rank, enum side side, const char *callee)
{
	const struct strlist *callees = blame.causes.items[rank].callees;

	return callees[side].nr == 1 && !strcmp(callees[side].items[0], callee) && !callees[!side].nr;
}

static void two_boots_give_no_causes(void)
{
	int with_causes = 0;

	for (int i = 0; i < 40; i++) {
		start()->sweep = i % 2;
		sims[BASE]->sweep = i % 2;
		compare();
		with_causes += !blame.reason;
	}
	CHECK_EQ(with_causes, 0);
}

static void a_dearer_leaf_is_named_and_not_its_callers(void)
{
	for (int sweep = 0; sweep < 2; sweep++) {
		char *path;

		sim_find(start(), "free")->self_ns += 200;
		sims[BASE]->sweep = sweep;
		sims[NEW]->sweep = sweep;
		compare();
		if (!CHECK(ranked(0, "free", CAUSE_TIME)))
			return;
		CHECK_EQ(blame.causes.nr, 1);
		CHECK_NEAR(blame.causes.items[0].change_ns.value / (sweep ? 5.5 : 1), 4e6, 0.4e6);
		CHECK(blame.causes.items[0].share_pct > 70);
		CHECK_EQ(blame.causes.items[0].confirmation, NOT_RETESTED);
		path = strlist_join(&blame.causes.items[0].path, " ");
		CHECK_CONTAINS(path, "syscall receive release free");
		free(path);
	}
}

/* In every third run of BASE, one sample lasts as long as ten times all the others. */
static void wild_samples_hide_nothing(void)
{
	sim_find(start(), "free")->self_ns += 200;
	compare();
	for (size_t i = 0; i < recs[BASE]->nr_runs; i += 3) {
		struct sample *s = (struct sample *)totals_sample(&recs[BASE]->runs[i].totals,
				recording_find_function(recs[BASE], "free"));
		double extra = 10 * s->self[Q_CPU_NS].sum;

		s->self[Q_CPU_NS].sum += extra;
		s->self[Q_CPU_NS].sum_sq += extra * extra * (double)s->samples / s->weight;
	}
	blame_clear(&blame);
	blame_find(&blame, recs[BASE], recs[NEW], 0);
	CHECK(ranked(0, "free", CAUSE_TIME));
}

/* Two runs a side, in each of which 50 of @function's calls were timed, and differ by half. */
static void compare_two_runs(const char *function)
{
	for (enum side side = BASE; side < NR_SIDES; side++) {
		struct recording *rec = sim_recording(sims[side]);

		recs[side] = rec;
		sim_record(sims[side], rec, PHASE_SURVEY, 2, NULL, &rng);
		for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
			struct sample *s = (struct sample *)totals_sample(&run->totals,
					recording_find_function(rec, function));
			double ns = sim_find(sims[side], function)->self_ns *
				    (1 + 0.5 / sqrt(50) * rng_normal(&rng));

			s->weight_sq = s->weight * s->weight / 50 + s->weight;
			s->self[Q_CPU_NS] = (struct moments){ s->weight * ns, 1.25 * s->weight * ns * ns };
		}
	}
	blame_find(&blame, recs[BASE], recs[NEW], 0);
}

static bool is_named(const char *function)
{
	for (size_t i = 0; i < blame.causes.nr; i++)
		if (!strcmp(blame.causes.items[i].function, function))
			return true;
	return false;
}

/* The scatter between the runs alone finds about one in ten, and raises false alarms. */
static void the_samples_give_the_error_that_two_runs_cannot(void)
{
	int named[2] = {};

	for (int trial = 0; trial < 200; trial++) {
		bool slower = trial % 2;

		sim_find(start(), "free")->self_ns *= slower ? 2.5 : 1;
		compare_two_runs("free");
		named[slower] += is_named("free");
	}
	printf("# of 100, %d with a change and %d without\n", named[true], named[false]);
	CHECK(named[true] >= 60 && !named[false]);
}

/* Every function scatters by 10% between runs, which none of its samples show. */
static void two_runs_that_agree_by_chance_give_no_cause(void)
{
	int with_causes = 0;

	for (int trial = 0; trial < 100; trial++) {
		start();
		for (enum side side = BASE; side < NR_SIDES; side++) {
			struct recording *rec = sim_recording(sims[side]);

			recs[side] = rec;
			sim_record(sims[side], rec, PHASE_SURVEY, 2, NULL, &rng);
			for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
				for (size_t k = 0; k < run->totals.nr_samples; k++)
					run->totals.samples[k].self[Q_CPU_NS].sum *= exp(0.1 * rng_normal(&rng));
		}
		blame_find(&blame, recs[BASE], recs[NEW], 0);
		with_causes += !blame.reason;
	}
	printf("# %d of 100 had a cause\n", with_causes);
	CHECK(with_causes <= 3);
}

/* In both runs of NEW, one timed call in a hundred was preempted for a millisecond. */
static void one_preempted_sample_a_run_makes_no_victim(void)
{
	for (int all_timed = 0; all_timed < 2; all_timed++) {
		start();
		compare_two_runs("free");
		for (struct run *run = recs[NEW]->runs; run < recs[NEW]->runs + 2; run++) {
			struct sample *s = (struct sample *)totals_sample(&run->totals,
					recording_find_function(recs[NEW], "release"));

			s->weight_sq = all_timed ? s->weight : 100 * s->weight;
			s->self[Q_WAIT_NS] = (struct moments){ 1e6, 1e12 };
			s->inclusive[Q_WAIT_NS] = s->self[Q_WAIT_NS];
		}
		blame_clear(&blame);
		blame_find(&blame, recs[BASE], recs[NEW], 0);
		CHECK_EQ(is_named("release"), all_timed);
	}
}

static bool names_waiter(const char *function)
{
	for (const struct cause *c = blame.causes.items; c < blame.causes.items + blame.causes.nr; c++)
		if (!strcmp(c->function, function) && c->kind == CAUSE_WAITING)
			return true;
	return false;
}

static void a_wait_that_one_run_timed_is_no_cause(void)
{
	for (size_t timed = 1; timed <= 3; timed += 2) {
		sim_link(start(), "wake", "usleep_range_state", 1);
		compare();
		for (size_t i = timed; i < recs[NEW]->nr_runs; i++)
			((struct sample *)totals_sample(&recs[NEW]->runs[i].totals,
				recording_find_function(recs[NEW], "wake")))->weight = 0;
		blame_clear(&blame);
		blame_find(&blame, recs[BASE], recs[NEW], 0);
		CHECK_EQ(names_waiter("wake"), timed > 1);
	}
}

/* As a kernel thread's is that happens to wake in one run. */
static void a_wait_that_one_run_made_is_no_cause(void)
{
	for (int runs_with_it = 1; runs_with_it <= 20; runs_with_it += 19) {
		start();
		for (enum side side = BASE; side < NR_SIDES; side++) {
			sim_add(sims[side], NULL, "housekeeping", 0, 100);
			sim_add(sims[side], "housekeeping", "msleep", 1, 100)->sleep_ns = 1e9;
			recs[side] = sim_recording(sims[side]);
			for (int i = 0; i < 20; i++) {
				sim_link(sims[side], NULL, "housekeeping",
					 side == NEW && i < runs_with_it ? 1.5 / sims[side]->work : 0);
				sim_record(sims[side], recs[side], PHASE_SURVEY, 1, NULL, &rng);
			}
		}
		blame_find(&blame, recs[BASE], recs[NEW], 0);
		CHECK_EQ(is_named("housekeeping"), runs_with_it > 1);
	}
}

/* In every run, one sample of @function holds @times as much as all the others. */
static void add_turns(struct recording *rec, const char *function, const char *caller, double times)
{
	int f = recording_find_function(rec, function), from = recording_find_function(rec, caller);

	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		struct sample *s = (struct sample *)totals_sample(&run->totals, f);
		double extra = times * s->self[Q_CPU_NS].sum;

		s->self[Q_CPU_NS].sum += extra;
		s->self[Q_CPU_NS].sum_sq += extra * extra;
		s->inclusive[Q_CPU_NS].sum += extra;
		for (struct edge *e = run->totals.edges; e < run->totals.edges + run->totals.nr_edges; e++)
			if ((int)e->caller == from && (int)e->callee == f)
				e->cpu_ns += e->calls * extra / s->weight;
	}
}

/* Such a tail is a function's own, unless it is the turn of another emulated CPU. */
static void the_turns_of_other_cpus_are_no_cause(void)
{
	for (int several = 0; several < 2; several++) {
		sim_find(start(), "free")->self_ns += 200;
		compare();
		for (enum side side = BASE; side < NR_SIDES; side++) {
			facts_set(&recs[side]->boots->facts, "clock.counts", "instructions");
			facts_set(&recs[side]->boots->facts, "cpu.online", several ? "0-3" : "0");
			add_turns(recs[side], "wake", "send", side == BASE ? 10 : 30);
		}
		blame_clear(&blame);
		blame_find(&blame, recs[BASE], recs[NEW], 0);
		CHECK(ranked(0, several ? "free" : "wake", CAUSE_TIME));
		CHECK_EQ(blame.causes.nr, several ? 1 : 2);
	}
}

/* In every run, one call from @caller to @callee, which is not timed itself, takes a millisecond. */
static void add_turn_below(struct recording *rec, const char *caller, const char *callee)
{
	int from = recording_find_function(rec, caller), to = recording_find_function(rec, callee);

	facts_set(&rec->boots->facts, "clock.counts", "instructions");
	facts_set(&rec->boots->facts, "cpu.online", "0-3");
	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		struct sample *s = (struct sample *)totals_sample(&run->totals, from);

		s->inclusive[Q_CPU_NS].sum += 1e6;
		s->inclusive[Q_CPU_NS].sum_sq += 1e12;
		((struct sample *)totals_sample(&run->totals, to))->samples = 0;
		for (struct edge *e = run->totals.edges; e < run->totals.edges + run->totals.nr_edges; e++)
			e->cpu_ns += (int)e->caller == from && (int)e->callee == to ? 1e6 : 0;
	}
}

static void a_turn_in_an_untimed_callee_makes_no_call_dearer(void)
{
	double clean_ns;

	sim_link(start(), "send", "wake", 1);
	compare();
	if (!CHECK(ranked(0, "send", CAUSE_CALLS)))
		return;
	clean_ns = blame.causes.items[0].change_ns.value;
	add_turn_below(recs[BASE], "wake", "leaf7");
	add_turn_below(recs[NEW], "wake", "leaf7");
	blame_clear(&blame);
	blame_find(&blame, recs[BASE], recs[NEW], 0);
	if (CHECK(ranked(0, "send", CAUSE_CALLS)))
		CHECK_NEAR(blame.causes.items[0].change_ns.value / clean_ns, 1, 0.05);
}

/* A unit of work takes about 9 us, so each delay is 3% of the run. */
static void a_delay_loop_is_charged_to_its_caller(void)
{
	static const struct {
		const char *name;
		double calls;
	} hosts[] = {
		{ "syscall", 1 }, { "alloc", 2 }, { "release", 1 }, { "free", 2 }, { "wake", 0.2 },
		{ "schedule", 0.05 }, { "_raw_spin_lock", 2.2 }, { "leaf0", 0.3 },
	};

	for (size_t k = 0; k < ARRAY_SIZE(hosts); k++) {
		sim_link(start(), hosts[k].name, "__const_udelay", 0.27 / hosts[k].calls);
		compare();
		CHECK(ranked(0, hosts[k].name, CAUSE_TIME));
		CHECK_EQ(blame.causes.nr, 1);
	}
}

static void the_pmu_tells_instructions_from_cycles(void)
{
	for (int stalls = 0; stalls < 2; stalls++) {
		struct sim_function *slow = sim_find(start(), "free");

		slow->self_ns *= 2;
		slow->slower = 0.5 * stalls;
		sims[BASE]->pmu = true;
		sims[NEW]->pmu = true;
		compare();
		CHECK(ranked(0, "free", stalls ? CAUSE_CYCLES : CAUSE_INSTRUCTIONS));
	}
}

static void more_calls_are_blamed_where_they_start(void)
{
	struct sim_state truth = {};
	double release_ns;

	sim_link(start(), "receive", "release", 2);
	sim_draw(sims[BASE], &truth, &rng);
	release_ns = truth.cpu_ns[sim_find(sims[BASE], "release") - sims[BASE]->functions];
	compare();
	if (CHECK(ranked(0, "receive", CAUSE_CALLS) && calls_more(0, NEW, "release")))
		CHECK_NEAR(blame.causes.items[0].change_ns.value / sims[BASE]->work, release_ns,
			   0.15 * release_ns);
	CHECK_EQ(blame.causes.nr, 1);
}

static void a_saving_is_not_multiplied_by_new_calls(void)
{
	sim_link(start(), "send", "wake", 2);
	sim_find(sims[NEW], "wake")->self_ns -= 350;
	compare();
	/* BASE's 2,000 calls can save no more than 350 ns each. */
	if (CHECK(ranked(1, "wake", CAUSE_TIME)))
		CHECK_NEAR(blame.causes.items[1].change_ns.value, -0.7e6, 0.1e6);
}

static void less_work_in_a_set_time_is_no_cause(void)
{
	sim_find(start(), "free")->self_ns += 1000;
	sims[BASE]->duration_s = 0.2;
	sims[NEW]->duration_s = 0.2;
	compare();
	CHECK(ranked(0, "free", CAUSE_TIME));
	CHECK_EQ(blame.causes.nr, 1);
}

/* Give NEW a function that @caller calls once. */
static void add_function(struct sim *sim, const char *caller, double self_ns)
{
	sim_find(sim, "added")->absent = false;
	sim_find(sim, "added")->self_ns = self_ns;
	sim_link(sim, caller, "added", 1);
}

static void new_work_is_blamed_on_its_caller(void)
{
	add_function(start(), "release", 400);
	compare();
	if (CHECK(ranked(0, "release", CAUSE_CALLS) && calls_more(0, NEW, "added")))
		CHECK_NEAR(blame.causes.items[0].change_ns.value, 4e6, 0.4e6);
	CHECK_EQ(blame.causes.nr, 1);
	blame_clear(&blame);
	blame_find(&blame, recs[NEW], recs[BASE], 0);
	CHECK(ranked(0, "release", CAUSE_CALLS) && calls_more(0, BASE, "added"));
	CHECK_EQ(blame.nr_moves, 0);
}

static void each_caller_pays_for_its_own_calls(void)
{
	add_function(start(), "send", 400);
	sim_link(sims[NEW], "free", "added", 1);
	compare();
	if (CHECK(ranked(0, "free", CAUSE_CALLS) && ranked(1, "send", CAUSE_CALLS)))
		CHECK_NEAR(blame.causes.items[0].change_ns.value / blame.causes.items[1].change_ns.value,
			   2, 0.2);
}

/* The callee's callees are called as before, and are no part of the price. */
static void a_new_wrapper_costs_only_its_own_code(void)
{
	start();
	for (enum side side = BASE; side < NR_SIDES; side++) {
		sim_add(sims[side], side == NEW ? "send" : NULL, "outer", side, 150);
		sim_add(sims[side], "outer", "inner", 1, 150);
		sim_add(sims[side], "inner", "copy", 1, 4000);
	}
	sim_link(sims[BASE], "send", "copy", 1);
	compare();
	if (CHECK(ranked(0, "send", CAUSE_CALLS) && calls_more(0, NEW, "outer")))
		CHECK_NEAR(blame.causes.items[0].change_ns.value, 3e6, 0.5e6);
	CHECK_EQ(blame.causes.nr, 1);
}

static void with_no_traced_caller_it_is_new_or_gone(void)
{
	add_function(start(), NULL, 400);
	compare();
	CHECK(ranked(0, "added", CAUSE_NEW));
	blame_clear(&blame);
	blame_find(&blame, recs[NEW], recs[BASE], 0);
	CHECK(ranked(0, "added", CAUSE_GONE));
	CHECK_EQ(blame.nr_moves, 0);
}

static void inlining_is_no_cause(void)
{
	add_function(start(), "alloc", 300);
	sim_find(sims[NEW], "alloc")->self_ns -= 300;
	compare();
	CHECK_EQ(blame.causes.nr, 0);
	CHECK(blame.nr_moves == 1 && !blame.moves[0].name[BASE]);
	blame_clear(&blame);
	blame_find(&blame, recs[NEW], recs[BASE], 0);
	CHECK_EQ(blame.causes.nr, 0);
	CHECK(blame.nr_moves == 1 && !blame.moves[0].name[NEW]);
}

static void renaming_is_no_cause(void)
{
	for (int slower = 0; slower < 2; slower++) {
		struct sim_function *renamed = sim_find(start(), "free");

		strcpy(renamed->name, "free_noprof");
		renamed->self_ns += 200 * slower;
		compare();
		CHECK_EQ(blame.causes.nr, slower);
		CHECK(!slower || ranked(0, "free_noprof", CAUSE_TIME));
		if (CHECK_EQ(blame.nr_moves, 1))
			CHECK_CONTAINS(blame.moves[0].name[NEW], "free_noprof");
	}
}

static void plant_long_spinlock(void)
{
	sim_link(start(), "wake", "__const_udelay", 2);
	sim_find(sims[NEW], "queued_spin_lock_slowpath")->self_ns = 100000;
	compare();
}

static void a_lock_holder_comes_before_its_victims(void)
{
	plant_long_spinlock();
	CHECK(ranked(0, "wake", CAUSE_TIME));
	if (CHECK(ranked(1, "alloc", CAUSE_WAITING)))
		CHECK(blame.causes.items[1].victim);
}

static void a_sleeper_comes_before_its_victims(void)
{
	sim_link(start(), "wake", "usleep_range_state", 1);
	sim_find(sims[NEW], "schedule")->sleep_ns *= 10;
	compare();
	CHECK(ranked(0, "wake", CAUSE_WAITING));
	CHECK(ranked(1, "receive", CAUSE_WAITING));
	CHECK_EQ(blame.causes.nr, 2);
}

static void waiting_for_the_workload_makes_no_victim(void)
{
	sim_find(start(), "free")->self_ns += 200;
	for (enum side side = BASE; side < NR_SIDES; side++)
		sim_add(sims[side], NULL, "__x64_sys_rt_sigtimedwait", 1e-4, 500)->sleep_ns = 1e8 * (1 + side);
	compare();
	CHECK(ranked(0, "free", CAUSE_TIME));
	CHECK_EQ(blame.causes.nr, 1);
}

/* Only a preemption called it, and now every system call does. */
static void a_time_driven_function_can_gain_a_caller(void)
{
	for (int factor = 2; factor <= 200; factor *= 100) {
		start();
		for (enum side side = BASE; side < NR_SIDES; side++)
			sim_add(sims[side], NULL, "resume", (side ? 1 : 1.0 / factor), 1000)->flags =
				FUNCTION_TIME_DRIVEN;
		compare();
		CHECK(factor == 2 ? !blame.causes.nr : ranked(0, "resume", CAUSE_CALLS));
	}
}

/* As start(), with ways to wait that nothing uses yet. */
static struct sim *start_with_waits(void)
{
	start();
	for (enum side side = BASE; side < NR_SIDES; side++) {
		sim_add(sims[side], NULL, "drain", 0, 5);
		sim_add(sims[side], "drain", "synchronize_rcu", 1, 5);
		sim_add(sims[side], "synchronize_rcu", "wait_for_completion", 1, 5)->sleep_ns = 20000;
	}
	return sims[NEW];
}

/* It sleeps with a lock held, so that others wait for far longer than it does. */
static void one_that_starts_to_wait_comes_before_its_victims(void)
{
	static const char *const waits[] = { "wait_for_completion", "synchronize_rcu", "drain" };

	for (size_t k = 0; k < ARRAY_SIZE(waits); k++) {
		sim_link(start_with_waits(), "wake", waits[k], 1);
		sim_find(sims[NEW], "schedule")->sleep_ns *= 10;
		compare();
		if (CHECK(ranked(0, "wake", CAUSE_WAITING) && ranked(1, "receive", CAUSE_WAITING)))
			CHECK(!blame.causes.items[0].victim && blame.causes.items[1].victim);
		CHECK_EQ(blame.causes.nr, 2);
	}
}

static void one_that_waits_as_often_but_longer_is_a_victim(void)
{
	sim_link(start_with_waits(), "wake", "synchronize_rcu", 1);
	sim_link(sims[BASE], "wake", "synchronize_rcu", 1);
	sim_find(sims[NEW], "wait_for_completion")->sleep_ns *= 3;
	compare();
	if (CHECK(ranked(0, "wake", CAUSE_WAITING)))
		CHECK(blame.causes.items[0].victim);
	CHECK_EQ(blame.causes.nr, 1);
}

/* Record the suspects on @sim, as NEW's if @survey is set and otherwise in a file of their own. */
static void retest(const struct sim *sim, bool survey)
{
	struct strlist names = {};
	struct error err;

	CHECK_EQ(suspects_pick(recs[BASE], recs[NEW], &names, &err), 0);
	CHECK(strlist_find(&names, "__const_udelay") >= 0 && strlist_find(&names, "send") < 0);
	if (!survey) {
		recording_destroy(recs[NEW]);
		recs[NEW] = sim_recording(sim);
	}
	sim_record(sim, recs[NEW], PHASE_SUSPECTS, 10, &names, &rng);
	blame_clear(&blame);
	blame_find(&blame, recs[BASE], recs[NEW], 1);
	strlist_clear(&names);
}

static void suspects_runs_confirm_or_clear(void)
{
	for (int survey = 0; survey < 2; survey++) {
		plant_long_spinlock();
		retest(sims[NEW], survey);
		if (CHECK(ranked(0, "wake", CAUSE_TIME)))
			CHECK_EQ(blame.causes.items[0].confirmation, CONFIRMED);
	}
	plant_long_spinlock();
	retest(sims[BASE], true);
	if (CHECK(ranked(0, "wake", CAUSE_TIME)))
		CHECK_EQ(blame.causes.items[0].confirmation, NOT_CONFIRMED);
}

/* With -f there is no survey, and the model runs are the sampled ones. */
static void suspects_are_confirmed_without_a_survey(void)
{
	plant_long_spinlock();
	for (int side = BASE; side <= NEW; side++)
		for (size_t i = 0; i < recs[side]->nr_runs; i++)
			recs[side]->runs[i].phase = PHASE_MODEL;
	retest(sims[NEW], true);
	if (CHECK(ranked(0, "wake", CAUSE_TIME)))
		CHECK_EQ(blame.causes.items[0].confirmation, CONFIRMED);
}

static void no_causes_give_no_suspects(void)
{
	struct strlist names = {};
	struct error err;

	start();
	compare();
	CHECK_EQ(suspects_pick(recs[BASE], recs[NEW], &names, &err), -ENODATA);
	CHECK_CONTAINS(err.msg, "no suspects");
}

/* Probes that cost far more than their price leave the survey's net times far too long. */
static void a_cause_is_weighed_against_a_bare_run(void)
{
	double run_pct;

	sim_find(start(), "free")->self_ns += 200;
	compare();
	if (!CHECK(ranked(0, "free", CAUSE_TIME)))
		return;
	run_pct = blame.causes.items[0].run_pct;
	blame_clear(&blame);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		for (size_t i = 0; i < recs[side]->nr_runs; i++)
			recs[side]->runs[i].time_s *= 100;
		sim_record(sims[side], recs[side], PHASE_BARE, 10, NULL, &rng);
	}
	blame_find(&blame, recs[BASE], recs[NEW], 0);
	if (CHECK(ranked(0, "free", CAUSE_TIME)))
		CHECK_NEAR(blame.causes.items[0].run_pct, run_pct, 0.1 * run_pct);
}

static void a_name_with_no_word_in_common_is_a_guess(void)
{
	strcpy(sim_find(start(), "alloc")->name, "obtain");
	strcpy(sim_find(sims[NEW], "free")->name, "free_noprof");
	compare();
	CHECK_EQ(blame.causes.nr, 0);
	for (size_t i = 0; CHECK_EQ(blame.nr_moves, 2) && i < 2; i++)
		CHECK(!strcmp(blame.moves[i].name[NEW], blame.moves[i].guessed ? "obtain" : "free_noprof"));
}

/* Samples never show quite all the calls of the fault's handler to be the system call's. */
static void system_calls_are_listed_as_strace_spells_them(void)
{
	for (int trial = 0; trial < 50; trial++) {
		sim_find(start(), "free")->self_ns += 1500;
		for (enum side side = BASE; side < NR_SIDES; side++) {
			strcpy(sim_find(sims[side], "send")->name, "__x64_sys_write");
			strcpy(sim_find(sims[side], "receive")->name, "__x64_sys_newfstat");
			strcpy(sim_find(sims[side], "release")->name, "handle_mm_fault");
		}
		compare();
		if (CHECK(blame.entries.nr == 1 && !strcmp(blame.entries.items->name, "fstat")))
			CHECK_NEAR(blame.entries.items->change_ns.value, 30e6, 5e6);
	}
}

static void a_sweep_is_no_noise_in_a_system_call(void)
{
	double error[2];

	for (int sweep = 0; sweep < 2; sweep++) {
		sim_find(start(), "free")->self_ns += 1500;
		for (enum side side = BASE; side < NR_SIDES; side++) {
			strcpy(sim_find(sims[side], "receive")->name, "__x64_sys_read");
			sims[side]->sweep = sweep;
		}
		compare();
		if (!CHECK_EQ(blame.entries.nr, 1))
			return;
		error[sweep] = blame.entries.items->change_ns.se / blame.entries.items->change_ns.value;
	}
	CHECK_NEAR(error[1] / error[0], 1, 0.6);
}

static int nr_profile_runs = 10;

/* Runs of so many ms in entry code, user space and functions. @sampling makes the profile's longer. */
static void add_profile(struct recording *rec, const double ms[3], double sampling, const char *size)
{
	const char *const places[][2] = {
		{ FRAME_ENTRY, "do_syscall_64" }, { FRAME_USER }, { FRAME_KERNEL, "send" },
	};
	int root = (int)frames_add(&rec->frames, -1, "cpu-clock", 0);

	for (int i = 0; i < nr_profile_runs; i++) {
		struct run run = run_init(PHASE_PROFILE), model = run_init(PHASE_MODEL);

		model.cpu_s = (ms[0] + ms[1] + ms[2]) / 1e3 * (1 + 0.002 * rng_normal(&rng));
		model.time_s = model.cpu_s;
		for (size_t k = 0; k < ARRAY_SIZE(places); k++) {
			double samples = round(20 * ms[k] + sqrt(20 * ms[k]) * rng_normal(&rng));
			uint32_t frame = frames_add(&rec->frames, root, places[k][0], 0);

			if (places[k][1])
				frame = frames_add(&rec->frames, (int)frame, places[k][1], 8);
			*array_push(run.stacks, run.nr_stacks) =
				(struct stack_total){ frame, samples, 50e3 * samples };
		}
		run.cpu_s = model.cpu_s * sampling;
		run.time_s = run.cpu_s;
		for (int k = 0; size && k < 2; k++) {
			char ***params = k ? &run.params : &model.params;

			*params = xcalloc(1, sizeof(**params));
			**params = xstrdup(size);
		}
		recording_add_run(rec, &model);
		recording_add_run(rec, &run);
	}
}

static void the_profile_finds_entry_code_and_user_time(void)
{
	for (int scene = 0; scene < 3; scene++) {
		start();
		compare();
		add_profile(recs[BASE], (double[]){ 10, 20, 70 }, 1.05, NULL);
		add_profile(recs[NEW], (double[]){ scene == 1 ? 13 : 10, scene == 2 ? 25 : 20, 70 }, 1.25,
			    NULL);
		blame_clear(&blame);
		blame_find(&blame, recs[BASE], recs[NEW], 0);
		CHECK_EQ(blame.causes.nr, !!scene);
		CHECK(scene != 1 || ranked(0, "do_syscall_64", CAUSE_ENTRY));
		CHECK(scene != 2 || ranked(0, FRAME_USER, CAUSE_USER));
		CHECK_NEAR(blame.parts.entry.value, scene == 1 ? 3e6 : 0, 1e6);
	}
}

/* With two degrees of freedom, Student's test alone is too weak for this. */
static void two_profile_runs_a_side_mostly_find_entry_code(void)
{
	int found[2] = {};

	nr_profile_runs = 2;
	for (int trial = 0; trial < 80; trial++) {
		bool slower = trial % 2;

		start();
		compare();
		add_profile(recs[BASE], (double[]){ 30, 20, 75 }, 1.2, NULL);
		add_profile(recs[NEW], (double[]){ slower ? 35 : 30, 20, 75 }, 1.2, NULL);
		blame_clear(&blame);
		blame_find(&blame, recs[BASE], recs[NEW], 0);
		for (size_t i = 0; i < blame.causes.nr; i++)
			found[slower] += !slower || blame.causes.items[i].kind == CAUSE_ENTRY;
	}
	nr_profile_runs = 10;
	printf("# of 40, %d with a change and %d without\n", found[true], found[false]);
	CHECK(found[true] >= 28 && found[false] <= 1);
}

/* Entry code is most of the short runs, and only a function of the long ones gets slower. */
static void a_sweep_gives_entry_code_no_part_of_a_change(void)
{
	start()->sweep = true;
	sims[BASE]->sweep = true;
	compare();
	for (enum side side = BASE; side < NR_SIDES; side++) {
		add_profile(recs[side], (double[]){ 12, 4, 4 }, 1.2, "1");
		add_profile(recs[side], (double[]){ 50, 50, side == NEW ? 1100 : 900 }, 1.2, "10");
	}
	blame_clear(&blame);
	blame_find(&blame, recs[BASE], recs[NEW], 0);
	CHECK_EQ(blame.causes.nr, 0);
	CHECK_NEAR(blame.parts.whole.value, 100e6, 3e6);
	CHECK_NEAR(blame.parts.entry.value, 0, 2e6);
}

static double explained_in_a_set_time(void)
{
	const struct strlist model = { (char *[]){ "syscall" }, 1 };

	sim_find(start(), "free")->self_ns += 1500;
	sims[BASE]->duration_s = 0.2;
	sims[NEW]->duration_s = 0.2;
	compare();
	for (enum side side = BASE; side < NR_SIDES; side++) {
		sim_record(sims[side], recs[side], PHASE_MODEL, 20, &model, &rng);
		for (size_t i = 0; i < recs[side]->nr_runs; i++)
			recs[side]->runs[i].cpu_s = recs[side]->runs[i].time_s;
	}
	blame_clear(&blame);
	blame_find(&blame, recs[BASE], recs[NEW], 0);
	CHECK(ranked(0, "free", CAUSE_TIME));
	return blame.parts.functions / blame.parts.whole.value;
}

/* The survey's probes dilute the change, so that its runs lose less work than the model's. */
static void in_a_set_time_the_parts_add_up_for_equal_work(void)
{
	double sum = 0;

	/* One trial has a standard deviation of about 0.1. */
	for (int trial = 0; trial < 25; trial++)
		sum += explained_in_a_set_time();
	CHECK_NEAR(sum / 25, 1, 0.07);
}

int main(void)
{
	rng_seed(&rng, 1);
	RUN(two_boots_give_no_causes);
	RUN(a_dearer_leaf_is_named_and_not_its_callers);
	RUN(a_delay_loop_is_charged_to_its_caller);
	RUN(the_pmu_tells_instructions_from_cycles);
	RUN(more_calls_are_blamed_where_they_start);
	RUN(a_saving_is_not_multiplied_by_new_calls);
	RUN(less_work_in_a_set_time_is_no_cause);
	RUN(new_work_is_blamed_on_its_caller);
	RUN(each_caller_pays_for_its_own_calls);
	RUN(a_new_wrapper_costs_only_its_own_code);
	RUN(with_no_traced_caller_it_is_new_or_gone);
	RUN(inlining_is_no_cause);
	RUN(renaming_is_no_cause);
	RUN(a_lock_holder_comes_before_its_victims);
	RUN(a_sleeper_comes_before_its_victims);
	RUN(one_that_starts_to_wait_comes_before_its_victims);
	RUN(one_that_waits_as_often_but_longer_is_a_victim);
	RUN(suspects_runs_confirm_or_clear);
	RUN(suspects_are_confirmed_without_a_survey);
	RUN(no_causes_give_no_suspects);
	RUN(wild_samples_hide_nothing);
	RUN(the_samples_give_the_error_that_two_runs_cannot);
	RUN(two_runs_that_agree_by_chance_give_no_cause);
	RUN(one_preempted_sample_a_run_makes_no_victim);
	RUN(a_wait_that_one_run_timed_is_no_cause);
	RUN(a_wait_that_one_run_made_is_no_cause);
	RUN(the_turns_of_other_cpus_are_no_cause);
	RUN(a_turn_in_an_untimed_callee_makes_no_call_dearer);
	RUN(a_cause_is_weighed_against_a_bare_run);
	RUN(a_name_with_no_word_in_common_is_a_guess);
	RUN(system_calls_are_listed_as_strace_spells_them);
	RUN(a_sweep_is_no_noise_in_a_system_call);
	RUN(the_profile_finds_entry_code_and_user_time);
	RUN(waiting_for_the_workload_makes_no_victim);
	RUN(a_time_driven_function_can_gain_a_caller);
	RUN(two_profile_runs_a_side_mostly_find_entry_code);
	RUN(a_sweep_gives_entry_code_no_part_of_a_change);
	RUN(in_a_set_time_the_parts_add_up_for_equal_work);
	forget();
	return ktap_done();
}
