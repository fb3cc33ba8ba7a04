// SPDX-License-Identifier: GPL-2.0
/* A document as one HTML file that needs nothing else. */
#include <math.h>
#include <string.h>

#include "render/doc/doc.h"
#include "render/doc/html.h"
#include "util/api.h"

/* The only script that may run: html.js. selftests/cli/html_test.py prints a new one's hash. */
#define SCRIPT_HASH "sha256-xRB2MqivF7xHbgFQuFKcM0DWd6X7nUCvjLw9qxp1Bo4="
#define POLICY "default-src 'none'; style-src 'unsafe-inline'; script-src '" SCRIPT_HASH "'; " \
	       "img-src data:; base-uri 'none'; form-action 'none'"

EMBED(html_style, "render/doc/html.css");
EMBED(html_script, "render/doc/html.js");

struct writer {
	FILE *out;
	const char *heading;	/* of a section that has nothing in it yet */
	const char *section;	/* the elements that are open, or NULL */
	const char *group;
};

/* Close the element that is @open and open @tag, unless they are the same. Either may be NULL. */
static void enter(FILE *out, const char **open, const char *tag)
{
	if (same_text(*open, tag))
		return;
	if (*open)
		fprintf(out, "</%s>\n", *open);
	if (tag)
		fprintf(out, "<%s>\n", tag);
	*open = tag;
}

static void end_section(struct writer *w)
{
	enter(w->out, &w->group, NULL);
	enter(w->out, &w->section, NULL);
	w->heading = NULL;
}

static void begin_section(struct writer *w, const char *heading)
{
	end_section(w);
	enter(w->out, &w->section, "section");
	html_element(w->out, "h2", "%s", heading);
}

static void write_words(struct writer *w, const struct block *block)
{
	static const struct {
		const char *group, *tag;
	} elements[] = {
		[BLOCK_PARAGRAPH] = { NULL, "p" },
		[BLOCK_FIELD] = { "dl", "dd" },
		[BLOCK_ITEM] = { "ul", "li" },
		[BLOCK_LITERAL] = { "pre", "samp" },
	};
	const char *label = block->prefix + strspn(block->prefix, " ");
	int length = (int)strlen(label);

	if (w->heading)
		begin_section(w, w->heading);
	enter(w->out, &w->group, elements[block->kind].group);
	while (length && strchr(" :", label[length - 1]))
		length--;
	if (block->kind == BLOCK_FIELD && length)
		html_element(w->out, "dt", "%.*s", length, label);
	html_element(w->out, elements[block->kind].tag, "%s", block->text);
}

static void write_cell(FILE *out, const struct cell *cell)
{
	static const char *const classes[] = { "", " class=\"name\"", " class=\"n\"" };

	fprintf(out, "<td%s", classes[cell->kind]);
	if (!isnan(cell->value))
		fprintf(out, " data-v=\"%.9g\"", fmax(-1e300, fmin(cell->value, 1e300)));
	fputc('>', out);
	html_escape(out, cell->text);
	fputs("</td>", out);
}

static void write_table(FILE *out, const struct table *t)
{
	if (t->caption)
		html_element(out, "p class=\"caption\"", "%s", t->caption);
	fputs("<div class=\"rows\"><table>\n<thead><tr>", out);
	for (size_t k = 0; k < t->columns.nr; k++)
		html_element(out, t->rows->cells[k].kind == CELL_NUMBER ? "th class=\"n\"" : "th",
			     "%s", t->columns.items[k]);
	fputs("</tr></thead>\n<tbody>\n", out);
	for (size_t i = 0; i < t->nr_rows; i++) {
		fputs("<tr>", out);
		for (size_t k = 0; k < t->rows[i].nr_cells; k++)
			write_cell(out, &t->rows[i].cells[k]);
		fputs("</tr>\n", out);
	}
	fputs("</tbody></table></div>\n", out);
}

static void write_folded(FILE *out, const char *summary, const struct doc *doc)
{
	struct strlist lines = doc_text_lines(doc);

	fputs("<details>", out);
	html_element(out, "summary", "%s", summary);
	fputs("<pre>", out);
	for (size_t i = 0; i < lines.nr; i++) {
		html_escape(out, lines.items[i]);
		fputc('\n', out);
	}
	fputs("</pre>\n</details>\n", out);
	strlist_clear(&lines);
}

static bool is_words(const struct block *block)
{
	return block->kind >= BLOCK_PARAGRAPH && block->kind <= BLOCK_LITERAL;
}

static void write_block(struct writer *w, const struct block *block)
{
	if (is_words(block)) {
		write_words(w, block);
		return;
	}
	end_section(w);
	if (block->kind == BLOCK_HEADING) {
		w->heading = block->text;
	} else if (block->kind == BLOCK_TABLE) {
		begin_section(w, block->text);
		write_table(w->out, block->table);
	} else if (block->kind == BLOCK_CHART) {
		block->draw(w->out, block->data);
	} else if (block->kind == BLOCK_FOLD) {
		write_folded(w->out, block->text, block->folded);
	}
}

/* Those of the lead, or all the others. */
static void write_blocks(FILE *out, const struct doc *doc, bool lead)
{
	struct writer w = { .out = out };
	bool in_section = false;

	for (size_t i = 0; i < doc->nr_blocks; i++) {
		const struct block *block = &doc->blocks[i];

		if (block->show == SHOW_IN_TEXT ||
		    (block->kind == BLOCK_TABLE && !block->table->nr_rows))
			continue;
		if (!is_words(block))
			in_section = block->kind == BLOCK_HEADING || block->kind == BLOCK_TABLE;
		if (lead == (is_words(block) && !in_section))
			write_block(&w, block);
	}
	end_section(&w);
}

/* The fills that tell "worse" from "better" without colour. html.css colours them. */
static void write_hatches(FILE *out)
{
	fputs("<svg class=\"defs\" aria-hidden=\"true\">\n", out);
	for (int i = 1; i <= 3; i++)
		fprintf(out,
			"<pattern id=\"hatch%d\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\"><rect width=\"6\" height=\"6\"/><path d=\"M3 0v6\"/></pattern>\n",
			i);
	fputs("</svg>\n", out);
}

void doc_write_html(FILE *out, const struct doc *doc)
{
	static const char *const tones[] = { "plain", "bad", "good", "unsure" };

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\"/>\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
	      "<link rel=\"icon\" href=\"data:,\"/>\n", out);
	html_element(out, "title", "fncost %s: %s", doc->command, doc->finding);
	fprintf(out, "<style>%s</style>\n</head>\n<body>\n<main>\n<header class=\"%s\">\n",
		html_style, tones[doc->tone]);
	html_element(out, "p class=\"command\"", "fncost %s", doc->command);
	html_element(out, "h1", "%s", doc->finding);
	write_blocks(out, doc, true);
	fputs("</header>\n", out);
	write_blocks(out, doc, false);
	write_folded(out, "The report as plain text, for mail", doc);
	write_hatches(out);
	fprintf(out,
		"<footer>Written by fncost %s. A dash is a value that was not measured.</footer>\n",
		FNCOST_VERSION);
	fprintf(out, "</main>\n<script>%s</script>\n</body>\n</html>\n", html_script);
}
