// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/doc/doc.h"
#include "util/api.h"

struct doc *doc_create(const char *command, enum doc_format format)
{
	struct doc *doc = xcalloc(1, sizeof(*doc));

	doc->command = command;
	doc->format = format;
	return doc;
}

static void table_destroy(struct table *table)
{
	for (size_t i = 0; i < table->nr_rows; i++) {
		for (size_t k = 0; k < table->rows[i].nr_cells; k++)
			free(table->rows[i].cells[k].text);
		free(table->rows[i].cells);
	}
	strlist_clear(&table->columns);
	free(table->rows);
	free(table);
}

void doc_destroy(struct doc *doc)
{
	for (size_t i = 0; i < doc->nr_blocks; i++) {
		struct block *block = &doc->blocks[i];

		if (block->kind == BLOCK_TABLE)
			table_destroy(block->table);
		if (block->kind == BLOCK_FOLD)
			doc_destroy(block->folded);
		free(block->prefix);
		free(block->text);
	}
	free(doc->blocks);
	free(doc->finding);
	free(doc);
}

void doc_print(FILE *out, struct doc *doc)
{
	if (doc->format == DOC_HTML)
		doc_write_html(out, doc);
	else
		doc_write_text(out, doc);
	doc_destroy(doc);
}

void doc_finding(struct doc *doc, enum tone tone, const char *fmt, ...)
{
	doc->tone = tone;
	doc->finding = TEXT_OF_ARGUMENTS(fmt);
}

enum tone verdict_tone(enum verdict verdict)
{
	static const enum tone tones[] = {
		[VERDICT_INCONCLUSIVE] = TONE_UNSURE,
		[VERDICT_UNCHANGED] = TONE_PLAIN,
		[VERDICT_REGRESSION] = TONE_BAD,
		[VERDICT_IMPROVEMENT] = TONE_GOOD,
	};

	return tones[verdict];
}

/* Takes over @text. */
static struct block *add_block(struct doc *doc, enum block_kind kind, const char *prefix,
			       char *text)
{
	struct block *block = array_push(doc->blocks, doc->nr_blocks);

	*block = (struct block){ .kind = kind, .prefix = xstrdup(prefix), .text = text };
	return block;
}

void doc_gap(struct doc *doc)
{
	add_block(doc, BLOCK_GAP, "", NULL)->show = SHOW_IN_TEXT;
}

void doc_end_section(struct doc *doc)
{
	add_block(doc, BLOCK_END_SECTION, "", NULL);
	doc_gap(doc);
}

struct block *doc_heading(struct doc *doc, const char *fmt, ...)
{
	return add_block(doc, BLOCK_HEADING, "", TEXT_OF_ARGUMENTS(fmt));
}

struct block *doc_paragraph(struct doc *doc, const char *indent, const char *fmt, ...)
{
	return add_block(doc, BLOCK_PARAGRAPH, indent, TEXT_OF_ARGUMENTS(fmt));
}

struct block *doc_field(struct doc *doc, const char *label, const char *fmt, ...)
{
	return add_block(doc, *label ? BLOCK_FIELD : BLOCK_PARAGRAPH, label,
			 TEXT_OF_ARGUMENTS(fmt));
}

struct block *doc_item(struct doc *doc, const char *fmt, ...)
{
	return add_block(doc, BLOCK_ITEM, "  - ", TEXT_OF_ARGUMENTS(fmt));
}

struct block *doc_literal(struct doc *doc, const char *fmt, ...)
{
	return add_block(doc, BLOCK_LITERAL, "", TEXT_OF_ARGUMENTS(fmt));
}

void doc_notes(struct doc *doc, const struct strlist *notes)
{
	if (notes->nr)
		doc_heading(doc, "Notes");
	for (size_t i = 0; i < notes->nr; i++)
		doc_item(doc, "%s", notes->items[i]);
}

void doc_more(struct doc *doc, size_t nr, size_t shown, const char *hint)
{
	if (nr > shown)
		doc_paragraph(doc, "  ", "and %zu more%s", nr - shown, hint)->show = SHOW_IN_TEXT;
}

void doc_chart(struct doc *doc, chart_drawer draw, const void *data)
{
	struct block *block = add_block(doc, BLOCK_CHART, "", NULL);

	block->draw = draw;
	block->data = data;
}

struct doc *doc_fold(struct doc *doc, bool in_text, const char *fmt, ...)
{
	struct block *block = add_block(doc, BLOCK_FOLD, "", TEXT_OF_ARGUMENTS(fmt));

	block->show = in_text ? SHOW_BOTH : SHOW_ON_PAGE;
	block->folded = doc_create(doc->command, DOC_TEXT);
	return block->folded;
}

struct table *doc_table(struct doc *doc, struct table table)
{
	struct block *block = add_block(doc, BLOCK_TABLE, table.line ?: "", xstrdup(table.title));

	table.title = block->text;
	table.line = table.line ? block->prefix : NULL;
	table.doc = doc;
	block->table = xcalloc(1, sizeof(table));
	*block->table = table;
	return block->table;
}

struct row *table_row(struct table *table)
{
	if (table->doc->format == DOC_TEXT && table->limit && table->nr_rows == table->limit)
		return NULL;
	return array_push(table->rows, table->nr_rows);
}

static void add_cell(struct table *table, const char *column, struct cell cell)
{
	struct row *row = &table->rows[table->nr_rows - 1];

	if (table->nr_rows == 1)
		strlist_add(&table->columns, column);
	*array_push(row->cells, row->nr_cells) = cell;
}

void table_name(struct table *table, const char *column, const char *name)
{
	add_cell(table, column, (struct cell){ CELL_NAME, xstrdup(name ?: TEXT_MISSING), NAN });
}

void table_words(struct table *table, const char *column, const char *fmt, ...)
{
	add_cell(table, column, (struct cell){ CELL_WORDS, TEXT_OF_ARGUMENTS(fmt), NAN });
}

void table_number(struct table *table, const char *column, double value, const char *fmt, ...)
{
	add_cell(table, column, (struct cell){ CELL_NUMBER, TEXT_OF_ARGUMENTS(fmt), value });
}

void table_figure(struct table *table, const char *column, double value, number_format format)
{
	table_number(table, column, value, "%s", format(value).s);
}

void table_range(struct table *table, const char *column, double low, double high,
		 number_format format)
{
	table_number(table, column, low, "%s to %s", format(low).s, format(high).s);
}

void table_say(struct table *table, const char *prefix, const char *words)
{
	struct block *block;

	if (!table_row_is_in_text(table, table->nr_rows - 1))
		return;
	block = add_block(table->doc, BLOCK_SENTENCE, prefix, xstrdup(words));
	block->show = SHOW_IN_TEXT;
	block->table = table;
	block->row = table->nr_rows - 1;
}

void table_remark(struct table *table, const char *prefix, const char *fmt, ...)
{
	if (table_row_is_in_text(table, table->nr_rows - 1))
		add_block(table->doc, BLOCK_PARAGRAPH, prefix,
			  TEXT_OF_ARGUMENTS(fmt))->show = SHOW_IN_TEXT;
}
