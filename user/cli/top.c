// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/screen.h"
#include "collect/api.h"
#include "collect/module/api.h"
#include "import/api.h"
#include "render/api.h"
#include "render/doc/api.h"

#define DEFAULT_DELAY_S	2
#define DEFAULT_LIMIT	20

struct top {
	struct recording *rec;		/* with the last interval as its only run */
	struct recording *base;
	const char *base_path;
	struct settings settings;
	double delay_s;
	unsigned int iterations;	/* 0 for no end */
	bool batch, json, sort_given;

	struct baseline baseline;
	struct swings swings;
	struct rates rates;
	struct top_view view;
	size_t notes_shown;
};

static struct top request = { .delay_s = DEFAULT_DELAY_S, .view.baseline = "the first interval" };

static int parse_sort(const struct opt *opt, const char *text, struct error *err)
{
	request.sort_given = true;
	return rate_parse(text, opt->to, err);
}

static const struct opt options[] = {
	{ SETTINGS("filter"),
	  .help = "these functions (default: the baseline's, or all), or with FILE:GLOB those of a program or library" },
	{ "baseline", 0, "FILE", "compare with a recording, not with the first interval",
	  OPT_TEXT(request.base_path) },
	{ "delay", 'd', "TIME", "the length of an interval (default: 2 s)",
	  OPT_SECONDS(request.delay_s) },
	{ "iterations", 'n', "N", "stop after N intervals",
	  OPT_UINT(request.iterations), .min = 1, UINT_MAX },
	{ SETTINGS("duration"), .help = "stop after this long" },
	{ "sort", 's', "KEY",
	  "self, total, calls, per-call, self-per-call, p50, p99, change, self-change, calls-change or name",
	  parse_sort, .to = &request.view.sort },
	{ "batch", 'b', NULL, "print each interval as plain text", OPT_FLAG(request.batch) },
	{ OUTPUT("json"), .help = "print each as one line of JSON" },
	{ "limit", 0, "N", "print N functions (default: 20, or all in JSON)",
	  .parse = output_parse_limit },
	{ SETTINGS("count-only sample-every all-cpus cpu pid cgroup threads") },
	{}
};

static void plan_intervals(struct top *top)
{
	struct meter_options *meter = &top->settings.meter;

	if (meter->duration_s) {
		top->delay_s = fmin(top->delay_s, meter->duration_s);
		top->iterations = (unsigned int)fmin(round(meter->duration_s / top->delay_s),
						     top->iterations ?: UINT_MAX);
	}
	meter->duration_s = top->delay_s;
	meter->continuous = true;
	top->view.limit = cli_output.limit ?: top->json ? SIZE_MAX : DEFAULT_LIMIT;
}

static int load_baseline(struct top *top, struct error *err)
{
	struct strlist *filters = &top->rec->recipe.filters;
	int ret = recording_load(top->base_path, &top->base, err);

	if (ret)
		return ret;
	if (!filters->nr)
		strlist_extend(filters, &top->base->recipe.filters);
	if (!baseline_has_self(top->rec, top->base) && !top->settings.count_only)
		caveat_add(top->rec, "The baseline probed other functions, so self times are not compared.");
	return 0;
}

static void set_baseline(struct top *top, const struct recording *from, const char *what)
{
	baseline_set(&top->baseline, top->rec, from);
	top->view.baseline = what;
}

static void rebuild(struct top *top)
{
	rates_clear(&top->rates);
	rates_build(&top->rates, top->rec, &top->baseline, &top->swings);
	if (!top->rates.sampled && rate_needs_samples(top->view.sort))
		top->view.sort = RATE_CALLS;
}

static void show_notes(struct top *top)
{
	while (top->notes_shown < top->rec->notes.nr)
		text_wrap(stderr, "fncost: ", "%s", top->rec->notes.items[top->notes_shown++]);
}

