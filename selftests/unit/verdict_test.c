// SPDX-License-Identifier: GPL-2.0
/* Verdicts on planted changes. */
#include "analysis/check.h"
#include "ktap.h"
#include "trials.h"

static const struct compare_options options = {
	.threshold_pct = DEFAULT_THRESHOLD_PCT, .same_boot = true,
};
/* Of the last judge(). */
static struct sample_size need;
static struct stalls stalls;
static char deciding_metric[32];

static struct decision judge(struct recording *base, struct recording *new)
{
	struct comparison c;
	struct decision decision;

	compare_recordings(base, new, &options, &c);
	decision = c.decision;
	decision.change = estimate_percent(decision.change);
	need = c.to_add;
	stalls = *split_stalls(&c.split);
	snprintf(deciding_metric, sizeof(deciding_metric), "%s", decision.metric ?: "");
	comparison_clear(&c);
	recording_destroy(base);
	recording_destroy(new);
	return decision;
}

static struct decision trial(struct plant p)
{
	struct recording *base = record(&p, false);

	return judge(base, record(&p, true));
}

static void dearer_calls_are_a_regression(void)
{
	for (int sweep = 0; sweep < 2; sweep++) {
		struct decision r = trial((struct plant){ .cost = 1.06, .sweep = sweep });

		CHECK(r.verdict == VERDICT_REGRESSION && r.judged == JUDGED_COST);
		CHECK_NEAR(r.change.value, 6, 0.5);
	}
	CHECK_EQ(trial((struct plant){ .cost = 0.93 }).verdict, VERDICT_IMPROVEMENT);
}

static void more_calls_are_a_regression(void)
{
	for (int sweep = 0; sweep < 2; sweep++) {
		struct decision r = trial((struct plant){ .volume = 1.1, .sweep = sweep });

		CHECK(r.verdict == VERDICT_REGRESSION && r.judged == JUDGED_TOTAL);
		CHECK_NEAR(r.change.value, 10, 4);
	}
}

static void fewer_dearer_calls_that_finish_sooner_are_not(void)
{
	CHECK_EQ(trial((struct plant){ .cost = 1.1, .volume = 0.8 }).verdict, VERDICT_IMPROVEMENT);
}

static void less_work_in_a_set_time_is_a_regression(void)
{
	for (int dilated = 0; dilated < 2; dilated++) {
		struct plant p = { .cost = 1.1, .duration_s = 1, .dilated = dilated };
		struct decision r = trial(p);

		CHECK_EQ(r.verdict, VERDICT_REGRESSION);
		CHECK_NEAR(r.change.value, 10, 4);
		p.cost = 1;
		p.calm = true;
		r = trial(p);
		CHECK_EQ(r.verdict, VERDICT_INCONCLUSIVE);
		CHECK_CONTAINS(r.caveat, "does not vary with the work, and no score was found");
	}
}

/* Steady runs of @command that take @time_s, with no counts; and a score if @spelling is one. */
static struct recording *record_steady(const char *command, double time_s, const char *spelling)
{
	struct recording *rec = recording_create();
	struct metric traits;

	rec->path = xstrdup("steady");
	rec->same_inputs = true;
	strlist_split(&rec->recipe.command, command, ' ');
	recording_add_boot(rec, "one");
	if (spelling) {
		char *name = metric_parse(spelling, &traits);

		metric_add(rec, name, &traits);
		free(name);
	}
	for (int i = 0; i < 12; i++) {
		struct run run = run_init(PHASE_MODEL);

		run.time_s = time_s * (1 + 1e-4 * rng_uniform(&rng));
		run.metrics = spelling ? xcalloc(1, sizeof(*run.metrics)) : NULL;
		if (spelling)
			*run.metrics = 1e4 + rng_normal(&rng);
		recording_add_run(rec, &run);
	}
	return rec;
}

static struct recording *with_bare_runs(double time_s, int nr)
{
	struct recording *rec = record_steady("./bench.sh", 0.37, NULL);

	while (nr--) {
		struct run run = run_init(PHASE_BARE);

		run.time_s = time_s * (1 + 1e-4 * rng_uniform(&rng));
		recording_add_run(rec, &run);
	}
	return rec;
}

