// SPDX-License-Identifier: GPL-2.0
/* Text that people save, paste or type. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "binary/system_map.h"
#include "daemon/address.h"
#include "daemon/config_file.h"
#include "fuzz.h"
#include "import/bench/benchmarks.h"
#include "import/bench/score_pattern.h"
#include "import/parse.h"
#include "import/schedstat_parse.h"
#include "measure/sweep.h"
#include "recording/schedstat_delta.h"
#include "recording/series.h"
#include "util/utf8.h"

/* NULL if it is not text. */
static char *text_of(const char *data, size_t size)
{
	char *text;

	fuzz_accepted(utf8_read_text(data, size, &text, &fuzz_error));
	return text;
}

static bool is_utf8(const char *text)
{
	return !u8_check((const uint8_t *)text, strlen(text));
}

static bool table(char *data, size_t size)
{
	struct recording *rec = recording_create();
	char *text = text_of(data, size);
	struct counters counters = {};
	bool ok = text && fuzz_accepted(parse_text(rec, &counters, text, &fuzz_error));

	if (text)
		parse_is_recording(text, size & 1);
	if (ok && counters.nr_rows)
		counters_to_recording(&counters, rec);
	counters_clear(&counters);
	if (ok)
		counters_from_recording(&counters, rec, counters_best_phase(rec));
	counters_clear(&counters);
	recording_destroy(rec);
	free(text);
	return ok;
}

static bool series(char *data, size_t size)
{
	char *text = text_of(data, size);
	struct series read = {};
	bool ok = text && fuzz_accepted(series_csv_read(&read, text, &fuzz_error));

	series_clear(&read);
	free(text);
	return ok;
}

static bool encoding(char *data, size_t size)
{
	char *text = text_of(data, size), *safe = utf8_escape(data, true);
	bool ok = text;

	assert(!text || (is_utf8(text) && !strchr(text, '\r')));
	assert(is_utf8(safe) && !strpbrk(safe, "\033\r\n\b\177"));
	free(safe);
	free(text);
	return ok;
}

static bool schedstat(char *data, size_t size)
{
	struct sched_readings readings = {};
	bool ok = fuzz_accepted(schedstat_parse(&readings, data, size, &fuzz_error));

	for (size_t i = 1; ok && i < readings.nr; i++) {
		struct cpulist unlisted = schedstat_unlisted_cpus(readings.items[i]);
		struct schedstat *step;

		cpulist_clear(&unlisted);
		ok = fuzz_accepted(schedstat_step(readings.items[i - 1], readings.items[i], &step,
						  &fuzz_error));
		if (ok)
			schedstat_destroy(step);
	}
	sched_readings_clear(&readings);
	return ok;
}

static bool system_map(char *data, size_t size)
{
	struct image image;

	if (!fuzz_accepted(system_map_parse("fuzz", data, size, &image, &fuzz_error)))
		return false;
	image_function_at(&image, image.origin + size);
	image_clear(&image);
	return true;
}

static bool store_scores(struct scores *scores)
{
	struct recording *rec = recording_create();
	struct run run = run_init(PHASE_BARE);
	bool any = scores->nr;

	scores_store(scores, rec, recording_add_run(rec, &run));
	for (size_t i = 0; i < rec->metric_names.nr; i++)
		assert(!isinf(rec->runs->metrics[i]));
	recording_destroy(rec);
	scores_clear(scores);
	return any;
}

/* The command, and below it its output. */
static bool benchmark(char *data, size_t size __attribute__((unused)))
{
	const char *output = fuzz_cut(data, '\n');
	struct scores scores = {};

	benchmark_read(output, data, &scores);
	return store_scores(&scores);
}

/* A file for --benchmarks, and after a form feed the output. */
static bool rules(char *data, size_t size __attribute__((unused)))
{
	const char *output = fuzz_cut(data, '\f');
	bool ok = fuzz_accepted(benchmarks_define(data, &fuzz_error));
	struct scores *runs;
	size_t nr;

	benchmark_read_runs(output, &runs, &nr);
	for (size_t i = 0; i < nr; i++)
		store_scores(&runs[i]);
	free(runs);
	benchmarks_define(NULL, &fuzz_error);
	return ok;
}

/* What comes before the = of a --metric, and below it the output. The C library reads the rest. */
static bool metric(char *data, size_t size __attribute__((unused)))
{
	const char *output = fuzz_cut(data, '\n');
	struct score_patterns patterns = {};
	struct scores scores = {};
	struct metric traits;
	char specs[256], *name = metric_parse(data, &traits);

	free(metric_spelling(name, &traits));
	free(name);
	snprintf(specs, sizeof(specs), "%.*s=took(.*)\nall=.+", (int)strcspn(data, "=") % 200, data);
	if (fuzz_accepted(score_patterns_parse(&patterns, specs, &fuzz_error)))
		score_patterns_read(&patterns, output, &scores);
	score_patterns_clear(&patterns);
	return store_scores(&scores);
}

/* A command, and below it a --param on each line. */
static bool sweep(char *data, size_t size)
{
	struct strlist specs = {}, command = {}, argv = {};
	struct sweep parsed;
	bool ok;

	strlist_split(&specs, fuzz_cut(data, '\n'), '\n');
	strlist_split(&command, data, ' ');
	ok = fuzz_accepted(sweep_parse(&parsed, &specs, &command, &fuzz_error));
	if (ok) {
		struct strlist values = { .items = sweep_values(&parsed, size), .nr = specs.nr };

		sweep_expand(&parsed, values.items, &command, &argv);
		assert(argv.nr == command.nr);
		strlist_clear(&values);
		sweep_clear(&parsed);
	}
	strlist_clear(&argv);
	strlist_clear(&command);
	strlist_clear(&specs);
	return ok;
}

static bool daemon_config(char *data, size_t size)
{
	struct facts options = {};
	int ret = config_file_read(fuzz_plant("daemon.conf", data, size), &options, &fuzz_error);

	facts_clear(&options);
	return fuzz_accepted(ret);
}

static bool address(char *data, size_t size __attribute__((unused)))
{
	union address parsed;
	char *text, *again;

	if (!fuzz_accepted(address_parse(&parsed, data, &fuzz_error)))
		return false;
	text = address_format(&parsed);
	if (address_parse(&parsed, text, &fuzz_error))
		abort();
	again = address_format(&parsed);
	assert(!strcmp(text, again));
	free(again);
	free(text);
	return true;
}

const struct fuzz_target text_targets[] = {
	{ "table", table },
	{ "series", series },
	{ "encoding", encoding },
	{ "schedstat", schedstat },
	{ "system_map", system_map },
	{ "benchmark", benchmark },
	{ "rules", rules },
	{ "metric", metric },
	{ "sweep", sweep },
	{ "daemon_config", daemon_config },
	{ "address", address },
	{}
};
