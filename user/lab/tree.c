// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lab/tree.h"

/* A hook or "git bisect run" sets some of these, and they would lead into the user's repository. */
#define OWN_REPOSITORY "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", \
	"GIT_COMMON_DIR", "GIT_OPTIONAL_LOCKS=0"
/* Equal contents then give an equal commit. */
#define NOBODY "GIT_AUTHOR_NAME=fncost", "GIT_AUTHOR_EMAIL=", "GIT_AUTHOR_DATE=@1000000000 +0000", \
	"GIT_COMMITTER_NAME=fncost", "GIT_COMMITTER_EMAIL=", "GIT_COMMITTER_DATE=@1000000000 +0000"

/* It overrides the user's settings that would run a program, or change what is read here. */
static const char settings[] =
	"[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\thooksPath = /dev/null\n"
	"\tfsmonitor = false\n\tautocrlf = false\n\tquotePath = false\n\tsplitIndex = false\n"
	"[gc]\n\tauto = 0\n[commit]\n\tgpgSign = false\n[log]\n\tshowSignature = false\n"
	"[color]\n\tui = never\n[blame]\n\tignoreRevsFile =\n";

static int git(const char *directory, const char *const *environment, const char *const *words,
	       const struct strlist *more, char **output, struct error *err)
{
	char *what OWNED_TEXT = xasprintf("git %s failed", *words);
	struct strlist all OWNED_LIST = {};

	while (*words)
		strlist_add(&all, *words++);
	if (more)
		strlist_extend(&all, more);
	return task_must(&(struct task){ WORDS("git"), &all, directory, environment,
					 .output = output },
			 -EIO, what, err);
}

int tree_git(const struct tree *tree, const char *const *words, const struct strlist *more,
	     char **output, struct error *err)
{
	return git(tree->path, WORDS(OWN_REPOSITORY, NOBODY), words, more, output, err);
}

static int ask_source(const struct tree *tree, const char *const *words, char **output,
		      struct error *err)
{
	return git(tree->source, WORDS(OWN_REPOSITORY), words, NULL, output, err);
}

int tree_find(struct tree *tree, const char *directory, struct error *err)
{
	int ret = program_require("git", "git", err);

	if (!ret && !path_is_directory(directory))
		return error_set(err, -ENOENT, "--source %s is no directory", directory);
	ret = ret ?:
	      git(directory, WORDS(OWN_REPOSITORY), WORDS("rev-parse", "--show-toplevel"), NULL,
			 &tree->source, err);
	if (ret != -EIO)
		return ret;
	return error_set(err, -ENOENT, "revisions need a git tree, here or at --source DIR (%s)",
			 err->msg);
}

/* "git clone --shared" does the same, but copies a shallow repository. */
int tree_open(struct tree *tree, const char *path, struct error *err)
{
	char *theirs OWNED_TEXT = NULL, *objects OWNED_TEXT = NULL, *shallow OWNED_TEXT = NULL;
	char *exclude OWNED_TEXT = NULL, *ours OWNED_TEXT = path_join(path, ".git");
	char *stale OWNED_TEXT = NULL;
	int ret = ask_source(tree, WORDS("rev-parse", "--path-format=absolute", "--git-common-dir"),
			     &theirs, err);

	if (ret)
		return ret;
	tree->path = xstrdup(path);
	objects = xasprintf("%s/objects\n../snapshots\n", theirs);
	shallow = path_join(theirs, "shallow");
	exclude = text_read(theirs, "info/exclude");
	/* We hold the cache's lock, so these are from a git that was killed. */
	for (const char *const *name = WORDS("index.lock", "HEAD.lock", "snapshot.lock"); *name;
	     name++) {
		free(stale);
		stale = path_join(ours, *name);
		path_remove(stale);
	}
	return text_write(ours, "config", settings, err) ?:
	       text_write(ours, "objects/info/alternates", objects, err) ?:
	       text_write(ours, "snapshots/info/packs", "", err) ?:
	       text_write(ours, "refs/.keep", "", err) ?:
	       text_write(ours, "info/exclude", exclude ?: "", err) ?:
	       text_write(ours, "info/attributes", "*.[ch] diff=cpp\n", err) ?:
	       path_link(shallow, ours, "shallow", err) ?:
	       text_write(ours, "HEAD", "ref: refs/heads/none\n", err);
}

void tree_close(struct tree *tree)
{
	free(tree->source);
	free(tree->path);
}

