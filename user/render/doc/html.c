// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "render/doc/html.h"

void html_escape(FILE *out, const char *s)
{
	char *safe = text_escape(s);

	for (const char *c = safe; *c; c++) {
		if (strchr("<>&\"'", *c))
			fprintf(out, "&#%d;", *c);
		else
			fputc(*c, out);
	}
	free(safe);
}

void html_element(FILE *out, const char *tag, const char *fmt, ...)
{
	char *text = TEXT_OF_ARGUMENTS(fmt);

	fprintf(out, "<%s>", tag);
	html_escape(out, text);
	fprintf(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
	free(text);
}
