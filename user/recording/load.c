// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "recording/db_read.h"
#include "recording/encoding.h"
#include "recording/load.h"
#include "recording/runs_csv.h"
#include "recording/schema.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/utf8.h"

#define MAX_STREAM_MIB 256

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

static int load_csv(struct recording *rec, const char *data, size_t size, struct error *err)
{
	char *text = encoding_to_text(data, size), *why;
	int ret;

	if (!text)
		return error_set(err, -EINVAL, "%s is not a recording; %s", rec->path,
				 advice_for(data, size));
	ret = runs_csv_read(rec, text, err);
	free(text);
	if (ret == -ENOMSG)
		return error_set(err, -EINVAL,
				 "%s is not a recording, nor a CSV file whose header has a column time, time_ms, time_us or time_ns",
				 rec->path);
	if (ret) {
		why = utf8_escape(err->msg, true);
		error_format(err, "%s: %s", rec->path, why);
		free(why);
	}
	return ret;
}

static int load_stream(struct recording *rec, int fd, struct error *err)
{
	size_t size;
	char *data;
	int ret = file_read_all(fd, (size_t)MAX_STREAM_MIB << 20, &data, &size);

	if (ret == -EFBIG)
		return error_set(err, ret, "%s is over %d MiB, the limit for CSV files and pipes",
				 rec->path, MAX_STREAM_MIB);
	if (ret)
		return error_set(err, ret, "cannot read %s: %s", rec->path, strerror(-ret));
	if (!size)
		ret = error_set(err, -EINVAL, "%s is empty, and not a recording", rec->path);
	else if (size >= sizeof(sqlite_magic) && !memcmp(data, sqlite_magic, sizeof(sqlite_magic)))
		ret = read_copy(rec, data, size, err);
	else
		ret = load_csv(rec, data, size, err);
	free(data);
	return ret;
}

int recording_load(const char *path, struct recording **rec, struct error *err)
{
	bool is_stdin = !strcmp(path, "-");
	int ret, fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	*rec = NULL;
	if (fd < 0)
		return error_set(err, -errno, "cannot open %s: %m", path);
	*rec = recording_create();
	(*rec)->path = xstrdup(is_stdin ? "standard input" : path);
	if (!is_stdin && recording_is_database(fd))
		ret = load_database(*rec, err);
	else
		ret = load_stream(*rec, fd, err);
	close(fd);
	if (!ret && !(*rec)->nr_runs)
		ret = error_set(err, -ENODATA,
				"%s has no finished run; wait for the recorder, or record again",
				path);
	if (ret) {
		recording_destroy(*rec);
		*rec = NULL;
	}
	return ret;
}
