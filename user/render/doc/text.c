// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "render/doc/text.h"
#include "util/api.h"

char *text_escape(const char *s)
{
	return utf8_escape(s, true);
}

static bool continues_character(char c)
{
	return (c & 0xc0) == 0x80;
}

/* How many bytes of @s go on a line that has room for @columns. */
static size_t line_length(const char *s, size_t columns)
{
	size_t end = 0, space;

	for (; s[end] && columns; columns--)
		for (end++; continues_character(s[end]);)
			end++;
	if (!s[end])
		return end;
	for (space = end; space && s[space] != ' ';)
		space--;
	return space ?: end;
}

static void wrap(FILE *out, const char *prefix, const char *s)
{
	size_t indent = 0;

	for (const char *c = prefix; *c; c++)
		indent += !continues_character(*c);
	fputs(prefix, out);
	for (;;) {
		size_t length = line_length(s, indent < TEXT_COLUMNS ? TEXT_COLUMNS - indent : 0);
		size_t shown = length;

		while (shown && s[shown - 1] == ' ')
			shown--;
		fprintf(out, "%.*s\n", (int)shown, s);
		s += length + strspn(s + length, " ");
		if (!*s)
			return;
		if (indent > TEXT_COLUMNS / 2)
			indent = TEXT_COLUMNS / 2;
		fprintf(out, "%*s", (int)indent, "");
	}
}

void text_wrap(FILE *out, const char *prefix, const char *fmt, ...)
{
	char *raw = TEXT_OF_ARGUMENTS(fmt), *body = text_escape(raw), *head = text_escape(prefix);

	wrap(out, head, body);
	free(body);
	free(head);
	free(raw);
}

struct text_number text_figure(double value, const char *fmt, ...)
{
	struct text_number text = { TEXT_MISSING };
	va_list args;

	va_start(args, fmt);
	if (isfinite(value))
		vsnprintf(text.s, sizeof(text.s), fmt, args);
	va_end(args);
	return text;
}

/* Three digits of @value, in the first of @units, each 1000 times the last, that fits. */
static struct text_number scaled(double value, const char *const *units, size_t nr_units)
{
	size_t unit = 0;

	for (; fabs(value) >= 999.5 && unit + 1 < nr_units; unit++)
		value /= 1000;
	if (fabs(value) >= 1e9)
		return text_figure(value, "%.3g%s", value, units[unit]);
	if (fabs(value) < 0.005)
		return text_figure(value, "0%s", units[unit]);
	return text_figure(value, "%.*f%s", (fabs(value) < 99.95) + (fabs(value) < 9.995), value,
			   units[unit]);
}

struct text_number text_duration(double ns)
{
	static const char *const units[] = { " ns", " us", " ms", " s" };

	return scaled(ns, units, ARRAY_SIZE(units));
}

struct text_number text_duration_change(double ns)
{
	return text_figure(ns, "%s%s", ns > 0 ? "+" : "", text_duration(ns).s);
}

struct text_number text_short(double value)
{
	static const char *const units[] = { "", "k", "M", "G", "T", "P" };

	if (fabs(value) < 1 || (fabs(value) < 1000 && value == round(value)))
		return text_figure(value, "%.*g", fabs(value) < 1 ? 2 : 3, value + 0.0);
	return scaled(value, units, ARRAY_SIZE(units));
}

struct text_number text_count(double count)
{
	const char *sign = count < 0 ? "-" : "";
	long n;

	if (!(fabs(count) >= 100 && fabs(count) < 999999999.5))
		return text_short(count);
	n = lround(fabs(count));
	if (n >= 1000000)
		return text_figure(count, "%s%ld,%03ld,%03ld", sign, n / 1000000, n / 1000 % 1000,
				   n % 1000);
	if (n >= 1000)
		return text_figure(count, "%s%ld,%03ld", sign, n / 1000, n % 1000);
	return text_figure(count, "%s%ld", sign, n);
}

static struct text_number percent(double pct, const char *plus)
{
	double size = fabs(pct);

	if (size >= 1e9)
		return text_figure(pct, "%s%.3g%%", pct < 0 ? "-" : plus, size);
	return text_figure(pct, "%s%.*f%%", pct < 0 ? "-" : plus,
			   (size < 99.95) + (size > 0 && size < 0.095), size);
}

struct text_number text_percent(double pct)
{
	return percent(pct, "");
}

struct text_number text_change(double pct)
{
	return percent(pct, "+");
}

const char *text_plural(size_t n)
{
	return n == 1 ? "" : "s";
}
