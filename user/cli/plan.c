// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/plan.h"
#include "collect/interrupt.h"

/* How often a log, unlike a terminal, gets a line. */
#define LOG_EVERY_S 10

static const struct {
	const char *name;
	double cost;	/* a first guess at a step, in unprobed runs */
	double until;	/* the part of --max-time by which it should be over */
} stages[NR_STAGES] = {
	[STAGE_WARMUP]		= { "warm-up", 1, 0.1 },
	[STAGE_SURVEY]		= { "survey", 3, 0.45 },
	[STAGE_DILATION]	= { "dilation", 6, 0.6 },
	[STAGE_UNPROBED]	= { "unprobed", 1, 0.6 },
	[STAGE_SUSPECTS]	= { "suspects", 1.2, 0.6 },
	[STAGE_MODEL]		= { "model", 1.1 + 1.0 / PLAN_BARE_EVERY, 0.97 },
};

/* From the stage's own runs, or else from the first stage that has any; NAN before that. */
static double step_s(const struct plan *plan, enum stage stage)
{
	int known = plan->stages[stage].done ? (int)stage : 0;

	while (known < NR_STAGES && !plan->stages[known].done)
		known++;
	if (known == NR_STAGES)
		return NAN;
	return plan->stages[known].spent_s / (double)plan->stages[known].done *
	       stages[stage].cost / stages[known].cost;
}

/* Fit the stages from @first on into the time, and return how long they will take. */
static double replan(struct plan *plan, enum stage first)
{
	double elapsed_s = clock_now() - plan->start, left_s = 0;

	for (int s = first; s < NR_STAGES; s++) {
		double room_s = plan->max_time_s * stages[s].until - elapsed_s - left_s;
		double done = (double)plan->stages[s].done, step = step_s(plan, s);
		double runs = (double)plan->stages[s].wanted;

		if (plan->max_time_s && !isnan(step))
			runs = fmin(runs, fmax(1, done + fmax(0, floor(room_s / step))));
		plan->stages[s].planned = (size_t)runs;
		left_s += (runs - done) * step;
	}
	return left_s;
}

static void print_time(double seconds)
{
	if (seconds < 100)
		fprintf(stderr, "%.0f s", ceil(seconds));
	else if (seconds < 6000)
		fprintf(stderr, "%.0f min", seconds / 60);
	else
		fprintf(stderr, "%.1f h", seconds / 3600);
}

static void announce(struct plan *plan, double left_s)
{
	plan_end_line(plan);
	fputs("Plan:", stderr);
	for (int s = STAGE_SURVEY; s < NR_STAGES; s++)
		if (plan->stages[s].planned)
			fprintf(stderr, " %zu %s%s", plan->stages[s].planned, stages[s].name,
				s == STAGE_MODEL ? "" : ",");
	fprintf(stderr, " and %zu bare runs",
		(plan->stages[STAGE_MODEL].planned + PLAN_BARE_EVERY - 1) / PLAN_BARE_EVERY);
	if (!isnan(left_s)) {
		fputs(", in about ", stderr);
		print_time(left_s);
	}
	fputs(".\n", stderr);
	plan->announced = true;
}

static void show_progress(struct plan *plan, enum stage stage, double left_s)
{
	bool terminal = isatty(STDERR_FILENO);
	double now = clock_now();

	if (!terminal && plan->stages[stage].done && now - plan->last_shown < LOG_EVERY_S)
		return;
	plan->last_shown = now;
	fprintf(stderr, "%s%s run %zu of %zu", terminal ? "\r\033[K" : "", stages[stage].name,
		plan->stages[stage].done + 1, plan->stages[stage].planned);
	if (!isnan(left_s)) {
		fputs(", about ", stderr);
		print_time(left_s);
		fputs(" left", stderr);
	}
	if (!terminal)
		fputc('\n', stderr);
	plan->line_open = terminal;
}

bool plan_next(struct plan *plan, enum stage stage)
{
	double left_s = replan(plan, stage);

	if (plan->stages[stage].done >= plan->stages[stage].planned)
		return false;
	if (stage != STAGE_WARMUP && !plan->announced)
		announce(plan, left_s);
	show_progress(plan, stage, left_s);
	plan->step_start = clock_now();
	return true;
}

void plan_step_done(struct plan *plan, enum stage stage)
{
	plan->stages[stage].done++;
	plan->stages[stage].spent_s += clock_now() - plan->step_start;
}

bool plan_was_cut(const struct plan *plan)
{
	for (int s = STAGE_SURVEY; s < NR_STAGES; s++)
		if (plan->stages[s].done < plan->stages[s].wanted)
			return true;
	return false;
}

void plan_end_line(struct plan *plan)
{
	if (plan->line_open)
		fputs("\r\033[K", stderr);
	plan->line_open = false;
}
