// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/blame/contrast.h"

const struct node *contrast_node(const struct contrast *contrast, const struct subject *subject,
				 enum side side)
{
	static const struct node none = { .self_ns = NAN, .inclusive_ns = NAN };
	int function = subject->function[side];

	return function < 0 ? &none : &contrast->graphs[side].nodes[function];
}

struct subject *contrast_subject(const struct contrast *contrast, enum side side,
				 uint32_t function)
{
	int at = contrast->subject_of[side][function];

	return at < 0 ? NULL : &contrast->subjects[at];
}

const struct arc *contrast_arc(const struct contrast *contrast, const struct subject *caller,
			       const struct subject *callee, enum side side)
{
	static const struct arc none;

	return graph_arc(&contrast->graphs[side], caller->function[side],
			 callee->function[side]) ?: &none;
}

double contrast_rate(const struct contrast *contrast, const struct subject *caller,
		     const struct subject *callee, enum side side)
{
	double calls = contrast_node(contrast, caller, side)->calls;

	return calls ? contrast_arc(contrast, caller, callee, side)->calls / calls : 0;
}

const char *contrast_name_on(const struct contrast *contrast, const struct subject *subject,
			     enum side side)
{
	return contrast->graphs[side].rec->functions[subject->function[side]].name;
}

const char *contrast_name(const struct contrast *contrast, const struct subject *subject)
{
	return contrast_name_on(contrast, subject, subject->function[NEW] < 0 ? BASE : NEW);
}

void contrast_clear(struct contrast *contrast)
{
	for (enum side side = BASE; side < NR_SIDES; side++) {
		graph_clear(&contrast->graphs[side]);
		free(contrast->subject_of[side]);
	}
	for (size_t i = 0; i < contrast->nr_subjects; i++)
		free(contrast->subjects[i].changed_calls);
	free(contrast->subjects);
	run_table_clear(&contrast->sides);
}
