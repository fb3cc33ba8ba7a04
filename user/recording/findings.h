/* SPDX-License-Identifier: GPL-2.0 */
/* What "doctor" found out about a machine. */
#ifndef FNCOST_RECORDING_FINDINGS_H
#define FNCOST_RECORDING_FINDINGS_H

#include <stdbool.h>
#include <stddef.h>

#include "util/api.h"

enum severity {
	FINDING_OK,
	FINDING_WARN,	/* recording works, but tells less */
	FINDING_FAIL,
};

/* It owns only @detail: the other strings are literals. */
struct finding {
	const char *name;
	enum severity severity;
	char *detail;
	const char *fix;	/* or NULL */
};

struct findings {
	struct finding *items;
	size_t nr;
	bool verified;		/* measurements were tried out */
	double resolution_pct;	/* the least change that two boots a side show, or NAN */
};

void findings_add(struct findings *findings, const char *name, enum severity severity,
		  const char *fix, const char *fmt, ...) PRINTF_LIKE(5, 6);
size_t findings_count(const struct findings *findings, enum severity severity);
void findings_clear(struct findings *findings);

#endif
