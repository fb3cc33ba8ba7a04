/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_LAYOUT_H
#define FNCOST_RENDER_LAYOUT_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/blame/displacement.h"
#include "analysis/layout/layout.h"

enum order_format {
	ORDER_SYMBOLS,	/* lld's --symbol-ordering-file */
	ORDER_SECTIONS,	/* gold's --section-ordering-file */
	ORDER_SCRIPT,	/* a script for GNU ld's or lld's -T */
	NR_ORDER_FORMATS
};

struct layout_view {
	size_t limit;		/* the rows of each list */
	const char *order_path;	/* where the order was written, or NULL */
	enum order_format order_format;
};

void layout_print_text(FILE *out, const struct layout *layout, const struct layout_view *view);
void layout_print_json(FILE *out, const struct layout *layout, const struct layout_view *view);

/* Parts of the text, which the page has too. The strings that are not const are for free(). */
void layout_print_inputs(FILE *out, const struct layout *layout);
void layout_print_suggestion(FILE *out, const struct layout *layout, const struct layout_view *view);
char *layout_first_shift_words(const struct layout *layout);
char *layout_conflict_names(const struct layout *layout, const struct conflict *c, size_t limit);
char *layout_hazard_words(const struct layout *layout, const struct hazard *hazard);
const char *layout_hazard_title(enum hazard_kind kind);

const char *order_format_name(enum order_format format);
/* The compiler's option for linking with such a file, up to the file's name. */
const char *order_format_option(enum order_format format);
/* The suggested order, by the names that the linker knows. */
struct strlist layout_order_symbols(const struct layout *layout);
void layout_print_order(FILE *out, const struct layout *layout, enum order_format format);

/* The evidence for a cause of the kind "layout". */
const char *displacement_status(const struct displacement *d);
void displacement_print_text(FILE *out, const char *indent, const struct displacement *d);
json_t *displacement_json(const struct displacement *d);

#endif
