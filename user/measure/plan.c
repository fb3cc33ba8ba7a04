// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/api.h"
#include "analysis/runs/api.h"
#include "collect/api.h"
#include "math/api.h"
#include "measure/plan.h"

/* Half the 95% interval of a mean that is known well enough. */
#define PRECISION (DEFAULT_THRESHOLD_PCT / 100.0 / 4)
/* It takes this many runs to see how they scatter. */
#define MIN_SCATTER_RUNS 3
/* Very short runs cost little, and are repeated for this long all the same. */
#define MIN_STAGE_S 0.25
/* The default limit: in bare runs, if they scatter by more or less than STEADY; and at least. */
#define LIMIT_RUNS 80
#define STEADY_LIMIT_RUNS 40
#define STEADY 0.01
/* Two runs agree this well about as seldom by chance as three do within that. */
#define STEADY_PAIR 0.0025
#define MIN_LIMIT_S 5
/* Where runs are this short, attaching takes up much of that limit. */
#define SHORT_RUN_S 0.25
/* The rest of a limit is for ending, and for a last run that is slow. */
#define LIMIT_SHARE 0.97
#define END_S 0.15
/* Timing runs that slow a call's worth of work this much do the job of dilation. */
#define ENOUGH_DILATION 1.5

/* What a step is expected to take, until the stage has shown it. */
static const struct {
	double runs;	/* bare ones */
	double probes;	/* times the cost of counting a run's calls by the callback */
	double setup_s;	/* to attach and detach, most of which is waiting for RCU */
	double first_probes;	/* that the first step takes besides */
} costs[NR_STAGES] = {
	[STAGE_WARMUP]		= { .runs = 1 },
	[STAGE_SURVEY]		= { .runs = 1, .probes = 0.2, .setup_s = 0.9 },
	[STAGE_TIMING]		= { .runs = 1, .probes = 1, .setup_s = 0.5, .first_probes = 2 },
	[STAGE_DILATION]	= { .runs = 2, .probes = 1, .setup_s = 0.2 },
	[STAGE_BARE]		= { .runs = 1 },
	[STAGE_SUSPECTS]	= { .runs = 1.2, .setup_s = 0.2 },
	[STAGE_PROFILE]		= { .runs = 1.3 },
	[STAGE_MODEL]		= { .runs = 1 + 1.0 / CAMPAIGN_BARE_EVERY, .setup_s = 0.1 },
};

/* If such runs are steady and the least do not fit, the stages make do with these, in this order. */
static const struct {
	enum stage stage;
	double runs;
} cuts[] = {
	{ STAGE_MODEL, 3 }, { STAGE_DILATION, 1 }, { STAGE_SURVEY, 2 }, { STAGE_PROFILE, 2 },
	{ STAGE_TIMING, 2 }, { STAGE_BARE, 0 },
};

/* The runs of a stage: those that it needs to learn enough, and those that it has to make. */
struct demand {
	double needed;
	double least;
};

/* What the runs so far have shown; NAN where they have not. */
struct workload {
	double run_s;		/* with no probes */
	double busy_s;
	double counting_s;	/* that the callback would add to it */
	double between_s;	/* to pull and save a run */
	double scatter;		/* the relative sd of the time, the score or the calls */
	bool steady;		/* in its time and score; the calls include other tasks' */
	bool short_and_steady;
	double slowdown;	/* of the timing runs against the survey, for equal calls */
};

static double wall_s(const struct run *run)
{
	return run->wall_s;
}

static double net_wall_s(const struct run *run)
{
	return run->wall_s * run_net_time_s(run) / run->time_s;
}

static double calls_of(const struct run *run)
{
	return totals_all_calls(&run->totals);
}

static double counting_s(const struct run *run)
{
	return 1e-9 * calls_of(run) * run->probe_ns * run->wall_s / fmax(run->wall_s, run->cpu_s);
}

static double time_per_call(const struct run *run)
{
	return run->time_s / calls_of(run);
}

static double phase_mean(const struct recording *rec, enum phase phase,
			 double (*figure)(const struct run *run))
{
	struct runs runs = runs_of_phase(rec, phase);
	double mean = runs_mean(&runs, figure);

	runs_clear(&runs);
	return mean;
}

/* That @figure of a run with no probes, from the best phase that has any so far. */
static double bare(const struct recording *rec, double (*figure)(const struct run *run))
{
	static const enum phase best_first[] = { PHASE_MODEL, PHASE_SURVEY, PHASE_SUSPECTS,
						 PHASE_BARE };
	double mean = NAN;

	for (size_t i = 0; i < ARRAY_SIZE(best_first) && isnan(mean); i++)
		mean = phase_mean(rec, best_first[i], figure);
	return mean;
}

