// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/metric.h"
#include "render/doc/text.h"
#include "render/profile.h"
#include "util/alloc.h"

#define MAX_NAMES 24

static void print_list(FILE *out, const char *label, const struct strlist *list,
		       const char *separator, size_t limit)
{
	struct strlist shown = { list->items, list->nr < limit ? list->nr : limit };
	char *text = strlist_join(&shown, separator);

	if (shown.nr < list->nr)
		text_wrap(out, label, "%s and %zu more", text, list->nr - shown.nr);
	else if (list->nr)
		text_wrap(out, label, "%s", text);
	free(text);
}

static void print_command(FILE *out, const struct strlist *command)
{
	struct strlist words = {};

	for (size_t i = 0; i < command->nr; i++) {
		const char *word = command->items[i], *quote = "";

		if (!*word || strpbrk(word, " \t\n;|&<>$*?()'\""))
			quote = strchr(word, '\'') ? "\"" : "'";
		strlist_addf(&words, "%s%s%s", quote, word, quote);
	}
	print_list(out, "Command:   ", &words, " ", SIZE_MAX);
	strlist_clear(&words);
}

/* Each different value that a fact has among the boots. */
static void print_fact(FILE *out, const char *label, const struct recording *rec, const char *key)
{
	struct strlist values = {};

	for (size_t i = 0; i < rec->nr_boots; i++) {
		const char *value = facts_get(&rec->boots[i].facts, key);

		if (value && *value && strlist_find(&values, value) < 0)
			strlist_add(&values, value);
	}
	print_list(out, label, &values, " | ", MAX_NAMES);
	strlist_clear(&values);
}

static void print_phase(FILE *out, enum phase phase, const struct phase_overview *runs)
{
	char label[32], probes[64] = "";

	snprintf(label, sizeof(label), "  %-9s", phase_name(phase));
	if (runs->nr_probed)
		snprintf(probes, sizeof(probes), ", %s function%s",
			 text_count((double)runs->nr_probed).s, text_plural(runs->nr_probed));
	if (runs->nr_runs == 1)
		text_wrap(out, label, "1 of %s%s", text_duration(runs->mean_s * 1e9).s, probes);
	else if (runs->nr_runs)
		text_wrap(out, label, "%zu of %s (%s to %s)%s", runs->nr_runs,
			  text_duration(runs->mean_s * 1e9).s, text_duration(runs->min_s * 1e9).s,
			  text_duration(runs->max_s * 1e9).s, probes);
}

static void print_metrics(FILE *out, const struct recording *rec, const struct overview *overview)
{
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		const struct metric_overview *values = &overview->metrics[i];
		struct metric metric = metric_traits(rec, i);

		text_wrap(out, i ? "           " : "Metrics:   ", "%s %s%s%s (%s to %s)",
			  rec->metric_names.items[i], text_short(values->median).s,
			  *metric.unit ? " " : "", metric.unit, text_short(values->min).s,
			  text_short(values->max).s);
	}
}

static void print_failures(FILE *out, const struct recording *rec)
{
	char *failures = recording_describe_failures(rec);

	if (rec->nr_failures)
		text_wrap(out, "Failures:  ", "%s", failures);
	free(failures);
}

