// SPDX-License-Identifier: GPL-2.0
/* netperf's classic tables, and what its -o and -k options print. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/benchmarks.h"
#include "util/alloc.h"

static const struct {
	const char *column;
	const char *key;
	const char *metric;
} latencies[] = {
	{ "Mean Latency Microseconds", "MEAN_LATENCY", "latency_avg[us lower]" },
	{ "50th Percentile Latency Microseconds", "P50_LATENCY", "latency_p50[us lower]" },
	{ "90th Percentile Latency Microseconds", "P90_LATENCY", "latency_p90[us lower tail]" },
	{ "99th Percentile Latency Microseconds", "P99_LATENCY", "latency_p99[us lower tail]" },
	{ "Maximum Latency Microseconds", "MAX_LATENCY", "latency_max[us lower info]" },
};

/* netperf prints -1 for what it did not measure. */
static double number(const char *text)
{
	double value;

	return text && line_matches(text, "#", &value) ? value : NAN;
}

static void put_throughput(struct scores *scores, double value, const char *unit)
{
	scores_put(scores, value, "throughput[%.*s rate]", (int)strcspn(unit, " [],"), unit);
}

static void put_fields(const struct facts *fields, struct scores *scores)
{
	put_throughput(scores, number(facts_get(fields, "Throughput") ?: facts_get(fields, "THROUGHPUT")),
		       facts_get(fields, "Throughput Units") ?: facts_get(fields, "THROUGHPUT_UNITS") ?: "");
	for (size_t i = 0; i < ARRAY_SIZE(latencies); i++)
		scores_put(scores, number(facts_get(fields, latencies[i].column) ?:
					  facts_get(fields, latencies[i].key)),
			   "%s", latencies[i].metric);
}

/* The header's lines are joined, since a mail or a terminal may have wrapped it. */
static void read_csv(const struct strlist *header, const char *row, struct facts *fields)
{
	char *joined = strlist_join(header, " ");
	struct strlist names = {}, values = {};

	strlist_split(&names, joined, ',');
	strlist_split(&values, row, ',');
	for (size_t i = 0; i < names.nr && i < values.nr; i++)
		facts_set(fields, names.items[i], values.items[i]);
	strlist_clear(&names);
	strlist_clear(&values);
	free(joined);
}

/* In every classic table, the first two numbers with a point are the time and the throughput. */
static double table_throughput(const char *row)
{
	const char *point = strchr(row, '.');

	point = point ? strchr(point + 1, '.') : NULL;
	if (!point || row[strspn(row, "0123456789.- \t")])
		return NAN;
	while (point > row && isdigit((unsigned char)point[-1]))
		point--;
	return number(point);
}

/* Reads the test whose banner is line @i, and returns the line after it. */
static size_t read_test(const struct strlist *lines, size_t i, struct scores *scores)
{
	const char *unit = strcasestr(lines->items[i], "RESPONSE") ? "Trans/s" : "";
	struct strlist header = {};
	struct facts fields = {};
	double throughput = NAN;

	for (i++; i < lines->nr && !strstr(lines->items[i], " TEST from "); i++) {
		const char *line = lines->items[i], *equals = strchr(line, '=');

		if (header.nr && !isnan(number(line))) {
			read_csv(&header, line, &fields);
			strlist_clear(&header);
		} else if (equals) {
			char *key = xasprintf("%.*s", (int)(equals - line), line);

			facts_set(&fields, key, equals + 1);
			free(key);
		} else if (header.nr || strchr(line, ',') || !strcmp(line, "Throughput")) {
			strlist_add(&header, line);
		} else if (!*unit && strstr(line, "10^")) {
			unit = strstr(line, "10^");
		} else if (!isnan(table_throughput(line))) {
			/* UDP has a second row, of what arrived. */
			throughput = table_throughput(line);
		}
	}
	put_throughput(scores, throughput, unit);
	put_fields(&fields, scores);
	facts_clear(&fields);
	strlist_clear(&header);
	return i;
}

void read_netperf(const struct strlist *lines, struct scores *scores)
{
	for (size_t i = 0; i < lines->nr;)
		i = strstr(lines->items[i], " TEST from ") ? read_test(lines, i, scores) : i + 1;
}
