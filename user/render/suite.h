/* SPDX-License-Identifier: GPL-2.0 */
/* The report of "ab --suite". */
#ifndef FNCOST_RENDER_SUITE_H
#define FNCOST_RENDER_SUITE_H

#include "render/compare.h"

struct suite_result {
	struct strlist names;
	const struct comparison *comparisons;	/* one for each */
	const struct lab_result *lab;
};

/* The worst of the workloads'. */
enum verdict suite_verdict(const struct suite_result *suite);

/* @verbose gives text each workload's whole report, as a page always has. */
void suite_print(FILE *out, const struct suite_result *suite, enum doc_format format, bool verbose);
void suite_print_mail(FILE *out, const struct suite_result *suite);
void suite_print_json(FILE *out, const struct suite_result *suite);

#endif
