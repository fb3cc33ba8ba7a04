// SPDX-License-Identifier: GPL-2.0
/*
 * The real daemon on a made-up kernel, for selftests/cli/daemon_test.py:
 *
 *	simulated_daemon CONFIG [STEP]...
 *
 * A step such as "windows=200,load=3,slower=5" sets the kernel and its load for
 * that many windows, and the daemon is stopped after the last.
 */
#include <errno.h>
#include <signal.h>

#include "daemon/config_file.h"
#include "daemon/daemon.h"
#include "simulated.h"

#define SEND_NS 3000
/* Near enough the cost of a unit of work. */
#define UNIT_NS 9500

struct script {
	struct source source;
	struct facts settings;
	const char *config;
	char **steps;
	struct facts step;
	double left;		/* of its windows */
	struct sim *sim;
	struct sim usual;	/* before any step changed it */
	struct recording *rec;
	struct probes probes;
	struct rng rng;
};

static double number(const struct facts *facts, const char *key, double otherwise)
{
	const char *text = facts_get(facts, key);

	return text ? strtod(text, NULL) : otherwise;
}

static void next_step(struct script *s)
{
	char *text = xstrdup(*s->steps), *rest = text, *item;

	fprintf(stderr, "step %s\n", *s->steps++);
	facts_clear(&s->step);
	while ((item = strsep(&rest, ","))) {
		const char *key = strsep(&item, "=");

		facts_set(&s->step, key, item ?: "1");
	}
	free(text);
	s->left = number(&s->step, "windows", INFINITY);
	if (facts_get(&s->step, "relearn"))
		raise(SIGUSR1);
}

static int sim_open(struct source *source, struct recording *rec, struct error *err)
{
	struct script *s = (struct script *)source;
	const char *boot = facts_get(&s->settings, "boot") ?: "first";
	const char *lacks = facts_get(&s->settings, "lacks") ?: "";
	struct strlist absent = {};
	size_t at = recording_add_boot(rec, boot);

	(void)err;
	s->rec = rec;
	facts_set(&rec->boots[at].facts, "kernel.release", facts_get(&s->settings, "release") ?: boot);
	facts_set(&rec->boots[at].facts, "config.HZ", facts_get(&s->settings, "hz") ?: "250");
	if (facts_get(&s->settings, "icount"))
		facts_set(&rec->boots[at].facts, "clock.counts", "instructions");
	strlist_split(&absent, lacks, ' ');
	for (int f = 0; f < s->sim->nr_functions; f++)
		if (strlist_find(&absent, s->sim->functions[f].name) < 0)
			recording_add_function(rec, s->sim->functions[f].name);
	recording_add_function(rec, "sched_tick");
	recording_add_function(rec, "tick_helper");
	strlist_clear(&absent);
	return 0;
}

static int sim_list(struct source *source, struct probe_set *set, struct error *err)
{
	(void)err;
	for (uint32_t f = 0; f < ((struct script *)source)->rec->nr_functions; f++)
		*array_push(set->functions, set->nr) = f;
	return 0;
}

static int sim_begin(struct source *source, const struct probes *probes, struct error *err)
{
	struct script *s = (struct script *)source;

	(void)err;
	s->probes = *probes;
	if (s->left < 1 && *s->steps)
		next_step(s);
	else if (s->left < 1)
		raise(SIGTERM);
	return 0;
}

static void apply_step(struct script *s)
{
	double size = number(&s->step, "size", 1);

	*s->sim = s->usual;
	sim_find(s->sim, "send")->self_ns = SEND_NS * size +
					    UNIT_NS * number(&s->step, "slower", 0) / 100;
	sim_find(s->sim, "syscall")->bytes = number(&s->settings, "bytes", 0) * size;
	if (facts_get(&s->settings, "chunks"))
		sim_link(s->sim, "send", "chunk", number(&s->settings, "chunks", 0) * size);
	sim_link(s->sim, NULL, "foreign", number(&s->step, "foreign", 0));
	sim_link(s->sim, "alloc", "refill", 0.05 * number(&s->step, "refills", 1));
	for (int f = 0; f < s->sim->nr_functions; f++)
		s->sim->functions[f].self_ns *= 1 + number(&s->step, "all", 0) / 100;
	s->sim->noise = number(&s->step, "noise", number(&s->settings, "noise", 0.5)) / 100;
}

