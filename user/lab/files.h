/* SPDX-License-Identifier: GPL-2.0 */
/* Paths and small files in the cache. */
#ifndef FNCOST_LAB_FILES_H
#define FNCOST_LAB_FILES_H

#include "util/api.h"

void free_text(char **text);
/* On a variable that owns its value until the end of its scope. */
#define OWNED_TEXT __attribute__((cleanup(free_text)))
#define OWNED_LIST __attribute__((cleanup(strlist_clear)))

/* For free(). "a/../b" becomes "b", whatever a is. */
char *path_join(const char *directory, const char *name);
char *path_parent(const char *path);
bool path_exists(const char *directory, const char *name);
bool path_is_directory(const char *path);
/* One that can be read and copied: not of the running system. */
bool path_is_plain_file(const char *path);
/* With its parents. */
int directory_make(const char *path, struct error *err);
/* A file or a whole tree, if it is there. */
void path_remove(const char *path);
/* These make the parents, and replace what is there. */
int path_link(const char *target, const char *directory, const char *name, struct error *err);
int text_write(const char *directory, const char *name, const char *text, struct error *err);
/* Without its last newline, for free(); or NULL. */
char *text_read(const char *directory, const char *name);
/* The lines that are not empty. */
struct strlist text_lines(const char *text);
/* Twelve hex digits that stand for all of @words, for free(). */
char *digest_of(const struct strlist *words);
/* Add what would change with the file at @path, or with any below it. */
void digest_add_file(struct strlist *words, const char *path);
/* For any POSIX shell, whatever the word holds; for free(). */
char *quote_for_shell(const char *word);

#endif
