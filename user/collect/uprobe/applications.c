// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "collect/module/api.h"
#include "collect/uprobe/applications.h"
#include "collect/uprobe/entry.h"
#include "collect/uprobe/returns.h"
#include "util/api.h"

/* The colon after FILE, or NULL in a pattern for the kernel. */
static const char *file_end(const char *pattern)
{
	const char *colon = strchr(pattern, ':');

	if (!colon || colon == pattern)
		return NULL;
	return strncmp(colon, ":mod:", 5) != 0 || strchr(pattern, '/') ? colon : NULL;
}

/* The commas in a C++ name are within brackets. */
static size_t pattern_length(const char *text)
{
	const char *at = text;

	for (int depth = 0; *at && (*at != ',' || depth > 0); at++)
		depth += !!strchr("(<", *at) - (strchr(")>", *at) && depth);
	return (size_t)(at - text);
}

void applications_sort_patterns(const struct strlist *patterns, struct strlist *kernel,
				struct strlist *files)
{
	for (size_t i = 0; i < patterns->nr; i++) {
		const char *rest = patterns->items[i];

		do {
			char *pattern = xstrndup(rest, pattern_length(rest));

			strlist_add(file_end(pattern) ? files : kernel, pattern);
			rest += strlen(pattern);
			free(pattern);
		} while (*rest++);
	}
}

bool applications_named(const struct strlist *patterns)
{
	struct strlist kernel = {}, files = {};
	bool any;

	applications_sort_patterns(patterns, &kernel, &files);
	any = files.nr;
	strlist_clear(&kernel);
	strlist_clear(&files);
	return any;
}

/* In a C++ parameter list, a star is a pointer. */
bool applications_have_wildcard(const struct strlist *patterns)
{
	for (size_t i = 0; i < patterns->nr; i++) {
		int depth = 0;

		for (const char *at = patterns->items[i]; *at; at++) {
			depth += (*at == '(') - (*at == ')');
			if (!depth && strchr("*?[", *at))
				return true;
		}
	}
	return false;
}

/* A file can have several paths, and must not get two probes on a function. */
static int find_binary(struct applications *apps, const char *name, struct binary **found,
		       struct error *err)
{
	char *path = binary_locate(name);
	struct binary binary;
	struct stat st;
	bool exists = path && !stat(path, &st);
	int ret;

	free(path);
	for (size_t i = 0; exists && i < apps->nr; i++) {
		*found = &apps->binaries[i];
		if ((*found)->opened.st_dev == st.st_dev && (*found)->opened.st_ino == st.st_ino)
			return 0;
	}
	ret = binary_open(&binary, name, err);
	if (ret)
		return ret;
	*found = array_push(apps->binaries, apps->nr);
	**found = binary;
	return 0;
}

static bool is_taken(const struct applications *apps, uint32_t function)
{
	for (const struct binary *b = apps->binaries; b < apps->binaries + apps->nr; b++)
		for (size_t i = 0; i < b->nr; i++)
			if (b->functions[i].function == function)
				return true;
	return false;
}

/* A recording that is appended to has the function already. */
static bool is_same(const struct function *known, const struct binary *binary,
		    const struct binary_function *function)
{
	return (known->flags & FUNCTION_APPLICATION) && !strcmp(known->module ?: "", binary->name) &&
	       known->offset == function->symbol->file_offset;
}

static uint32_t export(const struct applications *apps, const struct binary *binary,
		       const struct binary_function *function, struct recording *rec)
{
	char *plain = binary_function_name(function), *name = xstrdup(plain);
	int index = recording_find_function(rec, name);

	for (unsigned int n = 2; index >= 0 && (!is_same(&rec->functions[index], binary, function) ||
						is_taken(apps, (uint32_t)index)); n++) {
		free(name);
		name = xasprintf("%s#%u", plain, n);
		index = recording_find_function(rec, name);
	}
	if (index < 0) {
		index = (int)recording_add_function(rec, name);
		rec->functions[index].module = xstrdup(binary->name);
		rec->functions[index].offset = function->symbol->file_offset;
		rec->functions[index].size = (int64_t)function->symbol->size;
		rec->functions[index].flags = FUNCTION_APPLICATION;
	}
	free(name);
	free(plain);
	return (uint32_t)index;
}

