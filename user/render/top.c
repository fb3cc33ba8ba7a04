// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "render/doc/api.h"
#include "render/json.h"
#include "render/top.h"
#include "util/api.h"

#define CELL_WIDTH	8
#define NAME_WIDTH	22

static const struct column {
	const char *heading;
	const char *json_key;
	number_format format;
} columns[NR_RATES] = {
	[RATE_SELF_PCT]		= { "SELF", "self_cpu_pct", text_percent },
	[RATE_TOTAL_PCT]	= { "TOTAL", "total_cpu_pct", text_percent },
	[RATE_CALLS]		= { "CALLS/S", "calls_per_s", text_short },
	[RATE_CALLS_CHANGE]	= { "CHANGE", "calls_change_pct", text_change },
	[RATE_SELF_NS]		= { "SELF/C", "self_ns_per_call", text_duration },
	[RATE_SELF_CHANGE]	= { "CHANGE", "self_change_pct", text_change },
	[RATE_TOTAL_NS]		= { "TOTAL/C", "ns_per_call", text_duration },
	[RATE_TOTAL_CHANGE]	= { "CHANGE", "change_pct", text_change },
	[RATE_P50_NS]		= { "P50", "p50_ns", text_duration },
	[RATE_P99_NS]		= { "P99", "p99_ns", text_duration },
};

static bool is_change(enum rate key)
{
	return key < NR_RATES && columns[key].format == text_change;
}

/* A bit for each column that fits. The sorted one always does, and a change has its figure. */
static unsigned int choose_columns(const struct rates *rates, const struct top_view *view)
{
	static const enum rate best_first[NR_RATES] = {
		RATE_SELF_PCT, RATE_CALLS, RATE_TOTAL_NS, RATE_TOTAL_CHANGE, RATE_CALLS_CHANGE,
		RATE_P99_NS, RATE_SELF_NS, RATE_SELF_CHANGE, RATE_TOTAL_PCT, RATE_P50_NS,
	};
	unsigned int shown = view->sort < NR_RATES ? 1U << view->sort : 0;

	if (is_change(view->sort))
		shown |= shown >> 1;
	for (size_t i = 0; i < NR_RATES; i++) {
		size_t width = (size_t)(__builtin_popcount(shown) + 1) * (CELL_WIDTH + 1);

		if (view->width && width + NAME_WIDTH > view->width)
			break;
		if (rates->sampled || !rate_needs_samples(best_first[i]))
			shown |= 1U << best_first[i];
	}
	return shown;
}

struct line {
	char s[NR_RATES * (sizeof(struct text_number) + 2) + 1];
};

static void add_cell(struct line *line, const char *text, char mark)
{
	size_t used = strlen(line->s);

	snprintf(line->s + used, sizeof(line->s) - used, "%*s%c", CELL_WIDTH, text, mark);
}

static char sort_mark(const struct top_view *view, enum rate key)
{
	if (key != view->sort)
		return ' ';
	return view->reverse == (key == RATE_NAME) ? 'v' : '^';
}

static void add_headings(struct strlist *lines, const struct top_view *view, unsigned int shown)
{
	struct line line = {};

	for (enum rate key = 0; key < NR_RATES; key++)
		if (shown & 1U << key)
			add_cell(&line, columns[key].heading, sort_mark(view, key));
	strlist_addf(lines, "%s FUNCTION%.*s", line.s, view->sort == RATE_NAME,
		     (char[]){ sort_mark(view, RATE_NAME), 0 });
}

static void add_escaped(struct strlist *lines, char *raw)
{
	char *safe = text_escape(raw);

	strlist_add(lines, safe);
	free(safe);
	free(raw);
}

static void add_row(struct strlist *lines, const struct rate_row *row, unsigned int shown)
{
	const struct function *function = row->function;
	struct line line = {};

	for (enum rate key = 0; key < NR_RATES; key++) {
		double value = row->values[key];

		if (shown & 1U << key)
			add_cell(&line, is_change(key) && value > 99999 ? ">1000x" :
				 columns[key].format(value).s, row->clear[key] ? '*' : ' ');
	}
	add_escaped(lines, function->module ?
		    xasprintf("%s %s [%s]", line.s, function->name, function->module) :
		    xasprintf("%s %s", line.s, function->name));
}

void top_format(struct strlist *lines, const struct rates *rates, const struct top_view *view)
{
	unsigned int shown = choose_columns(rates, view);
	size_t ran = 0;

	for (size_t i = 0; i < rates->nr; i++)
		ran += rates->rows[i].calls > 0;
	strlist_addf(lines, "%s: %zu of %zu functions ran; busy %s, probes %s, %s samples lost",
		     text_duration(rates->seconds * 1e9).s, ran, rates->nr_probed,
		     text_percent(rates->busy_pct).s, text_percent(rates->probes_pct).s,
		     text_count(rates->lost).s);
	add_escaped(lines, xasprintf("100%% is one CPU. Changes are from %s; * is beyond noise.",
				     view->baseline));
	add_headings(lines, view, shown);
	for (size_t i = view->first; i < rates->nr && i - view->first < view->limit; i++)
		add_row(lines, &rates->rows[i], shown);
}

static json_t *row_json(const struct rate_row *row)
{
	json_t *object = json_object(), *clear = json_array();

	json_put_text(object, "name", row->function->name);
	json_put_text(object, "module", row->function->module);
	json_put_number(object, "calls", row->calls);
	json_put_number(object, "samples", (double)row->samples);
	for (enum rate key = 0; key < NR_RATES; key++) {
		json_put_number(object, columns[key].json_key, row->values[key]);
		if (row->clear[key])
			json_array_append_new(clear, json_text(columns[key].json_key));
	}
	json_put(object, "significant", clear);
	return object;
}

json_t *top_json(const struct rates *rates, const struct top_view *view)
{
	size_t nr = rates->nr < view->limit ? rates->nr : view->limit;

	return json_pack("{s:o s:o s:o s:o s:o s:b s:o}",
			 "interval_s", json_measured(rates->seconds),
			 "busy_pct", json_measured(rates->busy_pct),
			 "probes_pct", json_measured(rates->probes_pct),
			 "lost", json_measured(rates->lost),
			 "probed", json_measured(rates->nr_probed),
			 "sampled", rates->sampled,
			 "functions", json_array_of(i, nr, row_json(&rates->rows[i])));
}
