// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>

#include "analysis/profile/api.h"
#include "cli/cli.h"
#include "cli/profile.h"
#include "collect/pmu/api.h"
#include "render/api.h"

#define DEFAULT_LIMIT 20

const struct opt profile_options[] = {
	{ "sort", 's', "KEY",
	  "self, total, calls, samples, per-call, self-per-call, sleep, wait, p50, p90, p99, ipc, name, or an event",
	  opt_text, .offset = offsetof(struct profile_view, sort) },
	{ OUTPUT("limit"), .help = "show N functions (default: 20; 0 for all, as in JSON)" },
	{ OUTPUT("json html folded output") },
	{}
};

static bool names_event(const char *name)
{
	struct event_code code;
	struct error ignored;

	return event_name_portable(name, &code) ||
	       !event_name_model(name, ANY_PMU, &code, &ignored);
}

int cli_profile_check(const struct profile_view *view, struct error *err)
{
	if (cli_output.format == OUTPUT_FOLDED && view->per_cpu)
		return error_set(err, -EINVAL, "--folded does not go with --per-cpu");
	if (profile_sort_check(view->sort, &(struct strlist){}, err) && !names_event(view->sort))
		return -EINVAL;
	return 0;
}

static void print_folded(FILE *out, const struct profile *profile)
{
	struct stacks stacks = stacks_build(profile);

	folded_print(out, &stacks);
	free(stacks.frames);
}

static void print_report(FILE *out, struct profile *profile, const struct profile_view *view)
{
	const char *sort = profile_sort(profile, view->sort);
	unsigned int limit = cli_output.limit ?: DEFAULT_LIMIT;
	struct overview overview;
	struct error why;

	/* Not worth throwing a measurement away for. */
	if (profile_sort_check(view->sort, &profile->rec->event_names, &why))
		cli_warn("%s", why.msg);
	overview_build(&overview, profile->rec);
	if (cli_output.format == OUTPUT_JSON) {
		json_t *root = profile_json(profile, &overview);

		if (view->extra)
			json_object_update(root, view->extra);
		json_print(out, root);
	} else {
		profile_print(out, profile, &overview, output_doc_format(), sort, limit);
	}
	overview_clear(&overview);
}

static int show(struct profile *profile, const struct profile_view *view, struct error *err)
{
	const char *path = profile->rec->path;

	if (cli_output.format == OUTPUT_FOLDED && !profile->sampled)
		return error_set(err, -ENODATA,
				 "--folded needs timed calls, and %s has only counts; record without --count-only",
				 path ?: "this run");
	if (view->per_cpu && !profile->nr_cpus && path)
		return error_set(err, -ENODATA,
				 "%s has only sums over the CPUs; record with --per-cpu", path);
	if (cli_output.format == OUTPUT_FOLDED)
		print_folded(output_open(), profile);
	else
		print_report(output_open(), profile, view);
	return 0;
}

int cli_profile_show(const struct recording *rec, const struct profile_view *view,
		     struct error *err)
{
	struct profile profile;
	int ret;

	profile_build(&profile, rec, view->per_cpu);
	ret = show(&profile, view, err);
	profile_clear(&profile);
	return ret;
}
