// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "import/api.h"
#include "lab/build.h"
#include "lab/job.h"
#include "lab/programs.h"

/* What may come between two names in a script, an option or a list of parameters. */
#define BETWEEN_NAMES " \t\n;&|()<>`'\"=,"

EMBED(job_script, "lab/job.sh");

static void add_words(struct strlist *words, const char *text)
{
	strlist_add(words, text);
	for (size_t length; *text; text += length + !!text[length]) {
		length = strcspn(text, BETWEEN_NAMES);
		if (length)
			*array_push(words->items, words->nr) = xstrndup(text, length);
	}
}

struct strlist job_words(const struct lab_options *options)
{
	struct strlist words = {};

	for (size_t k = 0; k < options->nr_workloads; k++) {
		const struct workload *w = &options->workloads[k];

		for (size_t i = 0; i < w->command.nr; i++)
			add_words(&words, w->command.items[i]);
		for (size_t i = 0; i < w->record.nr; i++)
			if (!strncmp(w->record.items[i], "--param=", strlen("--param=")))
				add_words(&words, w->record.items[i]);
	}
	if (options->setup)
		add_words(&words, options->setup);
	return words;
}

static bool is_own_file(const char *word)
{
	return *word != '/' && path_is_plain_file(word);
}

void job_digest_workloads(struct strlist *words, const struct lab_options *options)
{
	struct strlist named OWNED_LIST = job_words(options);

	for (size_t k = 0; k < options->nr_workloads; k++) {
		const struct workload *w = &options->workloads[k];

		strlist_addf(words, "%s %zu %zu", w->name ?: "", w->record.nr, w->command.nr);
		strlist_extend(words, &w->record);
	}
	strlist_extend(&named, &options->with);
	strlist_extend(words, &named);
	for (size_t i = 0; i < named.nr; i++) {
		char *program OWNED_TEXT = program_find(named.items[i]);

		if (program || path_is_plain_file(named.items[i]))
			digest_add_file(words, program ?: named.items[i]);
	}
	for (size_t i = 0; i < options->copy.nr; i++)
		digest_add_file(words, options->copy.items[i]);
	if (options->root)
		digest_add_file(words, options->root);
}

static int add_own_files(const struct lab *lab, const struct boot_order *order, struct error *err)
{
	struct strlist words OWNED_LIST = job_words(lab->options);
	int ret = 0;

	for (size_t i = 0; !ret && i < words.nr; i++) {
		char *path OWNED_TEXT = is_own_file(words.items[i]) ?
					realpath(words.items[i], NULL) : NULL;
		char *place OWNED_TEXT = xasprintf(JOB_PLACE "/work/%s", words.items[i]);

		ret = path ? path_link(path, order->stage, place, err) : 0;
	}
	return ret;
}

static void add_argument(struct strlist *words, const char *word)
{
	*array_push(words->items, words->nr) = quote_for_shell(word);
}

/* What the step's files are named after. It needs no quotes. */
static const char *step_name(const struct lab *lab, const struct job_step *step)
{
	return lab->options->workloads[step->workload].name ?: "boot";
}

/* A call of job.sh's record(). */
static char *step_line(const struct lab *lab, const struct job *job, const struct job_step *step)
{
	const struct workload *w = &lab->options->workloads[step->workload];
	const char *name = step_name(lab, step);
	struct strlist words OWNED_LIST = {};

	strlist_addf(&words, "record '%s' -o ../out/%s.fnc", w->name ?: "", name);
	if (!job->kernel->module)
		strlist_add(&words, "--no-module");
	if (step->like)
		strlist_addf(&words, "--like ../like-%s.fnc", name);
	if (step->suspects)
		strlist_addf(&words, "--suspects ../suspects-%s.fnc", name);
	if (job->no_causes)
		strlist_add(&words, "--no-causes");
	for (size_t i = 0; i < w->record.nr; i++)
		add_argument(&words, w->record.items[i]);
	strlist_add(&words, "--");
	for (size_t i = 0; i < w->command.nr; i++)
		add_argument(&words, w->command.items[i]);
	return strlist_join(&words, " ");
}

