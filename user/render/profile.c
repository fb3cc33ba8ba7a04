// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/api.h"
#include "render/profile.h"
#include "util/api.h"

#define MAX_NAMES 24

static void add_list(struct doc *doc, const char *label, const struct strlist *list,
		     const char *separator, size_t limit, const char *end)
{
	struct strlist shown = { list->items, list->nr < limit ? list->nr : limit };
	char *text = strlist_join(&shown, separator);

	if (shown.nr < list->nr)
		doc_field(doc, label, "%s and %zu more%s", text, list->nr - shown.nr, end);
	else if (list->nr)
		doc_field(doc, label, "%s%s", text, end);
	free(text);
}

static void add_command(struct doc *doc, const struct strlist *command)
{
	struct strlist words = {};

	for (size_t i = 0; i < command->nr; i++) {
		const char *word = command->items[i], *quote = "";

		if (!*word || strpbrk(word, " \t\n;|&<>$*?()'\""))
			quote = strchr(word, '\'') ? "\"" : "'";
		strlist_addf(&words, "%s%s%s", quote, word, quote);
	}
	add_list(doc, "Command:   ", &words, " ", SIZE_MAX, "");
	strlist_clear(&words);
}

/* Each different value that a fact has among the boots. */
static void add_fact(struct doc *doc, const char *label, const struct recording *rec,
		     const char *key)
{
	struct strlist values = {};

	for (size_t i = 0; i < rec->nr_boots; i++) {
		const char *value = facts_get(&rec->boots[i].facts, key);

		if (value && *value && strlist_find(&values, value) < 0)
			strlist_add(&values, value);
	}
	add_list(doc, label, &values, " | ", MAX_NAMES, "");
	strlist_clear(&values);
}

static void add_phase(struct doc *doc, enum phase phase, const struct phase_overview *runs)
{
	char label[32], probes[64] = "";

	snprintf(label, sizeof(label), "  %-9s", phase_name(phase));
	if (runs->nr_probed)
		snprintf(probes, sizeof(probes), ", %s function%s",
			 text_count((double)runs->nr_probed).s, text_plural(runs->nr_probed));
	if (runs->nr_runs == 1)
		doc_field(doc, label, "1 of %s%s", text_duration(runs->mean_s * 1e9).s, probes);
	else if (runs->nr_runs)
		doc_field(doc, label, "%zu of %s (%s to %s)%s", runs->nr_runs,
			  text_duration(runs->mean_s * 1e9).s, text_duration(runs->min_s * 1e9).s,
			  text_duration(runs->max_s * 1e9).s, probes);
}

static void add_metrics(struct doc *doc, const struct recording *rec,
			const struct overview *overview)
{
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		const struct metric_overview *values = &overview->metrics[i];
		struct metric metric = metric_traits(rec, i);

		doc_field(doc, i ? "           " : "Metrics:   ", "%s %s%s%s (%s to %s)",
			  rec->metric_names.items[i], text_short(values->median).s,
			  *metric.unit ? " " : "", metric.unit, text_short(values->min).s,
			  text_short(values->max).s);
	}
}

static void add_failures(struct doc *doc, const struct recording *rec)
{
	char *failures = recording_describe_failures(rec);

	if (rec->nr_failures)
		doc_field(doc, "Failures:  ", "%s", failures);
	free(failures);
}

/* What was recorded, where, and in which runs. */
static void add_overview(struct doc *doc, const struct recording *rec,
			 const struct overview *overview)
{
	double overhead_pct = overview->phases[PHASE_MODEL].overhead_pct;
	struct estimate measured = overview->phases[PHASE_MODEL].measured_pct;
	size_t nr_runs = 0;

	doc_field(doc, "Recording: ", "%s", rec->path);
	add_command(doc, &rec->recipe.command);
	add_list(doc, "Params:    ", rec->recipe.params.nr ? &rec->recipe.params :
							     &rec->param_names, " ", MAX_NAMES, "");
	add_metrics(doc, rec, overview);
	add_list(doc, "Filters:   ", &rec->recipe.filters, " ", MAX_NAMES, "");
	add_fact(doc, "Kernel:    ", rec, "kernel.release");
	add_fact(doc, "Cmdline:   ", rec, "cmdline");
	add_fact(doc, "CPU:       ", rec, "cpu.model");
	for (enum phase phase = 0; phase < NR_PHASES; phase++)
		nr_runs += overview->phases[phase].nr_runs;
	doc_field(doc, "Runs:      ", "%zu in %zu boot%s, timed by %s", nr_runs, rec->nr_boots,
		  text_plural(rec->nr_boots), rec->target == TARGET_CPU ? "CPU time" : "the clock");
	for (enum phase phase = 0; phase < NR_PHASES; phase++)
		add_phase(doc, phase, &overview->phases[phase]);
	add_failures(doc, rec);
	if (overview->phases[PHASE_SURVEY].nr_runs)
		add_list(doc, "Selected:  ", &overview->selected, ", ", MAX_NAMES, "");
	add_list(doc, "Left out:  ", &overview->time_driven, ", ", MAX_NAMES / 3, " (time-driven)");
	if (!isnan(overhead_pct))
		doc_field(doc, "Overhead:  ", "%s of a model run", text_percent(overhead_pct).s);
	if (!isnan(overhead_pct) && !isnan(measured.low))
		doc_field(doc, "           ", "%s (%s to %s) as measured against the bare runs",
			  text_change(measured.value).s, text_change(measured.low).s,
			  text_change(measured.high).s);
	doc_gap(doc);
}

