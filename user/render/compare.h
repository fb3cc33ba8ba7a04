/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_COMPARE_H
#define FNCOST_RENDER_COMPARE_H

#include <jansson.h>

#include "analysis/api.h"
#include "render/doc/api.h"

/* @verbose lists every recorded difference in text, as a page always does. */
void compare_print(FILE *out, const struct comparison *comparison, enum doc_format format,
		   bool verbose);
/* The whole story in about 15 lines. */
void compare_print_mail(FILE *out, const struct comparison *comparison);
/* One test, the verdict, which is skipped if inconclusive. The text report is its comments. */
void compare_print_ktap(FILE *out, const struct comparison *comparison);
void compare_print_json(FILE *out, const struct comparison *comparison);

/* Only what may explain a change: the causes, recorded differences and changed counts. */
void compare_add_explanation(struct doc *doc, const struct comparison *comparison);
json_t *compare_explanation_json(const struct comparison *comparison);
/* What more to record, as a sentence for free(); NULL if there is nothing to say. */
char *compare_advice(const struct comparison *comparison);

#endif
