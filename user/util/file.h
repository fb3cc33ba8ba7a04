/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_FILE_H
#define FNCOST_UTIL_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "util/strlist.h"

/* Who decides what is in a file. */
struct file_owner {
	bool known;		/* false for a pipe: anybody may have fed it */
	bool others_write;	/* its group, or everybody; an ACL shows as the group */
	uid_t uid;
};

struct file_owner file_owner_of(int fd);

/*
 * Read @fd, which may be a pipe, to its end. The caller frees @data, which has
 * a NUL after it, and is NULL on error. More than @max_bytes is -EFBIG.
 */
int file_read_all(int fd, size_t max_bytes, char **data, size_t *size);
/* The same for the file at @path. */
int file_read(const char *path, size_t max_bytes, char **data, size_t *size);
/* The program that compressed a file whose first @size bytes are @head, or NULL. */
const char *file_compressor(const void *head, size_t size);
/* Replace @data, which gzip made, and its @size. More than @max_bytes is -EFBIG. */
int file_gunzip(char **data, size_t *size, size_t max_bytes);
/*
 * Add the paths in @directory that lead to a @type such as S_IFDIR, and whose names match the
 * extended @pattern. Hidden ones are left out, and 2 comes before 10.
 */
int file_list(const char *directory, const char *pattern, mode_t type, struct strlist *paths,
	      struct error *err);
bool file_is_regular(const char *path);
/* Whether both paths lead to one regular file. */
bool file_is_same(const char *a, const char *b);

#endif
