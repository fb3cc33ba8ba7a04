/* SPDX-License-Identifier: GPL-2.0 */
/* Which commits of a range changed the code that a comparison blames. */
#ifndef FNCOST_LAB_TOUCHES_H
#define FNCOST_LAB_TOUCHES_H

#include "lab/lab.h"

/* From the weakest evidence. */
enum closeness { TOUCHES_FILE, TOUCHES_NAME, TOUCHES_FUNCTION, TOUCHES_LINE, NR_CLOSENESS };

struct touch {
	char *commit;
	size_t cause;		/* its rank */
	enum closeness closeness;
};

/* At most one for each commit and cause, the closest first. */
struct touches {
	struct touch *items;
	size_t nr;
};

/*
 * Among the commits that only one of @base and @new has. Each cause gets those that changed
 * more than its file. The causes should have their lines.
 */
int touches_find(struct touches *touches, const struct tree *tree, const char *base,
		 const char *new, struct causes *causes, struct error *err);
void touches_clear(struct touches *touches);

#endif
