// SPDX-License-Identifier: GPL-2.0
/* Booting by a command of the user's. The manual has the protocol. */
#include <errno.h>
#include <stdlib.h>

#include "lab/lab.h"

/* As for "git bisect run". */
#define STATUS_SKIP 125

static int check(struct lab *lab UNUSED, const struct arch *arch UNUSED, struct error *err UNUSED)
{
	return 0;
}

static char *describe(const struct lab *lab)
{
	char *hook OWNED_TEXT = secret_hide_text(lab->options->boot_hook);

	return xasprintf("by the hook '%s'", hook);
}

/* The job may travel to where our links would lead nowhere. */
static int copy_links(const struct boot_order *order, struct error *err)
{
	char *parent OWNED_TEXT = path_parent(order->job);

	return task_must(&(struct task){
		WORDS("sh", "-c", "cp -RL job copy && rm -r job && mv copy job"),
		.directory = parent,
	}, -EIO, "cannot copy the job", err);
}

static int boot(struct lab *lab, const struct boot_order *order, struct error *err)
{
	const struct kernel *kernel = order->kernel;
	const char *const settings[][2] = {
		{ "KERNEL", kernel->image }, { "VMLINUX", kernel->vmlinux },
		{ "MODULES", kernel->directory },
		{ "RELEASE", kernel->release }, { "COMMIT", kernel->commit },
		{ "ARCH", kernel->arch->name },
		{ "CMDLINE", order->cmdline }, { "JOB", order->job },
	};
	struct strlist environment OWNED_LIST = {};
	int ret;

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		strlist_addf(&environment, "FNCOST_%s=%s", settings[i][0], settings[i][1] ?: "");
	*array_push(environment.items, environment.nr) = NULL;
	ret = copy_links(order, err) ?: task_run(&(struct task){
		WORDS("sh", "-c", lab->options->boot_hook),
		.environment = (const char *const *)environment.items, .log = order->log,
	}, err);
	if (ret == STATUS_SKIP)
		return error_set(err, -EKERNEL, "the kernel did not boot, by the hook's account");
	return ret > 0 ? error_set(err, -EIO, "the hook exited with %d", ret) : ret;
}

/* So that one configuration serves virtme-ng and its like, too. */
const struct booter hook_booter = { check, boot, describe, .config = guest_config };
