/* SPDX-License-Identifier: GPL-2.0 */
/* A repository in the cache that borrows the objects of the user's, which is only ever read. */
#ifndef FNCOST_LAB_TREE_H
#define FNCOST_LAB_TREE_H

#include "lab/task.h"

#define SNAPSHOT_SUBJECT "the working tree"

struct tree {
	char *source;	/* the top of the user's working tree */
	char *path;	/* of our own */
};

/* Sets only the source, from any @directory in it. */
int tree_find(struct tree *tree, const char *directory, struct error *err);
int tree_open(struct tree *tree, const char *path, struct error *err);
void tree_close(struct tree *tree);

/* Every result is for free(), and commits are full hashes. @more and @output may be NULL. */
int tree_git(const struct tree *tree, const char *const *words, const struct strlist *more,
	     char **output, struct error *err);
/* In the user's repository; -ENOENT if it names no commit. */
int tree_resolve(const struct tree *tree, const char *revision, char **commit, struct error *err);
/* The working tree as it stands: HEAD, or else a commit on top of it. */
int tree_snapshot(const struct tree *tree, char **commit, struct error *err);
bool tree_is_snapshot(const struct tree *tree, const char *commit);
/* A commit on top of @onto that undoes @commit. */
int tree_revert(const struct tree *tree, const char *commit, const char *onto, char **result,
		struct error *err);
int tree_checkout(const struct tree *tree, const char *commit, struct error *err);
/* One of git's format placeholders, such as "%s"; "" after an error. */
char *tree_show(const struct tree *tree, const char *commit, const char *format);

#endif
