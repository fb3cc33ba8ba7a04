/* SPDX-License-Identifier: GPL-2.0 */
/* The reports of "stat" and "report". */
#ifndef FNCOST_RENDER_PROFILE_H
#define FNCOST_RENDER_PROFILE_H

#include <jansson.h>

#include "analysis/profile/api.h"
#include "render/doc/api.h"

/* The rows are sorted by the key @sort, and text has at most @limit of each table. */
void profile_print(FILE *out, const struct profile *profile, const struct overview *overview,
		   enum doc_format format, const char *sort, size_t limit);
/* Its part about the functions: the finding, the charts and the tables. */
void profile_add_functions(struct doc *doc, const struct profile *profile, const char *sort,
			   size_t limit);

json_t *profile_json(const struct profile *profile, const struct overview *overview);

#endif
