// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/alloc.h"
#include "util/draft.h"

#define MAX_LINKS 40

/* Where a path leads once the links at its end are followed. */
struct target {
	char *path;
	char *dir;		/* with its "/" */
	struct stat st;		/* all zeros if there is no such file */
	bool stream;		/* it cannot be replaced */
};

/* Takes over @path. */
static int set_target(struct target *t, char *path)
{
	int length = (int)(basename(path) - path);
	struct statfs fs;

	free(t->path);
	free(t->dir);
	*t = (struct target){ .path = path };
	t->dir = length ? xasprintf("%.*s", length, path) : xstrdup("./");
	if (statfs(t->dir, &fs) || (lstat(path, &t->st) && (errno != ENOENT || !*path)))
		return -errno;
	t->stream = fs.f_type == PROC_SUPER_MAGIC ||
		    (t->st.st_mode && !S_ISREG(t->st.st_mode) && !S_ISLNK(t->st.st_mode));
	return S_ISDIR(t->st.st_mode) ? -EISDIR : 0;
}

/* The kernel's fs.protected_symlinks: somebody else put it in a place such as /tmp. */
static bool is_foreign(const struct target *t)
{
	struct stat dir;

	return t->st.st_mode && t->st.st_uid != geteuid() && !stat(t->dir, &dir) &&
	       (dir.st_mode & S_ISVTX) && (dir.st_mode & 0002) && dir.st_uid != t->st.st_uid;
}

static int resolve(struct target *t, const char *path)
{
	int ret = set_target(t, xstrdup(path));

	for (int links = 0; !ret && !t->stream && S_ISLNK(t->st.st_mode); links++) {
		char next[PATH_MAX] = "";

		if (links == MAX_LINKS)
			return -ELOOP;
		if (is_foreign(t))
			return -EACCES;
		if (readlink(t->path, next, sizeof(next) - 1) < 0)
			return -errno;
		ret = set_target(t, xasprintf("%s%s", *next == '/' ? "" : t->dir, next));
	}
	if (!ret && (t->st.st_mode || t->stream) && access(t->path, W_OK))
		return -errno;
	return ret;
}

static int prepare(struct target *t, const char *path, struct error *err)
{
	int ret = resolve(t, path);

	if (ret)
		return error_set(err, ret, "cannot write %s: %s", path, strerror(-ret));
	if (!t->stream && access(t->dir, W_OK))
		return error_set(err, -errno, "cannot write %s, in the directory %s: %m", path, t->dir);
	return 0;
}

bool draft_is_stream(const char *path)
{
	struct target t = {};
	bool stream = !resolve(&t, path) && t.stream;

	free(t.path);
	free(t.dir);
	return stream;
}

int draft_check(const char *path, struct error *err)
{
	struct target t = {};
	int ret = prepare(&t, path, err);

	free(t.path);
	free(t.dir);
	return ret;
}

/* Closes @fd. A file system may tell of a full disk only when it is synced or closed. */
static int write_and_close(int fd, const char *data, size_t size, bool sync)
{
	int ret = 0;

	while (size && !ret) {
		ssize_t done = write(fd, data, size);

		if (done >= 0) {
			data += done;
			size -= (size_t)done;
		} else if (errno != EINTR) {
			ret = -errno;
		}
	}
	if (!ret && sync && fsync(fd) && errno != EINVAL)
		ret = -errno;
	return close(fd) && !ret ? -errno : ret;
}

static void take_attributes(int fd, const struct target *t)
{
	mode_t mode = t->st.st_mode & ACCESSPERMS;

	if (!t->st.st_mode || is_foreign(t)) {
		mode = umask(0);
		umask(mode);
		mode = DEFFILEMODE & ~mode;
	} else if (fchown(fd, t->st.st_uid, t->st.st_gid) && fchown(fd, (uid_t)-1, t->st.st_gid)) {
		/* The rights were meant for another group. */
		mode &= 0707 | (mode & 0007) << 3;
	}
	fchmod(fd, mode);
}

static int replace(const struct target *t, const char *data, size_t size)
{
	char *draft = xasprintf("%s.fncost-XXXXXX", t->dir);
	sighandler_t on_limit = signal(SIGXFSZ, SIG_IGN);
	sigset_t all, before;
	int ret, fd;

	/* Ctrl-C waits, so that it leaves no draft. */
	sigfillset(&all);
	sigdelset(&all, SIGXFSZ);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	fd = mkostemp(draft, O_CLOEXEC);
	if (fd < 0) {
		ret = -errno;
	} else {
		take_attributes(fd, t);
		ret = write_and_close(fd, data, size, true) ?:
		      (rename(draft, t->path) ? -errno : 0);
		if (ret)
			unlink(draft);
	}
	signal(SIGXFSZ, on_limit);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	free(draft);
	return ret;
}

/* The shell has truncated a file behind /dev/stdout already, unless it was told not to. */
static int append_to_stream(const struct target *t, const char *data, size_t size)
{
	int fd = open(t->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);

	return fd < 0 ? -errno : write_and_close(fd, data, size, false);
}

int draft_write(const char *path, const char *data, size_t size, struct error *err)
{
	struct target t = {};
	int ret = prepare(&t, path, err);

	if (!ret) {
		ret = t.stream ? append_to_stream(&t, data, size) : replace(&t, data, size);
		if (ret)
			error_format(err, "cannot write %s: %s", path, strerror(-ret));
	}
	free(t.path);
	free(t.dir);
	return ret;
}
