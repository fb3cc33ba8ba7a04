// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/dataset.h"
#include "analysis/runs/time_driven.h"
#include "math/api.h"
#include "util/api.h"

/* The part of a function's calls that must follow time for it to be time-driven. */
#define TIME_PART 0.25
/* No function is taken to run more often than this in one tick. */
#define MAX_CALLS_A_TICK 8
#define MAX_HZ 1000
/* A function with fewer calls a run is no loss to a model, and gets no benefit of the doubt. */
#define RARE_CALLS 30
#define RARE_TIME_PART 0.15
/* How much a count is taken to scatter when one run cannot show it. */
#define ASSUMED_SCATTER 0.25
/* CPU time is accounted in ticks, so less than this says little. */
#define MIN_CPU_S 0.2
/* With fewer calls in a run, some run has a large part of them by chance. */
#define BUSY_CALLS 100

enum driver { UNDECIDED, TIME_DRIVEN, WORK };

/* A row for each dilation run: its figures, and the mean of its survey runs. */
struct dilation {
	struct matrix slowed;
	struct matrix normal;
	double work;		/* slowed over normal: below 1 if the duration is fixed */
	double slowdown;	/* of a unit of work */
	double quantile;	/* Student's, for that many rows */
	double *row_slowdown;	/* over that of all; the first timing run is slower than the rest */
};

static double sum(const double *x, size_t n)
{
	return n ? summary_mean(x, n) * (double)n : 0;
}

/* Most calls are work, so the median call shows how much of it @rows rows from @first did. */
static double work_ratio(const struct dilation *d, size_t first, size_t rows)
{
	size_t cols = d->normal.cols, nr = 0;
	double *ratio = vector_create(2 * cols), *weight = ratio + cols, median;

	for (size_t j = 0; j < cols; j++) {
		weight[nr] = sum(matrix_col(&d->normal, j) + first, rows);
		if (weight[nr] > 0) {
			ratio[nr] = sum(matrix_col(&d->slowed, j) + first, rows) / weight[nr];
			nr++;
		}
	}
	median = summary_weighted_quantile(ratio, weight, nr, 0.5);
	free(ratio);
	return median > 0 ? median : 1;
}

static void set_row(struct matrix *to, size_t row, const struct runs *runs,
		    const struct dataset *data)
{
	double *calls = runs_mean_calls(runs);

	for (size_t j = 0; j < to->cols; j++)
		matrix_col(to, j)[row] = calls[data->functions[j]];
	free(calls);
}

static void dilation_init(struct dilation *d, const struct runs *survey,
			  const struct dataset *data)
{
	struct runs slowed = runs_slowed(survey->rec), *normal = xcalloc(slowed.nr, sizeof(*normal));
	double time_s[2] = {}, cpu_s[2] = {}, stretch, work;
	size_t rows = 0;
	bool by_cpu;

	for (size_t i = 0; i < slowed.nr; i++) {
		normal[rows] = runs_like(survey, slowed.items[i]);
		if (normal[rows].nr)
			slowed.items[rows++] = slowed.items[i];
		else
			runs_clear(&normal[rows]);
	}
	d->slowed = matrix_create(rows, data->calls.cols);
	d->normal = matrix_create(rows, data->calls.cols);
	d->row_slowdown = vector_create(rows);
	for (size_t row = 0; row < rows; row++) {
		const struct run *run = slowed.items[row];

		set_row(&d->normal, row, &normal[row], data);
		time_s[0] += runs_mean(&normal[row], run_time_s);
		cpu_s[0] += runs_mean(&normal[row], run_cpu_s);
		set_row(&d->slowed, row, &(struct runs){ .rec = slowed.rec, &run, 1 }, data);
		time_s[1] += run->time_s;
		cpu_s[1] += run->cpu_s;
	}
	/* A workload that mostly sleeps takes no longer, but its busy ticks multiply. */
	by_cpu = cpu_s[0] >= MIN_CPU_S && cpu_s[1] / cpu_s[0] > time_s[1] / time_s[0];
	stretch = by_cpu ? cpu_s[1] / cpu_s[0] : time_s[1] / time_s[0];
	work = work_ratio(d, 0, rows);
	for (size_t row = 0; row < rows; row++) {
		double (*figure)(const struct run *run) = by_cpu ? run_cpu_s : run_time_s;

		d->row_slowdown[row] = figure(slowed.items[row]) / runs_mean(&normal[row], figure) /
				       work_ratio(d, row, 1) / (stretch / work);
		runs_clear(&normal[row]);
	}
	free(normal);
	d->work = fmin(work, 1);
	d->slowdown = stretch / d->work;
	d->quantile = rows > 1 ? t_quantile(0.975, (double)rows - 1) : 2;
	runs_clear(&slowed);
}