static char *settings_of(const struct lab *lab, const struct job *job)
{
	char *release OWNED_TEXT = quote_for_shell(job->kernel->release);
	char *setup OWNED_TEXT = quote_for_shell(lab->options->setup ?: "");
	struct strlist lines OWNED_LIST = {};

	strlist_addf(&lines, "release=%s\nsetup=%s\nrecord_all() {", release, setup);
	for (size_t i = 0; i < job->nr_steps; i++)
		*array_push(lines.items, lines.nr) = step_line(lab, job, &job->steps[i]);
	strlist_add(&lines, "}\n");
	return strlist_join(&lines, "\n");
}

static int link_recording(const struct recording *rec, const struct boot_order *order,
			  const char *kind, const char *name, struct error *err)
{
	char *file OWNED_TEXT = xasprintf("%s-%s.fnc", kind, name);

	return rec ? path_link(rec->path, order->job, file, err) : 0;
}

/* Another architecture has to bring its own fncost. */
static int stage(const struct lab *lab, const struct job *job, const struct boot_order *order,
		 struct error *err)
{
	char *settings OWNED_TEXT = settings_of(lab, job);
	char *self OWNED_TEXT = realpath("/proc/self/exe", NULL);
	int ret = add_own_files(lab, order, err) ?:
		  text_write(order->job, "run", job_script, err) ?:
		  text_write(order->job, "settings", settings, err);

	if (!ret && job->kernel->module)
		ret = path_link(job->kernel->module, order->job, "fncost.ko", err);
	for (const struct job_step *s = job->steps; !ret && s < job->steps + job->nr_steps; s++)
		ret = link_recording(s->like, order, "like", step_name(lab, s), err) ?:
		      link_recording(s->suspects, order, "suspects", step_name(lab, s), err);
	if (!ret && self && job->kernel->arch == arch_native())
		ret = programs_add_wrapped(order->job, self, "fncost", err);
	return ret;
}

/* The job's own log goes at the end of the boot's. Returns its last complaint, for free(). */
static char *keep_log(const struct boot_order *order)
{
	char *text OWNED_TEXT = text_read(order->job, "out/log");
	struct strlist lines OWNED_LIST = text_lines(text);
	FILE *log = text ? fopen(order->log, "ae") : NULL;
	const char *complaint = lines.nr ? lines.items[lines.nr - 1] : "it printed nothing";

	if (log) {
		fprintf(log, "--- the job:\n%s\n", text);
		fclose(log);
	}
	for (size_t i = 0; i < lines.nr; i++)
		if (!strncmp(lines.items[i], "fncost: ", strlen("fncost: ")))
			complaint = lines.items[i] + strlen("fncost: ");
	return xasprintf("%.300s", complaint);
}

static int check_status(const struct boot_order *order, const char *complaint, struct error *err)
{
	char *status OWNED_TEXT = text_read(order->job, "out/status");
	char *release OWNED_TEXT = text_read(order->job, "out/release");
	char *workload OWNED_TEXT = text_read(order->job, "out/workload");

	if (!status)
		return error_set(err, -EIO,
				 "the job did not end, or its results did not come back");
	if (!strcmp(status, "kernel"))
		return error_set(err, -EIO,
				 "the machine came up on the wrong kernel: %s, and not %s",
				 release ?: "an unknown one", order->kernel->release);
	if (!strcmp(status, "record") && workload && *workload)
		return error_set(err, -EKERNEL, "the workload %.60s failed: %s", workload, complaint);
	if (strcmp(status, "done") != 0)
		return error_set(err, -EKERNEL, "%s: %s",
				 !strcmp(status, "module") ? "the module did not load" :
				 !strcmp(status, "setup") ? "--setup failed" :
				 "the workload failed", complaint);
	return 0;
}

static int check_boot(struct lab *lab, const struct kernel *kernel, const struct recording *rec,
		      struct error *err)
{
	const char *id = facts_get(&rec->boots->facts, "kernel.build_id");

