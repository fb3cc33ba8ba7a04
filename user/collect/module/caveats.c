// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "collect/module/caveats.h"
#include "util/api.h"

#define NAMES_SHOWN 4

void caveat_add(struct recording *rec, const char *fmt, ...)
{
	va_list args;
	char *note;

	va_start(args, fmt);
	note = xvasprintf(fmt, args);
	va_end(args);
	if (strlist_find(&rec->notes, note) < 0)
		strlist_add(&rec->notes, note);
	free(note);
}

void caveat_add_names(struct recording *rec, const char *what, const struct strlist *names)
{
	struct strlist shown = { names->items, names->nr > NAMES_SHOWN ? NAMES_SHOWN : names->nr };
	char *list = strlist_join(&shown, ", ");

	if (names->nr > shown.nr)
		caveat_add(rec, "%s: %s and %zu more.", what, list, names->nr - shown.nr);
	else if (names->nr)
		caveat_add(rec, "%s: %s.", what, list);
	free(list);
}

void caveat_add_sites(struct recording *rec, const struct session *session,
		      enum fncost_site_state state, const char *what)
{
	struct strlist names = {};

	for (const struct site *site = session->sites; site < session->sites + session->nr_sites;
	     site++)
		if (site->function != SITE_HIDDEN && site->state == state)
			strlist_add(&names, rec->functions[site->function].name);
	caveat_add_names(rec, what, &names);
	strlist_clear(&names);
}
