// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "import/chronology.h"
#include "util/api.h"

#define DIGITS "0123456789"
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* For strptime(). Those that start with a short year are last, as they fit the most. */
static const char *const date_formats[] = {
	"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y",
	"%m-%d-%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y",
	"%a %d %b %Y", "%a %b %d %T %Y", "%a %b %d %T %Z %Y", "%a %b %d %I:%M:%S %p %Z %Y",
	"%a %d %b %T %Z %Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y",
};

static const char *const time_formats[] = { "%I:%M:%S %p", "%I:%M %p", "%T", "%R", "%H%M%S", "%H%M" };

static bool read_date(const char *text, const char *format, time_t *seconds)
{
	struct tm date = {}, tm;
	const char *rest = strptime(text, format, &date), *end = NULL;

	/* %Y takes "25" too, and so would any version. */
	if (!rest || date.tm_year < 0 || (*rest && !strchr(" T_-,", *rest)) ||
	    (strchr(format, 'y') && strchr(format, '.') && rest - text != 8))
		return false;
	for (size_t i = 0; *rest && !end && i < ARRAY_SIZE(time_formats); i++) {
		tm = date;
		end = strptime(rest + 1, time_formats[i], &tm);
	}
	if (end) {
		date = tm;
		end += *end == '.' ? 1 + strspn(end + 1, DIGITS) : 0;
	}
	tm.tm_gmtoff = date.tm_gmtoff;
	if (!strptime(end ?: rest, " %z", &tm))
		tm.tm_gmtoff = 0;
	*seconds = timegm(&date) - tm.tm_gmtoff;
	return true;
}

/* Returns how many steps go against the rest, or SIZE_MAX if a label does not fit @format. */
static size_t read_dates(const struct strlist *labels, const char *format, time_t *seconds)
{
	size_t rises = 0, falls = 0;

	for (size_t i = 0; i < labels->nr; i++) {
		if (!read_date(labels->items[i], format, &seconds[i]))
			return SIZE_MAX;
		rises += i && seconds[i] > seconds[i - 1];
		falls += i && seconds[i] < seconds[i - 1];
	}
	return rises < falls ? rises : falls;
}

static size_t *sorted(size_t nr, int (*compare)(const void *, const void *, void *), void *keys)
{
	size_t *order = xcalloc(nr, sizeof(*order));

	for (size_t i = 0; i < nr; i++)
		order[i] = i;
	qsort_r(order, nr, sizeof(*order), compare, keys);
	return order;
}

static int by_seconds(const void *a, const void *b, void *keys)
{
	size_t i = *(const size_t *)a, k = *(const size_t *)b;
	const time_t *seconds = keys;

	return seconds[i] != seconds[k] ? ORDER(seconds[i], seconds[k]) : ORDER(i, k);
}

size_t *chronology_by_date(const struct strlist *labels)
{
	time_t *seconds = xcalloc(labels->nr, sizeof(*seconds));
	size_t fewest = SIZE_MAX, *order = NULL;

	/* Of day and month, the one comes first that leaves the dates more nearly in order. */
	for (size_t i = 0; i < ARRAY_SIZE(date_formats); i++) {
		size_t turns = read_dates(labels, date_formats[i], seconds);

		if (turns >= fewest)
			continue;
		fewest = turns;
		free(order);
		order = sorted(labels->nr, by_seconds, seconds);
	}
	free(seconds);
	return order;
}

/* What follows a number: a release candidate is before its release, and a further number after. */
static int rank_of(const char *at)
{
	if (!strncmp(at, "-rc", 3))
		return -1;
	return isdigit((unsigned char)*at) || (*at == '.' && isdigit((unsigned char)at[1]));
}

static int compare_versions(const char *a, const char *b)
{
	while (rank_of(a) == rank_of(b) && *a && *b) {
		char *a_end, *b_end;
		unsigned long long x = strtoull(a, &a_end, 10), y = strtoull(b, &b_end, 10);
		bool numbers = isdigit((unsigned char)*a) && isdigit((unsigned char)*b);

		if (numbers ? x != y : *a != *b)
			return numbers ? ORDER(x, y) : 0;
		a = numbers ? a_end : a + 1;
		b = numbers ? b_end : b + 1;
	}
	return rank_of(a) - rank_of(b);
}

static int by_version(const void *a, const void *b, void *keys)
{
	size_t i = *(const size_t *)a, k = *(const size_t *)b;
	char *const *labels = keys;

	return compare_versions(labels[i], labels[k]) ?: ORDER(i, k);
}

static int by_ancestry(const void *a, const void *b, void *keys)
{
	size_t i = *(const size_t *)a, k = *(const size_t *)b;
	char *const *labels = keys;

	return compare_versions(labels[k], labels[i]) ?: ORDER(i, k);
}

size_t *chronology_by_version(const struct strlist *labels)
{
	const char *first = labels->nr ? labels->items[0] : "";
	size_t shared = strlen(first);

	for (size_t i = 1; i < labels->nr; i++)
		while (strncmp(first, labels->items[i], shared) != 0)
			shared--;
	while (shared && strchr(DIGITS ".", first[shared - 1]))
		shared--;
	shared += strspn(first + shared, ".");
	/* They have to part at a number, and not at a word or a commit's hash. */
	for (size_t i = 0; i < labels->nr; i++) {
		const char *at = labels->items[i] + strnlen(labels->items[i], shared);

		if (!isdigit((unsigned char)*at) || isalpha((unsigned char)at[strspn(at, DIGITS)]))
			return NULL;
	}
	/* git's HEAD~2 and HEAD@{2} count back. */
	return sorted(labels->nr, shared && strchr("~{", first[shared - 1]) ? by_ancestry : by_version,
		      labels->items);
}

/* Most locales pass over punctuation and case. */
static int collate(const char *a, const char *b)
{
	for (;; a++, b++) {
		while (ispunct((unsigned char)*a))
			a++;
		while (ispunct((unsigned char)*b))
			b++;
		if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
			return tolower((unsigned char)*a) - tolower((unsigned char)*b);
	}
}

/* As ls -v does, without the extension. */
static int compare_stems(const char *a, const char *b)
{
	char *x = xstrdup(a), *y = xstrdup(b), *stems[] = { x, y };
	int order;

	for (size_t i = 0; i < ARRAY_SIZE(stems); i++) {
		char *dot = strrchr(stems[i], '.');

		if (dot && isalpha((unsigned char)dot[1]))
			*dot = '\0';
	}
	order = strverscmp(x, y);
	free(x);
	free(y);
	return order;
}

bool chronology_is_alphabetical(const struct strlist *labels)
{
	static int (*const orders[])(const char *, const char *) = { strcmp, collate, compare_stems };

	for (size_t k = 0; k < ARRAY_SIZE(orders); k++) {
		size_t i = 1;

		while (i < labels->nr && orders[k](labels->items[i - 1], labels->items[i]) <= 0)
			i++;
		if (i >= labels->nr)
			return true;
	}
	return false;
}