	if (id && kernel->build_id && strcmp(id, kernel->build_id) != 0)
		return error_set(err, -EIO, "the machine came up on the wrong kernel: build %s, and not %s", id,
				 kernel->build_id);
	if (strlist_find(&lab->boot_ids, rec->boots->id) >= 0)
		return error_set(err, -EIO, "the machine was not booted again");
	return 0;
}

/* Where the cache keeps the step's recording, for free(). */
static char *kept_path(const struct lab *lab, const struct job *job, const struct job_step *step)
{
	return xasprintf("%s/%s.%s.fnc", lab->runs, job->name, step_name(lab, step));
}

static int take_recording(struct lab *lab, const struct job *job, const struct job_step *step,
			  const struct boot_order *order, struct error *err)
{
	char *result OWNED_TEXT = xasprintf("%s/out/%s.fnc", order->job, step_name(lab, step));
	char *path OWNED_TEXT = kept_path(lab, job, step);
	struct recording *rec = NULL;
	int ret = recording_load(result, &rec, err) ? -EIO :
		  check_boot(lab, order->kernel, rec, err);

	recording_destroy(rec);
	if (!ret && rename(result, path))
		return error_set(err, -errno, "cannot keep the recording as %s: %m", path);
	return ret;
}

static int boot(struct lab *lab, const struct job *job, struct error *err)
{
	const char *all = lab->options->cmdline ?: "", *own = job->cmdline ?: "";
	char *cmdline OWNED_TEXT = xasprintf("%s%s%s", all, *all && *own ? " " : "", own);
	char *directory OWNED_TEXT = path_join(lab->runs, "stage");
	char *place OWNED_TEXT = path_join(directory, JOB_PLACE);
	char *log OWNED_TEXT = xasprintf("%s/%s.log", lab->runs, job->name);
	char *complaint OWNED_TEXT = NULL;
	char *estimate OWNED_TEXT = task_estimate(lab->boot_s[job->no_causes]);
	const struct boot_order order = { job->kernel, cmdline, directory, place, log };
	double began = clock_now();
	int ret;

	lab->options->say("Boot %zu: %s%s", lab->boots + 1, job->title, estimate);
	path_remove(directory);
	path_remove(log);
	ret = stage(lab, job, &order, err) ?: lab->booter->boot(lab, &order, err);
	complaint = keep_log(&order);
	ret = ret ?: check_status(&order, complaint, err);
	for (size_t i = 0; !ret && i < job->nr_steps; i++)
		ret = take_recording(lab, job, &job->steps[i], &order, err);
	path_remove(directory);
	if (!ret)
		lab->boot_s[job->no_causes] = clock_now() - began;
	else if (!task_was_stopped(ret))
		error_format(err, "with %s, %.600s%s%s", job->kernel->name, err->msg,
			     strstr(err->msg, log) ? "" : "; see ", strstr(err->msg, log) ? "" :
			     log);
	return ret;
}

static bool is_done(const struct lab *lab, const struct job *job)
{
	for (size_t i = 0; i < job->nr_steps; i++) {
		char *path OWNED_TEXT = kept_path(lab, job, &job->steps[i]);

		if (!path_exists("/", path))
			return false;
	}
	return true;
}

static int load_result(struct lab *lab, const struct job *job, struct job_step *step,
		       struct error *err)
{
	char *path OWNED_TEXT = kept_path(lab, job, step);
	int ret = recording_load(path, &step->result, err);

	if (ret)
		return ret;
	strlist_add(&lab->boot_ids, step->result->boots->id);
	if (job->kernel->commit && !job->kernel->is_snapshot)
		facts_set(&step->result->boots->facts, FACT_COMMIT, job->kernel->commit);
	return 0;
}

int job_record(struct lab *lab, const struct job *job, struct error *err)
{
	int ret = build_kernel(lab, job->kernel, err);

	if (!ret && is_done(lab, job))
		lab->options->say("Boot %zu: %s, as an earlier attempt left it", lab->boots + 1,
				  job->title);
	else if (!ret)
		ret = boot(lab, job, err);
	for (size_t i = 0; !ret && i < job->nr_steps; i++)
		ret = load_result(lab, job, &job->steps[i], err);
	lab->boots += !ret;
	return ret;
}
