// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "render/html/html.h"
#include "util/alloc.h"

enum cell_kind { CELL_WORDS, CELL_NAME, CELL_NUMBER };

struct html_cell {
	enum cell_kind kind;
	char *column;
	char *text;
	double value;
};

struct html_table table_begin(FILE *out, const char *title, const char *caption)
{
	return (struct html_table){ .out = out, .title = title, .caption = caption };
}

/* Takes over @text. */
static void add_cell(struct html_table *table, enum cell_kind kind, const char *column, char *text,
		     double value)
{
	*array_push(table->cells, table->nr_cells) =
		(struct html_cell){ kind, xstrdup(column), text, value };
}

void table_name(struct html_table *table, const char *column, const char *name)
{
	add_cell(table, CELL_NAME, column, xstrdup(name ?: TEXT_MISSING), NAN);
}

void table_words(struct html_table *table, const char *column, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	add_cell(table, CELL_WORDS, column, xvasprintf(fmt, args), NAN);
	va_end(args);
}

void table_number(struct html_table *table, const char *column, double value, const char *shown)
{
	add_cell(table, CELL_NUMBER, column, xstrdup(shown), value);
}

void table_figure(struct html_table *table, const char *column, double value, number_format format)
{
	table_number(table, column, value, format(value).s);
}

void table_range(struct html_table *table, const char *column, double low, double high,
		 number_format format)
{
	char *text = isnan(low) ? xstrdup(TEXT_MISSING) :
				  xasprintf("%s to %s", format(low).s, format(high).s);

	add_cell(table, CELL_NUMBER, column, text, low);
}

static void print_head(const struct html_table *table)
{
	FILE *out = table->out;

	fputs("<section>\n", out);
	html_element(out, "h2", "%s", table->title);
	if (table->caption)
		html_element(out, "p class=\"caption\"", "%s", table->caption);
	fputs("<div class=\"rows\"><table>\n<thead><tr>", out);
	for (size_t i = 0; i < table->nr_cells; i++)
		html_element(out, table->cells[i].kind == CELL_NUMBER ? "th class=\"n\"" : "th",
			     "%s", table->cells[i].column);
	fputs("</tr></thead>\n<tbody>\n", out);
}

static void print_cell(FILE *out, const struct html_cell *cell)
{
	static const char *const classes[] = { "", " class=\"name\"", " class=\"n\"" };

	fprintf(out, "<td%s", classes[cell->kind]);
	if (!isnan(cell->value))
		fprintf(out, " data-v=\"%.9g\"", fmax(-1e300, fmin(cell->value, 1e300)));
	fputc('>', out);
	html_escape(out, cell->text);
	fputs("</td>", out);
}

void table_end_row(struct html_table *table)
{
	if (!table->nr_rows++)
		print_head(table);
	fputs("<tr>", table->out);
	for (size_t i = 0; i < table->nr_cells; i++) {
		print_cell(table->out, &table->cells[i]);
		free(table->cells[i].column);
		free(table->cells[i].text);
	}
	fputs("</tr>\n", table->out);
	free(table->cells);
	table->cells = NULL;
	table->nr_cells = 0;
}

void table_end(struct html_table *table)
{
	if (table->nr_rows)
		fputs("</tbody></table></div>\n</section>\n", table->out);
}
