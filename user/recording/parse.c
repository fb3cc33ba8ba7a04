// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "recording/counters_csv.h"
#include "recording/parse.h"
#include "recording/runs_csv.h"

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
	else if (runs_csv_recognise(&sheet))
		ret = runs_csv_read(rec, &sheet, err);
	else
		ret = error_set(err, -EINVAL,
				"line %zu: a header with 'function' also needs 'run' or 'calls'",
				sheet.rows[0].line);
	sheet_clear(&sheet);
	return ret;
}

int parse_text(struct recording *rec, struct counters *counters, const char *text,
	       struct error *err)
{
	return parse_csv(rec, counters, text, err);
}
