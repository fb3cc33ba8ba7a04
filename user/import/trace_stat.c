// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <string.h>

#include "import/lines.h"
#include "import/trace_stat.h"

/* The kernel prints no more of a name. */
#define NAME_WIDTH 30
/* It squares the total in 64 bits to get the variance. */
#define MAX_SQUARED_NS 0x1p32

enum { WORD_NAME, WORD_HITS, WORD_TIME, WORD_AVG = 4, WORD_VARIANCE = 6 };

static bool is_header(const struct lines *lines)
{
	return !strcasecmp(lines_word(lines, 0), "Function") &&
	       !strcasecmp(lines_word(lines, 1), "Hit");
}

bool trace_stat_recognise(const char *text)
{
	return lines_any(text, is_header);
}

bool trace_stat_is_named(const char *path)
{
	const char *name = basename(path);
	size_t length = strlen("function");

	return !strncmp(name, "function", length) && name[length] &&
	       !name[length + strspn(name + length, "0123456789")];
}

/* Without the function graph tracer there are no times, and old kernels give no variance. */
static int read_row(struct counters *counters, const struct lines *lines, size_t nr_times,
		    struct error *err)
{
	double hits = lines_amount(lines_word(lines, WORD_HITS));
	bool valid = hits == trunc(hits) && lines->words.nr == WORD_TIME + 2 * nr_times;
	struct counters_row *row;

	for (size_t i = WORD_TIME; valid && i < lines->words.nr; i += 2)
		valid = !isnan(lines_amount(lines_word(lines, i))) &&
			!strcasecmp(lines_word(lines, i + 1), "us");
	if (!valid)
		return lines_complain(lines,
				      "does not fit trace_stat's header; rejoin it if it was wrapped, or delete it",
				      err);
	row = counters_add_row(counters, "1", lines_word(lines, WORD_NAME));
	row->calls = hits;
	row->time_ns = 1e3 * lines_amount(lines_word(lines, WORD_TIME));
	if (row->time_ns < MAX_SQUARED_NS)
		row->variance_ns2 = 1e6 * lines_amount(lines_word(lines, WORD_VARIANCE));
	return 0;
}

static void take_notes(struct counters *counters)
{
	bool cut = false;

	for (size_t i = 0; i < counters->functions.list.nr; i++)
		cut |= strlen(counters->functions.list.items[i]) == NAME_WIDTH;
	if (!isnan(counters->rows[0].time_ns))
		strlist_add(&counters->notes,
			    "From ftrace's profiler, whose times include its own cost and, by default, sleep.");
	if (cut)
		strlist_add(&counters->notes,
			    "ftrace cuts names at 30 characters; functions that then share one are added up.");
}

int trace_stat_read(struct counters *counters, const char *text, struct error *err)
{
	struct lines lines = { .rest = text };
	size_t header_words = 0;
	int ret = 0;

	while (!ret && lines_next(&lines)) {
		/* Besides comments: the rule, and the names of files as head(1) prints them. */
		if (is_header(&lines))
			header_words = lines.words.nr;
		else if (header_words && !strchr("#-=", *lines.line))
			ret = read_row(counters, &lines, header_words - WORD_TIME, err);
	}
	lines_clear(&lines);
	if (!ret && !counters->nr_rows)
		return error_set(err, -ENODATA,
				 "trace_stat lists no function; give the whole directory, or write 1 to function_profile_enabled before the workload");
	if (!ret)
		take_notes(counters);
	return ret;
}