/* It may have stalled, and nothing would show that. Two that agree are believed. */
static void one_slow_bare_run_is_no_regression(void)
{
	for (int i = 0; i < 20; i++) {
		CHECK_EQ(judge(with_bare_runs(0.37, 2), with_bare_runs(0.45, 1)).verdict,
			 VERDICT_INCONCLUSIVE);
		CHECK_EQ(judge(with_bare_runs(0.37, 2), with_bare_runs(0.38, 1)).verdict,
			 VERDICT_UNCHANGED);
		CHECK_EQ(judge(with_bare_runs(0.37, 2), with_bare_runs(0.45, 2)).verdict,
			 VERDICT_REGRESSION);
	}
}

static struct recording *slower_with_probes(double factor, double bare_s, int nr_bare)
{
	struct recording *rec = with_bare_runs(bare_s, nr_bare);

	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		run->time_s *= run->phase == PHASE_MODEL ? factor : 1;
	return rec;
}

static void a_change_that_only_the_probed_runs_show_is_in_doubt(void)
{
	for (int nr_bare = 1; nr_bare <= 4; nr_bare *= 4) {
		for (int bare_too = 0; bare_too < 2; bare_too++) {
			struct recording *new = slower_with_probes(1.12, bare_too ? 0.39 : 0.37, nr_bare);
			struct decision d = judge(with_bare_runs(0.37, 2), new);

			CHECK_EQ(d.verdict, bare_too ? VERDICT_REGRESSION : VERDICT_INCONCLUSIVE);
			CHECK_NEAR(d.change.value, nr_bare == 1 ? 12 : bare_too ? 5.4 : 0, 0.1);
		}
	}
}

static void one_stalled_bare_run_gives_no_figure(void)
{
	struct decision d = judge(with_bare_runs(0.37, 4), slower_with_probes(0.8, 0.407, 1));

	CHECK_EQ(d.verdict, VERDICT_INCONCLUSIVE);
	d = judge(with_bare_runs(0.425, 1), slower_with_probes(1.2, 0.444, 4));
	CHECK_EQ(d.verdict, VERDICT_REGRESSION);
	CHECK_NEAR(d.change.value, 20, 0.1);
}

/* A call costs 20% more with probes, but a bare run takes only 6% longer. */
static struct recording *dearer_with_probes(bool new)
{
	struct plant p = { .cost = 1.2, .bare_runs = 8 };
	struct recording *rec = record(&p, new);

	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		if (run->phase == PHASE_BARE)
			run->time_s = (new ? 1.06 : 1) * (1 + 0.05 * rng_uniform(&rng));
	return rec;
}

static void the_cost_yields_to_bare_runs_that_disagree(void)
{
	struct recording *base = dearer_with_probes(false), *bad = dearer_with_probes(true);
	struct recording *step = dearer_with_probes(true);
	struct comparison c;
	struct check check;
	struct error err;

	CHECK_EQ(check_init(&check, base, bad, &options, &err), 0);
	check_judge(&check, step, &c);
	CHECK(c.split.modelled);
	CHECK_EQ(c.decision.verdict, VERDICT_REGRESSION);
	comparison_clear(&c);
	check_clear(&check);
	recording_destroy(step);
	CHECK_NEAR(judge(base, bad).change.value, 6, 2.5);
}

/* The bad end is 20% slower, so a bare run of 0.39 s is nearer the good one. */
static void nor_is_it_taken_for_the_bad_end(void)
{
	struct recording *base = with_bare_runs(0.37, 4), *bad = slower_with_probes(1.2, 0.444, 4);
	static const double bare_s[] = { 0.37, 0.39, 0.415 };
	struct check check;
	struct error err;

	CHECK_EQ(check_init(&check, base, bad, &options, &err), 0);
	for (size_t i = 0; i < ARRAY_SIZE(bare_s); i++) {
		struct recording *new = slower_with_probes(1.19, bare_s[i], 4);
		struct comparison c;

		check_judge(&check, new, &c);
		CHECK_EQ(c.decision.verdict, bare_s[i] > 0.407 ? VERDICT_REGRESSION : VERDICT_INCONCLUSIVE);
		comparison_clear(&c);
		recording_destroy(new);
	}
	check_clear(&check);
	recording_destroy(bad);
	recording_destroy(base);
}

