// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/settings.h"
#include "daemon/address.h"
#include "daemon/daemon.h"
#include "daemon/live.h"
#include "util/alloc.h"

#define MIN_INTERVAL_S 0.01

enum { OPT_RELEARN = OPT_FIRST_FREE, OPT_CHECK };

static const char help[] =
	"Usage: fncost daemon [OPTION]...\n"
	"\n"
	"Learn how the kernel's CPU time follows from its calls, and alert when the\n"
	"same calls come to take longer.\n"
	"\n"
	"  -c, --config FILE      read 'option = value' lines, and again on SIGHUP\n"
	"      --check            check the options and the file, and exit\n"
	"      --state FILE       the baseline and the history\n"
	"                         (default: /var/lib/fncost/state.fnc)\n"
	"      --relearn          take this kernel as the baseline; so does SIGUSR1\n"
	"      --listen ADDR      serve /metrics on a loopback PORT, IP:PORT or /socket\n"
	"      --on-alert CMD     run this in a shell when an alert starts or ends\n"
	"      --interval TIME    the length of a window (default: 10s)\n"
	"      --threshold PCT    the least slowdown to alert on (default: 2)\n"
	"      --persist N        the fewest windows that make it last (default: 4)\n"
	"      --budget PCT       overhead allowed to the probes (default: 0.8)\n"
	"      --min-load PCT     less of one CPU in the kernel is idle (default: 1)\n"
	"      --learn-windows N  windows to fit the model to (default: 90)\n"
	"      --survey-windows N windows with every function probed (default: 20)\n"
	"      --survey-interval TIME  the length of those (default: up to 2s)\n"
	"      --history N        the most windows to keep (default: 1000)\n"
	"  -C, --cpu LIST         watch only these CPUs\n"
	"  -G, --cgroup PATH      watch only this cgroup and those below it\n"
	"  -e, --event EVENT,...  count these perf events in surveys\n"
	"      --sample-every N   time one call in N in surveys\n"
	SETTINGS_THREADS_HELP
	"\n"
	"Example:\n"
	"  sudo fncost daemon --listen 9477\n";

/* Those up to "config" are the keys of the file too. */
static const struct option options[] = {
	{ "state", required_argument, NULL, OPT_RECIPE },
	{ "listen", required_argument, NULL, OPT_RECIPE },
	{ "on-alert", required_argument, NULL, OPT_RECIPE },
	{ "interval", required_argument, NULL, OPT_RECIPE },
	{ "threshold", required_argument, NULL, OPT_RECIPE },
	{ "persist", required_argument, NULL, OPT_RECIPE },
	{ "budget", required_argument, NULL, OPT_RECIPE },
	{ "min-load", required_argument, NULL, OPT_RECIPE },
	{ "learn-windows", required_argument, NULL, OPT_RECIPE },
	{ "survey-windows", required_argument, NULL, OPT_RECIPE },
	{ "survey-interval", required_argument, NULL, OPT_RECIPE },
	{ "history", required_argument, NULL, OPT_RECIPE },
	{ "cpu", required_argument, NULL, 'C' },
	{ "cgroup", required_argument, NULL, 'G' },
	{ "event", required_argument, NULL, 'e' },
	{ "sample-every", required_argument, NULL, OPT_RECIPE },
	{ "threads", required_argument, NULL, OPT_RECIPE },
	{ "config", required_argument, NULL, 'c' },
	{ "check", no_argument, NULL, OPT_CHECK },
	{ "relearn", no_argument, NULL, OPT_RELEARN },
	{ "help", no_argument, NULL, 'h' },
	{}
};

struct request {
	struct recipe typed;
	const char *file;
	bool check;
	bool relearn;
};

/* Returns -1 to go on, or an exit status. */
static int parse_options(int argc, char **argv, struct request *request)
{
	int opt, index = 0;

	while ((opt = getopt_long(argc, argv, ":hc:C:G:e:", options, &index)) != -1) {
		if (opt == 'c')
			request->file = optarg;
		else if (opt == OPT_CHECK)
			request->check = true;
		else if (opt == OPT_RELEARN)
			request->relearn = true;
		else if (!settings_take_option(&request->typed, opt, options[index].name))
			return cli_other_option(opt, argv);
	}
	return optind < argc ? cli_usage("unexpected argument '%s'", argv[optind]) : -1;
}

static bool is_key(const char *name)
{
	for (const struct option *option = options; option->val != 'c'; option++)
		if (!strcmp(option->name, name))
			return true;
	return false;
}

