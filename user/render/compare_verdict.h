/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of compare's reports that give the verdict and its evidence. */
#ifndef FNCOST_RENDER_COMPARE_VERDICT_H
#define FNCOST_RENDER_COMPARE_VERDICT_H

#include "render/compare.h"
#include "render/json.h"

/* "regression, +5.1% (+4.8% to +5.5%)", for free(), and the sentences that go with it. */
char *compare_verdict_words(const struct comparison *comparison);
struct strlist compare_grounds(const struct comparison *comparison);
void compare_print_verdict(FILE *out, const struct comparison *comparison);
void compare_print_figures(FILE *out, const struct comparison *comparison);
void compare_put_verdict(json_t *root, const struct comparison *comparison);
/* Give @object the change_pct, interval_pct and p of @log_ratio, and return it. */
json_t *compare_put_change(json_t *object, struct estimate log_ratio);

#endif
