// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "util/alloc.h"
#include "util/suggest.h"

#define MAX_SUGGESTIONS 3

/* Levenshtein's, without regard to case. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t length = strlen(b), *row = xcalloc(length + 1, sizeof(*row)), distance;

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t changed = diagonal + (tolower((unsigned char)*a) !=
						     tolower((unsigned char)b[j - 1]));

			diagonal = row[j];
			row[j] = MIN(row[j], row[j - 1]) + 1;
			row[j] = MIN(row[j], changed);
		}
	}
	distance = row[length];
	free(row);
	return distance;
}

char *suggest_names(const char *typed, const struct strlist *known)
{
	size_t length = strlen(typed), limit = MIN(1 + length / 4, 4), best = SIZE_MAX, nr = 0;
	const char *near[MAX_SUGGESTIONS];

	for (size_t i = 0; i < known->nr; i++) {
		size_t distance = edit_distance(typed, known->items[i]);

		/* A name that only contains what was typed ranks below any slip of the finger. */
		if (distance > limit && (length < 3 || !strcasestr(known->items[i], typed)))
			continue;
		distance = MIN(distance, limit + 1);
		if (distance < best) {
			best = distance;
			nr = 0;
		}
		if (distance == best && nr < MAX_SUGGESTIONS)
			near[nr++] = known->items[i];
	}
	if (nr == 3)
		return xasprintf("%s, %s or %s", near[0], near[1], near[2]);
	if (nr == 2)
		return xasprintf("%s or %s", near[0], near[1]);
	return nr ? xstrdup(near[0]) : NULL;
}
