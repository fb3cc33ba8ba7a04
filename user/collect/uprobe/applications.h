/* SPDX-License-Identifier: GPL-2.0 */
/* The programs and libraries that -f FILE:GLOB names, and their functions in a recording. */
#ifndef FNCOST_COLLECT_UPROBE_APPLICATIONS_H
#define FNCOST_COLLECT_UPROBE_APPLICATIONS_H

#include "collect/module/api.h"
#include "collect/uprobe/binary.h"
#include "recording/api.h"

/* All zeros is none. It serves one recording. */
struct applications {
	struct binary *binaries;
	size_t nr;
};

/* The uprobes for some functions: sites[i] is uprobes[i]. */
struct application_sites {
	struct site *sites;
	struct session_uprobe *uprobes;
	size_t nr;
	struct strlist refused;		/* functions that a uprobe would break */
	struct strlist looping;		/* and those whose calls it could not count */
};

/* Split @patterns at their commas, and add each to one of the lists. */
void applications_sort_patterns(const struct strlist *patterns, struct strlist *kernel,
				struct strlist *files);
bool applications_named(const struct strlist *patterns);
/* Whether @patterns leave the choice of functions to the survey. */
bool applications_have_wildcard(const struct strlist *patterns);

/* Add what @patterns, each FILE:GLOB, select to @rec and to @set. */
int applications_select(struct applications *apps, const struct strlist *patterns,
			struct recording *rec, struct probe_set *set, struct error *err);
/* @host is the only program in scope, or NULL if that is not known. */
void applications_sites(const struct applications *apps, const struct recording *rec,
			const struct probe_set *set, bool sampling, const char *host,
			struct application_sites *out);
/* Fails if a file has changed since it was read. */
int applications_check(const struct applications *apps, struct error *err);
/* Add the build IDs to the facts of @boot. Fails if the first boot has others. */
int applications_describe(const struct applications *apps, struct recording *rec, size_t boot,
			  struct error *err);
void applications_clear(struct applications *apps);

#endif
