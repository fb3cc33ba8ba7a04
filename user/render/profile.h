/* SPDX-License-Identifier: GPL-2.0 */
/* The reports of "stat" and "report". */
#ifndef FNCOST_RENDER_PROFILE_H
#define FNCOST_RENDER_PROFILE_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/profile/overview.h"
#include "analysis/profile/profile.h"

/* What was recorded, where, and in which runs. */
void profile_print_overview(FILE *out, const struct recording *rec,
			    const struct overview *overview);
/* At most @limit rows of each table, which is sorted by the key @sort. */
void profile_print_tables(FILE *out, const struct profile *profile, const char *sort, size_t limit);
/* The ledger, the probes' cost, what is missing, and the recording's notes. */
void profile_print_notes(FILE *out, const struct profile *profile,
			 const struct overview *overview);

json_t *profile_json(const struct profile *profile, const struct overview *overview);

#endif
