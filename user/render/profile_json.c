// SPDX-License-Identifier: GPL-2.0
#include "recording/metric.h"
#include "render/json.h"
#include "render/profile.h"

static void put_events(json_t *object, const struct strlist *names, const struct profile_row *row)
{
	json_t *events = json_put(object, "events", json_object());
	json_t *errors = json_put(object, "events_error", json_object());
	json_t *self = json_put(object, "self_events", json_object());

	for (size_t i = 0; i < names->nr; i++) {
		const struct profile_cost *cost = &row->costs[Q_EVENT + i];

		json_put_number(events, names->items[i], cost->inclusive.value);
		json_put_number(errors, names->items[i], cost->inclusive.error);
		json_put_number(self, names->items[i], cost->self.value);
	}
	json_put_number(object, "ipc", row->ipc);
}

#define put_mean(object, key, mean) do {				\
	json_put_number(object, key, (mean).value);			\
	json_put_number(object, key "_error", (mean).error);		\
} while (0)

static json_t *row_json(const struct recording *rec, const struct profile_row *row)
{
	json_t *object = json_object();

	json_put_text(object, "name", row->function->name);
	json_put_text(object, "module", row->function->module);
	put_mean(object, "calls", row->calls);
	json_put_number(object, "samples", (double)row->samples);
	put_mean(object, "ns_per_call", row->costs[Q_CPU_NS].inclusive);
	put_mean(object, "self_ns_per_call", row->costs[Q_CPU_NS].self);
	put_mean(object, "sleep_ns_per_call", row->costs[Q_SLEEP_NS].inclusive);
	put_mean(object, "wait_ns_per_call", row->costs[Q_WAIT_NS].inclusive);
	json_put_number(object, "total_ns", row->total_ns);
	json_put_number(object, "self_total_ns", row->self_total_ns);
	json_put_number(object, "p50_ns", row->latency_ns[PROFILE_P50]);
	json_put_number(object, "p90_ns", row->latency_ns[PROFILE_P90]);
	json_put_number(object, "p99_ns", row->latency_ns[PROFILE_P99]);
	put_events(object, &rec->event_names, row);
	return object;
}

static void put_table(json_t *object, const struct recording *rec,
		      const struct profile_table *table)
{
	json_t *functions = json_put(object, "functions", json_array());

	for (size_t i = 0; i < table->nr; i++)
		json_array_append_new(functions, row_json(rec, &table->rows[i]));
}

static void put_boots(json_t *root, const struct recording *rec)
{
	json_t *boots = json_put(root, "boots", json_array());

	for (size_t i = 0; i < rec->nr_boots; i++) {
		const struct facts *facts = &rec->boots[i].facts;
		json_t *boot = json_add_object(boots);

		json_put_text(boot, "id", rec->boots[i].id);
		json_put_text(boot, "kernel", facts_get(facts, "kernel.release"));
		json_put_text(boot, "build_id", facts_get(facts, "kernel.build_id"));
		json_put_text(boot, "cmdline", facts_get(facts, "cmdline"));
	}
}

static void put_phases(json_t *root, const struct overview *overview)
{
	json_t *phases = json_put(root, "phases", json_object()), *object;

	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		const struct phase_overview *runs = &overview->phases[phase];

		if (!runs->nr_runs)
			continue;
		object = json_put(phases, phase_name(phase), json_object());
		json_put_number(object, "runs", (double)runs->nr_runs);
		json_put_number(object, "probed", (double)runs->nr_probed);
		json_put_number(object, "mean_s", runs->mean_s);
		json_put_number(object, "min_s", runs->min_s);
		json_put_number(object, "max_s", runs->max_s);
		json_put_number(object, "overhead_pct", runs->overhead_pct);
	}
}

static void put_metrics(json_t *root, const struct recording *rec, const struct overview *overview)
{
	json_t *metrics = json_put(root, "metrics", json_array());

	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		struct metric metric = metric_traits(rec, i);
		json_t *object = json_add_object(metrics);

		json_put_text(object, "name", rec->metric_names.items[i]);
		json_put_text(object, "unit", *metric.unit ? metric.unit : NULL);
		json_put_text(object, "better", !metric.better ? NULL :
			      metric.better == BETTER_LOWER ? "lower" : "higher");
		json_put_number(object, "runs", (double)overview->metrics[i].nr_runs);
		json_put_number(object, "median", overview->metrics[i].median);
		json_put_number(object, "min", overview->metrics[i].min);
		json_put_number(object, "max", overview->metrics[i].max);
	}
}

static json_t *ledger_json(const struct ledger *ledger)
{
	json_t *object = json_object(), *lost;

	json_put(object, "entries", json_integer(ledger->entries));
	json_put(object, "exits", json_integer(ledger->exits));
	json_put(object, "in_flight", json_integer(ledger->in_flight));
	lost = json_put(object, "lost", json_object());
	for (enum loss loss = 0; loss < NR_LOSSES; loss++)
		json_put(lost, loss_name(loss), json_integer(ledger->lost[loss]));
	return object;
}

static void put_failures(json_t *root, const struct recording *rec)
{
	json_t *failures = json_put(root, "failures", json_array());

	for (size_t i = 0; i < rec->nr_failures; i++) {
		json_t *failure = json_add_object(failures);

		json_put_text(failure, "boot", rec->boots[rec->failures[i].boot].id);
		json_put_text(failure, "reason", rec->failures[i].reason);
	}
}

json_t *profile_json(const struct profile *profile, const struct overview *overview)
{
	const struct recording *rec = profile->rec;
	json_t *root = json_object(), *cpus = NULL;

	json_put(root, "command", json_texts(&rec->recipe.command));
	put_boots(root, rec);
	json_put_number(root, "runs",
			(double)(overview->phases[PHASE_MODEL].nr_runs ?:
				 overview->phases[PHASE_SURVEY].nr_runs));
	put_phases(root, overview);
	put_failures(root, rec);
	put_metrics(root, rec, overview);
	json_put_number(root, "overhead_pct", overview->phases[PHASE_MODEL].overhead_pct);
	json_put(root, "selected", json_texts(&overview->selected));
	json_put(root, "clocks", json_texts(&overview->time_driven));
	json_put(root, "lost", overview->has_ledger ? json_integer(overview->lost) : json_null());
	json_put(root, "ledger", overview->has_ledger ? ledger_json(&overview->ledger) : json_null());
	json_put(root, "notes", json_texts(&profile->notes));
	json_put_text(root, "phase", phase_name(profile->phase));
	json_put(root, "sampled", json_boolean(profile->sampled));
	json_put_number(root, "probed", (double)profile->nr_probed);
	put_table(root, rec, &profile->all);
	if (profile->nr_cpus)
		cpus = json_put(root, "cpus", json_array());
	for (size_t i = 0; i < profile->nr_cpus; i++) {
		json_t *cpu = json_add_object(cpus);

		json_put_number(cpu, "cpu", profile->cpus[i].cpu);
		put_table(cpu, rec, &profile->cpus[i]);
	}
	return root;
}
