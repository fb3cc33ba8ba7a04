// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "render/html/html.h"
#include "util/alloc.h"
#include "util/version.h"

/* The only script that may run: html.js. selftests/cli/html_test.py prints a new one's hash. */
#define SCRIPT_HASH "sha256-xRB2MqivF7xHbgFQuFKcM0DWd6X7nUCvjLw9qxp1Bo4="
#define POLICY "default-src 'none'; style-src 'unsafe-inline'; script-src '" SCRIPT_HASH "'; " \
	       "img-src data:; base-uri 'none'; form-action 'none'"

/* Define @name as the text of a file. Its path is from where the compiler runs. */
#define EMBED(name, path) \
	__asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection")

EMBED(html_style, "render/html/html.css");
EMBED(html_script, "render/html/html.js");

void html_escape(FILE *out, const char *s)
{
	char *safe = text_escape(s);

	for (const char *c = safe; *c; c++) {
		if (strchr("<>&\"'", *c))
			fprintf(out, "&#%d;", *c);
		else
			fputc(*c, out);
	}
	free(safe);
}

void html_element(FILE *out, const char *tag, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	fprintf(out, "<%s>", tag);
	html_escape(out, text);
	fprintf(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
	free(text);
}

void html_list(FILE *out, const struct strlist *items)
{
	fputs("<ul>\n", out);
	for (size_t i = 0; i < items->nr; i++)
		html_element(out, "li", "%s", items->items[i]);
	fputs("</ul>\n", out);
}

void html_notes(FILE *out, const struct strlist *notes)
{
	if (!notes->nr)
		return;
	fputs("<section><h2>Notes</h2>\n", out);
	html_list(out, notes);
	fputs("</section>\n", out);
}

enum html_tone html_verdict_tone(enum verdict verdict)
{
	static const enum html_tone tones[] = {
		[VERDICT_INCONCLUSIVE] = TONE_UNSURE,
		[VERDICT_UNCHANGED] = TONE_PLAIN,
		[VERDICT_REGRESSION] = TONE_BAD,
		[VERDICT_IMPROVEMENT] = TONE_GOOD,
	};

	return tones[verdict];
}

void html_begin(FILE *out, const char *command, enum html_tone tone, const char *fmt, ...)
{
	static const char *const classes[] = { "plain", "bad", "good", "unsure" };
	va_list args;
	char *finding;

	va_start(args, fmt);
	finding = xvasprintf(fmt, args);
	va_end(args);
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\"/>\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
	      "<link rel=\"icon\" href=\"data:,\"/>\n", out);
	html_element(out, "title", "fncost %s: %s", command, finding);
	fprintf(out, "<style>%s</style>\n</head>\n<body>\n<main>\n<header class=\"%s\">\n",
		html_style, classes[tone]);
	html_element(out, "p class=\"command\"", "fncost %s", command);
	html_element(out, "h1", "%s", finding);
	free(finding);
}

void html_figure(FILE *out, const char *label, struct text_number value)
{
	fputs("<dl>", out);
	html_element(out, "dt", "%s", label);
	html_element(out, "dd", "%s", value.s);
	fputs("</dl>\n", out);
}

void html_lead_end(FILE *out)
{
	fputs("</header>\n", out);
}

/* The fills that tell "worse" from "better" without colour. html.css colours them. */
static void print_hatches(FILE *out)
{
	fputs("<svg class=\"defs\" aria-hidden=\"true\">\n", out);
	for (int i = 1; i <= 3; i++)
		fprintf(out,
			"<pattern id=\"hatch%d\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\"><rect width=\"6\" height=\"6\"/><path d=\"M3 0v6\"/></pattern>\n",
			i);
	fputs("</svg>\n", out);
}

void html_end(FILE *out)
{
	print_hatches(out);
	fprintf(out,
		"<footer>Written by fncost %s. A dash is a value that was not measured.</footer>\n",
		FNCOST_VERSION);
	fprintf(out, "</main>\n<script>%s</script>\n</body>\n</html>\n", html_script);
}

FILE *html_quote_begin(struct html_quote *quote)
{
	quote->file = alloc_checked(open_memstream(&quote->text, &quote->size));
	return quote->file;
}

static void print_lines(FILE *out, char *text)
{
	fputs("<pre>", out);
	for (char *line; (line = strsep(&text, "\n"));) {
		html_escape(out, line);
		fputs(text ? "\n" : "</pre>\n", out);
	}
}

void html_quote_end(struct html_quote *quote, FILE *out, const char *summary)
{
	char *text;

	fclose(quote->file);
	text = alloc_checked(quote->text);
	while (quote->size && text[quote->size - 1] == '\n')
		text[--quote->size] = '\0';
	if (summary) {
		fputs("<details>", out);
		html_element(out, "summary", "%s", summary);
	}
	if (*text)
		print_lines(out, text + strspn(text, "\n"));
	if (summary)
		fputs("</details>\n", out);
	free(text);
}
