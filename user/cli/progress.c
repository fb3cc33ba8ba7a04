// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/progress.h"
#include "collect/api.h"

/* How often a log, unlike a terminal, gets a line. */
#define LOG_EVERY_S 10
#define RUNS_BEFORE_PLAN 3
/* A plan that proves further off than both of these is shown again. */
#define PLAN_ERROR 0.3
#define MIN_PLAN_ERROR_S 1

static bool line_open;
static double last_shown;
static double planned_s;

static void print_time(const char *before, double seconds, const char *after)
{
	if (seconds < 100)
		fprintf(stderr, "%s%.0f s%s", before, fmax(seconds, 1), after);
	else if (seconds < 6000)
		fprintf(stderr, "%s%.0f min%s", before, seconds / 60, after);
	else if (!isnan(seconds))
		fprintf(stderr, "%s%.1f h%s", before, seconds / 3600, after);
}

static double total_s(const struct campaign *c)
{
	return clock_now() - c->start + c->left_s;
}

/* The first runs tell how long one takes, and how many it will need. */
static bool plan_is_due(const struct campaign *c)
{
	size_t done = 0, planned = 0;

	for (int s = STAGE_SURVEY; s < NR_STAGES; s++) {
		done += c->stages[s].done;
		planned += c->stages[s].planned;
	}
	if (c->stage == STAGE_WARMUP || !c->stages[STAGE_MODEL].planned)
		return false;
	if (planned_s)
		return fabs(total_s(c) - planned_s) > fmax(PLAN_ERROR * total_s(c),
							   MIN_PLAN_ERROR_S);
	return done >= RUNS_BEFORE_PLAN || done + 1 >= planned;
}

static void print_plan(const struct campaign *c)
{
	size_t model = c->stages[STAGE_MODEL].planned;
	size_t bare = (model + CAMPAIGN_BARE_EVERY - 1) / CAMPAIGN_BARE_EVERY;

	fputs(planned_s ? "New plan:" : "Plan:", stderr);
	planned_s = total_s(c);
	for (int s = STAGE_SURVEY; s < STAGE_MODEL; s++)
		if (s != STAGE_BARE && c->stages[s].planned)
			fprintf(stderr, " %zu %s,", c->stages[s].planned, stage_name(s));
	fprintf(stderr, " %zu model and %zu bare runs", model, c->stages[STAGE_BARE].planned + bare);
	print_time(", in about ", planned_s, "");
	fputs(".\n", stderr);
}

void progress_show(const struct campaign *c)
{
	if (line_open)
		fputs("\r\033[K", stderr);
	line_open = c && isatty(STDERR_FILENO);
	if (!c)
		return;
	if (plan_is_due(c))
		print_plan(c);
	if (!line_open && c->stages[c->stage].done && clock_now() - last_shown < LOG_EVERY_S)
		return;
	last_shown = clock_now();
	fprintf(stderr, "%s run %zu of %zu", stage_name(c->stage), c->stages[c->stage].done + 1,
		c->stages[c->stage].planned);
	print_time(", about ", c->left_s, " left");
	if (!line_open)
		fputc('\n', stderr);
}