/* Of @figure, or with NULL of the time for a unit of the score; but for the @strays highest. */
static double scatter_of(const struct recording *rec, enum phase phase,
			 double (*figure)(const struct run *run), size_t strays)
{
	struct runs runs = runs_of_phase(rec, phase);
	double *y = vector_create(runs.nr), sd;

	for (size_t i = 0; i < runs.nr; i++)
		y[i] = log(figure ? figure(runs.items[i]) :
			   1 / run_metric(runs.items[i], metric_main(rec)));
	if (strays)
		summary_sort(y, runs.nr);
	sd = runs.nr < 2 + strays ? NAN : summary_sd(y, runs.nr - strays);
	free(y);
	runs_clear(&runs);
	return sd;
}

static enum phase scatter_phase(const struct recording *rec)
{
	return recording_count_runs(rec, PHASE_MODEL) < MIN_SCATTER_RUNS ? PHASE_SURVEY : PHASE_MODEL;
}

static bool has_rate(const struct recording *rec)
{
	int score = metric_main(rec);

	return score >= 0 && metric_traits(rec, (size_t)score).role == METRIC_RATE;
}

/* A benchmark of a set duration has a steady time, whatever work it does. */
static double result_scatter(const struct recording *rec, enum phase phase, size_t strays)
{
	return fmax(scatter_of(rec, phase, run_net_time_s, strays),
		    has_rate(rec) ? scatter_of(rec, phase, NULL, strays) : NAN);
}

static bool is_steady(const struct recording *rec, enum phase phase, bool expected)
{
	bool enough = expected || recording_count_runs(rec, phase) >= MIN_SCATTER_RUNS;

	/* Another task can hold up one run of the steadiest workload. */
	return result_scatter(rec, phase, 0) <= (enough ? STEADY : STEADY_PAIR) ||
	       result_scatter(rec, phase, 1) <= STEADY_PAIR;
}

bool plan_finds_steady(const struct recording *rec)
{
	return is_steady(rec, scatter_phase(rec), false);
}

static void find_scatter(struct workload *w, const struct campaign *c)
{
	const struct recording *rec = c->rec;
	enum phase phase = scatter_phase(rec);

	w->steady = is_steady(rec, phase, c->expect_steady);
	/* Three runs of one phase may agree by chance. */
	w->short_and_steady = w->run_s < SHORT_RUN_S && w->steady &&
			      is_steady(rec, PHASE_SURVEY, c->expect_steady);
	w->scatter = fmax(result_scatter(rec, phase, 0),
			  has_rate(rec) ? NAN : scatter_of(rec, PHASE_SURVEY, calls_of, 0));
}

static double later_step_s(const struct stage_runs *stage)
{
	return stage->done > 1 ? stage->rest_s / (double)(stage->done - 1) : NAN;
}

static struct workload describe(const struct campaign *c)
{
	const struct recording *rec = c->rec;
	const struct stage_runs *warmup = &c->stages[STAGE_WARMUP];
	bool stretches = rec->target == TARGET_WALL;
	struct workload w = {
		.run_s = bare(rec, stretches ? net_wall_s : wall_s),
		.busy_s = bare(rec, run_net_busy_s),
		.counting_s = stretches ? phase_mean(rec, PHASE_SURVEY, counting_s) : 0,
		.between_s = fmax(0, later_step_s(&c->stages[STAGE_SURVEY]) -
				     phase_mean(rec, PHASE_SURVEY, wall_s)),
		.slowdown = phase_mean(rec, PHASE_TIMING, time_per_call) /
			    phase_mean(rec, PHASE_SURVEY, time_per_call),
	};

	if (isnan(w.run_s) && warmup->done)
		w.run_s = w.busy_s = (warmup->first_s + warmup->rest_s) / (double)warmup->done;
	find_scatter(&w, c);
	if (isnan(w.counting_s))
		w.counting_s = w.run_s / 2;
	if (isnan(w.slowdown) && c->stages[STAGE_TIMING].wanted && c->stage <= STAGE_TIMING)
		w.slowdown = 1 + costs[STAGE_TIMING].probes * w.counting_s / w.run_s;
	return w;
}

static double step_s(const struct campaign *c, const struct workload *w, enum stage stage)
{
	double measured = later_step_s(&c->stages[stage]);

	if (!isnan(measured))
		return measured;
	if (isnan(w->run_s) && c->stages[stage].done)
		return c->stages[stage].first_s;
	return costs[stage].runs * (w->run_s + w->between_s) + costs[stage].probes * w->counting_s;
}

static double runs_for_mean(const struct workload *w, double most)
{
	double n = fmax(2, floor(MIN_STAGE_S / w->run_s));

	while (n < most && !(t_quantile(0.975, n - 1) * w->scatter / sqrt(n) <= PRECISION))
		n++;
	return n;
}

static double least_runs(const struct stage_runs *stage)
{
	return (double)(stage->least && stage->least < stage->wanted ? stage->least :
			stage->wanted);
}