static void a_set_time_with_no_counts_is_not_unchanged(void)
{
	static const struct {
		const char *command;
		double time_s;
		const char *metric;
		enum verdict verdict;
	} cases[] = {
		{ "timeout 7 spin", 7.1, NULL, VERDICT_INCONCLUSIVE },
		{ "load --time=250ms", 0.255, NULL, VERDICT_INCONCLUSIVE },
		{ "timeout 0.05 copy", 0.057, NULL, VERDICT_INCONCLUSIVE },
		{ "load -t4", 4.02, NULL, VERDICT_INCONCLUSIVE },
		{ "./bench.sh", 10.03, NULL, VERDICT_INCONCLUSIVE },
		{ "./bench.sh", 10.03, "p99[us]", VERDICT_INCONCLUSIVE },
		{ "./bench.sh", 10.03, "ops[rate]", VERDICT_UNCHANGED },
		{ "./bench.sh", 10.03, "ops[higher]", VERDICT_UNCHANGED },
		{ "./bench.sh", 10.4, NULL, VERDICT_UNCHANGED },
		{ "make -j 4", 3.97, NULL, VERDICT_UNCHANGED },
		{ "env lua5.4 job-7/run4", 4.02, NULL, VERDICT_UNCHANGED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		CHECK_EQ(judge(record_steady(cases[i].command, cases[i].time_s, cases[i].metric),
			       record_steady(cases[i].command, cases[i].time_s,
					     cases[i].metric)).verdict, cases[i].verdict);
}

/* Runs of just over 1 s with that many @calls, which slowed probes make far longer. */
static struct recording *record_slowed(double calls)
{
	struct recording *rec = record(&(struct plant){ .dilated = true, .calm = true }, false);
	double factor = calls / totals_all_calls(&rec->runs[rec->nr_runs - 1].totals);

	strlist_add(&rec->recipe.command, "./bench.sh");
	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		run->time_s = (run->phase == PHASE_DILATION ? 1.8 : 1.005) + 1e-4 * rng_uniform(&rng);
		for (size_t k = 0; k < run->totals.nr_counts; k++)
			run->totals.counts[k].calls *= factor;
	}
	return rec;
}

static void only_work_in_the_kernel_shows_that_a_round_time_is_chance(void)
{
	CHECK_EQ(judge(record_slowed(1e7), record_slowed(1e7)).verdict, VERDICT_UNCHANGED);
	CHECK_CONTAINS(judge(record_slowed(3e5), record_slowed(3e5)).caveat, "end on a round time");
}

static void less_work_in_a_loosely_set_time_is_not_unchanged(void)
{
	struct plant p = { .cost = 1.1, .duration_s = 1 };
	struct recording *base = record(&p, false), *new = record(&p, true);

	for (size_t i = 0; i < base->nr_runs; i++) {
		base->runs[i].time_s += 0.015 * rng_normal(&rng);
		new->runs[i].time_s += 0.015 * rng_normal(&rng);
	}
	CHECK_CONTAINS(judge(base, new).caveat, "If the command runs for a set time");
}

static void intervals_are_judged_on_cost(void)
{
	struct plant p = { .volume = 1.3, .intervals = true, .sweep = true };

	CHECK_EQ(trial(p).verdict, VERDICT_UNCHANGED);
	p.cost = 1.05;
	CHECK_NEAR(trial(p).change.value, 5, 0.7);
}

static void stalls_in_some_runs_are_noticed(void)
{
	CHECK_EQ(trial((struct plant){ .stalls = 7, .intervals = true }).verdict,
		 VERDICT_REGRESSION);
	CHECK_EQ(trial((struct plant){ .stalls = 3, .intervals = true }).verdict,
		 VERDICT_INCONCLUSIVE);
}

static void what_cannot_be_judged_is_inconclusive(void)
{
	struct decision r = trial((struct plant){ .cost = 2, .runs = 1 });
	struct plant command = {}, intervals = { .intervals = true };

	CHECK(r.verdict == VERDICT_INCONCLUSIVE && isnan(r.change.low));
	CHECK_EQ(trial((struct plant){ .cost = 2, .runs = 3 }).verdict, VERDICT_REGRESSION);
	r = judge(record(&command, false), record(&intervals, true));
	CHECK(r.verdict == VERDICT_INCONCLUSIVE && r.judged == JUDGED_NOTHING);
	r = judge(record(&command, false), recording_create());
	CHECK_CONTAINS(r.caveat, "no model runs");
}

static void stalls_are_noticed_with_no_model(void)
{
	struct decision r = trial((struct plant){ .stalls = 7, .uncounted = true });

	CHECK(r.verdict == VERDICT_REGRESSION && r.by_stalls && r.judged == JUDGED_TOTAL);
	CHECK_NEAR(r.change.value, 100 * (pow(1.5, 7.0 / 30) - 1), 0.5);
	CHECK(stalls.nr[BASE] == 0 && stalls.nr[NEW] == 7);
	r = trial((struct plant){ .stalls = 3, .uncounted = true });
	CHECK(r.doubt == DOUBT_STALLS && need.runs[NEW] >= 30 && need.runs[NEW] <= 60);
}

static void one_slow_boot_is_no_stall(void)
{
	struct plant p = { .boots = 3, .runs = 10 };
	struct recording *base = record(&p, false), *new = record(&p, true);

	for (size_t i = 0; i < 10; i++)
		new->runs[i].time_s *= 1.2;
	CHECK_EQ(judge(base, new).verdict, VERDICT_INCONCLUSIVE);
	CHECK_EQ(stalls.nr[NEW], 0);
}

static void stalls_in_base_do_not_bend_the_model(void)
{
	struct plant p = { .cost = 1.03, .sweep = true };
	struct recording *base = record(&p, false);
	struct decision r;

	for (size_t i = 0; i < 3; i++)
		base->runs[7 * i].time_s *= 2;
	r = judge(base, record(&p, true));
	CHECK(r.verdict == VERDICT_REGRESSION && r.judged == JUDGED_COST);
	CHECK(r.change.low > 2.3 && r.change.high < 3.5);
}

/* Of the inconclusive trials of @p, the share that is clear when repeated at the advised size. */
static double advice_works(struct plant p, bool by_boots)
{
	double asked = 0, settled = 0;

	for (int i = 0; i < 40; i++) {
		struct plant more = p;

		if (trial(p).verdict != VERDICT_INCONCLUSIVE || need.infeasible ||
		    !(by_boots ? need.boots[NEW] : need.runs[NEW]) || need.runs[NEW] > 300)
			continue;
		more.boots += (int)need.boots[NEW];
		more.runs += (int)need.runs[NEW];
		asked++;
		settled += trial(more).verdict != VERDICT_INCONCLUSIVE;
	}
	printf("# settled %.0f of %.0f\n", settled, asked);
	return asked >= 15 ? settled / asked : 0;
}

static void the_advice_settles_most_verdicts(void)
{
	CHECK(advice_works((struct plant){ .runs = 8, .skew = 0.03, .uncounted = true }, false) > 0.7);
	CHECK(advice_works((struct plant){ .boots = 3, .runs = 4, .drift = 0.012, .uncounted = true },
			   true) > 0.7);
	trial((struct plant){ .cost = 1.1 });
	CHECK(!need.runs[NEW] && !need.boots[NEW] && !need.infeasible);
}

/* A benchmark that runs for a second, and reports how fast it worked. */
static struct recording *rated(double cost, bool calm)
{
	struct plant p = { .cost = cost, .duration_s = 1, .calm = calm };
	struct recording *rec = record(&p, true);
	size_t rate = add_metric(rec, "speed[ops/s rate]", 1, 0);
	uint32_t send = (uint32_t)recording_find_function(rec, "send");

	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		run->metrics[rate] = run_calls(rec, run, send);
		run->wall_s = run->time_s;
	}
	return rec;
}

