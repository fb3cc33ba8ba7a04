/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A report is written once, as a document, and printed as plain text or as an HTML page.
 * Every string that is passed here is text, never markup: the back ends escape it.
 *
 * Text has the blocks in order. A page starts with its lead: the finding, and all that is in no
 * section. A section starts at a heading or a table, and ends at a chart or doc_end_section().
 */
#ifndef FNCOST_RENDER_DOC_DOC_H
#define FNCOST_RENDER_DOC_DOC_H

#include "analysis/verdict/api.h"
#include "render/doc/text.h"
#include "util/api.h"

enum doc_format { DOC_TEXT, DOC_HTML };

enum tone { TONE_PLAIN, TONE_BAD, TONE_GOOD, TONE_UNSURE };

enum show { SHOW_BOTH, SHOW_IN_TEXT, SHOW_ON_PAGE };

struct cell {
	enum { CELL_WORDS, CELL_NAME, CELL_NUMBER } kind;
	char *text;
	double value;		/* to sort by, or NAN */
};

struct row {
	struct cell *cells;
	size_t nr_cells;
	bool page_only;
	bool gap;		/* text has a blank line above it */
	size_t ditto;		/* text leaves this many cells blank, as the row above has them */
};

/*
 * A page shows every row and column, to sort and filter. Text is narrow and short, so it has the
 * first rows only, and what a template picks from each:
 *
 *	{column}	the cell
 *	{column:8}	the cell, aligned right in 8 places; or left, with -8
 *	[, {column}]	nothing, if the cell is empty or missing
 *
 * A name that overflows its place gets a line of its own, and a heading that does is left out.
 */
struct table {
	const char *title;	/* text may instead have it as the first heading, or not at all */
	enum { TITLE_ABOVE, TITLE_IN_HEAD, TITLE_ON_PAGE } title_place;
	const char *caption;	/* for the page, or NULL */
	const char *line;	/* the template of a row; NULL if table_say() tells the rows */
	const char *head;	/* that of the headings, if it is another */
	bool fit;		/* no template: columns as wide as needed, the first last */
	size_t limit;		/* of the rows in text; 0 for all */

	struct doc *doc;
	struct strlist columns;
	struct row *rows;
	size_t nr_rows;
};

enum block_kind {
	BLOCK_GAP, BLOCK_END_SECTION, BLOCK_HEADING, BLOCK_PARAGRAPH, BLOCK_FIELD, BLOCK_ITEM,
	BLOCK_LITERAL, BLOCK_TABLE, BLOCK_SENTENCE, BLOCK_CHART, BLOCK_FOLD,
};

/* Writes SVG, with plot.h or maps.h. Text never calls it. */
typedef void (*chart_drawer)(FILE *out, const void *data);

struct block {
	enum block_kind kind;
	enum show show;		/* may be set until the next block is added */
	char *prefix, *text;
	struct table *table;
	size_t row;		/* of a sentence */
	struct doc *folded;
	chart_drawer draw;
	const void *data;
};

struct doc {
	enum doc_format format;
	const char *command;
	enum tone tone;
	char *finding;
	struct block *blocks;
	size_t nr_blocks;
};

struct doc *doc_create(const char *command, enum doc_format format);
/* This releases @doc. */
void doc_print(FILE *out, struct doc *doc);
void doc_destroy(struct doc *doc);

/* The headline of the page. */
void doc_finding(struct doc *doc, enum tone tone, const char *fmt, ...) PRINTF_LIKE(3, 4);
enum tone verdict_tone(enum verdict verdict);

/* A blank line in text, unless it is at the start or after another. */
void doc_gap(struct doc *doc);
/* With a gap. */
void doc_end_section(struct doc *doc);
struct block *doc_heading(struct doc *doc, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Text wraps these two, as text_wrap() does. A blank @label continues the field before. */
struct block *doc_paragraph(struct doc *doc, const char *indent, const char *fmt, ...)
	PRINTF_LIKE(3, 4);
struct block *doc_field(struct doc *doc, const char *label, const char *fmt, ...) PRINTF_LIKE(3, 4);
struct block *doc_item(struct doc *doc, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* A line that is never wrapped. */
struct block *doc_literal(struct doc *doc, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* A section of items, unless there are none. */
void doc_notes(struct doc *doc, const struct strlist *notes);
/* Tell a reader of the text that a list of @nr was cut to @shown. */
void doc_more(struct doc *doc, size_t nr, size_t shown, const char *hint);
void doc_chart(struct doc *doc, chart_drawer draw, const void *data);
/* Returns a document for detail, which a page folds away, and text has only if @in_text. */
struct doc *doc_fold(struct doc *doc, bool in_text, const char *fmt, ...) PRINTF_LIKE(3, 4);

/* Set the first fields of @table; its title and line are copied. With no row, it is left out. */
struct table *doc_table(struct doc *doc, struct table table);
/* Start a row. Returns NULL if it is beyond the limit, and no page is being written. */
struct row *table_row(struct table *table);
/* Every row has the same columns. A name is a program's, and may be NULL; words are ours. */
void table_name(struct table *table, const char *column, const char *name);
void table_words(struct table *table, const char *column, const char *fmt, ...) PRINTF_LIKE(3, 4);
/* It sorts by @value, and last if that is NAN. */
void table_number(struct table *table, const char *column, double value, const char *fmt, ...)
	PRINTF_LIKE(4, 5);
void table_figure(struct table *table, const char *column, double value, number_format format);
/* "low to high". */
void table_range(struct table *table, const char *column, double low, double high,
		 number_format format);
/* A paragraph that stands for the row in text: from two templates, or from a format. */
void table_say(struct table *table, const char *prefix, const char *words);
void table_remark(struct table *table, const char *prefix, const char *fmt, ...) PRINTF_LIKE(3, 4);

static inline bool table_row_is_in_text(const struct table *table, size_t row)
{
	return !table->rows[row].page_only && (!table->limit || row < table->limit);
}

/* The back ends. */
void doc_write_text(FILE *out, const struct doc *doc);
struct strlist doc_text_lines(const struct doc *doc);
void doc_write_html(FILE *out, const struct doc *doc);

#endif
