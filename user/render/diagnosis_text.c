// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/advice.h"
#include "render/diagnosis.h"
#include "render/doc/text.h"
#include "util/alloc.h"

#define BRIEF_FUNCTIONS 3
#define MAX_EVIDENCE 3
#define MAX_LISTED_RUNS 12
#define INDENT "      "

static struct text_number figure(double value)
{
	struct text_number number;

	if (!value || !(fabs(value) < 0.1))
		return text_short(value);
	snprintf(number.s, sizeof(number.s), "%.2g", value);
	return number;
}

static void print_evidence(FILE *out, const struct evidence *ev, bool calls_counted)
{
	const char *unit = ev->is_ratio ? "" : calls_counted ? " a call" : " a run";
	double scale = ev->topic == TOPIC_CYCLES ? 1 : 1000;
	char *rate;

	if (ev->per_instruction)
		rate = xasprintf(", %s -> %s %s", figure(scale * ev->rate[BASE]).s,
				 figure(scale * ev->rate[NEW]).s,
				 scale == 1 ? "an instruction" : "in 1,000 instructions");
	else
		rate = xstrdup("");
	text_wrap(out, INDENT "- ", "%s: %s -> %s%s%s; %.0f%% of the error", ev->event,
		  figure(ev->per_call[BASE]).s, figure(ev->per_call[NEW]).s, unit, rate,
		  ev->share_pct);
	free(rate);
}

/* A command is never wrapped, so that it can be pasted. */
static void print_advice(FILE *out, const struct advice *advice)
{
	text_wrap(out, INDENT, "%s", advice->hint);
	for (size_t i = 0; i < advice->commands.nr; i++) {
		char *command = text_escape(advice->commands.items[i]);

		fprintf(out, INDENT "$ %s\n", command);
		free(command);
	}
}

static void print_function(FILE *out, const struct diagnosis *d, size_t rank, bool advise,
			   bool scores)
{
	const struct diagnosed_function *f = &d->functions[rank];
	bool better = f->symptom.direction == DIRECTION_BETTER;
	struct advice advice = advice_for(d, f);
	char prefix[32], cpu[32] = "", cost[64] = "";

	snprintf(prefix, sizeof(prefix), "  %2zu. ", rank + 1);
	if (f->cpu >= 0)
		snprintf(cpu, sizeof(cpu), " on CPU %d", f->cpu);
	if (isfinite(f->cost_pct))
		snprintf(cost, sizeof(cost), "; roughly %s of a run", text_change(f->cost_pct).s);
	text_wrap(out, prefix, "%s%s: %s", f->name, cpu, better ? "better than in BASE" : advice.title);
	text_wrap(out, INDENT, "in %zu of %zu run%s%s%s", f->flagged, f->runs, text_plural(f->runs),
		  cost, f->may_be_luck ? "; may be the luck of a boot" : "");
	for (size_t i = 0; i < f->symptom.nr_evidence && i < MAX_EVIDENCE; i++)
		print_evidence(out, &f->symptom.evidence[i], d->anomalies.obs.calls_counted);
	if (scores)
		text_wrap(out, INDENT, "scores: autoencoder %s (limit %s), robust %s (limit %s)",
			  text_short(f->score[DETECTOR_AUTOENCODER]).s,
			  text_short(d->anomalies.error_limits[f->group].value).s,
			  text_short(f->score[DETECTOR_ROBUST]).s,
			  text_short(d->anomalies.score_limit.value).s);
	if (advise && !better)
		print_advice(out, &advice);
	strlist_clear(&advice.commands);
}

/* Each cause's advice is given once, with its first function. */
static void print_functions(FILE *out, const struct diagnosis *d, size_t limit, bool scores)
{
	bool advised[NR_TOPICS] = {};

	for (size_t i = 0; i < d->nr_anomalous && i < limit; i++) {
		print_function(out, d, i, !advised[d->functions[i].symptom.cause], scores);
		advised[d->functions[i].symptom.cause] = true;
	}
	if (d->nr_anomalous > limit)
		fprintf(out, "  and %zu more, which --json lists\n", d->nr_anomalous - limit);
}

size_t diagnosis_count_judged(const struct diagnosis *d)
{
	size_t nr = 0;

	for (size_t i = 0; i < d->nr_functions; i++)
		nr += d->functions[i].runs > 0;
	return nr;
}

static void print_tally(FILE *out, const char *prefix, const struct diagnosis *d)
{
	size_t judged = diagnosis_count_judged(d);

	text_wrap(out, prefix, "%zu of %zu function%s anomalous, in %zu of %zu run%s",
		  d->nr_anomalous, judged, text_plural(judged), d->nr_anomalous_runs, d->nr_runs,
		  text_plural(d->nr_runs));
}

static void print_odd_runs(FILE *out, const struct diagnosis *d)
{
	struct strlist labels = {};
	char *joined;

	if (!d->nr_anomalous_runs || d->nr_anomalous_runs == d->nr_runs)
		return;
	for (size_t r = 0; r < d->nr_runs && labels.nr < MAX_LISTED_RUNS; r++)
		if (d->runs[r].anomalous)
			strlist_add(&labels, d->runs[r].label);
	joined = strlist_join(&labels, ", ");
	text_wrap(out, "  Runs: ", "%s%s", joined, d->nr_anomalous_runs > labels.nr ? ", ..." : "");
	strlist_clear(&labels);
	free(joined);
}

void diagnosis_print_text(FILE *out, const struct diagnosis *d, size_t limit)
{
	const struct observations *obs = &d->anomalies.obs;
	char *events = strlist_join(&obs->events, ", ");

	text_wrap(out, "BASE    ", "%s, %zu run%s", d->recs[BASE]->path ?: TEXT_MISSING,
		  obs->nr_base_runs, text_plural(obs->nr_base_runs));
	text_wrap(out, "NEW     ", "%s, %zu run%s", d->recs[NEW]->path ?: TEXT_MISSING, d->nr_runs,
		  text_plural(d->nr_runs));
	text_wrap(out, "Events  ", "%s", *events ? events : TEXT_MISSING);
	fprintf(out, "\nVerdict: %s\n", verdict_name(d->verdict));
	if (diagnosis_count_judged(d))
		print_tally(out, "  ", d);
	print_odd_runs(out, d);
	if (d->reason)
		text_wrap(out, "  ", "%s", d->reason);
	if (d->nr_anomalous)
		fputs("\nFunctions:\n", out);
	print_functions(out, d, limit, true);
	if (d->notes.nr)
		fputs("\nNotes:\n", out);
	for (size_t i = 0; i < d->notes.nr; i++)
		text_wrap(out, "  - ", "%s", d->notes.items[i]);
	free(events);
}

void diagnosis_print_brief(FILE *out, const struct diagnosis *d)
{
	fputc('\n', out);
	if (diagnosis_count_judged(d))
		print_tally(out, "Counters: ", d);
	else
		text_wrap(out, "Counters: ", "not judged. %s", d->reason);
	print_functions(out, d, BRIEF_FUNCTIONS, false);
}
