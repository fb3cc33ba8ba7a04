// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/results.h"
#include "render/history.h"
#include "render/html/html_pages.h"
#include "util/alloc.h"

struct request {
	struct results results;
	struct strlist metrics;
	double threshold_pct;
	struct output output;
};

/* Returns PARSED, or the exit status. */
static int parse(int argc, char **argv, struct request *req)
{
	enum { OPT_THRESHOLD = 256, OPT_METRIC, OPT_SAME_INPUTS };
	static const struct option options[] = {
		{ "threshold", required_argument, NULL, OPT_THRESHOLD },
		{ "metric", required_argument, NULL, OPT_METRIC },
		{ "same-inputs", no_argument, NULL, OPT_SAME_INPUTS },
		OUTPUT_OPTIONS,
		{}
	};
	struct error err;
	int opt, status;

	while ((opt = getopt_long(argc, argv, ":o:h", options, NULL)) != -1) {
		switch (opt) {
		case OPT_THRESHOLD:
			if (cli_parse_double("--threshold", optarg, 0, 1000, &req->threshold_pct, &err))
				return cli_usage("%s", err.msg);
			break;
		case OPT_METRIC:
			strlist_add(&req->metrics, optarg);
			break;
		case OPT_SAME_INPUTS:
			req->results.options.same_inputs = true;
			break;
		default:
			status = output_take_option(&req->output, opt, argv);
			if (status != PARSED)
				return status;
		}
	}
	if (optind == argc)
		return cli_usage("history takes a Series CSV, or recordings from the oldest to the newest");
	req->results.paths = argv + optind;
	req->results.nr_paths = (size_t)(argc - optind);
	return PARSED;
}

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

static int print(const struct request *req, const struct history *history, struct error *err)
{
	FILE *out;
	int ret = cli_output_open(req->output.path, &out, err);

	if (ret)
		return ret;
	if (req->output.format == OUTPUT_JSON)
		history_print_json(out, history);
	else if (req->output.format == OUTPUT_HTML)
		history_print_html(out, history);
	else
		history_print_text(out, history);
	return cli_output_close(out, err);
}

static int report(struct request *req, struct error *err)
{
	struct results *results = &req->results;
	struct comparison *comparisons;
	struct history history;
	size_t nr = 0;
	int ret;

	history_find(&history, &results->series, req->threshold_pct);
	comparisons = xcalloc(results->nr_files ? history.nr_changes : 0, sizeof(*comparisons));
	ret = explain(results, &history, comparisons, &nr, err) ?: print(req, &history, err);
	while (nr)
		comparison_clear(&comparisons[--nr]);
	free(comparisons);
	history_clear(&history);
	return ret;
}

static int run(int argc, char **argv)
{
	struct request req = { .threshold_pct = HISTORY_THRESHOLD_PCT };
	int status = parse(argc, argv, &req);
	struct results *results = &req.results;
	struct error err;

	if (status == PARSED) {
		status = STATUS_OK;
		if (output_check(req.output.path, results->paths, results->nr_paths, &err) ||
		    results_read(results, &err) || series_select(&results->series, &req.metrics, &err) ||
		    report(&req, &err))
			status = cli_fail(&err);
	}
	results_clear(results);
	strlist_clear(&req.metrics);
	return status;
}

const struct command history_command = {
	.name = "history",
	.summary = "find where a series of results changed, and why",
	.help =
"Usage: fncost history FILE... [OPTION]...\n"
"\n"
"Find where each metric moved to a new level. The FILEs are recordings, from\n"
"the oldest to the newest, or a Series CSV: a column for each metric, or a row\n"
"for each benchmark. With recordings, each change comes with its causes.\n"
"\n"
"      --metric NAME    follow only this one; may be repeated. NAME[higher] or\n"
"                       NAME[lower] also says which way is better\n"
"      --threshold PCT  the least change that matters (default 1)\n"
"      --same-inputs    the recordings were given the same work, though the\n"
"                       files do not show it\n"
"      --json           print one JSON object\n"
"      --html           print one HTML page, with charts\n"
"  -o, --output FILE    write the report there\n"
"\n"
"Example:\n"
"  fncost history nightly/*.fnc\n",
	.error_status = STATUS_ERROR,
	.run = run,
};
