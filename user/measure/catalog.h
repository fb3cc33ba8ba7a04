/* SPDX-License-Identifier: GPL-2.0 */
/* Where the functions of a recording are in the running kernel, as modules come and go. */
#ifndef FNCOST_MEASURE_CATALOG_H
#define FNCOST_MEASURE_CATALOG_H

#include "collect/module/api.h"
#include "collect/uprobe/api.h"

struct catalog {
	struct symbols symbols;
	struct strlist modules;		/* "name inode", when the symbols were read */
	struct applications *applications;	/* those that have been selected from */
};

int catalog_open(struct catalog *catalog, struct error *err);
/* Whether a module has come or gone since the symbols were read. @added gets those that came. */
bool catalog_is_stale(const struct catalog *catalog, struct strlist *added);
/* Read the kernel's symbols again. */
int catalog_refresh(struct catalog *catalog, struct error *err);
void catalog_close(struct catalog *catalog);

/*
 * Add the functions that @patterns select (see filter.h and applications.h) to
 * @rec and to @set, which is empty.
 */
int catalog_select(const struct catalog *catalog, const struct strlist *patterns,
		   struct recording *rec, struct probe_set *set, struct error *err);
/*
 * A site for each function of @set that the kernel has now, in the same order.
 * With @sampling, the two that bound an interrupt are always among them.
 */
size_t catalog_sites(const struct catalog *catalog, const struct recording *rec,
		     const struct probe_set *set, bool sampling, struct site **sites);

#endif