/* What was typed wins. */
static int add_file(struct recipe *recipe, const char *path, struct error *err)
{
	struct facts lines = {};
	int ret = config_read(path, &lines, err);

	for (size_t i = 0; !ret && i < lines.nr; i++) {
		const struct fact *line = &lines.items[i];
		bool event = !strcmp(line->key, "event");

		if (!is_key(line->key))
			ret = error_set(err, -EINVAL,
					"%s: '%s' is not a setting; see 'fncost daemon --help'", path,
					line->key);
		else if (event && !recipe->events.nr)
			strlist_add(&recipe->events, line->value);
		else if (!event && !facts_get(&recipe->options, line->key))
			facts_set(&recipe->options, line->key, line->value);
	}
	facts_clear(&lines);
	return ret;
}

/* These take the option as it is typed. One that is empty counts as not given. */
static const char *get_text(const struct daemon_config *config, const char *option)
{
	const char *text = facts_get(&config->recipe.options, option + 2);

	return text && *text ? text : NULL;
}

static int get_uint(const struct daemon_config *config, const char *option, unsigned int min,
		    unsigned int max, unsigned int *value, struct error *err)
{
	const char *text = get_text(config, option);

	return text ? cli_parse_uint(option, text, min, max, value, err) : 0;
}

static int get_pct(const struct daemon_config *config, const char *option, double max,
		   double *value, struct error *err)
{
	const char *text = get_text(config, option);

	return text ? cli_parse_double(option, text, 0.001, max, value, err) : 0;
}

static int get_interval(const struct daemon_config *config, const char *option, double *value,
			struct error *err)
{
	const char *text = get_text(config, option);
	int ret = text ? cli_parse_seconds(option, text, value, err) : 0;

	if (!ret && *value < MIN_INTERVAL_S)
		return error_set(err, -EINVAL, "%s takes 10ms or more, not '%s'", option, text);
	return ret;
}

static int parse_config(struct daemon_config *c, struct error *err)
{
	union address address;
	int ret;

	c->state = get_text(c, "--state") ?: c->state;
	c->listen = get_text(c, "--listen");
	c->on_alert = get_text(c, "--on-alert");
	ret = get_interval(c, "--interval", &c->interval_s, err);
	c->survey_interval_s = fmin(c->survey_interval_s, c->interval_s);

	return ret ?: get_interval(c, "--survey-interval", &c->survey_interval_s, err) ?:
	       get_pct(c, "--threshold", 1000, &c->threshold_pct, err) ?:
	       get_pct(c, "--budget", 100, &c->budget_pct, err) ?:
	       get_pct(c, "--min-load", 1e6, &c->min_load_pct, err) ?:
	       get_uint(c, "--persist", 2, 100000, &c->persist, err) ?:
	       get_uint(c, "--learn-windows", 20, 100000, &c->learn_windows, err) ?:
	       get_uint(c, "--survey-windows", 5, 1000, &c->survey_windows, err) ?:
	       get_uint(c, "--history", 1, 100000, &c->history, err) ?:
	       (c->listen ? address_parse(&address, c->listen, err) : 0);
}

static int read_settings(const struct request *request, struct daemon_config *config,
			 struct settings *settings, struct error *err)
{
	const struct scope *scope = &settings->meter.scope;
	int ret;

	*config = config_defaults();
	recipe_copy(&config->recipe, &request->typed);
	ret = (request->file ? add_file(&config->recipe, request->file, err) : 0) ?:
	      parse_config(config, err) ?: settings_parse(settings, &config->recipe, err);
	if (!ret && scope->cgroup && scope->cpus.nr)
		return error_set(err, -EINVAL,
				 "the kernel does not give a cgroup's time by CPU; leave out --cpu");
	return ret;
}

static int configure(struct daemon_config *config, void *request, struct error *err)
{
	struct settings settings = {};
	int ret = read_settings(request, config, &settings, err);

	settings_clear(&settings);
	return ret;
}

static int serve(struct request *request, struct error *err)
{
	struct settings settings = {};
	struct daemon_config first;
	struct live live;
	int ret = read_settings(request, &first, &settings, err);

	if (!ret && !request->check) {
		const struct daemon_options how = { &live.source, configure, request,
						    request->relearn };

		live_init(&live, &settings.meter, &first.recipe.events);
		ret = daemon_run(&how, err);
	}
	settings_clear(&settings);
	recipe_clear(&first.recipe);
	return ret;
}

static int run_daemon(int argc, char **argv)
{
	struct request request = {};
	int status = parse_options(argc, argv, &request);
	struct error err;

	if (status < 0)
		status = serve(&request, &err) ? cli_fail(&err) : STATUS_OK;
	recipe_clear(&request.typed);
	return status;
}

const struct command daemon_command = {
	.name = "daemon",
	.summary = "keep testing the running kernel against a model",
	.help = help,
	.error_status = STATUS_ERROR,
	.run = run_daemon,
};
