// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "measure/filter.h"
#include "util/api.h"

#define MODULE_MARK ":mod:"

struct pattern {
	const char *text;
	char *glob;
	const char *module;	/* a glob, or NULL */
	size_t prefix;		/* how much of @glob is literal */
	unsigned long ordinal;	/* from "#2"; 0 for any */
};

static struct pattern parse(const char *text)
{
	struct pattern pattern = { .text = text, .glob = xstrdup(text) };
	char *mark = strstr(pattern.glob, MODULE_MARK), *end;

	if (mark) {
		*mark = '\0';
		pattern.module = mark + strlen(MODULE_MARK);
		/* The kernel spells every module's name with underscores. */
		for (char *dash = mark + 1; !strchr(pattern.module, '[') &&
		     (dash = strchr(dash, '-'));)
			*dash = '_';
	}
	mark = strrchr(pattern.glob, '#');
	if (mark && strtoul(mark + 1, &end, 10) && !*end) {
		pattern.ordinal = strtoul(mark + 1, NULL, 10);
		*mark = '\0';
	}
	pattern.prefix = strcspn(pattern.glob, "*?[\\");
	return pattern;
}

static bool matches_name(const struct pattern *pattern, const char *name)
{
	size_t len;
	char *plain;
	bool match;

	if (strncmp(name, pattern->glob, pattern->prefix))
		return false;
	if (!fnmatch(pattern->glob, name, 0) || (pattern->module && !*pattern->glob))
		return true;
	len = function_plain_length(name);
	if (!name[len] || pattern->ordinal)
		return false;
	plain = xasprintf("%.*s", (int)len, name);
	match = !fnmatch(pattern->glob, plain, 0);
	free(plain);
	return match;
}

static bool matches_place(const struct pattern *pattern, const struct symbol *symbol)
{
	if (pattern->ordinal && pattern->ordinal != symbol->namesakes + 1)
		return false;
	return !pattern->module || !fnmatch(pattern->module, symbol->module ?: "vmlinux", 0);
}

static bool has_module(const struct symbols *symbols, const struct pattern *pattern)
{
	const struct pattern any = { .module = pattern->module };

	for (size_t i = 0; i < symbols->nr; i++)
		if (matches_place(&any, &symbols->items[i]))
			return true;
	return false;
}

static int explain_no_match(const struct symbols *symbols, const struct pattern *pattern,
			    struct error *err)
{
	struct strlist known = {};
	char *near;

	if (pattern->module && !has_module(symbols, pattern))
		return error_set(err, -ENOENT,
				 "no function matches '%s': load the module %s first", pattern->text,
				 pattern->module);
	for (size_t i = 0; !pattern->module && i < symbols->nr_others; i++)
		if (symbols->others[i].symbol < 0 && matches_name(pattern, symbols->others[i].name))
			return error_set(err, -ENOENT,
					 "the kernel does not let ftrace trace %s; choose its caller or a callee from 'fncost list'",
					 symbols->others[i].name);

	known.items = xcalloc(symbols->nr, sizeof(*known.items));
	for (; known.nr < symbols->nr; known.nr++)
		known.items[known.nr] = (char *)symbols->items[known.nr].name;
	near = suggest_names(pattern->glob, &known);
	error_format(err,
		     "no function matches '%s'%s%s%s It may be inlined, or in a module that is not loaded; see 'fncost list'.",
		     pattern->text, near ? "; did you mean " : "", near ?: "", near ? "?" : ".");
	free(near);
	free(known.items);
	return -ENOENT;
}

static bool apply(const struct symbols *symbols, const struct pattern *pattern, bool *selected)
{
	bool any = false;

	for (size_t i = 0; i < symbols->nr; i++)
		if (matches_name(pattern, symbols->items[i].name) &&
		    matches_place(pattern, &symbols->items[i]))
			any = selected[i] = true;

	for (const struct other_name *alias = symbols->others;
	     alias < symbols->others + symbols->nr_others; alias++)
		if (alias->symbol >= 0 && matches_name(pattern, alias->name) &&
		    matches_place(pattern, &symbols->items[alias->symbol]))
			any = selected[alias->symbol] = true;
	return any;
}

int filter_select(const struct symbols *symbols, const struct strlist *patterns, bool **selected,
		  struct error *err)
{
	struct strlist each = {};
	int ret = 0;

	*selected = xcalloc(symbols->nr, sizeof(**selected));
	if (!patterns->nr)
		memset(*selected, true, symbols->nr * sizeof(**selected));
	for (size_t i = 0; i < patterns->nr; i++)
		strlist_split(&each, patterns->items[i], ',');

	for (size_t i = 0; i < each.nr && !ret; i++) {
		struct pattern pattern = parse(each.items[i]);

		if (!apply(symbols, &pattern, *selected))
			ret = explain_no_match(symbols, &pattern, err);
		free(pattern.glob);
	}
	strlist_clear(&each);
	if (ret) {
		free(*selected);
		*selected = NULL;
	}
	return ret;
}
