/* SPDX-License-Identifier: GPL-2.0 */
/* What each column of a Series CSV is for, and the order of its rows in time. */
#ifndef FNCOST_IMPORT_SERIES_COLUMNS_H
#define FNCOST_IMPORT_SERIES_COLUMNS_H

#include "import/sheet.h"

enum series_role {
	SERIES_VALUES,
	SERIES_LABELS,		/* one at most */
	SERIES_KEY,		/* says which benchmark a row is of */
	SERIES_UNIT,		/* one at most */
	SERIES_OTHER_LABELS,	/* left out, like the rest */
	SERIES_TEXT,
	SERIES_NOTHING,
};

struct series_columns {
	enum series_role *roles;
	int labels;		/* or -1 */
	int unit;		/* or -1 */
	size_t nr_keys;
	size_t nr_values;
	size_t *order;		/* of the rows below the header, counted from 0: the oldest first */
};

/* Says in @notes what is left out or reordered. */
void series_columns_init(struct series_columns *columns, const struct sheet *sheet,
			 struct strlist *notes);
void series_columns_clear(struct series_columns *columns);

#endif
