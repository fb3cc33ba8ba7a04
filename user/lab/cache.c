// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "lab/cache.h"

#define OPEN_DIRECTORIES 32

struct entry {
	char *path;
	time_t used;
	double bytes;
};

static struct strlist in_use;
static double bytes_seen;

int cache_open(struct lab *lab, struct error *err)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	char *path OWNED_TEXT = NULL;
	int ret;

	if (!(cache && *cache == '/') && !(home && *home == '/'))
		return error_set(err, -ENOENT,
				 "there is no place for the cache; set HOME or XDG_CACHE_HOME");
	path = cache && *cache == '/' ? path_join(cache, "fncost/lab") :
	       path_join(home, ".cache/fncost/lab");
	ret = directory_make(path, err);
	if (ret)
		return ret;
	lab->cache = xstrdup(path);
	/* A job's script has the command, secrets and all. */
	lab->lock_fd = chmod(path, 0700) ? -1 : open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (lab->lock_fd < 0)
		return error_set(err, -errno, "cannot use the cache %s: %m", path);
	for (int tries = 0; !ret && flock(lab->lock_fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
	     tries++) {
		if (!tries)
			lab->options->say("Waiting for another fncost that uses %s.", path);
		ret = task_sleep(1, err);
	}
	return ret;
}

char *cache_entry(const struct lab *lab, const char *kind, const char *key)
{
	char *path = xasprintf("%s/%s/%s", lab->cache, kind, key);

	utimensat(AT_FDCWD, path, NULL, 0);
	strlist_add(&in_use, path);
	return path;
}

int cache_check_space(const struct lab *lab, double gb, struct error *err)
{
	struct statvfs fs;
	double free_gb = statvfs(lab->cache, &fs) ? gb :
			 1e-9 * (double)fs.f_bavail * (double)fs.f_frsize;

	if (free_gb >= gb)
		return 0;
	return error_set(err, -ENOSPC,
			 "%s has %.1f GB free, and this needs about %.1f; make room, or set XDG_CACHE_HOME",
			 lab->cache, free_gb, gb);
}

static int add_bytes(const char *path UNUSED, const struct stat *st, int type,
		     struct FTW *ftw UNUSED)
{
	bytes_seen += type == FTW_NS ? 0 : 512.0 * (double)st->st_blocks;
	return 0;
}

static int by_use(const void *a, const void *b)
{
	const struct entry *x = a, *y = b;

	return (x->used > y->used) - (x->used < y->used);
}

static void list_entries(const char *directory, int depth, struct entry **entries, size_t *nr)
{
	DIR *dir = opendir(directory);

	for (struct dirent *d; dir && (d = readdir(dir));) {
		char *path OWNED_TEXT = path_join(directory, d->d_name);
		struct stat st;

		if (*d->d_name == '.' || lstat(path, &st))
			continue;
		if (depth > 1 && S_ISDIR(st.st_mode)) {
			list_entries(path, depth - 1, entries, nr);
			continue;
		}
		bytes_seen = 0;
		nftw(path, add_bytes, OPEN_DIRECTORIES, FTW_PHYS | FTW_MOUNT);
		*array_push(*entries, *nr) = (struct entry){ xstrdup(path), st.st_mtime, bytes_seen };
	}
	if (dir)
		closedir(dir);
}

void cache_trim(const struct lab *lab)
{
	struct entry *entries = NULL;
	double bytes = 0;
	size_t nr = 0;

	list_entries(lab->cache, 2, &entries, &nr);
	for (size_t i = 0; i < nr; i++)
		bytes += entries[i].bytes;
	if (nr)
		qsort(entries, nr, sizeof(*entries), by_use);
	for (size_t i = 0; i < nr; i++) {
		if (bytes > 1e9 * lab->options->cache_gb &&
		    strlist_find(&in_use, entries[i].path) < 0) {
			path_remove(entries[i].path);
			bytes -= entries[i].bytes;
		}
		free(entries[i].path);
	}
	free(entries);
}
