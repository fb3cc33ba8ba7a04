// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lab/touches.h"

#define MAX_CAUSES 5
#define MAX_CALLEES 3
#define COMMIT_MARK "commit "
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* A cause, as its source has it. */
struct blamed {
	struct strlist functions;	/* its own, and those inlined in it */
	struct strlist callees;
	struct strlist files;
};

struct finder {
	struct touches *touches;
	const struct tree *tree;
	const char *ends[NR_SIDES];
	char *range;
	struct blamed codes[MAX_CAUSES];
	size_t nr_codes;
};

/* A system call is defined as SYSCALL_DEFINE1(close, ...). */
static void add_name(struct strlist *names, const char *function)
{
	const char *call = *function == '_' ? strstr(function, "_sys_") : NULL;
	char *name OWNED_TEXT = NULL;

	function = call ? call + strlen("_sys_") : function;
	name = xstrndup(function, strspn(function, WORD_CHARACTERS));
	if (*name && strlist_find(names, name) < 0)
		strlist_add(names, name);
}

static void add_file(struct strlist *files, const char *file)
{
	if (file && *file != '/' && !strstr(file, "../") && strlist_find(files, file) < 0)
		strlist_add(files, file);
}

static bool has_word(const char *line, const struct strlist *names)
{
	for (size_t length; *line; line += length ?: 1) {
		length = strspn(line, WORD_CHARACTERS);
		for (size_t i = 0; length && i < names->nr; i++)
			if (strlen(names->items[i]) == length &&
			    !strncmp(line, names->items[i], length))
				return true;
	}
	return false;
}

static void describe(struct blamed *code, const struct cause *cause)
{
	add_name(&code->functions, cause->function);
	if (cause->base_function)
		add_name(&code->functions, cause->base_function);
	for (const struct cause_line *l = cause->lines; l < cause->lines + cause->nr_lines; l++) {
		add_name(&code->functions, l->source.function ?: "");
		add_file(&code->files, l->source.file);
		add_file(&code->files, l->source.call_file);
	}
	for (enum side side = BASE; side < NR_SIDES; side++)
		for (size_t i = 0; i < cause->callees[side].nr && i < MAX_CALLEES; i++)
			add_name(&code->callees, cause->callees[side].items[i]);
}

/* A cause may have no lines, and its callees never have. Lines are "COMMIT:FILE:TEXT". */
static int find_definitions(struct finder *f, struct error *err)
{
	char *names OWNED_TEXT = NULL, *pattern OWNED_TEXT = NULL, *text OWNED_TEXT = NULL;
	struct strlist all OWNED_LIST = {}, lines OWNED_LIST = {};
	int ret;

	for (size_t i = 0; i < f->nr_codes; i++) {
		strlist_extend(&all, &f->codes[i].functions);
		strlist_extend(&all, &f->codes[i].callees);
	}
	names = strlist_join(&all, "|");
	pattern = xasprintf("^([a-z_].*[ *])?(%s)\\([^;]*$|^SYSCALL_DEFINE.\\((%s)[,)]", names,
			    names);
	ret = all.nr ? tree_git(f->tree, WORDS("grep", "--no-line-number", "--no-column", "-E",
					       "-e", pattern,
					       f->ends[NEW], "--", "*.[ch]", ":!tools"), NULL,
				&text, err) : 0;
	lines = text_lines(text);
	for (size_t i = 0; i < lines.nr; i++) {
		char *file = strchr(lines.items[i], ':'), *rest = file ? strchr(++file, ':') : NULL;

		for (struct blamed *code = f->codes; rest && code < f->codes + f->nr_codes;
		     code++) {
			*rest = '\0';
			if (has_word(rest + 1, &code->functions) ||
			    has_word(rest + 1, &code->callees))
				add_file(&code->files, file);
		}
	}
	/* To git, no match is a failure. */
	return ret == -EIO ? 0 : ret;
}

static void add_touch(struct touches *touches, const char *commit, size_t cause,
		      enum closeness closeness)
{
	/* A commit's hunks come together, so it is mostly the last. */
	for (size_t i = touches->nr; i--;) {
		struct touch *touch = &touches->items[i];

		if (touch->cause == cause && !strcmp(touch->commit, commit)) {
			touch->closeness = closeness > touch->closeness ? closeness :
					   touch->closeness;
			return;
		}
	}
	*array_push(touches->items, touches->nr) = (struct touch){ xstrdup(commit), cause, closeness };
}