int tree_resolve(const struct tree *tree, const char *revision, char **commit, struct error *err)
{
	char *object OWNED_TEXT = NULL, *peeled OWNED_TEXT = NULL;
	int ret = ask_source(tree, WORDS("rev-parse", "-q", "--verify", "--end-of-options",
					 revision), &object,
			     err);

	/* In two steps, since a suffix would become a part of ":/text". */
	peeled = xasprintf("%s^{commit}", object ?: "");
	ret = ret ?: *peeled == '^' ? -EIO :
	      ask_source(tree, WORDS("rev-parse", "-q", "--verify", peeled), commit, err);
	if (ret != -EIO)
		return ret;
	return error_set(err, -ENOENT, "'%s' is no commit of %s", revision, tree->source);
}

/* Writing an object that the user has would touch their file, so new ones go where that is not seen. */
int tree_snapshot(const struct tree *tree, char **commit, struct error *err)
{
	char *directory OWNED_TEXT = xasprintf("GIT_DIR=%s/.git", tree->path);
	char *index OWNED_TEXT = xasprintf("GIT_INDEX_FILE=%s/.git/snapshot", tree->path);
	char *objects OWNED_TEXT = xasprintf("GIT_OBJECT_DIRECTORY=%s/.git/snapshots", tree->path);
	const char *const *reading = WORDS(OWN_REPOSITORY, directory, index, "GIT_WORK_TREE=.");
	const char *const *writing = WORDS(OWN_REPOSITORY, directory, index, "GIT_WORK_TREE=.",
					   objects);
	char *head OWNED_TEXT = NULL, *contents OWNED_TEXT = NULL, *old OWNED_TEXT = NULL;
	int ret = tree_resolve(tree, "HEAD", &head, err);

	ret = ret ?:
	      git(tree->source, reading, WORDS("read-tree", "--reset", head), NULL, NULL, err) ?:
	      git(tree->source, reading, WORDS("update-index", "-q", "--refresh"), NULL, NULL,
		  err) ?:
	      text_write(tree->path, ".git/HEAD", "ref: refs/heads/none\n", err) ?:
	      git(tree->source, writing, WORDS("add", "--all"), NULL, NULL, err) ?:
	      git(tree->source, writing, WORDS("write-tree", "--missing-ok"), NULL, &contents, err);
	if (ret)
		return ret;
	old = tree_show(tree, head, "%T");
	if (strcmp(old, contents) != 0)
		return tree_git(tree, WORDS("commit-tree", "-m", SNAPSHOT_SUBJECT, "-p", head,
					    contents), NULL,
				commit, err);
	*commit = xstrdup(head);
	return 0;
}

bool tree_is_snapshot(const struct tree *tree, const char *commit)
{
	char *signs OWNED_TEXT = tree_show(tree, commit, "%an<%ae>%s");

	return !strcmp(signs, "fncost<>" SNAPSHOT_SUBJECT);
}

int tree_checkout(const struct tree *tree, const char *commit, struct error *err)
{
	int ret = tree_git(tree, WORDS("read-tree", "--reset", "-u", commit), NULL, NULL, err);
	struct error why;

	if (ret != -EIO ||
	    ask_source(tree, WORDS("config", "--get-regexp", "promisor$"), NULL, &why))
		return ret;
	return error_set(err, -ENOENT, "%s is a partial clone, without the files of %.12s; %s",
			 tree->source, commit, "check that out once, or use a whole clone");
}

int tree_revert(const struct tree *tree, const char *commit, const char *onto, char **result,
		struct error *err)
{
	char *parents OWNED_TEXT = tree_show(tree, commit, "%P");
	struct strlist which OWNED_LIST = {};
	int ret;

	if (strchr(parents, ' '))
		strlist_add(&which, "--mainline=1");
	strlist_add(&which, commit);
	ret = tree_checkout(tree, onto, err) ?:
	      tree_git(tree, WORDS("update-ref", "--no-deref", "HEAD", onto), NULL, NULL, err) ?:
	      tree_git(tree, WORDS("revert", "--no-edit"), &which, NULL, err) ?:
	      tree_git(tree, WORDS("rev-parse", "HEAD"), NULL, result, err);
	if (ret == -EIO) {
		tree_git(tree, WORDS("revert", "--quit"), NULL, NULL, err);
		error_format(err, "it does not revert cleanly");
	}
	return ret;
}

char *tree_show(const struct tree *tree, const char *commit, const char *format)
{
	char *option OWNED_TEXT = xasprintf("--format=%s", format), *text = NULL;
	struct error err;

	tree_git(tree, WORDS("show", "--no-patch", option, commit, "--"), NULL, &text, &err);
	return text ?: xstrdup("");
}
