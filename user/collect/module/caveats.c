// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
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

/* Each function has a line that starts with its name; further lines are indented. */
void caveat_add_shared(struct recording *rec, const struct site *sites, size_t nr_sites)
{
	struct strlist names = {};
	char *text, *rest, *line;
	struct error err;
	bool *ours;

	if (tracefs_read("enabled_functions", &text, &err))
		return;
	ours = xcalloc(rec->nr_functions, sizeof(*ours));
	for (size_t i = 0; i < nr_sites; i++)
		if (sites[i].function != SITE_HIDDEN)
			ours[sites[i].function] = true;

	for (rest = text; (line = strsep(&rest, "\n"));) {
		int function;

		line[strcspn(line, " \t")] = '\0';
		function = recording_find_function(rec, line);
		if (function >= 0 && ours[function])
			strlist_add(&names, line);
	}
	caveat_add_names(rec,
			 "Another tracer was attached to these functions too, so their probes cost more, and they and their callers may lack times",
			 &names);
	strlist_clear(&names);
	free(ours);
	free(text);
}
