// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "recording/unit.h"
#include "util/api.h"

/* kB, MB and GB are missing: some programs mean powers of 1000 by them, and some of 1024. */
static const struct {
	const char *name;
	const char *base;
	double size;
} units[] = {
	{ "ns", "s", 1e-9 }, { "nsec", "s", 1e-9 }, { "us", "s", 1e-6 }, { "usec", "s", 1e-6 },
	{ "\u00b5s", "s", 1e-6 }, { "\u03bcs", "s", 1e-6 }, { "ms", "s", 1e-3 },
	{ "msec", "s", 1e-3 }, { "s", "s", 1 }, { "sec", "s", 1 }, { "seconds", "s", 1 },
	{ "B", "bit", 8 }, { "KiB", "bit", 0x1p13 }, { "MiB", "bit", 0x1p23 },
	{ "GiB", "bit", 0x1p33 }, { "10^0bits", "bit", 1 }, { "10^3bits", "bit", 1e3 },
	{ "10^6bits", "bit", 1e6 }, { "10^9bits", "bit", 1e9 },
};

static int find(const char *unit, size_t length)
{
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (strlen(units[i].name) == length && !strncmp(units[i].name, unit, length))
			return (int)i;
	return -1;
}

static double simple_factor(const char *from, size_t from_length, const char *to, size_t to_length)
{
	int a = find(from, from_length), b = find(to, to_length);

	if (from_length == to_length && !strncmp(from, to, to_length))
		return 1;
	if (a < 0 || b < 0 || strcmp(units[a].base, units[b].base) != 0)
		return NAN;
	return units[a].size / units[b].size;
}

double unit_factor(const char *from, const char *to)
{
	size_t a = strcspn(from, "/"), b = strcspn(to, "/");
	double factor = simple_factor(from, a, to, b);

	if (!from[a] || !to[b])
		return from[a] == to[b] ? factor : NAN;
	return factor / simple_factor(from + a + 1, strlen(from + a + 1), to + b + 1,
				      strlen(to + b + 1));
}
