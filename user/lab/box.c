// SPDX-License-Identifier: GPL-2.0
/*
 * Booting a lab box, over ssh. Each kernel is started once, by kexec from the box's own, so
 * that any reboot leads back to that. box.sh is the other half.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "lab/lab.h"

#define TOP "/fncost-lab"
#define SSH_OPTIONS "-o", "BatchMode=yes", "-o", "ConnectTimeout=20", "-o", "ServerAliveInterval=15", \
	"-o", "ServerAliveCountMax=8", "-o", "ControlPath=none", "-T"
/* Scripts whose arguments are the command that reaches the box. */
#define SEND "tar -chf - --owner=0 --group=0 --exclude='lib/modules/*/build' --exclude='lib/modules/*/source' ." \
	" | \"$@\" 'mkdir -m 700 " TOP " && tar -xf - -C " TOP " && chmod 700 " TOP "'"
#define RECEIVE "\"$@\" 'tar -cf - -C " TOP "/job out' >results && tar -xmf results --no-same-owner out"
/* ssh's own status. */
#define SSH_FAILED 255
#define RETRY_S 3
#define PROBE_TIMEOUT_S 60

EMBED(box_script, "lab/box.sh");

struct box {
	const struct lab *lab;
	const char *log;	/* or NULL */
	char *boot_id;		/* as last seen, like the next */
	bool runs_ours;
};

/* The login shell may be any, so it only starts sh, which reads the script. */
static int call(const struct box *box, const char *const *words, char **output, double timeout_s,
		struct error *err)
{
	char *line OWNED_TEXT = NULL, *script OWNED_TEXT = NULL;
	char *path OWNED_TEXT = path_join(box->lab->cache, ".box");
	struct strlist quoted OWNED_LIST = {};

	while (*words)
		*array_push(quoted.items, quoted.nr) = quote_for_shell(*words++);
	line = strlist_join(&quoted, " ");
	script = xasprintf("set -- %s\n{\n%s} </dev/null\n", line, box_script);
	return text_write("/", path, script, err) ?: task_run(&(struct task){
		WORDS("ssh", SSH_OPTIONS, "--", box->lab->options->host, "sh"),
		.input = path, .log = box->log, .output = output, .timeout_s = timeout_s,
	}, err);
}

static int explain(const struct box *box, int ret, const char *what, struct error *err)
{
	if (ret <= 0)
		return ret;
	return error_set(err, ret == SSH_FAILED ? -ECONNRESET : -EIO, "%s %s%s %s",
			 ret == SSH_FAILED ? "there is no connection to" : what,
			 box->lab->options->host, box->log ? ";" : ":", err->msg);
}

static int check(struct lab *lab, const struct arch *arch, struct error *err)
{
	const struct box box = { .lab = lab };
	char *machine OWNED_TEXT = NULL;
	int ret = program_require("ssh", "openssh-client", err) ?:
		  explain(&box, call(&box, WORDS("check"), &machine, 0, err), "cannot use", err);

	if (!ret && strchr(machine, '\n'))
		return error_set(err, -EPROTO,
				 "a login on %s prints '%.*s', which would corrupt the files that are copied; make its shell quiet without a terminal",
				 lab->options->host, (int)strcspn(machine, "\n"), machine);
	if (!ret && strcmp(machine, arch->name) != 0)
		return error_set(err, -EINVAL, "%s is %s, and the kernels are for %s; set ARCH",
				 lab->options->host, machine, arch->name);
	return ret;
}

static char *describe(const struct lab *lab)
{
	return xasprintf("%s by kexec, with a reboot into its own kernel after each",
			 lab->options->host);
}

/* Until the box answers from a boot other than the last that was seen. */
static int await_boot(struct box *box, double seconds, struct error *err)
{
	double end = clock_now() + seconds;

	for (;;) {
		char *text OWNED_TEXT = NULL;
		int ret = call(box, WORDS("identify"), &text, PROBE_TIMEOUT_S, err);
		struct strlist lines OWNED_LIST = text_lines(ret ? NULL : text);

		if (lines.nr >= 2 && !same_text(lines.items[lines.nr - 2], box->boot_id)) {
			free(box->boot_id);
			box->boot_id = xstrdup(lines.items[lines.nr - 2]);
			box->runs_ours = !strcmp(lines.items[lines.nr - 1], "ours");
			return 0;
		}
		if (!task_was_stopped(ret) && clock_now() > end)
			return error_set(err, -EHOSTDOWN, "%s has not come up within %g s",
					 box->lab->options->host, seconds);
		ret = task_was_stopped(ret) ? ret : task_sleep(RETRY_S, err);
		if (ret)
			return ret;
	}
}

