// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdict/fixed_time.h"

#define MIN_DURATION_S 0.05
/* A run that is told to last some time takes a little longer, to start and to end. */
#define NAMED_EXCESS 0.05
#define NAMED_EXCESS_S 0.02
/* With only a round number to go by, less is allowed: this share, and at most this time. */
#define ROUND_EXCESS 0.02
#define ROUND_EXCESS_S 0.1
/* Of the runs. */
#define NEARLY_ALL 0.9
/* Work in the kernel makes some 10 million calls a second, and slowed probes double its time. */
#define KERNEL_CALLS_PER_S 2e6
#define MIN_SLOWED 1.4

#define EXAMPLE "ops[rate]=([0-9.]+) ops/s"
#define ADVICE ", and no score was found. Record both sides with a --metric for what the command prints."

static bool is_just_over(double time_s, double duration_s, double excess_s)
{
	return duration_s >= MIN_DURATION_S && time_s >= duration_s && time_s <= duration_s + excess_s;
}

/* As in "10", "--time=10s" and "-t10", but not in "python3" or "2>&1". */
static bool starts_number(const char *text, const char *at)
{
	if (!isdigit((unsigned char)*at) || at[1] == '>')
		return false;
	if (at == text || (at == text + 2 && *text == '-' && isalpha((unsigned char)text[1])))
		return true;
	return !isalnum((unsigned char)at[-1]) && !strchr("._&/", at[-1]);
}

static bool names_duration(const char *text, double time_s)
{
	for (const char *at = text; *at; at++) {
		double duration_s;
		char *unit;

		if (!starts_number(text, at))
			continue;
		duration_s = strtod(at, &unit);
		if (*unit == 'm')
			duration_s *= unit[1] == 's' ? 1e-3 : 60;
		if (is_just_over(time_s, duration_s, fmax(NAMED_EXCESS * duration_s, NAMED_EXCESS_S)))
			return true;
	}
	return false;
}

/* One that a script may well have in it. */
static bool is_round_duration(double time_s)
{
	double whole = floor(time_s);

	return (whole <= 3 || fmod(whole, whole < 30 ? 5 : 30) == 0) &&
	       is_just_over(time_s, whole, fmin(ROUND_EXCESS * whole, ROUND_EXCESS_S));
}

static bool ends_on_time(const struct recording *rec, const struct run *run)
{
	const struct strlist *command = &rec->recipe.command;
	bool found = command->nr && is_round_duration(run->time_s);

	for (size_t i = 1; !found && i < command->nr; i++)
		found = names_duration(command->items[i], run->time_s);
	for (size_t i = 0; !found && command->nr && run->params && i < rec->param_names.nr; i++)
		found = names_duration(run->params[i] ?: "", run->time_s);
	return found;
}

static double calls_per_s(const struct run *run)
{
	return totals_all_calls(&run->totals) / run->time_s;
}

/* With few calls, most of which start the programs, slowed probes lengthen any run. */
static bool time_follows_calls(const struct recording *rec)
{
	struct runs survey = runs_of_phase(rec, PHASE_SURVEY);
	bool in_kernel = runs_mean(&survey, calls_per_s) > KERNEL_CALLS_PER_S;

	runs_clear(&survey);
	return in_kernel && work_slowed_log_time(rec) > log(MIN_SLOWED);
}

/* The counts cannot tell where the work is in user space, or there was no module. */
static bool all_end_on_time(const struct run_table *t)
{
	size_t nr = 0;

	for (size_t i = 0; i < t->nr; i++)
		nr += ends_on_time(run_table_rec(t, i), run_table_run(t, i));
	return nr && (double)nr >= NEARLY_ALL * (double)t->nr && !time_follows_calls(t->runs[BASE].rec);
}

/* A tail cannot stand for a score, as it need not be conclusive. */
static bool has_score(const struct response *y, const struct metric_changes *metrics)
{
	for (const struct metric_change *m = metrics->items; m < metrics->items + metrics->nr; m++)
		if (m->decision.judged != JUDGED_NOTHING && m->traits.role != METRIC_TAIL)
			return true;
	return y->name || y->reports_work;
}

struct no_score fixed_time_check(const struct compared_runs *runs,
				 const struct metric_changes *metrics)
{
	const struct recording *base = runs->all_model.runs[BASE].rec;
	const char *seen = base->nr_boots ? facts_get(&base->boots->facts, FACT_METRIC_HINT) : NULL;
	const char *metric = seen ?: EXAMPLE;

	if (base->target != TARGET_WALL || has_score(&runs->response, metrics))
		return (struct no_score){};
	if (runs->bound == BOUND_TIME)
		return (struct no_score){ "The time does not vary with the work" ADVICE, metric, seen };
	if (all_end_on_time(&runs->probed.table))
		return (struct no_score){
			"The runs end on a round time, which seems not to vary with their work" ADVICE,
			metric, seen,
		};
	return (struct no_score){};
}

struct decision fixed_time_qualify(const struct no_score *no_score, struct decision r)
{
	return no_score->why && r.verdict == VERDICT_UNCHANGED ?
	       verdict_doubt(r, DOUBT_NONE, no_score->why) : r;
}
