// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/layout/icache.h"
#include "util/api.h"

#define KIB 1024
#define MAX_SIZE (64UL * KIB * KIB)
#define MAX_WAYS 128
#define MIN_LINE 16
#define MAX_LINE 1024

/* The page size is the one that distributions choose for the architecture. */
static const struct icache cores[] = {
	{ "skylake", "--cpu", 32 * KIB, 8, 64, 32, 4 * KIB, true },
	{ "cascadelake", "--cpu", 32 * KIB, 8, 64, 32, 4 * KIB, true },
	{ "icelake", "--cpu", 32 * KIB, 8, 64, 32, 4 * KIB, false },
	{ "sapphirerapids", "--cpu", 32 * KIB, 8, 64, 32, 4 * KIB, false },
	{ "zen2", "--cpu", 32 * KIB, 8, 64, 32, 4 * KIB, false },
	{ "zen3", "--cpu", 32 * KIB, 8, 64, 32, 4 * KIB, false },
	{ "zen4", "--cpu", 32 * KIB, 8, 64, 32, 4 * KIB, false },
	{ "neoverse-n1", "--cpu", 64 * KIB, 4, 64, 32, 4 * KIB, false },
	{ "neoverse-n2", "--cpu", 64 * KIB, 4, 64, 32, 4 * KIB, false },
	{ "neoverse-v1", "--cpu", 64 * KIB, 4, 64, 32, 4 * KIB, false },
	{ "neoverse-v2", "--cpu", 64 * KIB, 4, 64, 32, 4 * KIB, false },
	{ "power9", "--cpu", 32 * KIB, 8, 128, 32, 64 * KIB, false },
	{ "power10", "--cpu", 48 * KIB, 6, 128, 32, 64 * KIB, false },
};

int icache_of_cpu(struct icache *icache, const char *name, struct error *err)
{
	struct strlist names = {};
	char *known;

	for (size_t i = 0; i < ARRAY_SIZE(cores); i++) {
		if (!strcasecmp(name, cores[i].cpu)) {
			*icache = cores[i];
			return 0;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(cores); i++)
		strlist_add(&names, cores[i].cpu);
	known = strlist_join(&names, ", ");
	error_format(err, "--cpu knows %s; for '%s', give --icache SIZE,WAYS,LINE", known, name);
	free(known);
	strlist_clear(&names);
	return -EINVAL;
}

struct icache icache_default(const char *arch)
{
	const char *like = "skylake";
	struct icache icache;
	struct error unused;

	if (arch && !strncmp(arch, "aarch64", 7))
		like = "neoverse-n1";
	else if (arch && !strncmp(arch, "ppc64", 5))
		like = "power9";
	icache_of_cpu(&icache, like, &unused);
	icache.cpu = NULL;
	icache.source = "default";
	return icache;
}

/* Take a number off @text, with any K, KB, KiB or the same with M. */
static bool take_bytes(const char **text, unsigned long *value)
{
	const char *at = *text + strspn(*text, " ");
	char *end;

	if (!isdigit((unsigned char)*at))
		return false;
	*value = strtoul(at, &end, 10);
	if (*value > MAX_SIZE)
		*value = MAX_SIZE + 1;
	end += strspn(end, " ");
	if (*end && strchr("KkMm", *end)) {
		*value *= tolower(*end++) == 'k' ? KIB : KIB * KIB;
		end += *end == 'i';
	}
	end += tolower((unsigned char)*end) == 'b';
	*text = end;
	return true;
}

static bool is_power_of_2(unsigned long n)
{
	return n && !(n & (n - 1));
}

/* Returns why no cache is like that, or NULL. */
static const char *set_geometry(struct icache *icache, const unsigned long *values,
				const char *source)
{
	unsigned long size = values[0], ways = values[1], line = values[2];

	if (!is_power_of_2(line) || line < MIN_LINE || line > MAX_LINE)
		return "LINE must be a power of two from 16 to 1024";
	if (!ways || ways > MAX_WAYS)
		return "WAYS must be from 1 to 128";
	if (size < ways * line || size > MAX_SIZE)
		return "SIZE is in bytes, or has a K, and must be from WAYS x LINE to 64M";
	if (size % (ways * line) || !is_power_of_2(size / (ways * line)))
		return "the number of sets, SIZE / (WAYS x LINE), must be a power of two";
	icache->size = (unsigned int)size;
	icache->ways = (unsigned int)ways;
	icache->line = (unsigned int)line;
	icache->source = source;
	return NULL;
}

int icache_parse(struct icache *icache, const char *text, struct error *err)
{
	const char *at = text, *why;
	unsigned long values[3];

	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		bool last = i + 1 == ARRAY_SIZE(values);

		if (!take_bytes(&at, &values[i]) || (last ? *at : *at != ',' && *at != '/'))
			return error_set(err, -EINVAL,
					 "--icache takes SIZE,WAYS,LINE, as in 32K,8,64, not '%s'",
					 text);
		at += !last;
	}
	why = set_geometry(icache, values, "--icache");
	return why ? error_set(err, -EINVAL, "--icache %s is an impossible geometry: %s", text,
			       why) : 0;
}

bool icache_of_recording(struct icache *icache, const struct recording *rec)
{
	static const char *const keys[] = { "cache.l1i.size", "cache.l1i.ways", "cache.l1i.line" };
	const struct facts *facts = rec->nr_boots ? &rec->boots[0].facts : NULL;
	unsigned long values[ARRAY_SIZE(keys)], shift;
	const char *text;

	if (!facts)
		return false;
	if (strstr(facts_get(facts, "cpu.model") ?: "", "AMD"))
		icache->jcc_erratum = false;
	text = facts_get(facts, "config.PAGE_SHIFT");
	if (text && take_bytes(&text, &shift) && shift >= 12 && shift <= 18)
		icache->page = 1U << shift;
	/* Where the cores differ, each value begins with that of the first. */
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		text = facts_get(facts, keys[i]);
		if (!text || !take_bytes(&text, &values[i]))
			return false;
	}
	return !set_geometry(icache, values, "recording");
}
