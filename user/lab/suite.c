// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lab/suite.h"

#define MAX_SUITE_KIB 1024
#define MAX_WORKLOADS 100
#define MAX_NAME 40
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-"

EMBED(sched_suite, "lab/suites/sched");
EMBED(syscall_suite, "lab/suites/syscall");

static const char *const shipped[][2] = { { "sched", sched_suite }, { "syscall", syscall_suite } };

/* A kernel's tree has directories with such names. */
static const char *find_shipped(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(shipped); i++)
		if (!strcmp(name, shipped[i][0]) && (access(name, F_OK) || path_is_directory(name)))
			return shipped[i][1];
	return NULL;
}

static int read_file(const char *path, char **text, struct error *err)
{
	char *data OWNED_TEXT = NULL;
	size_t size;
	int ret = file_read(path, MAX_SUITE_KIB << 10, &data, &size);

	if (ret == -EFBIG)
		return error_set(err, ret, "it is over %d KiB", MAX_SUITE_KIB);
	if (ret)
		return error_set(err, ret, "%s; the suites that come with fncost are %s and %s",
				 strerror(-ret), shipped[0][0], shipped[1][0]);
	return utf8_read_text(data, size, text, err);
}

static bool has_name(const struct suite *suite, const char *name)
{
	for (size_t i = 0; i < suite->nr; i++)
		if (same_text(suite->lines[i].name, name))
			return true;
	return false;
}

static bool is_name(const char *name)
{
	return *name && !name[strspn(name, NAME_CHARACTERS)] && !strchr(".-", *name) &&
	       strlen(name) <= MAX_NAME;
}

/* The program's, as in "perf" and then "perf-2". */
static char *default_name(const struct suite *suite, const struct strlist *words)
{
	int dashes = *words->items[0] == '-' ? strlist_find(words, "--") : -1;
	const char *program = basename(words->items[(size_t)(dashes + 1) % words->nr]);
	const char *stem = is_name(program) ? program : "workload";
	char *name = xstrdup(stem);

	for (size_t i = 2; has_name(suite, name); i++) {
		free(name);
		name = xasprintf("%s-%zu", stem, i);
	}
	return name;
}

static int add_line(struct suite *suite, size_t number, const struct strlist *words,
		    struct error *err)
{
	const char *first = words->items[0], *colon = strchr(first, ':');
	bool named = colon && *first != '-' && !memchr(first, '/', (size_t)(colon - first));
	char *name = named ? xstrndup(first, (size_t)(colon - first)) : default_name(suite, words);
	bool taken = has_name(suite, name);
	struct suite_line *line = array_push(suite->lines, suite->nr);

	*line = (struct suite_line){ .number = number, .name = name };
	if (named && colon[1])
		strlist_add(&line->words, colon + 1);
	strlist_extend(&line->words, &(struct strlist){ words->items + named, words->nr - named });
	if (suite->nr > MAX_WORKLOADS)
		return error_set(err, -EFBIG, "a suite has at most %d workloads", MAX_WORKLOADS);
	if (named && !is_name(name))
		return error_set(err, -EINVAL, "a name has up to %d letters, digits and signs of _.+-",
				 MAX_NAME);
	if (taken)
		return error_set(err, -EINVAL, "an earlier workload is named %s too", name);
	if (!line->words.nr)
		return error_set(err, -EINVAL, "%s has no command", name);
	return 0;
}

static int parse(struct suite *suite, const char *text, struct error *err)
{
	for (size_t number = 1; *text;) {
		struct strlist words OWNED_LIST = {};
		const char *start = text;
		int ret = shell_split_line(&text, &words, err) ?:
			  words.nr ? add_line(suite, number, &words, err) : 0;

		if (ret)
			return error_set(err, ret, "line %zu: %s", number, err->msg);
		while (start < text)
			number += *start++ == '\n';
	}
	return suite->nr ? 0 : error_set(err, -EINVAL, "it has no workload");
}

int suite_read(struct suite *suite, const char *name, struct error *err)
{
	const char *ours = find_shipped(name);
	char *text OWNED_TEXT = NULL;
	int ret;

	*suite = (struct suite){};
	ret = (ours ? 0 : read_file(name, &text, err)) ?: parse(suite, ours ?: text, err);
	return ret ? error_set(err, ret, "--suite %s: %s", name, err->msg) : 0;
}

void suite_clear(struct suite *suite)
{
	for (size_t i = 0; i < suite->nr; i++) {
		free(suite->lines[i].name);
		strlist_clear(&suite->lines[i].words);
	}
	free(suite->lines);
}
