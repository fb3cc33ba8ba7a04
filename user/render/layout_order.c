// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "render/layout.h"
#include "util/api.h"

const char *order_format_name(enum order_format format)
{
	static const char *const names[] = { "symbols", "sections", "script" };

	return names[format];
}

const char *order_format_option(enum order_format format)
{
	static const char *const options[] = {
		"-fuse-ld=lld -Wl,--symbol-ordering-file=",
		"-fuse-ld=gold -Wl,--section-ordering-file=",
		"-Wl,-T,",
	};

	return options[format];
}

/* A linker cannot tell namesakes apart, so each name comes once. */
struct strlist layout_order_symbols(const struct layout *l)
{
	struct strlist symbols = {};

	for (size_t k = 0; k < l->suggestion.nr; k++) {
		int function = l->hot[l->suggestion.order[k]].at[NEW].function;
		const char *name = image_function(l->images[NEW], (size_t)function)->name;
		char *symbol = xasprintf("%.*s", (int)strcspn(name, "#"), name);

		if (strlist_find(&symbols, symbol) < 0)
			strlist_add(&symbols, symbol);
		free(symbol);
	}
	return symbols;
}

void layout_print_order(FILE *out, const struct layout *l, enum order_format format)
{
	/* Where -ffunction-sections puts a function. */
	static const char *const kinds[] = { "", ".hot", ".startup", ".unlikely" };
	struct strlist symbols = layout_order_symbols(l);

	if (format == ORDER_SCRIPT)
		fputs("SECTIONS {\n\t.text.ordered : {\n", out);
	for (size_t i = 0; i < symbols.nr; i++) {
		char *name = text_escape(symbols.items[i]);

		if (format == ORDER_SYMBOLS)
			fprintf(out, "%s\n", name);
		for (size_t k = 0; format == ORDER_SECTIONS && k < ARRAY_SIZE(kinds); k++)
			fprintf(out, ".text%s.%s\n", kinds[k], name);
		for (size_t k = 0; format == ORDER_SCRIPT && k < ARRAY_SIZE(kinds); k++)
			fprintf(out, "%s.text%s.%s%s", k ? " " : "\t\t*(", kinds[k], name,
				k + 1 < ARRAY_SIZE(kinds) ? "" : ")\n");
		free(name);
	}
	if (format == ORDER_SCRIPT)
		fputs("\t}\n} INSERT BEFORE .text;\n", out);
	strlist_clear(&symbols);
}
