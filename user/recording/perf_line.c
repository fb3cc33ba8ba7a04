// SPDX-License-Identifier: GPL-2.0
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recording/lines.h"
#include "recording/perf_line.h"
#include "util/alloc.h"

#define MAX_FIELDS 48
#define MAX_LINE 4096

static bool is_number(const char *field)
{
	return !isnan(lines_amount(field));
}

/* Or "<not counted>" or "<not supported>". */
static bool is_value(const char *field)
{
	return is_number(field) || !strncasecmp(field, "<not", 4);
}

static double json_amount(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	if (json_is_number(value))
		return json_number_value(value) >= 0 ? json_number_value(value) : NAN;
	return lines_amount(json_string_value(value) ?: "");
}

static const char *json_word(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

static enum perf_line_kind read_object(const json_t *object, struct perf_line *line)
{
	static const char *const places[] = {
		"cpu", "core", "cache", "cluster", "die", "socket", "node", "thread", "cgroup",
	};

	if (!json_object_get(object, "counter-value"))
		return json_object_get(object, "event") ? PERF_LINE_BROKEN : PERF_LINE_OTHER;
	line->value = json_amount(object, "counter-value");
	if (!*json_word(object, "event") ||
	    (isnan(line->value) && !is_value(json_word(object, "counter-value"))))
		return PERF_LINE_BROKEN;
	line->interval_s = fmax(json_amount(object, "interval"), json_amount(object, "timestamp"));
	line->running_ns = json_amount(object, "event-runtime");
	line->running_pct = json_amount(object, "pcnt-running");
	line->averaged = json_object_get(object, "variance");
	snprintf(line->unit, sizeof(line->unit), "%s", json_word(object, "unit"));
	snprintf(line->event, sizeof(line->event), "%s", json_word(object, "event"));
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		size_t used = strlen(line->place);

		snprintf(line->place + used, sizeof(line->place) - used, "%s",
			 json_word(object, places[i]));
	}
	return PERF_LINE_COUNT;
}

static enum perf_line_kind parse_json(const char *text, struct perf_line *line)
{
	char *copy = xstrdup(text), *derived = strstr(copy, "\"metric-value\"");
	enum perf_line_kind kind = PERF_LINE_BROKEN;
	json_t *object = json_loads(copy, JSON_DECODE_INT_AS_REAL, NULL);

	/* Some versions print a bare nan there. */
	if (!object && derived && strchr(derived, '}')) {
		memcpy(derived, "\"\":0}", sizeof("\"\":0}"));
		object = json_loads(copy, JSON_DECODE_INT_AS_REAL, NULL);
	}
	if (object)
		kind = read_object(object, line);
	else if (!strstr(text, "counter-value") && !strstr(text, "interval"))
		kind = PERF_LINE_OTHER;
	json_decref(object);
	free(copy);
	return kind;
}

struct fields {
	char text[MAX_LINE];
	const char *items[MAX_FIELDS];
	size_t nr;
	char separator;
};

/* perf quotes nothing, but a spreadsheet that saves the file again may. */
static void split(struct fields *fields, const char *text, char separator)
{
	char *to = fields->text;
	bool quoted = false;

	fields->separator = separator;
	fields->items[0] = to;
	fields->nr = 1;
	for (const char *at = text; *at && at < text + MAX_LINE - 1; at++) {
		bool in_value = at - text >= 4 && !strncmp(at - 4, "<not ", 5);

		if (*at == '"') {
			quoted = !quoted;
		} else if (*at == separator && !quoted && !in_value) {
			if (fields->nr == MAX_FIELDS)
				break;
			while (to > fields->items[fields->nr - 1] && to[-1] == ' ')
				to--;
			*to++ = '\0';
			fields->items[fields->nr++] = to;
		} else if (*at != ' ' || to > fields->items[fields->nr - 1]) {
			*to++ = *at;
		}
	}
	*to = '\0';
}

/* What comes before the value: [TIME] [PLACE [CPUS]]. */
static bool read_prefix(const struct fields *fields, size_t end, struct perf_line *line)
{
	const char *const *items = fields->items;
	size_t at = 0;

	if (at < end && is_number(items[at]) && strpbrk(items[at], ".,"))
		line->interval_s = lines_amount(items[at++]);
	else if (at < end && !strcmp(items[at], "summary"))
		at++;
	if (at < end && *items[at] && !is_number(items[at])) {
		snprintf(line->place, sizeof(line->place), "%s", items[at++]);
		at += at < end && is_number(items[at]);
	}
	return at == end;
}

/* [PREFIX] VALUE UNIT EVENT [VARIANCE%] RUNNING_NS RUNNING_PCT; EVENT may hold separators. */
static bool read_fields(const struct fields *fields, struct perf_line *line)
{
	const char *const *items = fields->items;
	size_t value = 0, running, end, used = 0;

	while (value + 4 < fields->nr && (!is_value(items[value]) || is_value(items[value + 1]) ||
					  is_value(items[value + 2])))
		value++;
	for (running = value + 3; running + 1 < fields->nr; running++)
		if (is_number(items[running]) && lines_amount(items[running + 1]) <= 100)
			break;
	if (running + 1 >= fields->nr || !*items[value + 2] || !read_prefix(fields, value, line))
		return false;
	line->averaged = running > value + 3 && strchr(items[running - 1], '%');
	line->value = lines_amount(items[value]);
	line->running_ns = lines_amount(items[running]);
	line->running_pct = lines_amount(items[running + 1]);
	snprintf(line->unit, sizeof(line->unit), "%s", items[value + 1]);
	end = running - line->averaged;
	for (size_t i = value + 3; i < end; i++)
		if (*items[i] >= '0' && *items[i] <= '9')
			return false;
	for (size_t i = value + 2; i < end && used < sizeof(line->event); i++)
		used += (size_t)snprintf(line->event + used, sizeof(line->event) - used, "%.*s%s",
					 i > value + 2, &fields->separator, items[i]);
	return true;
}

/* A count that is cut short or garbled starts as one does, and names an event. */
static bool looks_like_count(const struct fields *fields)
{
	size_t empty = 0;

	for (size_t i = 0; i < fields->nr && i < 6; i++)
		empty += !*fields->items[i];
	/* A second derived figure has a line of its own, with the first fields empty. */
	return fields->separator != ' ' && fields->nr >= 2 && empty < 3 &&
	       (is_value(fields->items[0]) || (fields->nr >= 5 && !strchr(fields->items[0], ' ')));
}

enum perf_line_kind perf_line_parse(const char *text, struct perf_line *line)
{
	static const struct perf_line empty = { .interval_s = NAN };
	enum perf_line_kind kind = PERF_LINE_OTHER;
	struct fields fields;

	*line = empty;
	if (*text == '{')
		return parse_json(text, line);
	for (const char *separator = ";\t|, "; *text != '#' && *separator; separator++) {
		if (!strchr(text, *separator))
			continue;
		split(&fields, text, *separator);
		*line = empty;
		if (read_fields(&fields, line))
			return PERF_LINE_COUNT;
		if (looks_like_count(&fields))
			kind = PERF_LINE_BROKEN;
	}
	return kind;
}
