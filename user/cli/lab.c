// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/compare.h"
#include "cli/dispatch.h"
#include "cli/lab.h"
#include "collect/api.h"
#include "recording/api.h"
#include "render/api.h"

/* The options that a line of a suite may have too. */
#define WORKLOAD_SETTINGS "filter event param metric runs survey-runs warmup timeout budget " \
			  "profile-event sched count-only no-direct sample-every cpu tree cgroup"

static void PRINTF_LIKE(1, 2) say(const char *fmt, ...)
{
	char *text OWNED_TEXT = NULL, *safe OWNED_TEXT = NULL;
	va_list args;

	va_start(args, fmt);
	text = secret_mask(xvasprintf(fmt, args));
	va_end(args);
	safe = text_escape(text);
	fprintf(stderr, "%s\n", safe);
}

struct lab_options cli_lab = {
	.vm_cpus = 1, .vm_memory_mib = 1024, .max_boots = ALTERNATION_MAX_BOOTS,
	.boot_timeout_s = 300,
	.cache_gb = 20, .judging = { DEFAULT_THRESHOLD_PCT, .same_inputs = true }, .say = say,
};

const char *cli_lab_save;

const struct opt lab_options[] = {
	{ "source", 0, "DIR", "the git tree that has the revisions (default: here)",
	  OPT_TEXT(cli_lab.source) },
	{ "config", 0, "FILE",
	  "a whole configuration, or a fragment to add to the default: a small one, or with --host the box's own",
	  OPT_TEXT(cli_lab.config), .input = true },
	{ "cmdline", 0, "WORDS", "add to every kernel's command line", OPT_TEXT(cli_lab.cmdline) },
	{ "base-cmdline", 0, "WORDS", "add to BASE's", OPT_TEXT(cli_lab.side_cmdline[BASE]) },
	{ "new-cmdline", 0, "WORDS", "add to NEW's", OPT_TEXT(cli_lab.side_cmdline[NEW]) },
	{ "setup", 0, "CMD", "a shell command to run once in each boot, untimed",
	  OPT_TEXT(cli_lab.setup) },
	{ "host", 0, "DEST", "boot a lab box, as root over ssh, instead of QEMU",
	  OPT_TEXT(cli_lab.host) },
	{ "power-cycle", 0, "CMD", "a shell command that resets that box if it hangs",
	  OPT_TEXT(cli_lab.power_cycle) },
	{ "boot-hook", 0, "CMD", "boot by this shell command instead of QEMU",
	  OPT_TEXT(cli_lab.boot_hook) },
	{ "accel", 0, "HOW", "run QEMU with kvm or icount (default: kvm if it works)",
	  OPT_TEXT(cli_lab.accel) },
	{ "vm-cpus", 0, "N", "the guest's CPUs (default: 1)", OPT_UINT(cli_lab.vm_cpus), .min = 1,
	  255 },
	{ "vm-memory", 0, "MIB", "its memory (default: 1024)", OPT_UINT(cli_lab.vm_memory_mib),
	  .min = 128, 1 << 22 },
	{ "with", 0, "PROGRAM", "put a program and its libraries in its PATH",
	  OPT_LIST(cli_lab.with) },
	{ "copy", 0, "PATH", "put a file or directory in its working directory",
	  OPT_LIST(cli_lab.copy) },
	{ "root", 0, "DIR", "give it a copy of this folder as its root", OPT_TEXT(cli_lab.root) },
	{ BENCHMARKS },
	{ "max-boots", 0, "N", "for one comparison (default: 16)", OPT_UINT(cli_lab.max_boots),
	  .min = 2, ALTERNATION_MAX_BOOTS },
	{ "max-time", 0, "TIME", "stop the whole command after this long, as in 2h",
	  OPT_SECONDS(cli_lab.max_time_s) },
	{ "boot-timeout", 0, "TIME",
	  "a kernel that gives no sign of life for this long has hung (default: 5m)",
	  OPT_SECONDS(cli_lab.boot_timeout_s), .min = 1 },
	{ "cache-size", 0, "GB", "remove what was used longest ago beyond this (default: 20)",
	  OPT_NUMBER(cli_lab.cache_gb), .max = 1e6 },
	{ "save", 0, "DIR", "keep the recordings there, as base.fnc and new.fnc",
	  OPT_TEXT(cli_lab_save) },
	{ "dry-run", 0, NULL, "check what is needed, and print the plan",
	  OPT_FLAG(cli_lab.dry_run) },
	{ SETTINGS(WORKLOAD_SETTINGS) },
	{ OPT_FROM(verdict_options, "threshold"), .to = &cli_lab.judging },
	{ OUTPUT("verbose"), .help = "list every recorded difference" },
	{ OUTPUT("mail json html output") },
	{}
};

