/* SPDX-License-Identifier: GPL-2.0 */
/* A scratch directory to plant files in. */
#ifndef FNCOST_SELFTESTS_PLANTED_H
#define FNCOST_SELFTESTS_PLANTED_H

#include <ftw.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char planted_root[32] = "/tmp/fncost-test-XXXXXX";

static inline int planted_remove(const char *path, const struct stat *st __attribute__((unused)),
				 int type __attribute__((unused)), struct FTW *ftw)
{
	return ftw->level ? remove(path) : 0;
}

/* Make the directory, or empty it. */
static inline const char *planted_reset(void)
{
	static bool made;

	if (made ? nftw(planted_root, planted_remove, 16, FTW_DEPTH | FTW_PHYS) :
		   !mkdtemp(planted_root))
		abort();
	made = true;
	return planted_root;
}

static inline void planted_done(void)
{
	remove(planted_reset());
}

/* Where @name is; valid until the next call. */
static inline const char *planted_path(const char *name)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", planted_root, name);
	return path;
}

static inline const char *plant_bytes(const char *name, const void *data, size_t size)
{
	char *path = (char *)planted_path(name);
	FILE *file;

	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0755);
		*slash = '/';
	}
	file = fopen(path, "we");
	if (!file || fwrite(data, 1, size, file) != size || fclose(file))
		abort();
	return path;
}

static inline const char *plant(const char *name, const char *text)
{
	return plant_bytes(name, text, strlen(text));
}

#endif