static void a_rate_is_judged_for_equal_work(void)
{
	struct decision r = judge(rated(1, false), rated(1.06, false));

	CHECK(r.verdict == VERDICT_REGRESSION && r.judged == JUDGED_COST);
	CHECK_NEAR(r.change.value, 6, 0.5);
	CHECK_EQ(judge(rated(1, true), rated(1, true)).verdict, VERDICT_UNCHANGED);
	CHECK_EQ(judge(rated(1, false), rated(0.9, false)).verdict, VERDICT_IMPROVEMENT);
}

/* A benchmark that times itself, after a set-up that takes @setup_s on average. */
static struct recording *timed(double cost, double setup_s, double step_s)
{
	struct plant p = { .cost = cost, .bare_runs = 10, .calm = true, .uncounted = step_s > 1e-3 };
	struct recording *rec = record(&p, true);
	size_t score = add_metric(rec, "time[s lower score]", 1, 0);

	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		run->metrics[score] = round(run->time_s / step_s) * step_s;
		run->time_s += 2 * setup_s * rng_uniform(&rng);
	}
	return rec;
}

static void the_score_is_judged_and_not_the_clock(void)
{
	CHECK_EQ(judge(timed(1, 1, 1e-5), timed(1, 2, 1e-5)).verdict, VERDICT_UNCHANGED);
	CHECK_NEAR(judge(timed(1, 1, 1e-5), timed(1.06, 1, 1e-5)).change.value, 6, 0.5);
}

