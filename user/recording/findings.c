// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "recording/findings.h"
#include "util/api.h"

void findings_add(struct findings *findings, const char *name, enum severity severity,
		  const char *fix, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	*array_push(findings->items, findings->nr) =
		(struct finding){ name, severity, xvasprintf(fmt, args), fix };
	va_end(args);
}

size_t findings_count(const struct findings *findings, enum severity severity)
{
	size_t nr = 0;

	for (size_t i = 0; i < findings->nr; i++)
		nr += findings->items[i].severity == severity;
	return nr;
}

void findings_clear(struct findings *findings)
{
	for (size_t i = 0; i < findings->nr; i++)
		free(findings->items[i].detail);
	free(findings->items);
	*findings = (struct findings){};
}
