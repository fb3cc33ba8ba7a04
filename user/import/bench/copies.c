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
#include "import/bench/modular.h"

#define ALPHABET (UCHAR_MAX + 1)
/* With fewer kinds of letter, their counts may have a divisor by chance. */
#define MIN_LETTERS 12
#define EDGE_LETTERS 4
#define FEW_COPIES 7
/* Among nearly as many lines as text has kinds of letter, some make up each other's by chance. */
#define MAX_ODD_LINES 24
/* More may be another program's, with a table that looks like pieces. */
#define MAX_WRAPPER_LINES 8

#define DIGITS "0123456789.,"
#define UNIT_PREFIXES "kKMGT"

/* Of a line. An edge reaches into the nearest word, by EDGE_LETTERS at most. */
enum part { WHOLE, LEFT_EDGE, RIGHT_EDGE };

/* The lines that differ only in their figures. */
struct shape {
	const char *line;
	size_t times;
	size_t taken;	/* of those times, by the benchmark's rules */
	bool foreign;	/* it is not from the copies */
};

struct shapes {
	const bool *is_letter;	/* for each byte: whether all copies print it alike */
	struct shape *items;
	size_t nr;
};

/* The letters of that @part, and 0 for each number, unless it may end a list. For free(). */
static char *shape_of(const char *line, const bool *is_letter, enum part part)
{
	size_t length = strlen(line), letters = 0;
	char *shape = xcalloc(length + 1, 1), *to = shape;
	bool in_number = false;

	for (size_t i = 0; i < length; i++) {
		unsigned char c = line[part == RIGHT_EDGE ? length - 1 - i : i];

		if (part != WHOLE && letters && (letters == EDGE_LETTERS || !is_letter[c]))
			break;
		if (is_letter[c])
			*to++ = (char)c;
		else if (!isblank(c) && !in_number && part != RIGHT_EDGE)
			*to++ = '0';
		letters += is_letter[c];
		in_number = !is_letter[c] && !isblank(c);
	}
	return shape;
}

/* Adds up those of @lines that are alike in that @part. */
static struct shapes group(const struct shapes *lines, enum part part)
{
	struct shapes shapes = { lines->is_letter, NULL, 0 };
	struct names seen = {};

	for (const struct shape *s = lines->items; s < lines->items + lines->nr; s++) {
		char *shape = shape_of(s->line, lines->is_letter, part);
		size_t index = names_add(&seen, shape);

		if (index >= shapes.nr)
			array_push(shapes.items, shapes.nr)->line = s->line;
		shapes.items[index].times += s->foreign ? 0 : s->times;
		shapes.items[index].taken += s->foreign ? 0 : s->taken;
		free(shape);
	}
	names_clear(&seen);
	return shapes;
}

static void add_letters(size_t *counts, const bool *is_letter, const struct shape *shape)
{
	for (const unsigned char *at = (const unsigned char *)shape->line; *at; at++)
		counts[*at] += is_letter[*at] * shape->times;
}

static size_t gcd(size_t a, size_t b)
{
	return b ? gcd(b, a % b) : a;
}

static size_t count_copies(const struct shapes *shapes)
{
	size_t counts[ALPHABET] = {}, letters = 0, copies = 0;

	for (const struct shape *s = shapes->items; s < shapes->items + shapes->nr; s++)
		if (!s->foreign)
			add_letters(counts, shapes->is_letter, s);
	for (size_t i = 0; i < ALPHABET; i++) {
		letters += !!counts[i];
		copies = gcd(copies, counts[i]);
	}
	return letters < MIN_LETTERS ? 1 : copies;
}

static bool has_odd_edge(const struct shapes *shapes, enum part part, bool only_taken, size_t copies)
{
	struct shapes edges = group(shapes, part);
	bool odd = false;

	for (size_t i = 0; i < edges.nr; i++)
		odd |= (only_taken ? edges.items[i].taken : edges.items[i].times) % copies != 0;
	free(edges.items);
	return odd;
}

static bool has_odd_word(const struct shapes *shapes, size_t copies)
{
	size_t *counts = NULL, nr = 0, length;
	struct names words = {};
	bool odd = false;

	for (const struct shape *s = shapes->items; s < shapes->items + shapes->nr; s++) {
		for (const char *at = s->line; !s->foreign && *at; at += length ?: 1) {
			size_t index;

			for (length = 0; shapes->is_letter[(unsigned char)at[length]]; length++)
				;
			if (!length)
				continue;
			index = names_add_n(&words, at, length);
			if (index >= nr)
				(void)array_push(counts, nr);
			counts[index] += s->times;
		}
	}
	for (size_t i = 0; i < nr; i++)
		odd |= counts[i] % copies != 0;
	names_clear(&words);
	free(counts);
	return odd;
}