static void a_step_of_rounding_is_no_regression(void)
{
	struct recording *base = timed(1, 0, 0.01), *new = timed(1, 0, 0.01);

	for (size_t i = 0; i < new->nr_runs; i++) {
		base->runs[i].metrics[0] = 0.021;
		new->runs[i].metrics[0] = 0.022;
	}
	CHECK_CONTAINS(judge(base, new).caveat, "last digit");
}

static struct recording *latencies(double cost, double p50, double p99, double probed_p99)
{
	struct plant p = { .cost = cost, .bare_runs = 10, .calm = true };
	struct recording *rec = record(&p, true);
	size_t tail;

	add_metric(rec, "p50[us]", p50, 0.005);
	tail = add_metric(rec, "p99[us]", 1, 0.2);
	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		run->metrics[tail] *= run->phase == PHASE_BARE ? p99 : probed_p99;
	return rec;
}

static void the_worst_metric_decides(void)
{
	struct decision r = judge(latencies(1, 50, 338, 338), latencies(0.9, 40, 12688, 12688));

	CHECK(r.verdict == VERDICT_REGRESSION && !strcmp(deciding_metric, "p99"));
	CHECK(r.change.low < 3654 && 3654 < r.change.high);
	CHECK_EQ(judge(latencies(1, 50, 338, 338), latencies(1.1, 40, 200, 200)).verdict,
		 VERDICT_REGRESSION);
	CHECK(!*deciding_metric);
	/* What a tail does under the probes does not count. */
	CHECK_EQ(judge(latencies(1, 50, 338, 338), latencies(1, 50, 338, 9000)).verdict,
		 VERDICT_UNCHANGED);
}

/* A tail that is twenty times as long in some of the runs. */
static enum verdict with_bad_runs(size_t nr)
{
	struct plant p = { .uncounted = true };
	struct recording *base = record(&p, false), *new = record(&p, true);

	add_metric(base, "p99[us]", 100, 0.01);
	add_metric(new, "p99[us]", 100, 0.01);
	for (size_t i = 0; i < nr; i++)
		new->runs[4 * i].metrics[0] *= 20;
	new->runs[1].metrics[0] = NAN;
	return judge(base, new).verdict;
}

static void a_metric_can_stall(void)
{
	CHECK_EQ(with_bad_runs(0), VERDICT_UNCHANGED);
	CHECK_EQ(with_bad_runs(3), VERDICT_INCONCLUSIVE);
	CHECK_EQ(with_bad_runs(7), VERDICT_REGRESSION);
	CHECK(!strcmp(deciding_metric, "p99"));
}

/* However good the runs that were finished look. */
static void a_failed_run_passes_nothing(void)
{
	for (enum side side = BASE; side < NR_SIDES; side++) {
		static const double costs[] = { 0.8, 1, 1.2 };

		for (size_t i = 0; i < ARRAY_SIZE(costs); i++) {
			struct plant p = { .cost = costs[i], .uncounted = true };
			struct recording *recs[] = { record(&p, false), record(&p, true) };
			struct comparison c;

			recording_add_failure(recs[side], 0, "exited with status 3");
			compare_judge(recs[BASE], recs[NEW], &options, &c);
			CHECK_EQ(c.decision.verdict,
				 p.cost > 1 ? VERDICT_REGRESSION : VERDICT_INCONCLUSIVE);
			CHECK_CONTAINS(c.misbehaviour, "status 3");
			comparison_clear(&c);
			recording_destroy(recs[BASE]);
			recording_destroy(recs[NEW]);
		}
	}
}

