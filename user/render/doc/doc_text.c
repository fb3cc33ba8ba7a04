// SPDX-License-Identifier: GPL-2.0
/* A document as plain text. */
#include <stdlib.h>
#include <string.h>

#include "render/doc/doc.h"
#include "util/api.h"

struct writer {
	FILE *out;
	bool after_gap;
};

/* A "{column:width}" of a template. */
struct placeholder {
	char column[32];
	int width;
	const char *end;
};

static void write_gap(struct writer *w)
{
	if (!w->after_gap)
		fputc('\n', w->out);
	w->after_gap = true;
}

static void write_paragraph(struct writer *w, const char *prefix, const char *text, const char *end)
{
	text_wrap(w->out, prefix, "%s%s", text, end);
	w->after_gap = false;
}

static void write_line(struct writer *w, const char *text)
{
	char *safe = text_escape(text);
	size_t length = strlen(safe);

	while (length && safe[length - 1] == ' ')
		length--;
	fprintf(w->out, "%.*s\n", (int)length, safe);
	w->after_gap = false;
	free(safe);
}

/* It is padded as it will be shown, with its escapes. */
static void append(char **line, int width, const char *text)
{
	char *safe = text_escape(text), *longer = xasprintf("%s%*s", *line, width, safe);

	free(*line);
	free(safe);
	*line = longer;
}

static size_t width_of(const char *text)
{
	char *safe = text_escape(text);
	size_t width = strlen(safe);

	free(safe);
	return width;
}

static struct placeholder parse_place(const char *brace)
{
	size_t length = strcspn(brace, ":}");
	struct placeholder place = { .end = strchr(brace, '}') + 1 };

	snprintf(place.column, sizeof(place.column), "%.*s", (int)length - 1, brace + 1);
	if (brace[length] == ':')
		place.width = (int)strtol(brace + length + 1, NULL, 10);
	return place;
}

static const struct cell *cell_at(const struct table *t, const struct row *row,
				  struct placeholder place)
{
	return &row->cells[strlist_find(&t->columns, place.column)];
}

static void append_cell(struct writer *w, char **line, const struct table *t, const struct row *row,
			struct placeholder place)
{
	const struct cell *cell = cell_at(t, row, place);
	const char *text = cell < row->cells + row->ditto ? "" : cell->text;

	if (cell->kind != CELL_NUMBER && place.width < 0 && width_of(text) > (size_t)-place.width) {
		write_paragraph(w, *line, text, "");
		text = "";
	}
	append(line, place.width, text);
}

/* Fill in a template, for free(): from @row, or with the headings if that is NULL. */
static char *fill(struct writer *w, const struct table *t, const struct row *row, const char *s)
{
	char *line = xstrdup("");

	while (*s) {
		if (*s == '{') {
			struct placeholder place = parse_place(s);
			bool fits = strlen(place.column) <= (size_t)abs(place.width);

			if (row)
				append_cell(w, &line, t, row, place);
			else
				append(&line, place.width, fits ? place.column : "");
			s = place.end;
		} else if (*s == '[' && row) {
			const char *text = cell_at(t, row, parse_place(strchr(s, '{')))->text;

			s = *text && strcmp(text, TEXT_MISSING) != 0 ? s + 1 : strchr(s, ']');
		} else {
			int length = 1 + (int)strcspn(s + 1, "{[]"), skip = *s == ']';
			char *words = xasprintf("%.*s", length - skip, s + skip);

			append(&line, 0, words);
			free(words);
			s += length;
		}
	}
	return line;
}

static void write_sentence(struct writer *w, const struct block *block)
{
	const struct row *row = &block->table->rows[block->row];
	char *prefix = fill(w, block->table, row, block->prefix);
	char *words = fill(w, block->table, row, block->text);

	write_paragraph(w, prefix, words, "");
	free(words);
	free(prefix);
}

static void write_by_template(struct writer *w, const struct table *t)
{
	char *line = fill(w, t, NULL, t->head ?: t->line);

	if (t->title_place == TITLE_IN_HEAD) {
		size_t length = strlen(t->title);

		memset(line, ' ', 2 - parse_place(strchr(t->line, '{')).width);
		memcpy(line, t->title, length);
		line[length] = ':';
	}
	write_line(w, line);
	free(line);
	for (size_t i = 0; i < t->nr_rows; i++) {
		if (!table_row_is_in_text(t, i))
			continue;
		if (t->rows[i].gap)
			write_gap(w);
		line = fill(w, t, &t->rows[i], t->line);
		write_line(w, line);
		free(line);
	}
}

/* Line 0 has the headings. */
static const char *text_at(const struct table *t, size_t line, size_t column)
{
	return line ? t->rows[line - 1].cells[column].text : t->columns.items[column];
}

static void write_fitted(struct writer *w, const struct table *t)
{
	size_t nr_lines = 1 + (t->limit && t->limit < t->nr_rows ? t->limit : t->nr_rows);
	size_t *widths = xcalloc(t->columns.nr, sizeof(*widths));

	for (size_t i = 0; i < nr_lines; i++)
		for (size_t k = 1; k < t->columns.nr; k++)
			if (width_of(text_at(t, i, k)) > widths[k])
				widths[k] = width_of(text_at(t, i, k));
	for (size_t i = 0; i < nr_lines; i++) {
		char *line = xstrdup("");

		for (size_t k = 1; k < t->columns.nr; k++) {
			append(&line, (int)widths[k], text_at(t, i, k));
			append(&line, 0, "  ");
		}
		append(&line, 0, text_at(t, i, 0));
		write_line(w, line);
		free(line);
	}
	free(widths);
}

static void write_table(struct writer *w, const struct table *t)
{
	if (!t->nr_rows)
		return;
	if (t->title_place != TITLE_ON_PAGE)
		write_gap(w);
	if (t->title_place == TITLE_ABOVE)
		write_paragraph(w, "", t->title, ":");
	if (t->fit)
		write_fitted(w, t);
	else if (t->line)
		write_by_template(w, t);
}

static void write_blocks(struct writer *w, const struct doc *doc)
{
	for (size_t i = 0; i < doc->nr_blocks; i++) {
		const struct block *block = &doc->blocks[i];

		if (block->show == SHOW_ON_PAGE)
			continue;
		switch (block->kind) {
		case BLOCK_GAP:
			write_gap(w);
			break;
		case BLOCK_HEADING:
			write_gap(w);
			write_paragraph(w, "", block->text, ":");
			break;
		case BLOCK_PARAGRAPH:
		case BLOCK_FIELD:
		case BLOCK_ITEM:
			write_paragraph(w, block->prefix, block->text, "");
			break;
		case BLOCK_LITERAL:
			write_line(w, block->text);
			break;
		case BLOCK_TABLE:
			write_table(w, block->table);
			break;
		case BLOCK_SENTENCE:
			write_sentence(w, block);
			break;
		case BLOCK_FOLD:
			write_blocks(w, block->folded);
			break;
		default:
			break;
		}
	}
}

void doc_write_text(FILE *out, const struct doc *doc)
{
	write_blocks(&(struct writer){ out, true }, doc);
}

struct strlist doc_text_lines(const struct doc *doc)
{
	struct strlist lines = {};
	size_t size;
	char *text;
	FILE *memory = alloc_checked(open_memstream(&text, &size));

	doc_write_text(memory, doc);
	fclose(memory);
	while (size && text[size - 1] == '\n')
		text[--size] = '\0';
	strlist_split(&lines, alloc_checked(text), '\n');
	free(text);
	return lines;
}
