// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "recording/api.h"
#include "recording/db/db_checksum.h"
#include "recording/db/db_files.h"
#include "recording/db/db_guard.h"
#include "recording/db/db_read.h"
#include "recording/db/db_write.h"
#include "recording/db/schema.h"
#include "recording/db/store.h"
#include "util/api.h"

/* In a function's digest. One that has run gets a row, even if it is packed. */
#define HAS_RUN 1ULL

/* What the file holds. Functions and boots can change, so each has a digest. */
struct written {
	uint64_t *functions;
	size_t nr_functions;
	uint64_t *boots;
	size_t nr_boots;
	size_t nr_probe_sets;
	size_t nr_frames;
	size_t nr_runs;
	size_t nr_failures;
	bool rewound;		/* it has runs or boots past these, which have to go */
};

struct store {
	char *path;
	int lock_fd;
	sqlite3 *db;
	bool created;
	bool changed;
	struct written written;
};

static uint64_t digest_word(uint64_t digest, uint64_t word)
{
	digest = (digest ^ word) * 0x9e3779b97f4a7c15ULL;
	return digest ^ (digest >> 32);
}

static uint64_t digest_text(uint64_t digest, const char *s)
{
	for (; s && *s; s++)
		digest = digest_word(digest, (unsigned char)*s);
	return digest_word(digest, 256);
}

static uint64_t digest_function(const struct function *function)
{
	uint64_t digest = digest_text(1, function->module);

	digest = digest_word(digest, (uint64_t)function->offset);
	digest = digest_word(digest, (uint64_t)function->size);
	return digest_word(digest, function->flags) & ~HAS_RUN;
}

static uint64_t digest_facts(const struct facts *facts)
{
	uint64_t digest = 1;

	for (size_t i = 0; i < facts->nr; i++)
		digest = digest_text(digest_text(digest, facts->items[i].key),
				     facts->items[i].value);
	return digest;
}

static struct written written_from(const struct recording *rec)
{
	struct written written = {
		.functions = xcalloc(rec->nr_functions, sizeof(uint64_t)),
		.nr_functions = rec->nr_functions,
		.boots = xcalloc(rec->nr_boots, sizeof(uint64_t)),
		.nr_boots = rec->nr_boots,
		.nr_probe_sets = rec->nr_probe_sets,
		.nr_frames = rec->frames.nr,
		.nr_runs = rec->nr_runs,
		.nr_failures = rec->nr_failures,
	};

	for (size_t i = 0; i < rec->nr_functions; i++)
		written.functions[i] = digest_function(&rec->functions[i]);
	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		for (size_t k = 0; k < run->totals.nr_counts; k++)
			written.functions[run->totals.counts[k].function] |= HAS_RUN;
	for (size_t i = 0; i < rec->nr_boots; i++)
		written.boots[i] = digest_facts(&rec->boots[i].facts);
	return written;
}

static void written_clear(struct written *written)
{
	free(written->functions);
	free(written->boots);
}

static int write_failed(const struct store *store, int code, struct error *err)
{
	int system_errno = sqlite3_system_errno(store->db);
	const char *why = sqlite3_errstr(code);

	if (code == SQLITE_FULL)
		why = "the disk is full";
	else if (code == SQLITE_TOOBIG)
		why = "a name or a value is over " LIMIT_TEXT(DB_MAX_VALUE_MIB) " MiB";
	else if (code == SQLITE_READONLY)
		why = "it was moved or deleted, or its directory is not writable";
	else if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system_errno)
		why = strerror(system_errno);
	error_format(err, "cannot write %s: %s", store->path, why);
	if (store->written.nr_runs)
		error_format(err, "%s; it keeps the runs up to number %zu, and --append adds more",
			     err->msg, store->written.nr_runs);
	return code == SQLITE_FULL ? -ENOSPC : -EIO;
}

/*
 * SQLite locks the file for a transaction, and this lock keeps other writers
 * out in between. It is on a byte that SQLite leaves alone, so readers get in.
 */
static int store_lock(const struct store *store, struct error *err)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1 };

	if (fcntl(store->lock_fd, F_OFD_SETLK, &lock) && (errno == EAGAIN || errno == EACCES))
		return error_set(err, -EBUSY,
				 "another fncost is writing %s; wait for it, or use another file",
				 store->path);
	return 0;
}

/* Takes over @fd. The store has to be closed even if this fails. */
static int store_open(const char *path, int fd, struct store **out, struct error *err)
{
	struct store *store = xcalloc(1, sizeof(*store));
	int ret;

	*out = store;
	store->path = xstrdup(path);
	store->lock_fd = fd;
	ret = store_lock(store, err);
	if (ret)
		return ret;
	ret = schema_open(path, SQLITE_OPEN_READWRITE, &store->db);
	if (ret)
		return write_failed(store, ret, err);
	db_guard_limit(store->db);
	return 0;
}

static int store_abandon(struct store **store, int ret)
{
	store_close(*store);
	*store = NULL;
	return ret;
}

