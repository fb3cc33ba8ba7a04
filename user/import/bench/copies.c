// SPDX-License-Identifier: GPL-2.0
/*
 * N copies of a program print the same text with other figures. However they are mixed, the count
 * of each letter is then a multiple of N. Only if no line was broken does each come N times.
 */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/copies.h"

/* With fewer kinds of letter, their counts may have a divisor by chance. */
#define MIN_LETTERS 12
/* A break leaves two pieces. One odd line may be a rule between the copies. */
#define MIN_ODD_LINES 2
#define EDGE_LETTERS 4

/* Of a line. An edge reaches into the nearest word, by EDGE_LETTERS at most. */
enum part { WHOLE, LEFT_EDGE, RIGHT_EDGE };

static bool is_figure(char c)
{
	return isdigit((unsigned char)c) || c == '.' || c == ',';
}

static bool is_letter(char c)
{
	return !is_figure(c) && !isblank((unsigned char)c);
}

static size_t gcd(size_t a, size_t b)
{
	return b ? gcd(b, a % b) : a;
}

static size_t count_copies(const struct strlist *lines)
{
	size_t counts[UCHAR_MAX + 1] = {}, letters = 0, copies = 0;

	for (size_t i = 0; i < lines->nr; i++)
		for (const char *at = lines->items[i]; *at; at++)
			counts[(unsigned char)*at] += is_letter(*at);
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		letters += !!counts[i];
		copies = gcd(copies, counts[i]);
	}
	return letters < MIN_LETTERS ? 1 : copies;
}

/* The letters of that @part, and 0 for each number, unless it may end a list. For free(). */
static char *shape_of(const char *line, enum part part)
{
	size_t length = strlen(line), letters = 0;
	char *shape = xcalloc(length + 1, 1), *to = shape, last = ' ';

	for (size_t i = 0; i < length; i++) {
		char c = line[part == RIGHT_EDGE ? length - 1 - i : i];

		if (part != WHOLE && letters && (letters == EDGE_LETTERS || !is_letter(c)))
			break;
		if (is_letter(c))
			*to++ = c;
		else if (is_figure(c) && !is_figure(last) && part != RIGHT_EDGE)
			*to++ = '0';
		letters += is_letter(c);
		last = c;
	}
	return shape;
}

/* The shapes that the copies did not all print equally often. */
static size_t count_odd(const struct strlist *lines, enum part part, size_t copies)
{
	size_t *counts = xcalloc(lines->nr, sizeof(*counts)), odd = 0;
	struct names shapes = {};

	for (size_t i = 0; i < lines->nr; i++) {
		char *shape = shape_of(lines->items[i], part);

		counts[names_add(&shapes, shape)]++;
		free(shape);
	}
	for (size_t i = 0; i < shapes.list.nr; i++)
		odd += counts[i] % copies != 0;
	names_clear(&shapes);
	free(counts);
	return odd;
}

/* A table of each mode at each size also has every letter N times, but so it has its edges. */
bool copies_broke_lines(const struct strlist *lines)
{
	size_t copies = count_copies(lines);

	return copies > 1 && count_odd(lines, WHOLE, copies) >= MIN_ODD_LINES &&
	       (count_odd(lines, LEFT_EDGE, copies) || count_odd(lines, RIGHT_EDGE, copies));
}
