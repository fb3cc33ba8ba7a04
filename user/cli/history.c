// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/compare.h"
#include "cli/results.h"
#include "render/api.h"
#include "util/api.h"

static struct compare_options request = { .threshold_pct = HISTORY_THRESHOLD_PCT };
static struct strlist metrics;

static const struct opt options[] = {
	{ "metric", 0, "NAME",
	  "follow only this one; may be repeated. NAME[higher] or NAME[lower] also says which way is better",
	  OPT_LIST(metrics) },
	{ OPT_FROM(verdict_options, "threshold"), .to = &request,
	  .help = "the least change that matters (default: 1)" },
	{ OPT_FROM(verdict_options, "same-inputs"), .to = &request },
	{ BENCHMARKS },
	{ OUTPUT("json html output") },
	{}
};

/* A workload that did not do its work is no improvement. */
static void vet(struct history *history, struct change *change)
{
	if (change->verdict != VERDICT_IMPROVEMENT || !change->comparison->misbehaviour)
		return;
	change->verdict = VERDICT_INCONCLUSIVE;
	strlist_addf(&history->notes, "The change of %s at row %zu, which is NEW, is not judged. %s",
		     history->series->metrics[change->metric].name, change->index,
		     change->comparison->misbehaviour);
}

/* Changes of several metrics between the same two rows share a comparison. */
static int explain(struct results *results, struct history *history, struct comparison *store,
		   size_t *nr, struct error *err)
{
	for (size_t i = 0; i < history->nr_changes; i++) {
		struct change *change = &history->changes[i];
		const struct recording *base, *new;

		if (results_recording(results, change->previous, &base, err) ||
		    results_recording(results, change->index, &new, err))
			return -EIO;
		if (!base || !new)
			continue;
		if (!*nr || store[*nr - 1].sides[BASE].rec != base || store[*nr - 1].sides[NEW].rec != new)
			compare_recordings(base, new, &results->options, &store[(*nr)++]);
		change->comparison = &store[*nr - 1];
		vet(history, change);
	}
	return 0;
}

static void print(FILE *out, const struct history *history)
{
	if (cli_output.format == OUTPUT_JSON)
		history_print_json(out, history);
	else
		history_print(out, history, output_doc_format());
}

static int report(struct results *results, struct error *err)
{
	struct comparison *comparisons;
	struct history history;
	size_t nr = 0;
	int ret;

	history_find(&history, &results->series, request.threshold_pct);
	comparisons = xcalloc(results->nr_files ? history.nr_changes : 0, sizeof(*comparisons));
	ret = explain(results, &history, comparisons, &nr, err);
	if (!ret)
		print(output_open(), &history);
	while (nr)
		comparison_clear(&comparisons[--nr]);
	free(comparisons);
	history_clear(&history);
	return ret;
}

static int run(const struct strlist *files, struct error *err)
{
	struct results results = { .paths = files->items, .nr_paths = files->nr };
	int ret;

	if (!files->nr)
		return cli_usage("history takes a Series CSV, or recordings from the oldest to the newest");
	results.options.same_inputs = request.same_inputs;
	ret = results_read(&results, err) ?: series_select(&results.series, &metrics, err) ?:
	      report(&results, err);
	results_clear(&results);
	return ret;
}

const struct command history_command = {
	.name = "history",
	.summary = "find where a series of results changed, and why",
	.usage = "fncost history FILE... [OPTION]...\n",
	.about = "Find where each metric moved to a new level. The FILEs are recordings, from\n"
		 "the oldest to the newest, or a Series CSV: a column for each metric, or a row\n"
		 "for each benchmark. With recordings, each change comes with its causes.\n",
	.examples = "fncost history nightly/*.fnc\n",
	.options = options,
	.run = run,
};