void profile_print_overview(FILE *out, const struct recording *rec,
			    const struct overview *overview)
{
	double overhead_pct = overview->phases[PHASE_MODEL].overhead_pct;
	size_t nr_runs = 0;

	text_wrap(out, "Recording: ", "%s", rec->path);
	print_command(out, &rec->recipe.command);
	print_list(out, "Params:    ", rec->recipe.params.nr ? &rec->recipe.params :
							       &rec->param_names, " ", MAX_NAMES);
	print_metrics(out, rec, overview);
	print_list(out, "Filters:   ", &rec->recipe.filters, " ", MAX_NAMES);
	print_fact(out, "Kernel:    ", rec, "kernel.release");
	print_fact(out, "Cmdline:   ", rec, "cmdline");
	print_fact(out, "CPU:       ", rec, "cpu.model");
	for (enum phase phase = 0; phase < NR_PHASES; phase++)
		nr_runs += overview->phases[phase].nr_runs;
	fprintf(out, "Runs:      %zu in %zu boot%s, timed by %s\n", nr_runs, rec->nr_boots,
		text_plural(rec->nr_boots), rec->target == TARGET_CPU ? "CPU time" : "the clock");
	for (enum phase phase = 0; phase < NR_PHASES; phase++)
		print_phase(out, phase, &overview->phases[phase]);
	print_failures(out, rec);
	if (overview->phases[PHASE_SURVEY].nr_runs)
		print_list(out, "Selected:  ", &overview->selected, ", ", MAX_NAMES);
	print_list(out, "Clocks:    ", &overview->time_driven, ", ", MAX_NAMES / 3);
	if (!isnan(overhead_pct))
		fprintf(out, "Overhead:  %s of a model run\n", text_percent(overhead_pct).s);
	fputc('\n', out);
}

static void print_ledger(FILE *out, const struct overview *overview)
{
	static const char *const meanings[NR_LOSSES] = {
		[LOSS_UNSAFE_CONTEXT] = "timing was not safe there",
		[LOSS_NO_FRAME] = "too many samples were open",
		[LOSS_NO_MEMORY] = "a CPU's table of samples was full",
		[LOSS_TASK_EXITED] = "the task exited within the call",
		[LOSS_SPANNED] = "open when a run started or ended",
		[LOSS_LEFT_SCOPE] = "moved to a CPU outside the scope",
		[LOSS_PMU] = "a counter was not running",
		[LOSS_UNBALANCED] = "returned out of order",
		[LOSS_THROTTLED] = "timing interrupts took too much of a CPU",
	};
	const struct ledger *ledger = &overview->ledger;

	text_wrap(out, "Samples: ", "%s begun = %s ended + %s in flight + %s lost",
		  text_count((double)ledger->entries).s, text_count((double)ledger->exits).s,
		  text_count((double)ledger->in_flight).s, text_count((double)overview->lost).s);
	for (enum loss loss = 0; loss < NR_LOSSES; loss++)
		if (ledger->lost[loss])
			text_wrap(out, "         ", "%s %s (%s)",
				  text_count((double)ledger->lost[loss]).s, loss_name(loss),
				  meanings[loss] ?: "no more is known");
}

static bool notes_mention(const struct recording *rec, const char *word)
{
	for (size_t i = 0; i < rec->notes.nr; i++)
		if (strstr(rec->notes.items[i], word))
			return true;
	return false;
}

void profile_print_notes(FILE *out, const struct profile *profile,
			 const struct overview *overview)
{
	const struct phase_overview *runs = &overview->phases[profile->phase];
	const struct recording *rec = profile->rec;

	if (!isnan(runs->overhead_pct))
		text_wrap(out, "Probes:  ", "%s function%s, costing %s of a run of %s",
			  text_count((double)profile->nr_probed).s, text_plural(profile->nr_probed),
			  text_percent(runs->overhead_pct).s, text_duration(runs->mean_s * 1e9).s);
	/* An imported table has times, but no ledger. */
	if (overview->ledger.entries || overview->ledger.exits || overview->lost ||
	    (profile->sampled && !isnan(runs->overhead_pct)))
		print_ledger(out, overview);
	/* A recording's overview has shown them already. */
	for (size_t i = 0; !rec->path && i < rec->metric_names.nr; i++)
		text_wrap(out, i ? "         " : "Run:     ", "%s %s", rec->metric_names.items[i],
			  text_count(overview->metrics[i].median).s);
	if (!profile->sampled)
		text_wrap(out, "Missing: ", "times and events, since calls were only counted");
	else if (!rec->event_names.nr && !notes_mention(rec, "PMU"))
		text_wrap(out, "Missing: ", "cycles, instructions and IPC, which need a PMU");
	for (size_t i = 0; i < profile->notes.nr; i++)
		text_wrap(out, "Note:    ", "%s", profile->notes.items[i]);
}
