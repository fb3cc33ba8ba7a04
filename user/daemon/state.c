// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "daemon/state.h"
#include "recording/api.h"
#include "util/api.h"

#define BASELINE_KEY "daemon.baseline_runs"
#define USER_KEY "daemon.user_s"
#define LEVEL_KEY "daemon.boot_level"
#define ALERT_KEY "daemon.alert"
/* The baseline's included. Each holds a whole kernel configuration. */
#define KEPT_BOOTS 4
#define MIN_BASELINE 5

/* Of the windows that follow the baseline. */
enum { METRIC_END, METRIC_CHANGE, NR_METRICS };
#define METRIC_NAMES "end_unix_time change_pct"

/* The file itself cannot hold the lock, since it may not exist, and gets replaced. */
static int lock(struct state *state, struct error *err)
{
	char *name = xasprintf("%s.lock", state->path), *copy = xstrdup(state->path);
	int ret = 0;

	mkdir(dirname(copy), 0755);
	state->lock_fd = open(name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (state->lock_fd < 0)
		ret = error_set(err, -errno, "cannot create %s: %m; run as root, or give another --state",
				name);
	else if (flock(state->lock_fd, LOCK_EX | LOCK_NB))
		ret = error_set(err, -EBUSY, "another daemon is using %s; give this one another --state",
				state->path);
	free(copy);
	free(name);
	return ret;
}

static void unload(struct state *state)
{
	store_close(state->store);
	recording_destroy(state->rec);
	state->store = NULL;
	state->rec = NULL;
}

static void set_number(struct boot *boot, const char *key, double value)
{
	char text[32];

	snprintf(text, sizeof(text), "%.15g", value);
	facts_set(&boot->facts, key, text);
}

static double get_number(const struct boot *boot, const char *key, double otherwise)
{
	const char *text = facts_get(&boot->facts, key);

	return text ? strtod(text, NULL) : otherwise;
}

static bool has_baseline(struct state *state)
{
	const struct recording *rec = state->rec;
	const char *text = rec->nr_boots ? facts_get(&rec->boots[0].facts, BASELINE_KEY) : NULL;
	struct runs runs;
	bool usable;

	state->nr_baseline = text ? strtoul(text, NULL, 10) : 0;
	if (state->nr_baseline > rec->nr_runs || rec->metric_names.nr != NR_METRICS)
		return false;
	runs = state_baseline(state);
	usable = runs.nr >= MIN_BASELINE;
	for (size_t i = 0; i < runs.nr; i++)
		usable = usable && runs.items[i]->probe_set >= 0 && runs.items[i]->wall_s > 0;
	runs_clear(&runs);
	return usable;
}

/* The file tells when the machine was busy, and with what. */
static int hide_from_others(const char *path, struct error *err)
{
	struct stat st;

	if (stat(path, &st) || ((st.st_mode & 0007) && chmod(path, st.st_mode & 0770)))
		return error_set(err, -errno, "cannot keep other users from reading %s: %m", path);
	return 0;
}

static int load(struct state *state, struct error *err)
{
	int ret = store_append(state->path, &state->store, &state->rec, err);

	if (ret)
		return ret;
	if (has_baseline(state))
		return hide_from_others(state->path, err);
	unload(state);
	return error_set(err, -EINVAL,
			 "%s was not made by 'fncost daemon'; give --state a file of its own",
			 state->path);
}

int state_open(struct state *state, const char *path, struct error *err)
{
	*state = (struct state){ .path = xstrdup(path), .lock_fd = -1 };
	return lock(state, err) ?: access(path, F_OK) ? 0 : load(state, err);
}

/* A journal that outlived its file would be played into the next one of that name. */
static void remove_journal(const char *path)
{
	char *journal = xasprintf("%s-journal", path);

	unlink(journal);
	free(journal);
}

int state_replace(struct state *state, struct recording *learnt, double user_s, struct error *err)
{
	char *draft = xasprintf("%s.new", state->path);
	struct store *store;
	int ret;

	set_number(learnt->boots, BASELINE_KEY, (double)learnt->nr_runs);
	set_number(learnt->boots, USER_KEY, user_s);
	strlist_split(&learnt->metric_names, METRIC_NAMES, ' ');
	unlink(draft);
	remove_journal(draft);
	ret = store_create(draft, &store, err) ?: hide_from_others(draft, err) ?:
	      store_sync(store, learnt, err);
	store_close(store);
	strlist_clear(&learnt->metric_names);
	if (!ret) {
		unload(state);
		remove_journal(state->path);
		ret = rename(draft, state->path) ?
		      error_set(err, -errno, "cannot replace %s: %m", state->path) : load(state, err);
	}
	free(draft);
	return ret;
}

int state_save(struct state *state, struct error *err)
{
	state->unsaved_s = 0;
	return state->rec ? store_sync(state->store, state->rec, err) : 0;
}

void state_close(struct state *state)
{
	if (!state->path)
		return;
	unload(state);
	if (state->lock_fd >= 0)
		close(state->lock_fd);
	free(state->path);
}

struct runs state_baseline(const struct state *state)
{
	struct runs runs = runs_of_phase(state->rec, PHASE_MODEL);

	while (runs.nr && runs.items[runs.nr - 1] >= state->rec->runs + state->nr_baseline)
		runs.nr--;
	return runs;
}

double state_user_s(const struct state *state)
{
	return get_number(state->rec->boots, USER_KEY, 0);
}

static struct boot *last_boot(const struct state *state)
{
	return &state->rec->boots[state->rec->nr_boots - 1];
}

static void drop_windows(struct state *state, size_t nr)
{
	struct recording *rec = state->rec;
	struct run *oldest = rec->runs + state->nr_baseline;

	for (size_t i = 0; i < nr; i++)
		run_clear(rec, &oldest[i]);
	rec->nr_runs -= nr;
	memmove(oldest, oldest + nr, (rec->nr_runs - state->nr_baseline) * sizeof(*oldest));
	store_rewind(state->store, state->nr_baseline, rec->nr_boots);
}

/* The one after the baseline's, with its windows and those before them. */
static void drop_boot(struct state *state)
{
	struct recording *rec = state->rec;
	size_t old = 0;

	for (size_t i = state->nr_baseline; i < rec->nr_runs; i++) {
		if (rec->runs[i].boot <= 1)
			old = i + 1 - state->nr_baseline;
		else
			rec->runs[i].boot--;
	}
	drop_windows(state, old);
	free(rec->boots[1].id);
	facts_clear(&rec->boots[1].facts);
	memmove(&rec->boots[1], &rec->boots[2], (--rec->nr_boots - 1) * sizeof(*rec->boots));
	store_rewind(state->store, state->nr_baseline, 1);
}

static bool knows_boot(const struct recording *rec, const char *id)
{
	for (size_t i = 0; i < rec->nr_boots; i++)
		if (!strcmp(rec->boots[i].id, id))
			return true;
	return false;
}

void state_enter_boot(struct state *state, const struct boot *boot)
{
	struct recording *rec = state->rec;
	struct boot *added;

	if (!strcmp(last_boot(state)->id, boot->id))
		return;
	/* An earlier boot comes back when a virtual machine returns to a snapshot. */
	while (rec->nr_boots >= KEPT_BOOTS || (rec->nr_boots > 1 && knows_boot(rec, boot->id)))
		drop_boot(state);
	if (knows_boot(rec, boot->id))
		return;
	added = array_push(rec->boots, rec->nr_boots);
	added->id = xstrdup(boot->id);
	for (size_t i = 0; i < boot->facts.nr; i++)
		facts_set(&added->facts, boot->facts.items[i].key, boot->facts.items[i].value);
}

void state_add_window(struct state *state, struct run *window, double change_pct, size_t limit)
{
	size_t nr = state->rec->nr_runs - state->nr_baseline;

	/* Dropping any means writing the rest again, so drop a quarter at a time. */
	if (nr >= limit)
		drop_windows(state, nr - limit * 3 / 4);
	state->unsaved_s += window->wall_s;
	window->metrics = xcalloc(NR_METRICS, sizeof(*window->metrics));
	window->metrics[METRIC_END] = (double)time(NULL);
	window->metrics[METRIC_CHANGE] = change_pct;
	window->boot = state->rec->nr_boots - 1;
	recording_add_run(state->rec, window);
}

double state_boot_level(const struct state *state)
{
	return state->rec->nr_boots == 1 ? 0 : get_number(last_boot(state), LEVEL_KEY, NAN);
}

void state_set_boot_level(struct state *state, double level)
{
	set_number(last_boot(state), LEVEL_KEY, level);
}

bool state_same_kernel(const struct state *state)
{
	static const char *const keys[] = { "kernel.release", "kernel.version", "cmdline" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const char *old = facts_get(&state->rec->boots[0].facts, keys[i]);
		const char *new = facts_get(&last_boot(state)->facts, keys[i]);

		if (!redact_same_fact(keys[i], old ?: "", new ?: ""))
			return false;
	}
	return true;
}

/* Empty, or the change and then five words for each cause. */
void state_set_alert(struct state *state, const struct alert *alert)
{
	struct strlist words = {};
	char *text;

	if (alert->firing)
		strlist_addf(&words, "%g", alert->change_pct);
	for (size_t i = 0; alert->firing && i < alert->nr_causes; i++) {
		const struct alert_cause *c = &alert->causes[i];

		strlist_addf(&words, "%s %s %g %g %g", c->function, c->kind, c->kernel_pct,
			     c->base_ns, c->now_ns);
	}
	text = strlist_join(&words, " ");
	facts_set(&last_boot(state)->facts, ALERT_KEY, text);
	free(text);
	strlist_clear(&words);
}

void state_get_alert(const struct state *state, struct alert *alert)
{
	const char *text = facts_get(&last_boot(state)->facts, ALERT_KEY);
	struct strlist words = {};

	*alert = (struct alert){ .firing = text && *text };
	if (!alert->firing)
		return;
	strlist_split(&words, text, ' ');
	alert->change_pct = strtod(words.items[0], NULL);
	for (size_t i = 1; i + 5 <= words.nr && alert->nr_causes < STATUS_MAX_CAUSES; i += 5) {
		struct alert_cause *c = &alert->causes[alert->nr_causes++];

		snprintf(c->function, sizeof(c->function), "%s", words.items[i]);
		snprintf(c->kind, sizeof(c->kind), "%s", words.items[i + 1]);
		c->kernel_pct = strtod(words.items[i + 2], NULL);
		c->base_ns = strtod(words.items[i + 3], NULL);
		c->now_ns = strtod(words.items[i + 4], NULL);
	}
	strlist_clear(&words);
}
