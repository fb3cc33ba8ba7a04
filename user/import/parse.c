// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "import/counters_csv.h"
#include "import/go_bench.h"
#include "import/hyperfine.h"
#include "import/lkp.h"
#include "import/mmtests.h"
#include "import/parse.h"
#include "import/perf_stat.h"
#include "import/runs_csv.h"
#include "import/trace_stat.h"
#include "import/uftrace.h"
#include "recording/api.h"

static bool is_key(const char *cell)
{
	return runs_csv_is_key(cell) || counters_csv_is_key(cell);
}

static int parse_csv(struct recording *rec, struct counters *counters, const char *text,
		     struct error *err)
{
	struct sheet sheet;
	int ret = sheet_parse(&sheet, text, is_key, err);

	if (ret)
		return ret;
	if (counters_csv_recognise(&sheet))
		ret = counters_csv_read(counters, &sheet, err);
	else if (sheet_find(&sheet, "run") >= 0 && sheet_find(&sheet, "calls") >= 0)
		ret = error_set(err, -EINVAL,
				"line %zu: a header with 'run' and 'calls' also needs 'function'; if 'calls' is a function, name it calls:calls",
				sheet.rows[0].line);
	else if (runs_csv_recognise(&sheet))
		ret = runs_csv_read(rec, &sheet, err);
	else
		ret = error_set(err, -EINVAL,
				"line %zu: a header with 'function' also needs 'run' or 'calls'",
				sheet.rows[0].line);
	strlist_extend(counters->nr_rows ? &counters->notes : &rec->notes, &sheet.notes);
	sheet_clear(&sheet);
	return ret;
}

int parse_check_length(const char *text, struct error *err)
{
	size_t nr = 0;

	for (const char *at = text; (at = strchr(at, '\n')); at++)
		if (++nr > MAX_LINES)
			return error_set(err, -EFBIG, "more than %d lines; split the file", MAX_LINES);
	return 0;
}

int parse_text(struct recording *rec, struct counters *counters, const char *text,
	       struct error *err)
{
	int ret = parse_check_length(text, err);

	if (ret)
		return ret;
	if (lkp_recognise(text))
		return lkp_read(rec, text, err);
	if (mmtests_recognise(text))
		return mmtests_read(rec, text, err);
	if (hyperfine_recognise(text))
		return hyperfine_read(rec, text, err);
	if (trace_stat_recognise(text))
		return trace_stat_read(counters, text, err);
	if (uftrace_recognise(text))
		return uftrace_read(counters, text, err);
	if (perf_stat_is_plain(text))
		return perf_stat_read(rec, text, err);
	if (go_bench_recognise(text))
		return go_bench_read(rec, text, err);
	ret = parse_csv(rec, counters, text, err);
	/* perf stat -x has no header to be known by. */
	return ret == -ENOMSG && perf_stat_recognise(text) ? perf_stat_read(rec, text, err) : ret;
}

/* A wide row of a series can look like one of perf's. */
static bool has_series_header(const char *text)
{
	struct error ignored;
	struct sheet sheet;
	bool found = !sheet_parse(&sheet, text, NULL, &ignored) && sheet.rows[0].nr > 1;

	sheet_clear(&sheet);
	return found;
}

/* Whether the first column holds words where a Runs CSV would have calls. */
static bool is_labelled(const struct sheet *sheet)
{
	return !runs_csv_is_reserved(sheet->rows[0].cells[0]) && sheet_is_text(sheet, 0);
}

bool parse_is_tool_output(const char *text)
{
	return hyperfine_recognise(text) || trace_stat_recognise(text) || uftrace_recognise(text) ||
	       perf_stat_is_plain(text) || lkp_recognise(text) || mmtests_recognise(text) ||
	       go_bench_recognise(text);
}

bool parse_is_recording(const char *text, bool runs_expected)
{
	struct error ignored;
	struct sheet sheet;
	bool found;
	int ret;

	if (parse_check_length(text, &ignored) || parse_is_tool_output(text))
		return true;
	ret = sheet_parse(&sheet, text, is_key, &ignored);
	if (ret == -ENOMSG)
		return perf_stat_recognise(text) && !has_series_header(text);
	if (ret)
		return runs_expected;
	found = counters_csv_recognise(&sheet) || runs_csv_is_certain(&sheet) ||
		(runs_expected && runs_csv_recognise(&sheet) && !is_labelled(&sheet));
	sheet_clear(&sheet);
	return found;
}
