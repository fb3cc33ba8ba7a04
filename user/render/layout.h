/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_LAYOUT_H
#define FNCOST_RENDER_LAYOUT_H

#include "analysis/layout/api.h"
#include "render/doc/api.h"

enum order_format {
	ORDER_SYMBOLS,	/* lld's --symbol-ordering-file */
	ORDER_SECTIONS,	/* gold's --section-ordering-file */
	ORDER_SCRIPT,	/* a script for GNU ld's or lld's -T */
	NR_ORDER_FORMATS
};

struct layout_view {
	size_t limit;		/* the rows of each list in text */
	const char *order_path;	/* where the order was written, or NULL */
	enum order_format order_format;
};

void layout_print(FILE *out, const struct layout *layout, const struct layout_view *view,
		  enum doc_format format);
void layout_print_json(FILE *out, const struct layout *layout, const struct layout_view *view);

const char *order_format_name(enum order_format format);
/* The compiler's option for linking with such a file, up to the file's name. */
const char *order_format_option(enum order_format format);
/* The suggested order, by the names that the linker knows. */
struct strlist layout_order_symbols(const struct layout *layout);
void layout_print_order(FILE *out, const struct layout *layout, enum order_format format);

#endif