static void a_metric_has_a_direction(void)
{
	static const struct {
		const char *spelling;
		double value;
		enum verdict verdict;
	} cases[] = {
		{ "x[higher]", 80, VERDICT_REGRESSION }, { "x[higher]", 120, VERDICT_IMPROVEMENT },
		{ "x[lower]", 120, VERDICT_REGRESSION }, { "x", 120, VERDICT_UNCHANGED },
		{ "x[lower info]", 120, VERDICT_UNCHANGED }, { "x[lower]", NAN, VERDICT_UNCHANGED },
		{ "x[lower]", -5, VERDICT_UNCHANGED }, { "x[rate]", 0, VERDICT_REGRESSION },
	};
	struct plant p = { .runs = 10, .uncounted = true };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct recording *base = record(&p, false), *new = record(&p, true);

		add_metric(base, cases[i].spelling, 100, 0.01);
		add_metric(new, cases[i].spelling, cases[i].value, 0.01);
		CHECK_EQ(judge(base, new).verdict, cases[i].verdict);
	}
}

/* The runs after which check stops, of 30. */
static size_t stops_after(struct plant p, double bad_cost, enum verdict verdict)
{
	struct plant worst = { .cost = bad_cost };
	struct recording *base = record(&p, false), *new = record(&p, true);
	struct recording *bad = bad_cost ? record(&worst, true) : NULL;
	size_t all = new->nr_runs, runs;
	struct comparison c;
	struct check check;
	struct error err;

	CHECK_EQ(check_init(&check, base, bad, &options, &err), 0);
	new->nr_runs = 1;
	while (new->nr_runs < all && !check_is_clear(&check, new, new->nr_runs, all, p.sweep ? 20 : 1))
		new->nr_runs++;
	check_judge(&check, new, &c);
	CHECK_EQ(c.decision.verdict, verdict);
	comparison_clear(&c);
	check_clear(&check);
	runs = new->nr_runs;
	new->nr_runs = all;
	recording_destroy(bad);
	recording_destroy(new);
	recording_destroy(base);
	return runs;
}

static void check_stops_when_it_is_clear(void)
{
	CHECK(stops_after((struct plant){ .cost = 1.2 }, 0, VERDICT_REGRESSION) <= 9);
	CHECK_EQ(stops_after((struct plant){ .uncounted = true }, 0, VERDICT_UNCHANGED), 12);
	CHECK_EQ(stops_after((struct plant){ .sweep = true, .uncounted = true }, 0, VERDICT_UNCHANGED), 24);
	CHECK_EQ(stops_after((struct plant){ .skew = 0.2 }, 0, VERDICT_INCONCLUSIVE), 30);
}

static void check_takes_the_nearer_end(void)
{
	stops_after((struct plant){ .cost = 1.04 }, 1.2, VERDICT_UNCHANGED);
	stops_after((struct plant){ .cost = 1.13 }, 1.2, VERDICT_REGRESSION);
	stops_after((struct plant){ .cost = 1.012 }, 1.012, VERDICT_REGRESSION);
}

/* The score has about one digit, and the sweep scatters it far more than that. */
static struct recording *swept_and_rounded(double cost)
{
	struct plant p = { .cost = cost, .sweep = true, .calm = true };
	struct recording *rec = record(&p, true);
	size_t score = add_metric(rec, "time[s lower score]", 1, 0);
	double step_s = rec->runs[0].time_s;

	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		step_s = fmin(step_s, run->time_s);
	step_s = pow(10, floor(log10(step_s)));
	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		run->metrics[score] = round(run->time_s / step_s) * step_s;
	return rec;
}

static void a_sweep_hides_no_rounding(void)
{
	struct decision r = judge(swept_and_rounded(1), swept_and_rounded(1.06));

	CHECK_EQ(r.verdict, VERDICT_REGRESSION);
	CHECK_NEAR(r.change.value, 6, 0.5);
	CHECK_EQ(judge(swept_and_rounded(1), swept_and_rounded(1)).verdict, VERDICT_UNCHANGED);
}

