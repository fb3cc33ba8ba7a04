/* SPDX-License-Identifier: GPL-2.0 */
/* The front end of a core, as far as the placement of code matters to it. */
#ifndef FNCOST_ANALYSIS_LAYOUT_ICACHE_H
#define FNCOST_ANALYSIS_LAYOUT_ICACHE_H

#include "recording/api.h"
#include "util/api.h"

struct icache {
	const char *cpu;	/* the well-known core, or NULL */
	const char *source;	/* of the next three: "--icache", "--cpu", "recording", "default" */
	unsigned int size;	/* bytes, like @line, @fetch and @page */
	unsigned int ways;
	unsigned int line;
	unsigned int fetch;	/* the aligned block that is fetched or decoded at once */
	unsigned int page;
	bool jcc_erratum;	/* it has it, or may have */
};

static inline unsigned int icache_sets(const struct icache *icache)
{
	return icache->size / icache->ways / icache->line;
}

/* What most cores of @arch have; it may be NULL. */
struct icache icache_default(const char *arch);
/* Each of these replaces what it knows of, and nothing after an error. */
int icache_of_cpu(struct icache *icache, const char *name, struct error *err);
/* "SIZE,WAYS,LINE", as in "32K,8,64". */
int icache_parse(struct icache *icache, const char *text, struct error *err);
/* Returns whether @rec has a geometry that can be used. */
bool icache_of_recording(struct icache *icache, const struct recording *rec);

#endif