static void pass_on(struct strlist *record, const char *name, const struct strlist *values)
{
	for (size_t i = 0; i < values->nr; i++)
		strlist_addf(record, "--%s=%s", name, values->items[i]);
}

static void pass_on_recipe(struct strlist *record, const struct recipe *recipe)
{
	struct opt *all = opt_expand(settings_options, &(struct settings){});

	pass_on(record, "filter", &recipe->filters);
	pass_on(record, "event", &recipe->events);
	pass_on(record, "param", &recipe->params);
	for (const struct fact *o = recipe->options.items;
	     o < recipe->options.items + recipe->options.nr; o++) {
		struct strlist lines OWNED_LIST = text_lines(o->value);

		if (opt_find(all, o->key)->value)
			pass_on(record, o->key, &lines);
		else
			strlist_addf(record, "--%s", o->key);
	}
	free(all);
}

/* Now, and not after a build. A cgroup is the other machine's. */
static int check_recipe(const struct recipe *typed, struct error *err)
{
	struct settings settings = {};
	struct sweep sweep = {};
	struct recipe recipe;
	int ret;

	recipe_copy(&recipe, typed);
	facts_clear(&recipe.options);
	for (size_t i = 0; i < typed->options.nr; i++)
		if (strcmp(typed->options.items[i].key, "cgroup") != 0)
			facts_set(&recipe.options, typed->options.items[i].key,
				  typed->options.items[i].value);
	ret = settings_parse(&settings, &recipe, err) ?:
	      sweep_parse(&sweep, &recipe.params, &recipe.command, err);
	sweep_clear(&sweep);
	settings_clear(&settings);
	recipe_clear(&recipe);
	return ret;
}

static int add_workload(const char *name, const struct recipe *recipe, struct error *err)
{
	struct workload *workload = array_push(cli_lab.workloads, cli_lab.nr_workloads);

	workload->name = name ? xstrdup(name) : NULL;
	strlist_extend(&workload->command, &recipe->command);
	pass_on_recipe(&workload->record, recipe);
	redact_messages(recipe);
	if (!recipe->command.nr)
		return error_set(err, -EINVAL, "give the workload's command after --");
	return check_recipe(recipe, err);
}

/* Its own options win over those of the command line. */
static int add_suite_line(const struct suite_line *line, struct error *err)
{
	struct recipe recipe = {};
	const struct opt options[] = {
		{ OPT_FROM(settings_options, WORKLOAD_SETTINGS), .parse = recipe_keep, .to = &recipe },
		{}
	};
	int ret = dispatch_parse_words(options, &line->words, &recipe.command, err);

	recipe_inherit(&recipe, &cli_recipe);
	ret = ret ?: add_workload(line->name, &recipe, err);
	recipe_clear(&recipe);
	return ret;
}

static int add_suite(const char *name, struct error *err)
{
	struct suite suite;
	int ret = suite_read(&suite, name, err);

	for (size_t i = 0; !ret && i < suite.nr; i++) {
		ret = add_suite_line(&suite.lines[i], err);
		if (ret)
			error_format(err, "--suite %s: line %zu: %s", name, suite.lines[i].number,
				     err->msg);
	}
	suite_clear(&suite);
	return ret;
}

static int check_options(const struct lab_options *o, struct error *err)
{
	if (o->host && o->boot_hook)
		return error_set(err, -EINVAL, "give --host or --boot-hook, not both");
	if (o->power_cycle && !o->host)
		return error_set(err, -EINVAL, "--power-cycle goes with --host");
	if ((o->host || o->boot_hook) &&
	    (o->accel || o->root || o->with.nr || o->copy.nr || o->vm_cpus > 1))
		return error_set(err, -EINVAL,
				 "--accel, --vm-cpus, --with, --copy and --root are for QEMU alone");
	if (o->accel && strcmp(o->accel, "kvm") != 0 && strcmp(o->accel, "icount") != 0)
		return error_set(err, -EINVAL, "--accel takes kvm or icount, not '%s'", o->accel);
	return cli_lab_save ? pair_check_save(o, cli_lab_save, "", err) : 0;
}