static void add_places(struct doc *doc, const struct places *places, size_t limit)
{
	struct table *t;

	if (!places->event)
		return;
	doc_gap(doc);
	doc_field(doc, "Profile: ", "%s samples of %s; %s in user space, and %s in entry code",
		  text_count(places->samples).s, places->event, text_percent(places->user_pct).s,
		  text_percent(places->entry_pct).s);
	t = doc_table(doc, (struct table){
		"Profile", TITLE_ON_PAGE, "Where the samples fell.",
		.line = "  {SHARE:7}  {FUNCTION:-60}", .limit = limit,
	});
	for (size_t i = 0; i < places->nr && table_row(t); i++) {
		table_figure(t, "SHARE", places->items[i].share_pct, text_percent);
		table_name(t, "FUNCTION", places->items[i].name);
	}
	doc_gap(doc);
}

static void add_ledger(struct doc *doc, const struct overview *overview)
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

	doc_field(doc, "Samples: ", "%s begun = %s ended + %s in flight + %s lost",
		  text_count((double)ledger->entries).s, text_count((double)ledger->exits).s,
		  text_count((double)ledger->in_flight).s, text_count((double)overview->lost).s);
	for (enum loss loss = 0; loss < NR_LOSSES; loss++)
		if (ledger->lost[loss])
			doc_field(doc, "         ", "%s %s (%s)",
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

/* The ledger, the probes' cost, what is missing, and the recording's notes. */
static void add_notes(struct doc *doc, const struct profile *profile,
		      const struct overview *overview)
{
	const struct phase_overview *runs = &overview->phases[profile->phase];
	const struct recording *rec = profile->rec;

	doc_heading(doc, "Notes")->show = SHOW_ON_PAGE;
	if (!isnan(runs->overhead_pct))
		doc_field(doc, "Probes:  ", "%s function%s, costing %s of a run of %s",
			  text_count((double)profile->nr_probed).s, text_plural(profile->nr_probed),
			  text_percent(runs->overhead_pct).s, text_duration(runs->mean_s * 1e9).s);
	/* An imported table has times, but no ledger. */
	if (overview->ledger.entries || overview->ledger.exits || overview->lost ||
	    (profile->sampled && !isnan(runs->overhead_pct)))
		add_ledger(doc, overview);
	/* A recording's overview has shown them already. */
	for (size_t i = 0; !rec->path && i < rec->metric_names.nr; i++)
		doc_field(doc, i ? "         " : "Run:     ", "%s %s", rec->metric_names.items[i],
			  text_count(overview->metrics[i].median).s);
	if (!profile->sampled)
		doc_field(doc, "Missing: ", "times and events, since calls were only counted");
	else if (!rec->event_names.nr && !notes_mention(rec, "PMU"))
		doc_field(doc, "Missing: ", "cycles, instructions and IPC, which need a PMU");
	for (size_t i = 0; i < profile->notes.nr; i++)
		doc_field(doc, "Note:    ", "%s", profile->notes.items[i]);
}

void profile_print(FILE *out, const struct profile *profile, const struct overview *overview,
		   enum doc_format format, const char *sort, size_t limit)
{
	struct doc *doc = doc_create(profile->rec->path ? "report" : "stat", format);

	if (profile->rec->path)
		add_overview(doc, profile->rec, overview);
	profile_add_functions(doc, profile, sort, limit);
	add_places(doc, &overview->places, limit);
	add_notes(doc, profile, overview);
	doc_print(out, doc);
}
