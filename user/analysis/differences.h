/* SPDX-License-Identifier: GPL-2.0 */
/* All that two recordings say about how they were made, where it is not the same. */
#ifndef FNCOST_ANALYSIS_DIFFERENCES_H
#define FNCOST_ANALYSIS_DIFFERENCES_H

#include "recording/api.h"

struct difference {
	char *key;	/* a fact's, or "command", "param", "filter", "event", "--OPTION" */
	char *base;	/* NULL if it is not set; the values of several boots are joined by " | " */
	char *new;
	bool unknown;	/* they are equal but for what was hidden on different machines */
};

struct differences {
	struct difference *items;
	size_t nr;
	bool same_build;
};

void differences_find(struct differences *out, const struct recording *base,
		      const struct recording *new);
/* For certain. */
bool differences_have(const struct differences *differences, const char *key);
void differences_clear(struct differences *differences);

#endif