static double tick_s(const struct script *s)
{
	return 1 / number(&s->settings, "hz", 250);
}

/* Each tick falls in the user work or misses it. */
static double ticked_s(struct script *s, double user_s, double wall_s)
{
	double ticks = 0;

	for (int i = 0; user_s > 0 && i < wall_s / tick_s(s); i++)
		ticks += rng_uniform(&s->rng) < user_s / wall_s;
	return ticks * tick_s(s);
}

static int sim_end(struct source *source, enum phase phase, struct error *err)
{
	struct script *s = (struct script *)source;
	double wall_s = number(&s->settings, "wall", 1), load = number(&s->step, "load", 1);
	double brief_s = number(&s->step, "brief_user_ms", 0) / 1000;
	struct run run = run_init(phase), *added;

	s->left--;
	if (facts_get(&s->step, "broken"))
		return error_set(err, -EIO, "the source is broken");

	apply_step(s);
	s->sim->duration_s = number(&s->settings, "saturated", 0) * wall_s;
	if (phase == PHASE_DILATION)
		wall_s /= 2;
	run.wall_s = wall_s;
	if (!s->probes.set)
		return error_set(err, -EINVAL, "this source takes no profile");
	run.sampled = s->probes.sampling && !facts_get(&s->settings, "untimed");
	run.probe_set = recording_add_probe_set(s->rec, s->probes.set->functions, s->probes.set->nr);
	sim_run(s->sim, s->rec, run, 20000 * wall_s * load * (0.5 + rng_uniform(&s->rng)), &s->rng);

	added = &s->rec->runs[s->rec->nr_runs - 1];
	added->time_s *= 1 + number(&s->step, "hidden", 0) / 100;
	added->cpu_s = added->time_s + number(&s->step, "user_ms", 0) / 1000 + brief_s;
	added->time_s += brief_s - ticked_s(s, brief_s, wall_s);
	if (fmod(s->left, number(&s->step, "tick_every", NAN)) == 1)
		added->time_s -= tick_s(s);
	added->steal_s = added->cpu_s * number(&s->step, "halted_steal", 0) / 100;
	added->time_s -= added->steal_s;
	added->cpu_s -= added->steal_s;
	return 0;
}

static void sim_ignore(struct source *source)
{
	(void)source;
}

static int configure(struct daemon_config *config, void *script, struct error *err)
{
	const struct facts *options = &config->recipe.options;
	struct script *s = script;
	int ret;

	*config = config_defaults();
	ret = config_file_read(s->config, &config->recipe.options, err);
	config->state = facts_get(options, "state");
	config->listen = facts_get(options, "listen");
	config->on_alert = facts_get(options, "on-alert");
	config->interval_s = number(options, "interval", 0);
	config->survey_interval_s = config->interval_s;
	config->threshold_pct = number(options, "threshold", config->threshold_pct);
	config->history = (unsigned int)number(options, "history", config->history);
	return ret;
}

int main(int argc, char **argv)
{
	struct script s = {
		.source = { sim_open, sim_list, sim_begin, sim_end, sim_ignore, sim_ignore, false },
		.config = argv[1],
		.steps = argv + 2,
	};
	struct daemon_options options = { &s.source, configure, &s, false };
	struct error err;
	int ret;

	if (argc < 2)
		return 2;
	s.sim = sim_create(12);
	sim_add(s.sim, NULL, "foreign", 0, UNIT_NS);
	ret = config_file_read(s.config, &s.settings, &err);
	if (facts_get(&s.settings, "chunks"))
		sim_add(s.sim, NULL, "chunk", 0, 2);
	s.usual = *s.sim;
	rng_seed(&s.rng, (uint64_t)number(&s.settings, "seed", 1));
	options.relearn = facts_get(&s.settings, "relearn");
	ret = ret ?: daemon_run(&options, &err);
	if (ret)
		fprintf(stderr, "%s\n", err.msg);
	facts_clear(&s.settings);
	facts_clear(&s.step);
	free(s.sim);
	return ret ? 2 : 0;
}