int store_create(const char *path, struct store **store, struct error *err)
{
	int ret, fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0644);

	*store = NULL;
	if (fd < 0 && errno == EEXIST)
		return error_set(err, -EEXIST,
				 "%s exists; give another name, remove it, or add to it with --append",
				 path);
	if (fd < 0)
		return error_set(err, -errno, "cannot create %s: %m", path);
	ret = store_open(path, fd, store, err);
	(*store)->created = ret != -EBUSY;
	if (ret)
		return store_abandon(store, ret);
	ret = schema_create((*store)->db);
	return ret ? store_abandon(store, write_failed(*store, ret, err)) : 0;
}

int store_append(const char *path, struct store **store, struct recording **rec,
		 struct error *err)
{
	int ret, fd = open(path, O_RDWR | O_CLOEXEC);

	*store = NULL;
	*rec = NULL;
	if (fd < 0)
		return error_set(err, -errno, "cannot add to %s: %m", path);
	if (!recording_is_database(fd)) {
		close(fd);
		return error_set(err, -EINVAL,
				 "cannot add to %s: it is not a file that 'fncost record' made",
				 path);
	}
	ret = store_open(path, fd, store, err);
	if (ret)
		return store_abandon(store, ret);
	*rec = recording_create();
	(*rec)->path = xstrdup(path);
	ret = db_files_account(*rec, db_read((*store)->db, *rec, err), err);
	if (ret) {
		recording_destroy(*rec);
		*rec = NULL;
		return store_abandon(store, ret);
	}
	(*store)->written = written_from(*rec);
	/* The next write is to wipe out any secrets that the file has. */
	if (redact_recording(*rec)) {
		sqlite3_exec((*store)->db, "PRAGMA secure_delete = ON", NULL, NULL, NULL);
		store_rewind(*store, 0, 0);
	}
	return 0;
}

static int write_changes(const struct store *store, const struct recording *rec,
			 const struct written *now)
{
	struct db_writer *writer = db_write_start(store->db, rec);
	const struct written *old = &store->written;
	size_t nr_packed = !old->nr_functions && rec->all_functions ? db_write_packed(writer) : 0;

	db_write_header(writer);
	if (old->rewound)
		db_write_truncate(writer, old->nr_runs, old->nr_boots);
	for (size_t i = 0; i < now->nr_functions; i++)
		if (i < nr_packed ? now->functions[i] & HAS_RUN :
				    i >= old->nr_functions ||
		    old->functions[i] != now->functions[i])
			db_write_function(writer, i);
	for (size_t i = 0; i < now->nr_boots; i++)
		if (i >= old->nr_boots || old->boots[i] != now->boots[i])
			db_write_boot(writer, i);
	for (size_t i = old->nr_probe_sets; i < now->nr_probe_sets; i++)
		db_write_probe_set(writer, i);
	for (size_t i = old->nr_frames; i < now->nr_frames; i++)
		db_write_frame(writer, i);
	for (size_t i = old->nr_runs; i < now->nr_runs; i++)
		db_write_run(writer, i);
	for (size_t i = old->nr_failures; i < now->nr_failures; i++)
		db_write_failure(writer, i);
	return db_write_stop(writer);
}

int store_sync(struct store *store, const struct recording *rec, struct error *err)
{
	/* With no spills, the file itself is only touched for the moment of the commit. */
	static const char begin[] = "PRAGMA cache_spill = OFF; BEGIN IMMEDIATE";
	struct written now = written_from(rec);
	int ret = sqlite3_exec(store->db, begin, NULL, NULL, NULL);

	ret = ret ?: write_changes(store, rec, &now);
	ret = ret ?: sqlite3_exec(store->db, "COMMIT", NULL, NULL, NULL);
	if (ret) {
		ret = write_failed(store, ret, err);
		sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
		written_clear(&now);
		return ret;
	}
	written_clear(&store->written);
	store->written = now;
	store->changed = true;
	return 0;
}

void store_rewind(struct store *store, size_t nr_runs, size_t nr_boots)
{
	struct written *written = &store->written;

	if (nr_runs < written->nr_runs)
		written->nr_runs = nr_runs;
	if (nr_boots < written->nr_boots)
		written->nr_boots = nr_boots;
	written->rewound = true;
}

/* Whether the path still leads to the file that was opened. */
static bool is_in_place(const struct store *store)
{
	struct stat ours, named;

	return !fstat(store->lock_fd, &ours) && !stat(store->path, &named) &&
	       ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
}

void store_close(struct store *store)
{
	if (!store)
		return;
	/* It takes a pass over the file, and a file without one is whole all the same. */
	if (store->changed)
		db_checksum_write(store->db);
	sqlite3_close(store->db);
	if (store->created && !store->written.nr_runs && !store->written.nr_failures &&
	    is_in_place(store))
		unlink(store->path);
	close(store->lock_fd);
	written_clear(&store->written);
	free(store->path);
	free(store);
}