/* How @row's calls would grow, up to a common factor, if @part of them followed time. */
static double expected_ratio(const struct dilation *d, size_t row, double part)
{
	/* Slower probes take no work away if that is fixed, and all that they add if the time is. */
	double work = pow(d->row_slowdown[row], fmax(-1, log(d->work) / log(d->slowdown)));

	part = fmin(1, fmax(0, part));
	return work * (1 - part + part * d->slowdown * d->row_slowdown[row]);
}

/* Estimate the part of the calls that follows time: 0 for work, 1 for the tick. */
static enum driver judge_dilation(const struct dilation *d, size_t col)
{
	const double *normal = matrix_col(&d->normal, col), *slowed = matrix_col(&d->slowed, col);
	size_t rows = d->normal.rows;
	double before = sum(normal, rows), after = sum(slowed, rows), n = (double)rows;
	double rise = before * d->work * (d->slowdown - 1), scatter = 0, expected = 0, part, error;
	bool clear = d->slowdown >= CLEAR_SLOWDOWN;

	if (!(rise > 0))
		return clear && after >= 2 * n ? TIME_DRIVEN : UNDECIDED;
	part = (after - before * d->work) / rise;
	for (size_t i = 0; i < rows; i++)
		expected += normal[i] * expected_ratio(d, i, part);
	for (size_t i = 0; i < rows; i++)
		scatter += pow(slowed[i] - normal[i] * expected_ratio(d, i, part) * after / expected, 2);
	scatter = rows > 1 ? scatter * n / (n - 1) : before + pow(ASSUMED_SCATTER * before, 2);
	/* Even the tick itself is off by one in each run. */
	error = (clear ? 1 : 2) * d->quantile * sqrt(scatter + n / 4) / rise;

	if (part >= TIME_PART && part > error)
		return TIME_DRIVEN;
	if (clear && part >= RARE_TIME_PART && before < RARE_CALLS * n)
		return TIME_DRIVEN;
	return part + error < 2 * TIME_PART ? WORK : UNDECIDED;
}

/* The ticks of each run, for free(); NULL if none of the tick's functions was counted. */
static double *count_ticks(const struct runs *runs)
{
	static const char *const once_a_tick[] = {
		"update_process_times", "account_process_tick", "sched_tick", "scheduler_tick",
		"rcu_sched_clock_irq", "tick_nohz_handler", "tick_sched_timer",
	};

	for (size_t k = 0; k < ARRAY_SIZE(once_a_tick); k++) {
		int function = recording_find_function(runs->rec, once_a_tick[k]);
		double *ticks = function < 0 ? NULL : runs_calls(runs, function);

		if (ticks && sum(ticks, runs->nr) > 0)
			return ticks;
		free(ticks);
	}
	return NULL;
}

/* A stand-in for the ticks: the most that each run can have had. */
static double *bound_ticks(const struct runs *runs)
{
	double *ticks = vector_create(runs->nr);

	for (size_t i = 0; i < runs->nr; i++)
		ticks[i] = MAX_HZ * fmax(runs->items[i]->time_s, runs->items[i]->cpu_s);
	return ticks;
}

/*
 * Work that makes a run longer goes with the ticks too. But it follows them
 * loosely, or swings further than they do.
 */
