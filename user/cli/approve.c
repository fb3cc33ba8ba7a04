// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/approve.h"
#include "cli/cli.h"
#include "collect/api.h"
#include "collect/machine/api.h"
#include "collect/uprobe/api.h"
#include "recording/api.h"
#include "render/doc/api.h"
#include "util/api.h"

#define POLL_MS 100

enum { COMMAND, PARAMS, FILTERS, NR_PARTS };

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

/*
 * Print @stored, the lines that show what @rec would have run, and at a
 * terminal ask if need be. Returns NULL to go ahead, or why not, to be freed.
 */
static char *find_refusal(const struct recording *rec, const char *stored)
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

/* Not wrapped, which would change its spaces. */
static char *describe(const struct strlist *parts)
{
	static const char *const titles[NR_PARTS] = { "Command:", "Params: ", "Probes: " };
	char *text = xstrdup("");

	for (int i = 0; i < NR_PARTS; i++) {
		char *line = shell_line(&parts[i]), *before = text;

		if (parts[i].nr) {
			text = xasprintf("%s%s %s\n", before, titles[i], line);
			free(before);
		}
		free(line);
	}
	return text;
}

static bool lacks_secret(const struct strlist *words)
{
	for (size_t i = 0; i < words->nr; i++)
		if (secret_has_stand_in(words->items[i]))
			return true;
	return false;
}

static void add_options(struct strlist *words, const char *option, const struct strlist *values)
{
	for (size_t i = 0; i < values->nr; i++) {
		strlist_add(words, option);
		strlist_add(words, values->items[i]);
	}
}

/* An argument that was typed, with the secrets of --param hidden: the line may end in a log. */
static void add_typed(struct strlist *words, const char *word, const struct recipe *typed,
		      const struct recipe *hidden)
{
	const char *value = *word == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word;
	int param = strlist_find(&typed->params, value);

	strlist_addf(words, "%.*s%s", (int)(value - word), word,
		     param < 0 ? value : hidden->params.items[param]);
}

/* What was typed, with all that the file added spelled out. */
static char *line_to_type(const struct recipe *typed, const struct recipe *whole,
			  const struct strlist *parts)
{
	size_t end = cli_arguments.nr - typed->command.nr;
	struct strlist words = {};
	struct recipe hidden;
	char *line;

	recipe_copy(&hidden, whole);
	redact_recipe(&hidden);
	if (getenv("SUDO_UID"))
		strlist_add(&words, "sudo");
	end -= !strcmp(cli_arguments.items[end - 1], "--");
	for (size_t i = 0; i < end; i++)
		add_typed(&words, cli_arguments.items[i], typed, &hidden);
	if (parts[PARAMS].nr)
		add_options(&words, "--param", &hidden.params);
	add_options(&words, "-f", &parts[FILTERS]);
	if (hidden.command.nr)
		strlist_add(&words, "--");
	strlist_extend(&words, &hidden.command);
	line = shell_line(&words);
	strlist_clear(&words);
	recipe_clear(&hidden);
	return line;
}

int approve_recipe(const struct recipe *typed, const struct recipe *whole,
		   const struct recording *file, struct error *err)
{
	const struct strlist none = {};
	/* Values become part of the command, and a uprobe rewrites the code of running programs. */
	const struct strlist parts[NR_PARTS] = {
		typed->command.nr ? none : whole->command,
		typed->params.nr ? none : whole->params,
		typed->filters.nr || !applications_named(&whole->filters) ? none : whole->filters,
	};
	bool incomplete = lacks_secret(&whole->command) || lacks_secret(&whole->params);
	char *stored = describe(parts), *refusal = NULL, *line;

	if (*stored && !incomplete)
		refusal = find_refusal(file, stored);
	free(stored);
	if (!incomplete && !refusal)
		return 0;

	if (refusal)
		cli_warn("not running what %s says: %s.\nIf you trust it, type:", file->path, refusal);
	else
		cli_warn("%s does not keep the secrets of its command.\nRead this, put them in place of each (hidden:...), and type it:",
			 file->path);
	/* It can be longer than an error's message. */
	line = line_to_type(typed, whole, parts);
	fprintf(stderr, "  %s\n", line);
	free(line);
	free(refusal);
	return error_set(err, -EPERM, "nothing was run");
}
