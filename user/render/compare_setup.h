/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of compare's reports that say what ran, on what, and what differed there. */
#ifndef FNCOST_RENDER_COMPARE_SETUP_H
#define FNCOST_RENDER_COMPARE_SETUP_H

#include "render/compare.h"

/* These are for free(), or NULL if the file does not say. The workload and the CPU are BASE's. */
char *compare_workload(const struct comparison *comparison);
char *compare_kernel(const struct comparison *comparison, enum side side);
char *compare_cpu(const struct comparison *comparison);
/* Print such a @text, if there is one, and free it. */
void compare_print_named(FILE *out, const char *label, char *text);

void compare_print_sides(FILE *out, const struct comparison *comparison);
/* Without @all, those that come in numbers are only counted. */
void compare_print_differences(FILE *out, const struct differences *differences, bool all);

#endif
