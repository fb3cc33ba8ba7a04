// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "collect/api.h"
#include "measure/catalog.h"
#include "measure/filter.h"
#include "util/api.h"

/* A module that comes back often has its old address, but its directory in sysfs is a new one. */
static void list_modules(struct strlist *modules)
{
	char *text = sysfs_read("/proc/modules"), *rest = text, *line;

	while ((line = strsep(&rest, "\n"))) {
		char *name = strsep(&line, " "), *path = xasprintf("%s/sys/module/%s", sysfs_root, name);
		struct stat st;

		if (*name)
			strlist_addf(modules, "%s %llu", name,
				     stat(path, &st) ? 0 : (unsigned long long)st.st_ino);
		free(path);
	}
	free(text);
}

int catalog_open(struct catalog *catalog, struct error *err)
{
	*catalog = (struct catalog){ .applications = xcalloc(1, sizeof(struct applications)) };
	return catalog_refresh(catalog, err);
}

int catalog_refresh(struct catalog *catalog, struct error *err)
{
	symbols_clear(&catalog->symbols);
	strlist_clear(&catalog->modules);
	list_modules(&catalog->modules);
	return symbols_load(&catalog->symbols, err);
}

bool catalog_is_stale(const struct catalog *catalog, struct strlist *added)
{
	struct strlist now = {};
	bool stale;

	list_modules(&now);
	stale = now.nr != catalog->modules.nr;
	for (size_t i = 0; i < now.nr; i++) {
		if (strlist_find(&catalog->modules, now.items[i]) >= 0)
			continue;
		strlist_addf(added, "%.*s", (int)strcspn(now.items[i], " "), now.items[i]);
		stale = true;
	}
	strlist_clear(&now);
	return stale;
}

void catalog_close(struct catalog *catalog)
{
	if (catalog->applications)
		applications_clear(catalog->applications);
	free(catalog->applications);
	catalog->applications = NULL;
	symbols_clear(&catalog->symbols);
	strlist_clear(&catalog->modules);
}

static int select_in_kernel(const struct symbols *symbols, const struct strlist *patterns,
			    struct recording *rec, struct probe_set *set, struct error *err)
{
	bool *selected;
	int ret;

	ret = filter_select(symbols, patterns, &selected, err);
	if (ret)
		return ret;
	for (size_t i = 0; i < symbols->nr; i++)
		if (selected[i])
			*array_push(set->functions, set->nr) = symbol_export(&symbols->items[i], rec);
	free(selected);
	return 0;
}

/* The kernel's go first, since they cannot take another name if theirs is in use. */
int catalog_select(const struct catalog *catalog, const struct strlist *patterns,
		   struct recording *rec, struct probe_set *set, struct error *err)
{
	struct strlist kernel = {}, files = {};
	int ret = 0;

	applications_sort_patterns(patterns, &kernel, &files);
	if (kernel.nr || !files.nr)
		ret = select_in_kernel(&catalog->symbols, &kernel, rec, set, err);
	ret = ret ?: applications_select(catalog->applications, &files, rec, set, err);
	probe_set_normalize(set);
	strlist_clear(&kernel);
	strlist_clear(&files);
	return ret;
}

/* A recording mostly has the symbols in their order, which saves hashing each name. */
static int find_function(const struct recording *rec, const struct symbol *symbol, size_t guess)
{
	char *unique = symbol->namesakes ? symbol_unique_name(symbol) : NULL;
	const char *name = unique ?: symbol->name;
	int function = guess < rec->nr_functions && !strcmp(rec->functions[guess].name, name) ?
		       (int)guess : recording_find_function(rec, name);

	free(unique);
	if (function >= 0 && strcmp(rec->functions[function].module ?: "", symbol->module ?: ""))
		return -1;
	return function;
}

static bool bounds_interrupts(const struct symbol *symbol)
{
#ifdef __powerpc64__
	return !strcmp(symbol->name, "irq_enter") || !strcmp(symbol->name, "irq_exit");
#else
	return !strcmp(symbol->name, "irq_enter_rcu") || !strcmp(symbol->name, "irq_exit_rcu");
#endif
}

size_t catalog_sites(const struct catalog *catalog, const struct recording *rec,
		     const struct probe_set *set, bool sampling, struct site **sites)
{
	bool *wanted = xcalloc(rec->nr_functions, sizeof(*wanted));
	size_t nr = 0;

	for (size_t i = 0; i < set->nr; i++)
		wanted[set->functions[i]] = true;

	*sites = NULL;
	for (size_t i = 0; i < catalog->symbols.nr; i++) {
		const struct symbol *symbol = &catalog->symbols.items[i];
		int function = find_function(rec, symbol, i);
		struct site site = { .address = symbol->address, .function = SITE_HIDDEN };

		if (function >= 0 && wanted[function])
			site.function = (uint32_t)function;
		else if (!sampling || !bounds_interrupts(symbol))
			continue;
		*array_push(*sites, nr) = site;
	}
	order_sort(*sites, nr, sizeof(**sites), order_u32);
	free(wanted);
	return nr;
}
