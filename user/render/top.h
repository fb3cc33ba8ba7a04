/* SPDX-License-Identifier: GPL-2.0 */
/* The table of "top": lines for a screen or a file, and JSON. */
#ifndef FNCOST_RENDER_TOP_H
#define FNCOST_RENDER_TOP_H

#include <jansson.h>

#include "analysis/profile/api.h"

/* The summary and the headings, which come before the rows. */
#define TOP_HEAD_LINES 3

struct top_view {
	enum rate sort;
	bool reverse;
	const char *baseline;	/* what it is, in a few words */
	size_t first;		/* the rows to show */
	size_t limit;
	size_t width;		/* columns are dropped to leave the names some of it; 0 for all */
};

/* Add the head and the rows to @lines, escaped. A long name may pass the width. */
void top_format(struct strlist *lines, const struct rates *rates, const struct top_view *view);
json_t *top_json(const struct rates *rates, const struct top_view *view);

#endif