int cli_lab_open(struct lab *lab, const struct strlist *command, const char *suite,
		 struct error *err)
{
	*lab = (struct lab){ .lock_fd = -1 };
	strlist_extend(&cli_recipe.command, command);
	interrupt_defer();
	return (suite ? add_suite(suite, err) : add_workload(NULL, &cli_recipe, err)) ?:
	       check_options(&cli_lab, err) ?: lab_open(lab, &cli_lab, err);
}

/* With its secrets hidden; for free(). */
static char *hidden_command(const struct strlist *command)
{
	struct recipe hidden = {};
	char *line;

	strlist_extend(&hidden.command, command);
	redact_recipe(&hidden);
	line = shell_line(&hidden.command);
	recipe_clear(&hidden);
	return line;
}

static void plan_suite(struct strlist *plan)
{
	for (size_t i = 0; i < cli_lab.nr_workloads && cli_lab.workloads[i].name; i++) {
		char *command OWNED_TEXT = hidden_command(&cli_lab.workloads[i].command);

		strlist_addf(plan, "Run %s: %s", cli_lab.workloads[i].name, command);
	}
}

int cli_lab_begin(struct lab *lab, const char *what, struct error *err)
{
	int ret = lab_begin(lab, cli_command->name, err);
	struct strlist plan OWNED_LIST = {};
	FILE *out;

	if (ret)
		return ret;
	plan = lab_plan(lab);
	plan_suite(&plan);
	strlist_add(&plan, what);
	out = cli_lab.dry_run ? output_open() : stderr;
	if (cli_lab.dry_run && cli_output.format == OUTPUT_JSON) {
		json_print(out, json_pack("{s:o}", "plan", json_texts(&plan)));
		return 0;
	}
	for (size_t i = 0; i < plan.nr; i++) {
		char *safe OWNED_TEXT = text_escape(plan.items[i]);

		fprintf(out, "%s\n", safe);
	}
	return 0;
}

int cli_lab_explain(struct lab *lab, struct pair *pair, size_t workload, struct touches *touches,
		    struct error *err)
{
	const struct kernel *base = pair->sides[BASE].kernel, *new = pair->sides[NEW].kernel;
	struct comparison *c = &pair->comparisons[workload];
	struct causes *causes = &c->blame.causes;

	*touches = (struct touches){};
	for (enum side side = BASE; causes->nr && side < NR_SIDES; side++)
		compare_add_lines(c, pair->sides[side].kernel->vmlinux, side);
	if (!causes->nr || !base->commit || !new->commit)
		return 0;
	/* The answer is worth the little time that this takes. */
	task_deadline = lab->cut_short ? 0 : task_deadline;
	return touches_find(touches, &lab->tree, base->commit, new->commit, causes, err);
}

/* Without what only says where the report goes, or names a machine of the user's. */
static char *command_line(void)
{
	static const char *const alone[] = { "--mail", "--json", "--html" };
	static const char *const with_value[] = { "-o", "--output", "--save", "--source", "--host",
						  "--power-cycle" };
	struct strlist words OWNED_LIST = {};
	struct recipe hidden;

	strlist_add(&words, "fncost");
	for (size_t i = 1; i < cli_arguments.nr && strcmp(cli_arguments.items[i], "--") != 0; i++) {
		const char *word = cli_arguments.items[i];
		char *name OWNED_TEXT = xstrndup(word, strcspn(word, "="));

		if (strlist_find(&(struct strlist){ (char **)with_value, ARRAY_SIZE(with_value) },
				 name) >= 0)
			i += !strchr(word, '=');
		else if (strlist_find(&(struct strlist){ (char **)alone, ARRAY_SIZE(alone) },
				      word) < 0)
			*array_push(words.items, words.nr) = secret_mask(secret_hide_text(word));
	}
	if (cli_recipe.command.nr)
		strlist_add(&words, "--");
	recipe_copy(&hidden, &cli_recipe);
	redact_recipe(&hidden);
	strlist_extend(&words, &hidden.command);
	recipe_clear(&hidden);
	return shell_line(&words);
}