/* Runs of a set time whose model runs count nothing: only the survey shows their work. */
static void the_runs_that_are_described_were_judged(void)
{
	struct plant p = { .cost = 1.3, .duration_s = 0.1, .dilated = true, .uncounted = true };
	struct recording *base = record(&p, false), *new = record(&p, true);
	struct comparison c;

	/* In a tight loop, dilation leaves no doubt that a slower run does less. */
	for (struct run *run = base->runs; run < base->runs + base->nr_runs; run++)
		for (size_t k = 0; run->phase == PHASE_DILATION && k < run->totals.nr_counts; k++)
			run->totals.counts[k].calls /= 2;
	compare_judge(base, new, &(struct compare_options){ 2, .same_boot = true }, &c);
	CHECK_EQ(c.decision.verdict, VERDICT_REGRESSION);
	CHECK_EQ(c.sides[NEW].runs, recording_count_runs(new, PHASE_SURVEY));
	CHECK_EQ(c.sides[BASE].runs + c.sides[NEW].runs, c.split.nr_runs);
	comparison_clear(&c);
	recording_destroy(base);
	recording_destroy(new);
}

/* Runs of 1 s, of which @slow_share take 10% longer. */
static struct recording *record_two_modes(double slow_share)
{
	struct recording *rec = recording_create();

	rec->path = xstrdup("two modes");
	rec->same_inputs = true;
	recording_add_boot(rec, "one");
	for (int i = 0; i < 20; i++) {
		struct run run = run_init(PHASE_MODEL);

		run.time_s = (rng_uniform(&rng) < slow_share ? 1.1 : 1) + 0.002 * rng_normal(&rng);
		recording_add_run(rec, &run);
	}
	return rec;
}

/* The two sides' medians often fall in different modes. */
static void two_modes_are_noise_and_no_change(void)
{
	int wrong = 0;

	for (int i = 0; i < 200; i++) {
		struct recording *base = record_two_modes(i % 2 ? 0.5 : 0.4);
		struct estimate change = judge(base, record_two_modes(i % 2 ? 0.5 : 0.4)).change;

		wrong += !(change.low < 0 && change.high > 0);
	}
	printf("# %d of 200 intervals missed the truth\n", wrong);
	CHECK(wrong <= 16);
}

int main(void)
{
	rng_seed(&rng, 1);
	RUN(dearer_calls_are_a_regression);
	RUN(more_calls_are_a_regression);
	RUN(fewer_dearer_calls_that_finish_sooner_are_not);
	RUN(less_work_in_a_set_time_is_a_regression);
	RUN(less_work_in_a_loosely_set_time_is_not_unchanged);
	RUN(intervals_are_judged_on_cost);
	RUN(stalls_in_some_runs_are_noticed);
	RUN(what_cannot_be_judged_is_inconclusive);
	RUN(stalls_are_noticed_with_no_model);
	RUN(one_slow_boot_is_no_stall);
	RUN(stalls_in_base_do_not_bend_the_model);
	RUN(the_advice_settles_most_verdicts);
	RUN(a_rate_is_judged_for_equal_work);
	RUN(the_score_is_judged_and_not_the_clock);
	RUN(a_step_of_rounding_is_no_regression);
	RUN(the_worst_metric_decides);
	RUN(a_metric_can_stall);
	RUN(a_failed_run_passes_nothing);
	RUN(a_metric_has_a_direction);
	RUN(check_stops_when_it_is_clear);
	RUN(check_takes_the_nearer_end);
	RUN(a_sweep_hides_no_rounding);
	RUN(the_runs_that_are_described_were_judged);
	RUN(two_modes_are_noise_and_no_change);
	RUN(a_set_time_with_no_counts_is_not_unchanged);
	RUN(one_slow_bare_run_is_no_regression);
	RUN(a_change_that_only_the_probed_runs_show_is_in_doubt);
	RUN(one_stalled_bare_run_gives_no_figure);
	RUN(the_cost_yields_to_bare_runs_that_disagree);
	RUN(nor_is_it_taken_for_the_bad_end);
	RUN(only_work_in_the_kernel_shows_that_a_round_time_is_chance);
	return ktap_done();
}
