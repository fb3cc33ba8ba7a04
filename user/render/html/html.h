/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A report as one HTML file that needs nothing else. Every string and format
 * that is passed here is text, never markup.
 */
#ifndef FNCOST_RENDER_HTML_HTML_H
#define FNCOST_RENDER_HTML_HTML_H

#include <stdbool.h>
#include <stdio.h>

#include "analysis/verdict/verdict.h"
#include "render/doc/text.h"
#include "util/strlist.h"

/* html.css and html.js. */
extern const char html_style[] __attribute__((visibility("hidden")));
extern const char html_script[] __attribute__((visibility("hidden")));

/* Safe between tags and in a quoted attribute. */
void html_escape(FILE *out, const char *s);
/* @tag may go on with attributes, and is the one exception: it has to be a literal. */
void html_element(FILE *out, const char *tag, const char *fmt, ...) PRINTF_LIKE(3, 4);
void html_list(FILE *out, const struct strlist *items);
/* A section, unless there are none. */
void html_notes(FILE *out, const struct strlist *notes);

enum html_tone { TONE_PLAIN, TONE_BAD, TONE_GOOD, TONE_UNSURE };

enum html_tone html_verdict_tone(enum verdict verdict);

/* Start a page with its finding. Paragraphs and figures follow, until html_lead_end(). */
void html_begin(FILE *out, const char *command, enum html_tone tone, const char *fmt, ...)
	PRINTF_LIKE(4, 5);
/* One of the few numbers that stand out in the lead. */
void html_figure(FILE *out, const char *label, struct text_number value);
void html_lead_end(FILE *out);
void html_end(FILE *out);

/* What a text renderer prints to @file is shown as it is, once the quotation ends. */
struct html_quote {
	FILE *file;
	char *text;
	size_t size;
};

FILE *html_quote_begin(struct html_quote *quote);
/* With a @summary it is folded away under that. */
void html_quote_end(struct html_quote *quote, FILE *out, const char *summary);

#define HTML_AS_TEXT "The report as plain text, for mail"

/* Such as text_count(). */
typedef struct text_number (*number_format)(double value);

/*
 * A table that sorts and filters. Each cell names its column, and the first
 * row's names are used. With no row, nothing is printed.
 */
struct html_table {
	FILE *out;
	const char *title;
	const char *caption;	/* or NULL */
	size_t nr_rows;
	struct html_cell *cells;
	size_t nr_cells;
};

struct html_table table_begin(FILE *out, const char *title, const char *caption);
/* A name from a program, and words of ours. */
void table_name(struct html_table *table, const char *column, const char *name);
void table_words(struct html_table *table, const char *column, const char *fmt, ...)
	PRINTF_LIKE(3, 4);
/* It sorts by @value, and last if that is NAN. */
void table_number(struct html_table *table, const char *column, double value, const char *shown);
void table_figure(struct html_table *table, const char *column, double value, number_format format);
/* "low to high", which sorts by @low. */
void table_range(struct html_table *table, const char *column, double low, double high,
		 number_format format);
void table_end_row(struct html_table *table);
void table_end(struct html_table *table);

#endif