/* Time for a boot, for its timer to expire, and for the next boot. */
static int await_any_kernel(struct box *box, struct error *err)
{
	const struct lab_options *o = box->lab->options;
	int ret = await_boot(box, 3 * o->boot_timeout_s, err);

	if (ret != -EHOSTDOWN)
		return ret;
	if (!o->power_cycle)
		return error_set(err, ret, "%s; reset it, or give --power-cycle", err->msg);
	o->say("%s does not answer; running --power-cycle.", o->host);
	return task_must(&(struct task){ WORDS("sh", "-c", o->power_cycle), .log = box->log }, -EIO,
			 "--power-cycle failed", err) ?: await_boot(box, o->boot_timeout_s, err);
}

/* The connection may go before the command has ended. */
static int go_home(struct box *box, struct error *err)
{
	int ret = 0;

	if (box->runs_ours) {
		ret = call(box, WORDS("go_home"), NULL, PROBE_TIMEOUT_S, err);
		ret = task_was_stopped(ret) ? ret : await_any_kernel(box, err);
	}
	return ret ?: explain(box, call(box, WORDS("clean"), NULL, 0, err), "cannot clean up", err);
}

/* An earlier fncost that was stopped may have left the box on another kernel. */
static int find_home(struct box *box, struct error *err)
{
	return await_boot(box, box->lab->options->boot_timeout_s, err) ?: go_home(box, err);
}

/* A fragment goes on top of it. */
static int configure(struct lab *lab, struct error *err)
{
	struct box box = { .lab = lab };
	char *own OWNED_TEXT = NULL;
	int ret = check(lab, lab->arch, err) ?:
		  (lab->options->dry_run ? 0 : find_home(&box, err)) ?:
		  explain(&box, call(&box, WORDS("configuration"), &own, 0, err),
			  "give --config, as there is no configuration on", err) ?:
		  explain(&box, call(&box, WORDS("modules"), &lab->box_modules, 0, err),
			  "cannot list the modules of", err);

	lab->fragment = lab->config;
	lab->config = xasprintf("%s\n%s", own ?: "", lab->fragment ?: "");
	free(box.boot_id);
	return ret;
}

static int transfer(const struct box *box, const char *directory, const char *script,
		    struct error *err)
{
	return explain(box, task_run(&(struct task){
		WORDS("sh", "-c", script, "sh", "ssh", SSH_OPTIONS, "--", box->lab->options->host),
		.directory = directory, .log = box->log,
	}, err), "cannot copy files to or from", err);
}

static int start(struct box *box, const struct boot_order *order, struct error *err)
{
	char *top OWNED_TEXT = path_parent(order->job);
	char *lib OWNED_TEXT = path_join(order->kernel->directory, "lib");
	char *config OWNED_TEXT = path_join(order->kernel->directory, "config");
	char *seconds OWNED_TEXT = xasprintf("%.0f", box->lab->options->boot_timeout_s);
	bool with_modules = path_is_directory(lib) &&
			    call(box, WORDS("has_modules", order->kernel->release), NULL, 0, err);

	return path_link(order->kernel->image, top, "image", err) ?:
	       path_link(config, top, "config", err) ?:
	       (with_modules ? path_link(lib, top, "lib", err) : 0) ?:
	       transfer(box, top, SEND, err) ?:
	       explain(box, call(box, WORDS("load", order->kernel->release, seconds,
					    order->cmdline), NULL, 0, err),
		       "cannot start the kernel on", err);
}

static int came_back(const struct box *box, const char *when, struct error *err)
{
	return error_set(err, -EKERNEL,
			 "%s came back on its own kernel %s: ours panicked, hung or had no network",
			 box->lab->options->host, when);
}

static int run_job(struct box *box, const struct boot_order *order, struct error *err)
{
	int ret = explain(box, call(box, WORDS("run"), NULL, 0, err), "cannot run the job on",
			  err) ?:
		  transfer(box, order->job, RECEIVE, err);
	char *before OWNED_TEXT = box->boot_id;
	struct error why;

	box->boot_id = xstrdup(ret == -ECONNRESET ? "" : before);
	if (ret != -ECONNRESET || await_any_kernel(box, &why))
		return ret;
	return box->runs_ours ? ret : came_back(box, "during the job", err);
}

static int boot(struct lab *lab, const struct boot_order *order, struct error *err)
{
	struct box box = { .lab = lab, .log = order->log };
	int ret = find_home(&box, err), home;
	struct error why;

	if (ret) {
		free(box.boot_id);
		return ret;
	}
	ret = start(&box, order, err) ?: await_any_kernel(&box, err) ?:
	      box.runs_ours ? run_job(&box, order, err) : came_back(&box, "at once", err);
	/* Once stopped we can do nothing more, and the timer brings the box back. */
	home = ret == -EHOSTDOWN || task_was_stopped(ret) ? 0 : go_home(&box, &why);
	if (home && !task_was_stopped(home))
		lab->options->say("%s may not be on its own kernel: %s.", lab->options->host,
				  why.msg);
	free(box.boot_id);
	return ret;
}

const struct booter box_booter = {
	check, boot, describe, "CONFIG_DEBUG_KERNEL=y\nCONFIG_SOFTLOCKUP_DETECTOR=y\n",
	.configure = configure,
};
