/* SPDX-License-Identifier: GPL-2.0 */
/* The cells of a CSV file, however it was saved. */
#ifndef FNCOST_IMPORT_SHEET_H
#define FNCOST_IMPORT_SHEET_H

#include <stdbool.h>
#include <stddef.h>

#include "util/api.h"

struct sheet_row {
	size_t line;		/* in the file, from 1 */
	char **cells;		/* trimmed */
	size_t nr;
};

/*
 * rows[0] is the header, and every row has at least as many cells. Titles,
 * comments, blank rows, repeats of the header and totals are left out.
 */
struct sheet {
	struct sheet_row *rows;
	size_t nr_rows;
	char decimal_mark;	/* '.' or ','; 0 if the file does not tell */
	char *strings;
	struct strlist notes;	/* what a reader has to be told of the rows that were left out */
};

/*
 * Split UTF-8 @text. The header is the first row with a cell that @is_key
 * accepts or, if that is NULL, the row of names above the numbers. With none,
 * the result is -ENOMSG. Messages start with "line N".
 */
int sheet_parse(struct sheet *sheet, const char *text, bool (*is_key)(const char *cell),
		struct error *err);
void sheet_clear(struct sheet *sheet);

/* The column whose heading is @name in any case, or -1. */
int sheet_find(const struct sheet *sheet, const char *name);
/* Whether the column has neither a heading nor a value. */
bool sheet_is_empty(const struct sheet *sheet, size_t column);
/* Whether the column is of words, such as dates or subjects, and not of numbers with a slip. */
bool sheet_is_text(const struct sheet *sheet, size_t column);
/* Say that such a column is left out. */
void sheet_note_text(const struct sheet *sheet, size_t column, struct strlist *notes);
/* Whether @heading is of a column that numbers the repeats of a measurement. */
bool sheet_is_repeat_number(const char *heading);
/* pandas and R number their rows in a first column that has no name. */
bool sheet_is_row_numbers(const struct sheet *sheet, size_t column);
/* Units in a second, if @name is @word with a unit: "time", "time_ms", "Time (ms)"; else 0. */
double sheet_time_unit(const char *name, const char *word);
/* What follows "@word:" in @name, or NULL. */
const char *sheet_after_prefix(const char *name, const char *word);

/* Whether @cell labels the row that a spreadsheet adds below a table. */
bool sheet_is_total(const char *cell);
/*
 * Text that would be taken for a formula, a comment, a total or a number with a
 * decimal comma is written after an apostrophe, which sheet_text() takes off.
 */
bool sheet_needs_guard(const char *text);
const char *sheet_text(const char *cell);

/* Whether @cell is empty, or says "NA" or the like. */
bool sheet_is_blank(const char *cell);
/* Whether it is what a program writes for a number that went wrong: "NaN", "inf" or "#DIV/0!". */
bool sheet_is_failed_number(const char *cell);
/* A finite number, or NAN for a blank cell. */
int sheet_number(const struct sheet *sheet, const struct sheet_row *row, size_t column,
		 double *value, struct error *err);
/* Say that a cell is wrong, and where. Returns -EINVAL. */
int sheet_complain(const struct sheet *sheet, const struct sheet_row *row, size_t column,
		   const char *complaint, struct error *err);
int sheet_complain_header(const struct sheet *sheet, size_t column, const char *complaint,
			  struct error *err);

#endif
