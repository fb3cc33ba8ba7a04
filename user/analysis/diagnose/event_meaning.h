/* SPDX-License-Identifier: GPL-2.0 */
/* What an event is a sign of, told from its name. */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_EVENT_MEANING_H
#define FNCOST_ANALYSIS_DIAGNOSE_EVENT_MEANING_H

#include "recording/api.h"

enum topic {
	TOPIC_OTHER,
	TOPIC_CYCLES,
	TOPIC_INSTRUCTIONS,
	TOPIC_SHARING,
	TOPIC_NUMA,
	TOPIC_DCACHE,
	TOPIC_ICACHE,
	TOPIC_TLB,
	TOPIC_BRANCHES,
	TOPIC_FAULTS,
	NR_TOPICS
};

struct event_meaning {
	enum topic topic;
	double cycles;		/* roughly what one costs; it only weighs events against each other */
	const char *patterns;
};

/*
 * Knows perf's, libpfm4's, PAPI's and cachegrind's names. Any other is TOPIC_OTHER.
 * @machine is where it was counted, or NULL.
 */
const struct event_meaning *event_meaning(const char *name, const struct facts *machine);

#endif
