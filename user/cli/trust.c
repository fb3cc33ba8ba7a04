// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/trust.h"
#include "collect/interrupt.h"
#include "collect/machine/origin.h"
#include "render/doc/text.h"
#include "util/alloc.h"

#define POLL_MS 100

/* Only root's SUDO_UID counts, as in git. */
static bool called_sudo(uid_t uid)
{
	const char *text = getenv("SUDO_UID");
	char *end;

	return !geteuid() && text && strtoull(text, &end, 10) == uid && end > text && !*end;
}

/* NULL if nobody but root and the user had a say in what the file holds. */
static char *doubt_owner(const struct file_owner *owner, enum origin origin)
{
	if (!owner->known)
		return xstrdup("it came through a pipe or a copy, which has no owner");
	if (owner->uid && owner->uid != geteuid()) {
		if (!called_sudo(owner->uid))
			return xasprintf("it belongs to another user (uid %u)", owner->uid);
		/* A download is the caller's too. */
		if (!origin)
			return xstrdup("it is not root's, and is not known to have been recorded on this machine");
	}
	return owner->others_write ? xstrdup("others can write to it") : NULL;
}

/* Byte by byte, to leave what follows the line. Signals are deferred, so look for them. */
static bool read_yes(void)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	char answer[8] = "", c = '\0';

	for (size_t nr = 0; c != '\n';) {
		if (interrupt_signal())
			return false;
		if (poll(&input, 1, POLL_MS) <= 0)
			continue;
		if (read(STDIN_FILENO, &c, 1) != 1)
			return false;
		if (!strchr(" \r\n", c) && nr < sizeof(answer) - 1)
			answer[nr++] = c;
	}
	return !strcasecmp(answer, "y") || !strcasecmp(answer, "yes");
}

/* On the terminal itself, if standard error goes to a log. */
static bool ask(const struct recording *rec, const char *stored)
{
	bool logged = !isatty(STDERR_FILENO), yes;
	int fd = logged ? open("/proc/self/fd/0", O_WRONLY | O_NOCTTY | O_CLOEXEC) : dup(STDERR_FILENO);
	char *name = text_escape(rec->path);

	yes = dprintf(fd, "%s%s is not known to have been recorded on this machine.\nRun this%s? [y/N] ",
		      logged ? stored : "", name, geteuid() ? "" : " as root") > 0 && read_yes();
	close(fd);
	free(name);
	return yes;
}

char *trust_refusal(const struct recording *rec, const char *stored)
{
	enum origin origin = origin_of(&rec->recipe);
	char *doubt = doubt_owner(&rec->owner, origin);
	bool here = origin == ORIGIN_HERE || (origin && !doubt);

	fputs(stored, stderr);
	if (!isatty(STDIN_FILENO))
		return doubt;
	free(doubt);
	return here || ask(rec, stored) ? NULL : xstrdup("the answer was not yes");
}