/* A hunk's header has the line that starts its function. */
static void read_patch_line(struct finder *f, const char *commit, const char *file,
			    const char *line)
{
	const char *heading = strncmp(line, "@@ ", strlen("@@ ")) ? NULL : strstr(line + 1, " @@");

	for (size_t i = 0; i < f->nr_codes; i++) {
		const struct blamed *code = &f->codes[i];
		bool own = has_word(heading ?: line, &code->functions);
		bool called = has_word(heading ?: line, &code->callees);

		if (strlist_find(&code->files, file) < 0)
			continue;
		if (heading)
			add_touch(f->touches, commit, i, own ? TOUCHES_FUNCTION :
				  called ? TOUCHES_NAME : TOUCHES_FILE);
		else if ((own || called) && (*line == '+' || *line == '-'))
			add_touch(f->touches, commit, i, TOUCHES_NAME);
	}
}

static int read_patches(struct finder *f, struct error *err)
{
	struct strlist files OWNED_LIST = {}, lines OWNED_LIST = {};
	const char *commit = "", *file = "";
	char *text OWNED_TEXT = NULL;
	int ret;

	for (size_t i = 0; i < f->nr_codes; i++)
		for (size_t k = 0; k < f->codes[i].files.nr; k++)
			strlist_addf(&files, ":(literal)%s", f->codes[i].files.items[k]);
	if (!files.nr)
		return 0;
	ret = tree_git(f->tree,
		       WORDS("log", ("--format=" COMMIT_MARK "%H"), "--patch", "--unified=0",
				      "--no-prefix",
				      "--no-renames", "--no-ext-diff", "--no-merges", "--no-follow",
				      "--full-history", f->range, "--"), &files, &text, err);
	lines = text_lines(text);
	for (size_t i = 0; i < lines.nr; i++) {
		const char *line = lines.items[i];

		if (!strncmp(line, COMMIT_MARK, strlen(COMMIT_MARK)))
			commit = line + strlen(COMMIT_MARK);
		else if (!strncmp(line, "diff --git ", strlen("diff --git ")))
			file = strrchr(line, ' ') + 1;
		else
			read_patch_line(f, commit, file, line);
	}
	return ret;
}

/* Of the side on which the cause is slower. git marks a line from before the range with a ^. */
static void blame_line(struct finder *f, size_t cause, enum side side, const char *file, int line)
{
	char *lines OWNED_TEXT = xasprintf("-L%d,%d", line, line), *text OWNED_TEXT = NULL;
	char *range OWNED_TEXT = xasprintf("%s..%s", f->ends[!side], f->ends[side]);
	struct error why;

	if (!file || tree_git(f->tree, WORDS("blame", "-l", "-s", lines, range, "--", file), NULL,
			      &text, &why) ||
	    !isxdigit((unsigned char)*text))
		return;
	text[strcspn(text, " ")] = '\0';
	add_touch(f->touches, text, cause, TOUCHES_LINE);
}

static int by_closeness(const void *a, const void *b)
{
	const struct touch *x = a, *y = b;

	return (int)y->closeness - (int)x->closeness ?:
	       (x->cause > y->cause) - (x->cause < y->cause) ?: strcmp(x->commit, y->commit);
}

int touches_find(struct touches *touches, const struct tree *tree, const char *base,
		 const char *new, struct causes *causes, struct error *err)
{
	char *range OWNED_TEXT = xasprintf("%s...%s", base, new);
	struct finder f = { .touches = touches, .tree = tree, .ends = { base, new },
			    .range = range };
	int ret;

	*touches = (struct touches){};
	for (; f.nr_codes < causes->nr && f.nr_codes < MAX_CAUSES; f.nr_codes++)
		describe(&f.codes[f.nr_codes], &causes->items[f.nr_codes]);
	ret = find_definitions(&f, err) ?: read_patches(&f, err);
	for (size_t i = 0; i < f.nr_codes; i++) {
		const struct cause *cause = &causes->items[i];
		enum side side = cause->change_ns.value > 0 ? NEW : BASE;

		for (const struct cause_line *l = cause->lines; !ret &&
		     l < cause->lines + cause->nr_lines; l++) {
			blame_line(&f, i, side, l->source.file, l->source.line);
			blame_line(&f, i, side, l->source.call_file, l->source.call_line);
		}
		strlist_clear(&f.codes[i].functions);
		strlist_clear(&f.codes[i].callees);
		strlist_clear(&f.codes[i].files);
	}
	if (touches->nr)
		qsort(touches->items, touches->nr, sizeof(*touches->items), by_closeness);
	for (const struct touch *t = touches->items; t < touches->items + touches->nr; t++) {
		struct strlist *commits = &causes->items[t->cause].commits;

		if (t->closeness > TOUCHES_FILE)
			*array_push(commits->items, commits->nr) = tree_show(tree, t->commit, "%H %s");
	}
	return ret;
}

void touches_clear(struct touches *touches)
{
	for (size_t i = 0; i < touches->nr; i++)
		free(touches->items[i].commit);
	free(touches->items);
	*touches = (struct touches){};
}
