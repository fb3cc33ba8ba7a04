// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "recording/db/db_files.h"
#include "util/api.h"

/* What SQLite met since this thread's db_files_watch(). */
static __thread struct {
	bool opening;
	struct file_owner owner;
	const char *refused;	/* the suffix of the file beside the database */
} last;

/* The owner of each database, by the name that SQLite has for it. */
static struct {
	pthread_mutex_t lock;
	struct names paths;
	struct file_owner *owners;
	size_t nr;
} opened = { .lock = PTHREAD_MUTEX_INITIALIZER };

static void note_database(const char *path, struct file_owner owner)
{
	size_t index;

	pthread_mutex_lock(&opened.lock);
	index = names_add(&opened.paths, path);
	if (index == opened.nr)
		(void)array_push(opened.owners, opened.nr);
	opened.owners[index] = owner;
	pthread_mutex_unlock(&opened.lock);
}

/* SQLite copies a journal into its database unasked, so it may have no further writers. */
static bool may_play(const char *path, const char *suffix, struct file_owner journal)
{
	char *name = xstrndup(path, (size_t)(suffix - path));
	struct file_owner database = {};
	int index;

	pthread_mutex_lock(&opened.lock);
	index = names_find(&opened.paths, name);
	if (index >= 0)
		database = opened.owners[index];
	pthread_mutex_unlock(&opened.lock);
	free(name);
	if (database.others_write)
		return true;
	return journal.known && !journal.others_write &&
	       (!journal.uid || journal.uid == geteuid() || journal.uid == database.uid);
}

static int watched_open(const char *path, int flags, int mode)
{
	const char *suffix = strrchr(path, '-') ?: "";
	bool wal = !strcmp(suffix, "-wal");
	int fd = open(path, flags, mode);

	/* SQLite puts /dev/null in the place of a closed standard stream, and opens again. */
	if (fd <= STDERR_FILENO)
		return fd;
	if (last.opening) {
		last.opening = false;
		last.owner = file_owner_of(fd);
		note_database(path, last.owner);
	} else if ((wal || !strcmp(suffix, "-journal")) && !may_play(path, suffix, file_owner_of(fd))) {
		last.refused = wal ? "-wal" : "-journal";
		close(fd);
		errno = EPERM;
		return -1;
	}
	return fd;
}

static void install(void)
{
	sqlite3_vfs *vfs;

	/* Its statistics take a lock for each allocation. */
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	vfs = sqlite3_vfs_find(NULL);
	vfs->xSetSystemCall(vfs, "open", (sqlite3_syscall_ptr)watched_open);
}

void db_files_watch(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, install);
	last = (typeof(last)){ .opening = true };
}

int db_files_account(struct recording *rec, int ret, struct error *err)
{
	rec->owner = last.owner;
	last.opening = false;
	if (ret && last.refused)
		return error_set(err, -EPERM,
				 "%s%s would change %s, and somebody else can write it; remove it, or copy the recording elsewhere",
				 rec->path, last.refused, rec->path);
	return ret;
}

bool recording_is_database(int fd)
{
	char head[sizeof(SQLITE_MAGIC)];

	return pread(fd, head, sizeof(head), 0) == sizeof(head) &&
	       !memcmp(head, SQLITE_MAGIC, sizeof(head));
}
