// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "render/doc/text.h"
#include "render/json.h"
#include "render/layout.h"

void displacement_print_text(FILE *out, const char *indent, const struct displacement *d)
{
	text_wrap(out, indent,
		  "moved by %+" PRId64 " bytes, with the same calls and instructions: see 'fncost layout'",
		  d->bytes);
	if (d->event)
		text_wrap(out, indent, "%s: %s -> %s a call", d->event,
			  text_short(d->event_per_call[BASE]).s,
			  text_short(d->event_per_call[NEW]).s);
	else
		text_wrap(out, indent, "%s: record both with -e cycles,instructions -e " FRONT_END_EVENTS,
			  d->events_recorded ? "none of the front-end events that were recorded rose" :
					       "no front-end event was recorded");
}

const char *displacement_status(const struct displacement *d)
{
	return d->event ? "confirmed" : "suspected";
}

json_t *displacement_json(const struct displacement *d)
{
	json_t *object = json_object();
	struct strlist events = {};

	if (!d->event)
		strlist_split(&events, FRONT_END_EVENTS, ',');
	json_put_text(object, "status", displacement_status(d));
	json_put_number(object, "moved_bytes", (double)d->bytes);
	json_put_text(object, "event", d->event);
	json_put(object, "event_per_call",
		 json_pair(d->event_per_call[BASE], d->event_per_call[NEW]));
	json_put(object, "events_to_record", json_texts(&events));
	strlist_clear(&events);
	return object;
}
