/* SPDX-License-Identifier: GPL-2.0 */
/* All text goes into a page or its charts through these. */
#ifndef FNCOST_RENDER_DOC_HTML_H
#define FNCOST_RENDER_DOC_HTML_H

#include "render/doc/text.h"

/* Safe between tags and in a quoted attribute. */
void html_escape(FILE *out, const char *s);
/* @tag may go on with attributes, and is the one exception: it has to be a literal. */
void html_element(FILE *out, const char *tag, const char *fmt, ...) PRINTF_LIKE(3, 4);

#endif
