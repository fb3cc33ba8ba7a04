// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "recording/bounds.h"
#include "recording/db_read.h"
#include "recording/encoding.h"
#include "recording/load.h"
#include "recording/parse.h"
#include "recording/schema.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/utf8.h"

static const char sqlite_magic[] = "SQLite format 3";

bool recording_is_database(int fd)
{
	char head[sizeof(sqlite_magic)];

	return pread(fd, head, sizeof(head), 0) == sizeof(head) &&
	       !memcmp(head, sqlite_magic, sizeof(head));
}

static int read_database(const char *path, int flags, struct recording *rec, struct error *err)
{
	sqlite3 *db;
	int ret = schema_open(path, flags, &db);

	if (ret)
		ret = error_set(err, -EIO, "cannot open %s: %s", rec->path, sqlite3_errstr(ret));
	else
		ret = db_read(db, rec, err);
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
	int ret, fd = open(from, O_RDONLY | O_CLOEXEC);
	size_t size;
	char *data;

	if (fd < 0)
		return -errno;
	ret = file_read_all(fd, SIZE_MAX, &data, &size);
	close(fd);
	ret = ret ?: write_file(to, data, size);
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

static const char *advice_for(const char *data, size_t size)
{
	static const struct {
		const char *magic;
		const char *advice;
	} kinds[] = {
		{ "\x1f\x8b", "it is compressed, so run gunzip on it" },
		{ "\3757zXZ", "it is compressed, so run unxz on it" },
		{ "\x28\xb5\x2f\xfd", "it is compressed, so run unzstd on it" },
		{ "PK\3\4", "it is a workbook or a zip file, so save it as CSV or unpack it" },
		{ "\xd0\xcf\x11\xe0", "it is a workbook, so save it as CSV" },
		{ "PERFILE2", "it is for 'perf report'" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (size >= strlen(kinds[i].magic) &&
		    !strncmp(data, kinds[i].magic, strlen(kinds[i].magic)))
			return kinds[i].advice;
	return "'fncost record -o FILE' makes one";
}

int source_complain(const struct source *source, int ret, struct error *err)
{
	char *why = utf8_escape(err->msg, true);

	error_format(err, "%s: %s", source->name, why);
	free(why);
	return ret;
}

static int read_stream(struct source *source, int fd, struct error *err)
{
	size_t max_bytes = (size_t)MAX_TEXT_MIB << 20;
	struct stat st;
	int ret = -EFBIG;

	if (fstat(fd, &st) || !S_ISREG(st.st_mode) || (size_t)st.st_size <= max_bytes)
		ret = file_read_all(fd, max_bytes, &source->data, &source->size);
	if (ret == -EFBIG)
		return error_set(err, ret, "%s is over %d MiB, the limit for CSV files and pipes",
				 source->name, MAX_TEXT_MIB);
	if (ret)
		return error_set(err, ret, "cannot read %s: %s", source->name, strerror(-ret));
	if (!source->size)
		return error_set(err, -EINVAL, "%s is empty, and not a recording", source->name);
	if (source->size >= sizeof(sqlite_magic) &&
	    !memcmp(source->data, sqlite_magic, sizeof(sqlite_magic)))
		return 0;
	source->text = encoding_to_text(source->data, source->size);
	if (!source->text)
		ret = error_set(err, -EINVAL, "%s is not a recording; %s", source->name,
				advice_for(source->data, source->size));
	free(source->data);
	source->data = NULL;
	return ret;
}

int source_open(struct source *source, const char *path, struct error *err)
{
	bool is_stdin = !strcmp(path, "-");
	int ret = 0, fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	*source = (struct source){ .name = is_stdin ? "standard input" : path };
	if (fd < 0)
		return error_set(err, -errno, "cannot open %s: %m", path);
	if (is_stdin || !recording_is_database(fd))
		ret = read_stream(source, fd, err);
	close(fd);
	return ret;
}

void source_close(struct source *source)
{
	free(source->data);
	free(source->text);
	*source = (struct source){};
}

/* Fills @counters instead of @rec where the file is such a table. */
static int read_source(const struct source *source, struct recording *rec,
		       struct counters *counters, struct error *err)
{
	int ret;

	rec->path = xstrdup(source->name);
	if (source->data)
		return read_copy(rec, source->data, source->size, err);
	if (!source->text)
		return load_database(rec, err);
	ret = parse_text(rec, counters, source->text, err);
	if (ret == -ENOMSG)
		return error_set(err, ret,
				 "%s is not a recording, nor a CSV file whose header has a column time, time_ms, time_us, time_ns or function, nor a format in 'fncost import --help'",
				 source->name);
	return ret ? source_complain(source, ret, err) : 0;
}

static int check_runs(const struct recording *rec, struct error *err)
{
	if (rec->nr_runs)
		return 0;
	return error_set(err, -ENODATA,
			 "%s has no finished run; wait for the recorder, or record again", rec->path);
}

int source_to_recording(const struct source *source, struct recording **rec, struct error *err)
{
	struct counters counters = {};
	int ret;

	*rec = recording_create();
	ret = read_source(source, *rec, &counters, err);
	if (!ret && counters.nr_rows)
		counters_to_recording(&counters, *rec);
	counters_clear(&counters);
	ret = ret ?: check_runs(*rec, err);
	if (ret) {
		recording_destroy(*rec);
		*rec = NULL;
	}
	return ret;
}

int recording_load(const char *path, struct recording **rec, struct error *err)
{
	struct source source;
	int ret = source_open(&source, path, err);

	*rec = NULL;
	ret = ret ?: source_to_recording(&source, rec, err);
	source_close(&source);
	return ret;
}

int counters_load(const char *path, struct counters *counters, struct recording **rec,
		  struct error *err)
{
	struct recording *read = recording_create();
	struct source source;
	int ret = source_open(&source, path, err);

	*counters = (struct counters){};
	ret = ret ?: read_source(&source, read, counters, err);
	source_close(&source);
	if (!ret && !counters->nr_rows) {
		ret = check_runs(read, err);
		counters_from_recording(counters, read, counters_best_phase(read));
	}
	if (ret)
		counters_clear(counters);
	if (ret || !rec || !read->nr_runs) {
		recording_destroy(read);
		read = NULL;
	}
	if (rec)
		*rec = read;
	return ret;
}
