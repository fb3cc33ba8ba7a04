// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "import/lkp.h"
#include "import/load.h"
#include "import/mmtests.h"
#include "import/outputs.h"
#include "import/parse.h"
#include "recording/api.h"
#include "recording/db/api.h"
#include "util/api.h"

static int read_database(const char *path, int flags, struct recording *rec, struct error *err)
{
	sqlite3 *db;
	int ret = schema_open(path, flags, &db);

	if (ret)
		ret = error_set(err, -EIO, "cannot open %s: %s", rec->path, sqlite3_errstr(ret));
	else
		ret = db_files_account(rec, db_read(db, rec, err), err);
	sqlite3_close(db);
	return ret;
}

static int write_file(const char *path, const char *data, size_t size)
{
	FILE *file = fopen(path, "wxe");
	bool failed;

	if (!file)
		return -errno;
	failed = fwrite(data, 1, size, file) != size;
	return fclose(file) || failed ? -errno : 0;
}

static int copy_file(const char *from, const char *to)
{
	size_t size;
	char *data;
	int ret = file_read(from, SIZE_MAX, &data, &size) ?: write_file(to, data, size);

	free(data);
	return ret;
}

static int copy_with_journal(const char *from, const char *to, const char *to_journal)
{
	/* The journal is beside the file itself, not beside a link to it. */
	char *real = realpath(from, NULL);
	char *journal = xasprintf("%s-journal", real ?: from);
	int ret = copy_file(from, to) ?: copy_file(journal, to_journal);

	free(journal);
	free(real);
	return ret;
}

/* Read a temporary copy: of @data, or without that of the file and its journal. */
static int read_copy(struct recording *rec, const char *data, size_t size, struct error *err)
{
	const char *tmp = getenv("TMPDIR") ?: "/tmp";
	char *dir = xasprintf("%s/fncost-XXXXXX", tmp);
	int ret = mkdtemp(dir) ? 0 : -errno;
	char *copy = xasprintf("%s/copy", dir), *journal = xasprintf("%s-journal", copy);

	if (!ret)
		ret = data ? write_file(copy, data, size) :
			     copy_with_journal(rec->path, copy, journal);
	if (ret)
		error_format(err, "cannot make a working copy of %s in %s: %s; set TMPDIR",
			     rec->path, tmp, strerror(-ret));
	else
		ret = read_database(copy, SQLITE_OPEN_READWRITE, rec, err);
	/* That the copy is ours says nothing of the file. */
	rec->owner = (struct file_owner){};
	unlink(journal);
	unlink(copy);
	rmdir(dir);
	free(journal);
	free(copy);
	free(dir);
	return ret;
}

/*
 * A recorder that was killed within a commit leaves a journal, which SQLite
 * has to play back before it reads anything. Do that in place if possible,
 * since the file can then be copied on its own.
 */
static int load_database(struct recording *rec, struct error *err)
{
	int ret = read_database(rec->path, SQLITE_OPEN_READONLY, rec, err);

	if (ret != -EROFS)
		return ret;
	ret = read_database(rec->path, SQLITE_OPEN_READWRITE, rec, err);
	if ((ret != -EROFS && ret != -EIO) || rec->nr_functions || rec->nr_boots)
		return ret;
	return read_copy(rec, NULL, 0, err);
}

static int read_folder(struct recording *rec, struct error *err)
{
	static int (*const readers[])(struct recording *, const char *, struct error *) = {
		lkp_read_folder, mmtests_read_folder, outputs_read_folder,
	};
	int ret = -ENOMSG;

	for (size_t i = 0; ret == -ENOMSG && i < ARRAY_SIZE(readers); i++)
		ret = readers[i](rec, rec->path, err);
	if (ret == -ENOMSG)
		return error_set(err, -EISDIR,
				 "%s is a directory, and not ftrace's trace_stat, one commit's results from lkp, mmtests' work/log/NAME, or the saved outputs of a benchmark that fncost knows",
				 rec->path);
	return ret;
}

/* Fills @counters instead of @rec where the file is such a table. */
static int read_source(const struct source *source, struct recording *rec,
		       struct counters *counters, struct error *err)
{
	int ret;

	rec->path = xstrdup(source->name);
	if (source->is_folder)
		return read_folder(rec, err);
	if (source->data) {
		ret = read_copy(rec, source->data, source->size, err);
		rec->owner = source->owner;
		return ret;
	}
	if (!source->text)
		return load_database(rec, err);
	ret = parse_text(rec, counters, source->text, err);
	if (ret == -ENOMSG && strstr(source->text, "timestamp ") && strstr(source->text, "\ncpu"))
		return error_set(err, ret,
				 "%s is not a recording; copies of /proc/schedstat are for 'fncost sched report'",
				 source->name);
	if (ret == -ENOMSG)
		return error_set(err, ret,
				 "%s is not a recording, nor a CSV file whose header has a column time, time_ms, time_us, time_ns or function, nor a format in 'fncost import --help'",
				 source->name);
	return ret ? source_complain(source, ret, err) : 0;
}

/* An error, which names any failures, unless @rec has a run. */
static int check_runs(const struct recording *rec, struct error *err)
{
	char *failures, *escaped;

	if (rec->nr_runs)
		return 0;
	if (!rec->nr_failures)
		return error_set(err, -ENODATA,
				 "%s has no finished run; wait for the recorder, or record again",
				 rec->path);
	failures = recording_describe_failures(rec);
	escaped = utf8_escape(failures, true);
	error_format(err, "%s has no finished run, and %s", rec->path, escaped);
	free(escaped);
	free(failures);
	return -ENODATA;
}

int source_to_recording(const struct source *source, struct recording **rec, struct error *err)
{
	struct counters counters = {};
	int ret;

	*rec = recording_create();
	ret = read_source(source, *rec, &counters, err);
	redact_recording(*rec);
	if (!ret && counters.nr_rows)
		counters_to_recording(&counters, *rec);
	counters_clear(&counters);
	if (!ret && !(*rec)->nr_failures)
		ret = check_runs(*rec, err);
	if (ret) {
		recording_destroy(*rec);
		*rec = NULL;
	}
	return ret;
}

int recording_load_even_failed(const char *path, struct recording **rec, struct error *err)
{
	struct source source;
	int ret = source_open(&source, path, err);

	*rec = NULL;
	ret = ret ?: source_to_recording(&source, rec, err);
	source_close(&source);
	return ret;
}

int recording_load(const char *path, struct recording **rec, struct error *err)
{
	int ret = recording_load_even_failed(path, rec, err) ?: check_runs(*rec, err);

	if (ret) {
		recording_destroy(*rec);
		*rec = NULL;
	}
	return ret;
}
