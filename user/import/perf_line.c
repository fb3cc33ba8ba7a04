// SPDX-License-Identifier: GPL-2.0
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/lines.h"
#include "import/perf_line.h"
#include "util/api.h"

#define MAX_FIELDS 48
#define MAX_LINE 4096
#define DIGITS "0123456789"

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
		"cpu", "core", "cache", "cluster", "die", "socket", "node", "thread",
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
	snprintf(line->cgroup, sizeof(line->cgroup), "%s", json_word(object, "cgroup"));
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
	const char *separator;
};

/* perf quotes nothing, but a spreadsheet that saves the file again may. */
static void split(struct fields *fields, const char *text, const char *separator)
{
	size_t length = strlen(separator);
	char *to = fields->text;
	bool quoted = false;

	fields->separator = separator;
	fields->items[0] = to;
	fields->nr = 1;
	for (const char *at = text; *at && at < text + MAX_LINE - 1; at++) {
		bool in_value = at - text >= 4 && !strncmp(at - 4, "<not ", 5);

		if (*at == '"') {
			quoted = !quoted;
		} else if (!strncmp(at, separator, length) && !quoted && !in_value) {
			if (fields->nr == MAX_FIELDS)
				break;
			while (to > fields->items[fields->nr - 1] && to[-1] == ' ')
				to--;
			*to++ = '\0';
			fields->items[fields->nr++] = to;
			at += length - 1;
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

/* EVENT [CGROUP], in the fields from @at up to @end. perf does not quote a separator in EVENT. */
static bool read_names(const struct fields *fields, size_t at, size_t end, struct perf_line *line)
{
	/* Other separators can only be between the slashes of "pmu/a=1,b=2/". */
	bool anywhere = !fields->separator[1] && strchr(":/-_=", *fields->separator);
	size_t used = 0, slashes = 0;

	for (size_t i = at; i < end; i++) {
		const char *item = fields->items[i];

		if (i > at && is_number(item))
			return false;
		if (i > at && i + 1 == end && !anywhere && slashes % 2 == 0)
			snprintf(line->cgroup, sizeof(line->cgroup), "%s", item);
		else if (used < sizeof(line->event))
			used += (size_t)snprintf(line->event + used, sizeof(line->event) - used,
						 "%s%s", i > at ? fields->separator : "", item);
		for (; *item; item++)
			slashes += *item == '/';
	}
	return true;
}

/* [PREFIX] VALUE UNIT EVENT [CGROUP] [VARIANCE%] RUNNING_NS RUNNING_PCT */
static bool read_fields(const struct fields *fields, struct perf_line *line)
{
	const char *const *items = fields->items;
	size_t value = 0, running;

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
	return read_names(fields, value + 2, running - line->averaged, line);
}

/* A count that is cut short or garbled starts as one does, and names an event. */
static bool looks_like_count(const struct fields *fields)
{
	size_t empty = 0;

	for (size_t i = 0; i < fields->nr && i < 6 && empty < 3; i++)
		empty = *fields->items[i] ? 0 : empty + 1;
	/* A second derived figure has a line of its own, with no value, unit or event. */
	return *fields->separator != ' ' && fields->nr >= 2 && empty < 3 &&
	       (is_value(fields->items[0]) || (fields->nr >= 5 && !strchr(fields->items[0], ' ')));
}

static enum perf_line_kind parse_with(const char *text, const char *separator,
				      struct perf_line *line)
{
	struct fields fields;

	*line = (struct perf_line){ .interval_s = NAN };
	if (!*separator || !strstr(text, separator))
		return PERF_LINE_OTHER;
	split(&fields, text, separator);
	if (read_fields(&fields, line))
		return PERF_LINE_COUNT;
	return looks_like_count(&fields) ? PERF_LINE_BROKEN : PERF_LINE_OTHER;
}

/* -x takes any string. It is what stands between the running time and its share, "100.00". */
static void find_separator(const char *text, char separator[static PERF_SEPARATOR_SIZE])
{
	*separator = '\0';
	for (const char *at = text; (at = strpbrk(at, DIGITS)) && at < text + MAX_LINE;) {
		const char *gap = at + strspn(at, DIGITS), *share = gap + strcspn(gap, DIGITS);
		const char *mark = share + strspn(share, DIGITS);

		if (share - gap < PERF_SEPARATOR_SIZE && mark - share <= 3 && *gap != '.' && *mark &&
		    strchr(".,", *mark) && strspn(mark + 1, DIGITS) == 2 &&
		    (!mark[3] || !strncmp(mark + 3, gap, (size_t)(share - gap)))) {
			snprintf(separator, PERF_SEPARATOR_SIZE, "%.*s", (int)(share - gap), gap);
			return;
		}
		at = share;
	}
}

enum perf_line_kind perf_line_parse(const char *text, char separator[static PERF_SEPARATOR_SIZE],
				    struct perf_line *line)
{
	char known[PERF_SEPARATOR_SIZE], found[PERF_SEPARATOR_SIZE];
	const char *const tries[] = { known, ";", "\t", "|", ",", " ", found };
	bool broken = false;

	*line = (struct perf_line){ .interval_s = NAN };
	if (*text == '{')
		return parse_json(text, line);
	memcpy(known, separator, sizeof(known));
	find_separator(text, found);
	for (size_t i = 0; *text != '#' && i < ARRAY_SIZE(tries); i++) {
		enum perf_line_kind kind = parse_with(text, tries[i], line);

		if (kind == PERF_LINE_COUNT) {
			snprintf(separator, PERF_SEPARATOR_SIZE, "%s", tries[i]);
			return kind;
		}
		broken |= kind == PERF_LINE_BROKEN && tries[i] != found;
	}
	return broken ? PERF_LINE_BROKEN : PERF_LINE_OTHER;
}
