// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "util/numeral.h"
#include "util/alloc.h"

#define DIGITS "0123456789"
#define MAX_LENGTH 63

/* The length of the thousands separator that starts @text, or 0. */
static size_t separator_length(const char *text, char mark)
{
	/* Also no-break, narrow no-break and thin spaces, and a typeset apostrophe. */
	static const char *const separators[] = {
		",", ".", " ", "'", "\u00a0", "\u202f", "\u2009", "\u2019",
	};

	for (size_t i = 0; *text != mark && i < ARRAY_SIZE(separators); i++)
		if (!strncmp(text, separators[i], strlen(separators[i])))
			return strlen(separators[i]);
	return 0;
}

/* The value of @text if @mark is its decimal mark, or NAN. */
static double read_with(const char *text, char mark)
{
	char plain[MAX_LENGTH + 1], *to = plain, *end;
	size_t digits, gap;
	double value;

	if (strlen(text) > MAX_LENGTH)
		return NAN;
	if (!strncmp(text, "\u2212", strlen("\u2212"))) {
		text += strlen("\u2212");
		*to++ = '-';
	} else if (*text == '-' || *text == '+') {
		*to++ = *text++;
	}
	digits = strspn(text, DIGITS);
	if (digits >= 1 && digits <= 3 && *text != '0') {
		while ((gap = separator_length(text + digits, mark)) &&
		       strspn(text + digits + gap, DIGITS) == 3) {
			to = mempcpy(to, text, digits);
			text += digits + gap;
			digits = 3;
		}
	}
	to = mempcpy(to, text, digits);
	text += digits;
	if (*text == mark) {
		*to++ = '.';
		text++;
	}
	if (text[strspn(text, DIGITS "eE+-")])
		return NAN;
	memcpy(to, text, strlen(text) + 1);
	value = strtod(plain, &end);
	return end > plain && !*end && isfinite(value) ? value : NAN;
}

char numeral_mark(const char *text)
{
	bool point, comma;

	if (!strpbrk(text, ".,"))
		return 0;
	point = !isnan(read_with(text, '.'));
	comma = !isnan(read_with(text, ','));
	if (point == comma)
		return 0;
	return point ? '.' : ',';
}

int numeral_parse(const char *text, char mark, double *value)
{
	double point = read_with(text, '.');
	double comma = strpbrk(text, ".,") ? read_with(text, ',') : point;

	*value = isnan(point) || (mark == ',' && !isnan(comma)) ? comma : point;
	if (isnan(*value))
		return -EINVAL;
	return !mark && !isnan(point) && !isnan(comma) && point != comma ? -EDOM : 0;
}
