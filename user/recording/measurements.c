// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "recording/load.h"
#include "recording/measurements.h"
#include "recording/parse.h"
#include "recording/schedstat_parse.h"
#include "recording/series.h"
#include "util/alloc.h"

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

/* A JSON or HTML report can mention whatever a format is recognised by. */
static bool is_flawed(const char *text)
{
	return *text != '<' && strncmp(text, "{\n", 2) != 0 && parse_is_recording(text, true);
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
	found = ret ? ret == -EFBIG : !source.text || is_readable(&source) || is_flawed(source.text);
	source_close(&source);
	free(name);
	return found;
}