static bool keeps_step(const double *calls, const double *ticks, size_t n)
{
	double rate = sum(calls, n) / sum(ticks, n), sd = summary_sd(calls, n);
	double r = summary_correlation(calls, ticks, n), rounding = 0.6;
	size_t exact = 0;

	if (rate > MAX_CALLS_A_TICK)
		return false;
	while (exact < n && calls[exact] == round(rate) * ticks[exact])
		exact++;
	if (exact == n)
		return true;
	return n >= 5 && r > 0.7 && sd * sqrt(fmax(0, 1 - r * r)) <= 0.3 * sd + rounding &&
	       sd <= 1.5 * rate * summary_sd(ticks, n) + rounding;
}

static void note_evidence(const struct dilation *d, struct strlist *notes)
{
	if (!notes || d->slowdown >= CLEAR_SLOWDOWN)
		return;
	if (d->normal.rows)
		strlist_addf(notes,
			     "Slower probes stretched the work only %.2f times, so time-driven functions were also told by keeping step with the timer tick.",
			     d->slowdown);
	else
		strlist_add(notes,
			    "There are no dilation runs, so time-driven functions were told only by keeping step with the timer tick.");
}

int time_driven_mark(struct recording *rec, struct strlist *notes)
{
	struct runs runs = runs_choose(rec, FOR_CALLS, run_is_timed, NULL);
	double *ticks = count_ticks(&runs);
	struct dataset data;
	struct dilation d;
	int nr = 0;

	dataset_init(&data, &runs);
	dilation_init(&d, &runs, &data);
	/* A table from elsewhere that lacks the tick may not be a kernel's at all. */
	if (!ticks && runs.phase == PHASE_SURVEY)
		ticks = bound_ticks(&runs);
	for (size_t j = 0; j < data.calls.cols; j++) {
		enum driver driver = judge_dilation(&d, j);

		/* The tick runs none of a program's code. */
		if (rec->functions[data.functions[j]].flags & FUNCTION_APPLICATION)
			continue;
		if (driver == TIME_DRIVEN ||
		    (driver == UNDECIDED && ticks &&
		     keeps_step(matrix_col(&data.calls, j), ticks, runs.nr)))
			rec->functions[data.functions[j]].flags |= FUNCTION_TIME_DRIVEN;
	}
	if (ticks)
		note_evidence(&d, notes);
	for (size_t f = 0; f < rec->nr_functions; f++)
		nr += !!(rec->functions[f].flags & FUNCTION_TIME_DRIVEN);

	matrix_destroy(&d.slowed);
	matrix_destroy(&d.normal);
	free(d.row_slowdown);
	dataset_clear(&data);
	free(ticks);
	runs_clear(&runs);
	return nr;
}

void time_driven_mark_undilated(struct recording *rec)
{
	if (!recording_count_runs(rec, PHASE_DILATION))
		time_driven_mark(rec, NULL);
}

int time_driven_unmark_busy(struct recording *rec)
{
	struct runs survey = runs_of_phase(rec, PHASE_SURVEY);
	struct runs dilation = runs_of_phase(rec, PHASE_DILATION);
	double *calls = runs_mean_calls(&survey), *slowed = runs_mean_calls(&dilation);
	double *most = vector_create(rec->nr_functions), all_slowed = 0;
	int nr = 0;

	for (size_t i = 0; i < survey.nr; i++) {
		const struct totals *totals = &survey.items[i]->totals;
		double all = totals_all_calls(totals);

		for (const struct count *c = totals->counts; c < totals->counts + totals->nr_counts; c++)
			most[c->function] = fmax(most[c->function], c->calls / all);
	}
	for (size_t f = 0; f < rec->nr_functions; f++)
		all_slowed += slowed[f];
	for (size_t f = 0; f < rec->nr_functions; f++) {
		if ((rec->functions[f].flags & FUNCTION_TIME_DRIVEN) && calls[f] >= BUSY_CALLS &&
		    slowed[f] < most[f] * all_slowed) {
			rec->functions[f].flags &= ~FUNCTION_TIME_DRIVEN;
			nr++;
		}
	}
	free(most);
	free(slowed);
	free(calls);
	runs_clear(&dilation);
	runs_clear(&survey);
	return nr;
}
