// SPDX-License-Identifier: GPL-2.0
/* One document, as text and as a page. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ktap.h"
#include "render/doc/doc.h"

#define ODD "<b>{n}[\033"

static char *printed(void (*build)(struct doc *doc), enum doc_format format)
{
	static char *text;
	static size_t size;
	struct doc *doc = doc_create("test", format);
	FILE *out;

	free(text);
	out = open_memstream(&text, &size);
	doc_finding(doc, TONE_PLAIN, "finding");
	build(doc);
	doc_print(out, doc);
	fclose(out);
	return text;
}

static void build_columns(struct doc *doc)
{
	static const char *const names[] = { "a", "far_too_long", "beyond_the_limit" };
	struct table *t = doc_table(doc, (struct table){
		"Calls", TITLE_IN_HEAD, .line = "  {name:-6} {n:4}", .limit = 2,
	});

	for (size_t i = 0; i < ARRAY_SIZE(names) && table_row(t); i++) {
		table_name(t, "name", names[i]);
		table_figure(t, "n", i ? 7 : NAN, text_count);
		table_words(t, "extra", "more");
	}
	doc_more(doc, ARRAY_SIZE(names), t->limit, "");
}

static void text_picks_and_a_page_has_all(void)
{
	const char *page;

	CHECK(same_text(printed(build_columns, DOC_TEXT),
			"Calls:      n\n  a         -\n  far_too_long\n            7\n  and 1 more\n"));
	page = printed(build_columns, DOC_HTML);
	CHECK_CONTAINS(page, "beyond_the_limit</td><td class=\"n\" data-v=\"7\">7</td><td>more</td>");
	CHECK_CONTAINS(page, "<td class=\"n\">-</td>");
}

static void build_odd(struct doc *doc)
{
	struct table *t;

	doc_field(doc, ODD ": ", ODD);
	doc_heading(doc, ODD);
	doc_item(doc, ODD);
	doc_literal(doc, ODD);
	doc_paragraph(doc_fold(doc, true, ODD), "", ODD);
	t = doc_table(doc, (struct table){ ODD, .caption = ODD, .fit = true });
	table_row(t);
	table_name(t, "name", ODD);
	table_figure(t, ODD, 1, text_count);
	table_figure(t, "n", NAN, text_count);
	table_say(t, "", "said {name}[, {n}].");
}

static void text_is_never_markup_or_a_template(void)
{
	const char *text = printed(build_odd, DOC_TEXT);

	CHECK(!strchr(text, '\033'));
	CHECK_CONTAINS(text, "\nsaid <b>{n}[\\x1b.\n");
	text = printed(build_odd, DOC_HTML);
	CHECK(!strchr(text, '\033') && !strstr(text, "<b>"));
}

static void build_sections(struct doc *doc)
{
	doc_gap(doc);
	doc_heading(doc, "Section");
	doc_paragraph(doc, "", "inside");
	doc_end_section(doc);
	doc_gap(doc);
	doc_table(doc, (struct table){ .title = "Empty" });
	doc_paragraph(doc, "", "outside");
	doc_paragraph(doc_fold(doc, false, "Detail"), "", "folded");
}

static void a_page_leads_with_what_is_in_no_section(void)
{
	const char *page;

	CHECK(same_text(printed(build_sections, DOC_TEXT), "Section:\ninside\n\noutside\n"));
	page = printed(build_sections, DOC_HTML);
	CHECK_CONTAINS(page, "<h1>finding</h1>\n<p>outside</p>\n</header>\n<section>\n<h2>Section</h2>");
	CHECK_CONTAINS(page, "<summary>Detail</summary>\n<pre>folded\n</pre>");
	CHECK(!strstr(page, "Empty"));
}

int main(void)
{
	RUN(text_picks_and_a_page_has_all);
	RUN(text_is_never_markup_or_a_template);
	RUN(a_page_leads_with_what_is_in_no_section);
	return ktap_done();
}
