// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/doc/api.h"
#include "render/folded.h"

static void print_name(FILE *out, const struct function *function)
{
	char *name = text_escape(function ? function->name : "[other]");

	for (const char *c = name; *c; c++)
		fputc(*c == ';' || *c == ' ' ? '_' : *c, out);
	free(name);
}

void folded_print(FILE *out, const struct stacks *stacks)
{
	double carry_ns = 0;	/* so that rounding leaves the total alone */

	for (size_t i = 0; i < stacks->nr; i++) {
		const struct function *path[STACKS_MAX_DEPTH];
		double ns = floor(stacks->frames[i].self_ns + carry_ns + 0.5);
		size_t depth = 0;

		carry_ns += stacks->frames[i].self_ns - ns;
		if (!(ns > 0))
			continue;
		for (int frame = (int)i; frame >= 0; frame = stacks->frames[frame].parent)
			path[depth++] = stacks->frames[frame].function;
		while (depth--) {
			print_name(out, path[depth]);
			fputc(depth ? ';' : ' ', out);
		}
		fprintf(out, "%.0f\n", ns);
	}
}
