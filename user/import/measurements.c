// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "import/load.h"
#include "import/measurements.h"
#include "import/parse.h"
#include "import/perf_stat.h"
#include "import/schedstat_parse.h"
#include "recording/api.h"
#include "util/api.h"

#define LINES_SAMPLED 1000

static bool is_readable(const struct source *source)
{
	struct sched_readings readings = {};
	struct series series = {};
	struct recording *rec;
	struct error ignored;
	bool found = !source_to_recording(source, &rec, &ignored) ||
		     !series_csv_read(&series, source->text, &ignored) ||
		     !schedstat_parse(&readings, source->text, strlen(source->text), &ignored);

	recording_destroy(rec);
	series_clear(&series);
	sched_readings_clear(&readings);
	return found;
}

static bool has_number_cell(const char *line)
{
	for (size_t length;; line += length + 1) {
		length = strcspn(line, "\t;|,\n");
		if (strspn(line, "0123456789.eE+- \"\r") == length && strcspn(line, "0123456789") < length)
			return true;
		if (!line[length] || line[length] == '\n')
			return false;
	}
}

/* A sentence with commas can pass for a header, but prose has no rows of numbers. */
static bool has_rows(const char *text)
{
	size_t lines = 0, rows = 0;

	for (; *text && lines < LINES_SAMPLED; text += strspn(text, "\n"), lines++) {
		rows += has_number_cell(text);
		text += strcspn(text, "\n");
	}
	return rows && 4 * rows >= lines;
}

/* A JSON or HTML report can mention whatever a format is recognised by. */
static bool is_flawed(const char *text)
{
	return *text != '<' && strncmp(text, "{\n", 2) != 0 &&
	       (parse_is_tool_output(text) || perf_stat_recognise(text) ||
		(has_rows(text) && parse_is_recording(text, true)));
}

bool measurements_in(const char *path)
{
	struct source source;
	struct error ignored;
	struct stat st;
	bool found;
	char *name;
	int ret;

	if (stat(path, &st) || !S_ISREG(st.st_mode))
		return false;
	/* Here "-" is a file. */
	name = xasprintf("%s%s", *path == '/' ? "" : "./", path);
	ret = source_open(&source, name, &ignored);
	/* No report is that large, or anything but UTF-8 text. */
	if (ret)
		found = ret == -EFBIG || ret == -EILSEQ;
	else
		found = !source.text || source.was_gzipped || is_readable(&source) ||
			is_flawed(source.text);
	source_close(&source);
	free(name);
	return found;
}
