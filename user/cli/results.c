// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/api.h"
#include "analysis/runs/api.h"
#include "cli/cli.h"
#include "cli/results.h"
#include "import/api.h"
#include "recording/api.h"
#include "util/api.h"

#define MIN_HASH 7
/* So many commits are in alphabetical order once in 720 times. */
#define MIN_SORTED_HASHES 6

/* A file that is a recording. */
struct result_file {
	const char *path;
	size_t row;
	struct recording *rec;	/* NULL until it is needed again */
};

static bool can_reopen(const char *path)
{
	struct stat st;

	return strcmp(path, "-") != 0 && !stat(path, &st) &&
	       (S_ISREG(st.st_mode) || S_ISDIR(st.st_mode));
}

static int prepare(const struct results *results, struct recording *rec, struct error *err)
{
	spelling_adopt(rec, results->files[0].rec);
	time_driven_mark_undilated(rec);
	return metric_adopt_units(rec, results->files[0].rec, err);
}

static int add_recording(struct results *results, const char *path, const struct source *source,
			 struct error *err)
{
	struct result_file *file;
	struct recording *rec;
	int ret = source_to_recording(source, &rec, err);

	if (ret)
		return ret;
	if (rec->nr_failures) {
		char *failures = recording_describe_failures(rec);

		strlist_addf(&results->series.notes, "%s is left out, since %s.", path, failures);
		free(failures);
		recording_destroy(rec);
		return 0;
	}
	file = array_push(results->files, results->nr_files);
	*file = (struct result_file){ path, results->series.labels.nr, rec };
	ret = prepare(results, rec, err);
	if (ret)
		return ret;
	result_add(&results->series, results->files[0].rec, rec, &results->options);
	if (file > results->files && can_reopen(path)) {
		recording_destroy(rec);
		file->rec = NULL;
	}
	return 0;
}

static int add_series(struct results *results, const struct source *source, struct error *err)
{
	int ret = series_csv_read(&results->series, source->text, err);

	if (ret == -ENOMSG)
		return error_set(err, ret,
				 "%s is not a recording, nor a Series CSV: that has a header of names, over a column of labels and a column for each metric",
				 source->name);
	return ret ? source_complain(source, ret, err) : 0;
}

/* "commit,time" may head a series or runs. One file alone has to be the series. */
static int add_file(struct results *results, const char *path, struct error *err)
{
	struct source source;
	int ret = source_open(&source, path, err);

	if (ret)
		return ret;
	if (source.text && !parse_is_recording(source.text, results->nr_paths > 1))
		ret = add_series(results, &source, err);
	else
		ret = add_recording(results, path, &source, err);
	source_close(&source);
	return ret;
}

/* The names without their directories and extensions. */
static struct strlist stems_of(const struct strlist *paths)
{
	struct strlist stems = {};

	for (size_t i = 0; i < paths->nr; i++) {
		const char *name = basename(paths->items[i]), *dot = strrchr(name, '.');

		strlist_addf(&stems, "%.*s", dot ? (int)(dot - name) : INT_MAX, name);
	}
	return stems;
}

static bool are_hashes(const struct strlist *stems)
{
	bool letters = false;

	for (size_t i = 0; i < stems->nr; i++) {
		const char *stem = stems->items[i];

		if (strlen(stem) < MIN_HASH || stem[strspn(stem, "0123456789abcdef")])
			return false;
		letters |= !!strpbrk(stem, "abcdef");
	}
	return letters;
}

/* A shell puts v6.10 before v6.9. Any order but its own is the user's, and leaves @order NULL. */
static int find_order(struct results *results, size_t **order, struct error *err)
{
	const struct strlist paths = { (char **)results->paths, results->nr_paths };
	struct strlist stems = stems_of(&paths);
	bool hashes = paths.nr >= MIN_SORTED_HASHES && are_hashes(&stems);
	bool alphabetical = chronology_is_alphabetical(&paths), moved = false;

	*order = alphabetical && !hashes ? chronology_by_date(&stems) ?:
					   chronology_by_version(&paths) : NULL;
	strlist_clear(&stems);
	if (alphabetical && hashes)
		return error_set(err, -EINVAL,
				 "the files are in the alphabetical order of their hashes; list them from the oldest, as 'git log --reverse' does");
	for (size_t i = 0; *order && i < paths.nr; i++)
		moved |= (*order)[i] != i;
	if (moved)
		strlist_add(&results->series.notes,
			    "The files were in alphabetical order, and were sorted by the numbers in their names.");
	return 0;
}

int results_read(struct results *results, struct error *err)
{
	size_t *order;
	int ret = find_order(results, &order, err);

	results->options.threshold_pct = DEFAULT_THRESHOLD_PCT;
	for (size_t i = 0; !ret && i < results->nr_paths; i++)
		ret = add_file(results, results->paths[order ? order[i] : i], err);
	free(order);
	return ret;
}

int results_recording(struct results *results, size_t row, const struct recording **rec,
		      struct error *err)
{
	*rec = NULL;
	for (size_t i = 0; i < results->nr_files; i++) {
		struct result_file *file = &results->files[i];

		if (file->row != row)
			continue;
		if (!file->rec && (recording_load(file->path, &file->rec, err) ||
				   prepare(results, file->rec, err)))
			return -EIO;
		*rec = file->rec;
	}
	return 0;
}

void results_clear(struct results *results)
{
	for (size_t i = 0; i < results->nr_files; i++)
		recording_destroy(results->files[i].rec);
	free(results->files);
	series_clear(&results->series);
}
