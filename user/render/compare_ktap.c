// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "render/compare.h"
#include "render/doc/text.h"
#include "util/alloc.h"

static void print_comments(FILE *out, const struct comparison *c)
{
	char *text, *rest;
	size_t size;
	FILE *memory = alloc_checked(open_memstream(&text, &size));

	compare_print_text(memory, c, false);
	fclose(memory);
	for (rest = text; rest && *rest;) {
		const char *line = strsep(&rest, "\n");

		fprintf(out, "#%s%s\n", *line ? " " : "", line);
	}
	free(text);
}

void compare_print_ktap(FILE *out, const struct comparison *c)
{
	const struct decision *r = &c->decision;

	fputs("KTAP version 1\n1..1\n", out);
	print_comments(out, c);
	fprintf(out, "%s 1 no_regression", r->verdict == VERDICT_REGRESSION ? "not ok" : "ok");
	if (r->verdict == VERDICT_INCONCLUSIVE) {
		char *why = text_escape(r->caveat);

		fprintf(out, " # SKIP %s", why);
		free(why);
	}
	fputc('\n', out);
}
