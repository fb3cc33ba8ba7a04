/* SPDX-License-Identifier: GPL-2.0 */
/* What a command is, and what all of them share: exit statuses, complaints and options. */
#ifndef FNCOST_CLI_CLI_H
#define FNCOST_CLI_CLI_H

#include "cli/output.h"
#include "measure/api.h"

enum {
	STATUS_OK = 0,
	STATUS_ERROR = 2,
	/* Commands that give a verdict speak "git bisect run". */
	STATUS_REGRESSION = 1,
	STATUS_INCONCLUSIVE = 125,
	STATUS_ABORT = 128,
};

enum operands {
	OPERANDS_FILES,		/* that are read, so that no report may replace one */
	OPERANDS_WORDS,
	OPERANDS_COMMAND,	/* its first word ends the options */
	OPERANDS_BOTH,		/* files, which go to cli_output.inputs, and a command after -- */
};

struct command {
	const char *name;
	const char *summary;
	/* Each line of these three ends with a newline. */
	const char *usage;
	const char *about;
	const char *examples;
	const struct opt *options;
	enum operands operands;
	const char *statuses;	/* if they are those of "git bisect run", what they mean; or NULL */
	/*
	 * Called once the options are parsed, and -o is known to be safe. Returns the
	 * exit status, or a negative errno and @err. The report is closed afterwards.
	 */
	int (*run)(const struct strlist *operands, struct error *err);
	/* In place of the last four: the commands that can follow this one, up to NULL. */
	const struct command *const *actions;
	const char *filler;	/* a word that may come before the action, or NULL */
};

extern const struct command check_command, compare_command, daemon_command, diagnose_command;
extern const struct command doctor_command, export_command, history_command, import_command;
extern const struct command layout_command, list_command, merge_command, model_command;
extern const struct command record_command, report_command, sched_command, stat_command;
extern const struct command ab_command, bisect_command, top_command;

extern const char verdict_statuses[];

/* The command that is running, and all of argv. */
extern const struct command *cli_command;
extern struct strlist cli_arguments;

/* Rows of settings_options, which are kept in cli_recipe. */
#define SETTINGS(names) OPT_FROM(settings_options, names), .parse = recipe_keep, .to = &cli_recipe
/* Those that say how to probe a command, and whose calls to count. */
#define PROBE_SETTINGS SETTINGS("timeout event count-only no-direct sample-every per-cpu " \
				"all-cpus cpu tree pid cgroup threads")
/* What goes in the braces of a row. */
#define BENCHMARKS "benchmarks", 0, "FILE", "also know the benchmarks that FILE defines", \
		   recipe_keep_benchmarks, .to = &cli_recipe
extern struct recipe cli_recipe;

int cli_error_status(void);
/* "fncost: ..." on stderr. The last two return the command's error status. */
void cli_warn(const char *fmt, ...) PRINTF_LIKE(1, 2);
int cli_fail(const struct error *err);
int cli_usage(const char *fmt, ...) PRINTF_LIKE(1, 2);
/* Close the report, and turn what a command returns into the exit status. */
int cli_finish(int ret, const struct error *err);

#endif
