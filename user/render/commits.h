/* SPDX-License-Identifier: GPL-2.0 */
/* What ab and bisect add to a report. A commit is given as "HASH SUBJECT". */
#ifndef FNCOST_RENDER_COMMITS_H
#define FNCOST_RENDER_COMMITS_H

#include "render/compare.h"

/* A row of "ab --each". */
struct patch_result {
	char *commit;
	const char *workload;			/* of a suite, or NULL */
	const struct comparison *comparison;	/* with its parent, or NULL */
	char *failure;				/* why there is none */
};

/* As a mail cites it, for free(). */
char *commit_cite(const char *commit);
const char *commit_subject(const char *commit);

/* These do nothing for a comparison of files. */
void commits_add_bisected(struct doc *doc, const struct comparison *comparison);
void commits_add_trailers(struct doc *doc, const struct comparison *comparison);

void commits_add_totals(struct doc *doc, const struct lab_result *totals);

void patches_print(FILE *out, const struct patch_result *results, size_t nr,
		   const struct lab_result *totals, enum doc_format format);
void patches_print_json(FILE *out, const struct patch_result *results, size_t nr,
			const struct lab_result *totals);

#endif