/*
 * A table of each mode at each size also has every letter N times, but so it has its edges. A name
 * that ends one line and stands within another leaves odd ends, but spoils no word and no rule.
 */
static bool has_seam(const struct shapes *shapes, size_t copies)
{
	return has_odd_edge(shapes, LEFT_EDGE, false, copies) ||
	       (has_odd_edge(shapes, RIGHT_EDGE, false, copies) &&
		(has_odd_edge(shapes, LEFT_EDGE, true, copies) || has_odd_word(shapes, copies)));
}

/* A line with no word may be a figure, or a rule between the copies, that a script printed. */
static bool has_word(const struct shapes *shapes, const char *line)
{
	for (const unsigned char *at = (const unsigned char *)line; *at; at++)
		if (isalpha(*at) && shapes->is_letter[*at])
			return true;
	return false;
}

/* A break leaves two pieces, of which one may be empty or have no word. */
static bool are_broken(const struct shapes *shapes)
{
	size_t copies = count_copies(shapes), pieces = 0;
	bool words = false;

	for (const struct shape *s = shapes->items; s < shapes->items + shapes->nr; s++) {
		if (s->times % copies == 0)
			continue;
		if (!has_word(shapes, s->line)) {
			pieces++;
		} else if (!s->foreign) {
			pieces += s->taken ? 2 : 1;
			words = true;
		}
	}
	return words && pieces >= 2 && has_seam(shapes, copies);
}

/* Returns whether any is not 0. */
static bool count_modulo(unsigned char *vector, const bool *is_letter, const struct shape *shape,
			 unsigned int prime)
{
	size_t counts[ALPHABET] = {};
	bool any = false;

	add_letters(counts, is_letter, shape);
	for (size_t c = 0; c < ALPHABET; c++) {
		vector[c] = counts[c] ? counts[c] % prime : 0;
		any |= vector[c];
	}
	return any;
}

/*
 * The pieces of broken lines make up each other's letters, and any other odd line is foreign.
 * Returns whether the rest can be copies of the benchmark, and the pieces theirs.
 */
static bool mark_foreign(struct shapes *shapes, unsigned int prime)
{
	bool independent[MAX_ODD_LINES], piece_taken = false;
	unsigned char vectors[MAX_ODD_LINES][ALPHABET];
	struct shape *odd[MAX_ODD_LINES];
	size_t nr = 0, others = 0;

	for (struct shape *s = shapes->items; s < shapes->items + shapes->nr; s++) {
		s->foreign = s->times % prime;
		if (s->foreign && nr == MAX_ODD_LINES)
			return false;
		if (s->foreign && (count_modulo(vectors[nr], shapes->is_letter, s, prime) ||
				   has_word(shapes, s->line)))
			odd[nr++] = s;
	}
	modular_find_independent(*vectors, nr, ALPHABET, prime, independent);
	for (size_t i = 0; i < nr; i++) {
		if (independent[i] && odd[i]->taken)
			return false;
		odd[i]->foreign = independent[i];
		others += independent[i];
		piece_taken |= odd[i]->taken > 0;
	}
	return piece_taken || others <= MAX_WRAPPER_LINES;
}

/* A few copies may break all their lines. More will leave some line whole in each. */
static bool may_divide_copies(const struct shapes *shapes, unsigned int prime)
{
	for (size_t i = 0; i < shapes->nr; i++)
		if (shapes->items[i].times % prime == 0)
			return true;
	return prime <= FEW_COPIES;
}

/* @figures are the bytes in which the copies may differ. */
static bool broke_lines(const struct strlist *lines, const bool *taken, const char *figures)
{
	static const unsigned int primes[] = { 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31 };
	bool is_letter[ALPHABET], broken;
	struct shapes each = { is_letter, NULL, 0 }, shapes;

	for (int c = 0; c < ALPHABET; c++)
		is_letter[c] = !isblank(c) && !strchr(figures, c);
	for (size_t i = 0; i < lines->nr; i++)
		*array_push(each.items, each.nr) = (struct shape){ lines->items[i], 1, .taken = taken[i] };
	shapes = group(&each, WHOLE);
	broken = are_broken(&shapes);
	for (size_t i = 0; !broken && i < ARRAY_SIZE(primes); i++)
		broken = may_divide_copies(&shapes, primes[i]) && mark_foreign(&shapes, primes[i]) &&
			 are_broken(&shapes);
	free(shapes.items);
	free(each.items);
	return broken;
}

bool copies_broke_lines(const struct strlist *lines, const bool *taken)
{
	return broke_lines(lines, taken, DIGITS) || broke_lines(lines, taken, DIGITS UNIT_PREFIXES);
}