static bool is_ancestor(const struct lab *lab, const char *commit, const char *of)
{
	char *hash OWNED_TEXT = xstrndup(commit, strcspn(commit, " "));
	struct error why;

	return strcmp(hash, of) != 0 &&
	       !tree_git(&lab->tree, WORDS("merge-base", "--is-ancestor", hash, of), NULL, NULL,
			 &why);
}

/* Otherwise the cause may be a command line, or an improvement that only BASE has. */
static bool is_range(const struct lab *lab, const struct pair *pair)
{
	const struct kernel *base = pair->sides[BASE].kernel, *new = pair->sides[NEW].kernel;

	return base->commit && new->commit && !new->is_snapshot &&
	       !strcmp(pair->sides[BASE].cmdline ?: "", pair->sides[NEW].cmdline ?: "") &&
	       is_ancestor(lab, base->commit, new->commit);
}

/* The only commit of the range, or the only one that touches each regression's first cause. */
static char *sole_commit(const struct lab *lab, const struct pair *pair)
{
	const struct kernel *base = pair->sides[BASE].kernel, *new = pair->sides[NEW].kernel;
	char *parents OWNED_TEXT = tree_show(&lab->tree, new->commit, "%P");
	const char *sole = NULL;

	if (!strcmp(parents, base->commit))
		return tree_show(&lab->tree, new->commit, "%H %s");
	for (const struct comparison *c = pair->comparisons; c < pair->comparisons + pair->nr; c++) {
		const struct cause *cause = c->blame.causes.items;

		if (c->decision.verdict != VERDICT_REGRESSION)
			continue;
		if (!c->blame.causes.nr || cause->commits.nr != 1 ||
		    (sole && strcmp(sole, *cause->commits.items) != 0))
			return NULL;
		sole = *cause->commits.items;
	}
	return sole ? xstrdup(sole) : NULL;
}

/* Returns the exit status. */
static int print_suite(const struct pair *pair, const struct lab_result *result)
{
	struct suite_result suite = { .comparisons = pair->comparisons, .lab = result };
	FILE *out = output_open();
	int status;

	for (size_t i = 0; i < pair->nr; i++)
		strlist_add(&suite.names, cli_lab.workloads[i].name);
	if (cli_output.format == OUTPUT_JSON)
		suite_print_json(out, &suite);
	else if (cli_output.format == OUTPUT_MAIL)
		suite_print_mail(out, &suite);
	else
		suite_print(out, &suite, output_doc_format(), cli_output.verbose);
	status = verdict_status(suite_verdict(&suite));
	strlist_clear(&suite.names);
	return status;
}

int cli_lab_report(struct lab *lab, struct pair *pair, const struct bisected *bisected,
		   struct error *err)
{
	bool range = is_range(lab, pair);
	char *sole OWNED_TEXT = range && !bisected ? sole_commit(lab, pair) : NULL;
	char *line OWNED_TEXT = command_line();
	const struct lab_result result = {
		lab->boots, lab->builds, line, bisected ? bisected->commit : sole, bisected, range,
	};
	int status;

	for (size_t i = 0; i < pair->nr; i++)
		pair->comparisons[i].lab = &result;
	status = cli_lab.workloads->name ? print_suite(pair, &result) :
					   compare_print_report(pair->comparisons);
	for (size_t i = 0; i < pair->nr; i++)
		pair->comparisons[i].lab = NULL;
	if (cli_lab_save && pair_save(&cli_lab, pair, cli_lab_save, "", err)) {
		cli_warn("%s; the boots are in %s", err->msg, lab->runs);
		return cli_error_status();
	}
	if (!lab->cut_short)
		lab_finish(lab);
	return status;
}

int cli_lab_close(struct lab *lab, int ret, struct error *err)
{
	bool unable = ret < 0 && lab->runs;
	int status;

	if (task_was_stopped(ret) && lab->runs)
		error_format(err, "%s; the same command goes on from here", err->msg);
	status = cli_finish(ret, err);
	lab_close(lab);
	interrupt_deliver();
	return unable ? STATUS_INCONCLUSIVE : status;
}
