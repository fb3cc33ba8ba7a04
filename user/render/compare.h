/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_COMPARE_H
#define FNCOST_RENDER_COMPARE_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/compare.h"

/* Only what may explain a change: the recorded differences, changed counts and causes. */
void compare_print_explanation(FILE *out, const struct comparison *comparison);
void compare_put_explanation(json_t *object, const struct comparison *comparison);

/* Such as ", confirmed"; or "". */
const char *cause_status_words(const struct cause *cause);
/* @verbose lists every recorded difference. */
void compare_print_text(FILE *out, const struct comparison *comparison, bool verbose);
/* The whole story in about 15 lines. */
void compare_print_mail(FILE *out, const struct comparison *comparison);
void compare_print_json(FILE *out, const struct comparison *comparison);
/* One test, the verdict, which is skipped if inconclusive. The text report is its comments. */
void compare_print_ktap(FILE *out, const struct comparison *comparison);
/* What more to record, as a sentence for free(); NULL if there is nothing to say. */
char *compare_advice(const struct comparison *comparison);

#endif
