// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/alloc.h"
#include "util/cpulist.h"
#include "util/option.h"

int opt_flag(const struct opt *opt, const char *text UNUSED, struct error *err UNUSED)
{
	*(bool *)opt->to = true;
	return 0;
}

int opt_constant(const struct opt *opt, const char *text UNUSED, struct error *err UNUSED)
{
	*(int *)opt->to = opt->constant;
	return 0;
}

int opt_text(const struct opt *opt, const char *text, struct error *err UNUSED)
{
	*(const char **)opt->to = text;
	return 0;
}

int opt_list(const struct opt *opt, const char *text, struct error *err UNUSED)
{
	strlist_add(opt->to, text);
	return 0;
}

int opt_cpus(const struct opt *opt, const char *text, struct error *err)
{
	cpulist_clear(opt->to);
	return cpulist_parse(opt->to, text, err);
}

int opt_uint(const struct opt *opt, const char *text, struct error *err)
{
	char *end;
	double n = (double)strtoll(text, &end, 10);

	if (end == text || *end || n < opt->min || n > opt->max)
		return error_set(err, -EINVAL, "--%s takes a whole number from %.0f to %.0f, not '%s'",
				 opt->name, opt->min, opt->max, text);
	*(unsigned int *)opt->to = (unsigned int)n;
	return 0;
}

int opt_number(const struct opt *opt, const char *text, struct error *err)
{
	char *end;
	double n = strtod(text, &end);

	if (end == text || *end || !(n >= opt->min && n <= opt->max))
		return error_set(err, -EINVAL, "--%s takes a number from %g to %g, not '%s'",
				 opt->name, opt->min, opt->max, text);
	*(double *)opt->to = n;
	return 0;
}

int opt_seconds(const struct opt *opt, const char *text, struct error *err)
{
	static const struct {
		const char *suffix;
		double seconds;
	} units[] = { { "", 1 }, { "ms", 1e-3 }, { "s", 1 }, { "m", 60 }, { "h", 3600 } };
	char *end;
	double n = strtod(text, &end);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (!(n > 0 && n < 1e9) || strcmp(end, units[i].suffix))
			continue;
		if (n * units[i].seconds < opt->min)
			return error_set(err, -EINVAL, "--%s takes %gms or more, not '%s'", opt->name,
					 1e3 * opt->min, text);
		*(double *)opt->to = n * units[i].seconds;
		return 0;
	}
	return error_set(err, -EINVAL, "--%s takes a time such as 90, 500ms, 10m or 2h, not '%s'",
			 opt->name, text);
}

const struct opt *opt_find(const struct opt *table, const char *name)
{
	for (; table->name; table++)
		if (!strcmp(table->name, name))
			return table;
	return NULL;
}

static struct opt inherit(const struct opt *shared, const struct opt *row)
{
	struct opt opt;

	assert(shared);
	opt = *shared;
	opt.help = row->help ?: opt.help;
	if (row->parse) {
		opt.parse = row->parse;
		opt.to = row->to;
	}
	return opt;
}

struct opt *opt_expand(const struct opt *table, void *base)
{
	struct opt *all = NULL;
	size_t nr = 0;

	for (const struct opt *row = table; row->name || row->from; row++) {
		struct strlist names = {};
		struct opt *shared;

		if (!row->from) {
			*array_push(all, nr) = *row;
			if (base && !row->to)
				all[nr - 1].to = (char *)base + row->offset;
			continue;
		}
		shared = opt_expand(row->from, row->to);
		if (row->name)
			strlist_split(&names, row->name, ' ');
		for (size_t i = 0; row->name ? i < names.nr : !!shared[i].name; i++)
			*array_push(all, nr) =
				inherit(row->name ? opt_find(shared, names.items[i]) : &shared[i], row);
		strlist_clear(&names);
		free(shared);
	}
	*array_push(all, nr) = (struct opt){};
	return all;
}