static int print_interval(struct top *top, struct error *err)
{
	struct strlist lines = {};

	show_notes(top);
	rates_sort(&top->rates, top->view.sort, false);
	if (top->json) {
		json_t *root = top_json(&top->rates, &top->view);

		json_dumpf(root, stdout, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
		json_decref(root);
	} else {
		top_format(&lines, &top->rates, &top->view);
	}
	for (size_t i = 0; i < lines.nr; i++)
		puts(lines.items[i]);
	strlist_clear(&lines);
	putchar('\n');
	return fflush(stdout) ? error_set(err, -EIO, "cannot write the table: %m") : 0;
}

/* Returns false to stop. */
static bool wait_until(struct top *top, double deadline)
{
	struct rates *rates = top->rec->nr_runs ? &top->rates : NULL;
	enum screen_event event;

	if (top->batch) {
		while (interrupt_wait(deadline) == SIGCHLD)
			;
		return !interrupt_signal();
	}
	do {
		screen_draw(rates, &top->view);
		event = screen_wait(deadline, rates, &top->view);
		if (event == SCREEN_BASELINE) {
			set_baseline(top, top->rec, "a chosen interval");
			rebuild(top);
		}
	} while (event != SCREEN_DEADLINE && event != SCREEN_QUIT);
	return event == SCREEN_DEADLINE;
}

static int take_interval(struct top *top, struct meter *meter, struct error *err)
{
	struct run run = run_init(PHASE_SURVEY);
	struct recording *rec = top->rec;
	int ret;

	if (rec->nr_runs)
		meter_drop_run(rec);
	ret = meter_end(meter, &run, err);
	if (ret)
		return ret;
	rebuild(top);
	swings_add(&top->swings, &top->rates, rec);
	if (!top->baseline.nr)
		set_baseline(top, rec, top->view.baseline);
	return top->batch ? print_interval(top, err) : 0;
}

static bool process_ended(struct top *top)
{
	pid_t pid = top->settings.meter.scope.pid;

	if (!pid || !kill(pid, 0) || errno != ESRCH)
		return false;
	caveat_add(top->rec, "Process %d has ended.", pid);
	return true;
}

static int watch(struct top *top, struct meter *meter, const struct probes *probes,
		 struct error *err)
{
	int ret = meter_begin(meter, probes, err);

	if (!ret && !top->batch)
		ret = screen_open(err);
	for (unsigned int n = 1; !ret && wait_until(top, meter->deadline); n++) {
		ret = take_interval(top, meter, err);
		if (ret || (top->iterations && n == top->iterations) || process_ended(top))
			break;
		ret = meter_begin(meter, probes, err);
	}
	screen_close();
	/* The screen goes with the last interval on it, which nobody would have seen. */
	if (!ret && !top->batch && top->iterations && top->rec->nr_runs)
		ret = print_interval(top, err);
	return ret;
}

static int measure(struct top *top, struct error *err)
{
	struct probe_set set = {};
	struct probes probes = { .set = &set, .sampling = !top->settings.count_only };
	struct meter meter;
	int ret;

	interrupt_defer();
	ret = meter_open(&meter, &top->settings.meter, NULL, top->rec, err) ?:
	      catalog_select(&meter.catalog, &top->rec->recipe.filters, top->rec, &set, err);
	meter.boot = recording_add_boot(top->rec, "this boot");
	if (!ret && top->base)
		set_baseline(top, top->base, top->base_path);
	ret = ret ?: watch(top, &meter, &probes, err);
	meter_close(&meter);
	free(set.functions);
	show_notes(top);
	return ret;
}

static int run(const struct strlist *words, struct error *err)
{
	struct top *top = &request;
	int ret;

	if (words->nr)
		return cli_usage("top runs no command such as '%s'; use 'fncost stat', or -p PID",
				 words->items[0]);
	if (settings_parse(&top->settings, &cli_recipe, err))
		return cli_usage("%s", err->msg);
	if (top->settings.count_only && top->sort_given && rate_needs_samples(top->view.sort))
		return cli_usage("--sort %s needs timed calls; leave out --count-only",
				 rate_name(top->view.sort));
	top->json = cli_output.format == OUTPUT_JSON;
	top->batch |= top->json;
	top->rec = recording_create();
	recipe_copy(&top->rec->recipe, &cli_recipe);
	plan_intervals(top);

	ret = (top->batch ? 0 : screen_check(err)) ?:
	      (top->base_path ? load_baseline(top, err) : 0) ?: measure(top, err);
	rates_clear(&top->rates);
	swings_clear(&top->swings);
	baseline_clear(&top->baseline);
	settings_clear(&top->settings);
	recording_destroy(top->base);
	recording_destroy(top->rec);
	return ret;
}

const struct command top_command = {
	.name = "top",
	.summary = "show what kernel functions cost now, in a live table",
	.usage = "fncost top [OPTION]...\n",
	.about = "Show what kernel functions cost now, and the change from a baseline.\n"
		 "\n"
		 "Keys: q quits, < and > pick the column to sort by, r reverses the order,\n"
		 "b makes the last interval the baseline, and the arrows scroll.\n",
	.examples = "sudo fncost top -f 'vfs_*' -f 'ext4_*'\n",
	.options = options,
	.operands = OPERANDS_WORDS,
	.run = run,
};