static double runs_needed(const struct campaign *c, const struct workload *w, enum stage s)
{
	double most = (double)c->stages[s].wanted, least = least_runs(&c->stages[s]);

	if (c->stages[s].useless)
		return 0;
	if (s == STAGE_DILATION && c->rec->same_inputs &&
	    w->slowdown >= (w->steady ? CLEAR_SLOWDOWN : ENOUGH_DILATION))
		return 0;
	if (least == most)
		return most;
	if (s == STAGE_PROFILE)
		return fmin(most,
			    fmax(least + 1, ceil(PROFILE_SAMPLES * 1e-9 * profiler_interval_ns(0) /
						       w->busy_s)));
	return fmin(most, fmax(least + 1, runs_for_mean(w, most)));
}

/* At level 2 a stage has the runs that it needs, at 1 its least, and at 0 one of those. */
static double runs_at(const struct stage_runs *stage, struct demand d, double level)
{
	double runs = level >= 1 ? d.least + (level - 1) * (d.needed - d.least) :
				   fmin(d.least, fmax(1, level * d.least));

	return fmax((double)stage->done, floor(fmin(runs, d.needed)));
}

/* The last stage that ran still has its probes on. */
static double detach_s(const struct campaign *c)
{
	int s = c->stage;

	while (s && !c->stages[s].done)
		s--;
	return costs[s].setup_s / 2;
}

static double left_s(const struct campaign *c, const struct workload *w, const struct demand *demands,
		     double level)
{
	double sum = detach_s(c);

	for (int s = c->stage; s < NR_STAGES; s++) {
		double runs = runs_at(&c->stages[s], demands[s], level);

		if (runs)
			sum += (runs - (double)c->stages[s].done) * step_s(c, w, s);
		if (runs && !c->stages[s].done)
			sum += costs[s].setup_s + costs[s].first_probes * w->counting_s;
	}
	return sum;
}

static bool fits(const struct campaign *c, const struct workload *w, const struct demand *demands,
		 double limit_s, double level)
{
	return !(left_s(c, w, demands, level) > LIMIT_SHARE * limit_s - (clock_now() - c->start));
}

/* The highest level from @low to @high at which the campaign ends in time, or else @low. */
static double fit(const struct campaign *c, const struct workload *w, const struct demand *demands,
		  double limit_s, double low, double high)
{
	if (fits(c, w, demands, limit_s, high))
		return high;
	while (high - low > 1e-6) {
		double middle = (low + high) / 2;

		*(fits(c, w, demands, limit_s, middle) ? &low : &high) = middle;
	}
	return low;
}

static double default_limit_s(const struct campaign *c, const struct workload *w)
{
	double runs = w->steady ? STEADY_LIMIT_RUNS : LIMIT_RUNS;
	/* Probes can cost more than their price. */
	double run_s = fmin(w->run_s, phase_mean(c->rec, PHASE_BARE, wall_s));

	return c->short_by_default ? fmax(runs * run_s, MIN_LIMIT_S) - END_S : INFINITY;
}

static void find_demands(struct demand *demands, const struct campaign *c, const struct workload *w,
			 double limit_s)
{
	for (int s = c->stage; s < NR_STAGES; s++) {
		demands[s].needed = runs_needed(c, w, s);
		demands[s].least = fmin(demands[s].needed, least_runs(&c->stages[s]));
	}
	for (size_t i = 0; w->short_and_steady && i < ARRAY_SIZE(cuts); i++) {
		struct demand *d = &demands[cuts[i].stage];

		if (!fits(c, w, demands, limit_s, 1))
			d->least = fmin(d->least, cuts[i].runs);
	}
}

bool plan_update(struct campaign *c)
{
	struct workload w = describe(c);
	double limit_s = default_limit_s(c, &w), max_time_s = c->max_time_s ?: INFINITY;
	struct demand demands[NR_STAGES] = {};
	double enough, level;

	find_demands(demands, c, &w, limit_s);
	enough = fit(c, &w, demands, limit_s, 1, 2);
	level = fit(c, &w, demands, max_time_s, 0, enough);
	for (int s = c->stage; s < NR_STAGES; s++) {
		c->stages[s].needed = (size_t)runs_at(&c->stages[s], demands[s], enough);
		c->stages[s].planned = (size_t)runs_at(&c->stages[s], demands[s], level);
	}
	c->left_s = left_s(c, &w, demands, level);
	return fits(c, &w, demands, fmin(limit_s, max_time_s), 1);
}

unsigned int plan_profile_interval_ns(const struct campaign *c)
{
	return profiler_interval_ns((double)c->stages[STAGE_PROFILE].planned *
				    fmin(bare(c->rec, run_net_cpu_s),
					 bare(c->rec, run_net_busy_s)));
}