static int select_in(struct applications *apps, struct binary *binary, const char *glob,
		     struct recording *rec, struct probe_set *set, struct error *err)
{
	bool *selected = xcalloc(binary->nr, sizeof(*selected));
	int ret = binary_select(binary, glob, selected, err);

	for (size_t i = 0; i < binary->nr; i++) {
		struct binary_function *function = &binary->functions[i];

		if (!selected[i])
			continue;
		if (function->function == BINARY_UNSELECTED)
			function->function = export(apps, binary, function, rec);
		*array_push(set->functions, set->nr) = function->function;
	}
	if (!ret && binary->elf->exported_only && strpbrk(glob, "*?["))
		caveat_add(rec, "%s is stripped and has no debug file, so only its exported functions are known.",
			   binary->name);
	free(selected);
	return ret;
}

int applications_select(struct applications *apps, const struct strlist *patterns,
			struct recording *rec, struct probe_set *set, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; i < patterns->nr && !ret; i++) {
		const char *pattern = patterns->items[i], *colon = file_end(pattern);
		char *name = xstrndup(pattern, (size_t)(colon - pattern));
		struct binary *binary;

		if (!colon[1] || colon[1] == ':')
			ret = error_set(err, -EINVAL,
					"write '%s' as FILE:FUNCTION, as in './server:parse_*' or './server:ns::run'",
					pattern);
		else
			ret = find_binary(apps, name, &binary, err) ?:
			      select_in(apps, binary, colon + 1, rec, set, err);
		free(name);
	}
	return ret;
}

static void add_sites(const struct binary *binary, const struct recording *rec, const bool *wanted,
		      const bool *safe, struct application_sites *out)
{
	for (size_t i = 0; i < binary->nr; i++) {
		const struct binary_function *function = &binary->functions[i];
		enum fncost_opener opener;
		struct elf_function entry;
		size_t nr = out->nr;

		if (function->function == BINARY_UNSELECTED || !wanted[function->function])
			continue;
		if (!entry_find(binary, function->symbol, &entry)) {
			strlist_add(&out->looping, rec->functions[function->function].name);
			continue;
		}
		if (!entry_opener(binary->elf->arch, &entry, &opener)) {
			strlist_add(&out->refused, rec->functions[function->function].name);
			continue;
		}
		array_push(out->sites, nr)->function = function->function;
		*array_push(out->uprobes, out->nr) = (struct session_uprobe){
			binary->elf->image.fd,
			{ (uint64_t)entry.file_offset, opener, safe && safe[i] },
		};
	}
}

void applications_sites(const struct applications *apps, const struct recording *rec,
			const struct probe_set *set, bool sampling, const char *host,
			struct application_sites *out)
{
	char *path = host && sampling ? binary_locate(host) : NULL;
	bool *wanted = xcalloc(rec->nr_functions, sizeof(*wanted));
	bool plain_host = path && returns_stay_in_scope() && returns_is_plain_program(path);

	*out = (struct application_sites){};
	for (size_t i = 0; i < set->nr; i++)
		wanted[set->functions[i]] = true;
	for (const struct binary *b = apps->binaries; b < apps->binaries + apps->nr; b++) {
		bool *safe = sampling ? returns_find_safe(b, plain_host) : NULL;

		add_sites(b, rec, wanted, safe, out);
		free(safe);
	}
	free(wanted);
	free(path);
}

int applications_check(const struct applications *apps, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; i < apps->nr && !ret; i++)
		ret = binary_check(&apps->binaries[i], err);
	return ret;
}

int applications_describe(const struct applications *apps, struct recording *rec, size_t boot,
			  struct error *err)
{
	int ret = 0;

	for (const struct binary *b = apps->binaries; !ret && b < apps->binaries + apps->nr; b++) {
		char *key = xasprintf("build_id.%s", b->name);
		const char *first = facts_get(&rec->boots[0].facts, key);

		if (rec->nr_runs && first && strcmp(first, b->elf->build_id ?: "") != 0)
			ret = error_set(err, -EINVAL,
					"%s is of another build of %s; record this one to a new file with --like",
					rec->path, b->name);
		else if (b->elf->build_id)
			facts_set(&rec->boots[boot].facts, key, b->elf->build_id);
		free(key);
	}
	return ret;
}

void applications_clear(struct applications *apps)
{
	for (size_t i = 0; i < apps->nr; i++)
		binary_close(&apps->binaries[i]);
	free(apps->binaries);
	*apps = (struct applications){};
}
