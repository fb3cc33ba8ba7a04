// SPDX-License-Identifier: GPL-2.0
#include "render/api.h"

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

static json_t *table_json(const struct recording *rec, const struct profile_table *table)
{
	return json_pack("{s:o* s:o}", "cpu", table->cpu < 0 ? NULL : json_integer(table->cpu),
			 "functions", json_array_of(i, table->nr, row_json(rec, &table->rows[i])));
}

static json_t *boot_json(const struct boot *boot)
{
	return json_pack("{s:o s:o s:o s:o}", "id", json_text(boot->id),
			 "kernel", json_text(facts_get(&boot->facts, "kernel.release")),
			 "build_id", json_text(facts_get(&boot->facts, "kernel.build_id")),
			 "cmdline", json_text(facts_get(&boot->facts, "cmdline")));
}

static json_t *phases_json(const struct overview *overview)
{
	json_t *phases = json_object();

	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		const struct phase_overview *runs = &overview->phases[phase];

		if (runs->nr_runs)
			json_put(phases, phase_name(phase), json_pack("{s:o s:o s:o s:o s:o s:o s:o s:[oo]}",
				 "runs", json_measured(runs->nr_runs),
				 "probed", json_measured(runs->nr_probed),
				 "mean_s", json_measured(runs->mean_s),
				 "min_s", json_measured(runs->min_s),
				 "max_s", json_measured(runs->max_s),
				 "overhead_pct", json_measured(runs->overhead_pct),
				 "measured_overhead_pct", json_measured(runs->measured_pct.value),
				 "measured_interval_pct", json_measured(runs->measured_pct.low),
				 json_measured(runs->measured_pct.high)));
	}
	return phases;
}

static json_t *metric_json(const struct recording *rec, const struct overview *overview, size_t i)
{
	const struct metric_overview *values = &overview->metrics[i];
	struct metric traits = metric_traits(rec, i);

	return json_join(json_metric(rec->metric_names.items[i], &traits),
			 json_pack("{s:o s:o s:o s:o}", "runs", json_measured(values->nr_runs),
				   "median", json_measured(values->median),
				   "min", json_measured(values->min),
				   "max", json_measured(values->max)));
}

static json_t *ledger_json(const struct ledger *ledger)
{
	json_t *lost = json_object();

	for (enum loss loss = 0; loss < NR_LOSSES; loss++)
		json_put(lost, loss_name(loss), json_integer(ledger->lost[loss]));
	return json_pack("{s:o s:o s:o s:o}", "entries", json_integer(ledger->entries),
			 "exits", json_integer(ledger->exits),
			 "in_flight", json_integer(ledger->in_flight),
			 "lost", lost);
}

static json_t *failure_json(const struct recording *rec, size_t i)
{
	return json_pack("{s:o s:o}", "boot", json_text(rec->boots[rec->failures[i].boot].id),
			 "reason", json_text(rec->failures[i].reason));
}

static json_t *place_json(const struct place_share *place)
{
	return json_pack("{s:o s:o}", "name", json_text(place->name),
			 "share_pct", json_measured(place->share_pct));
}

static json_t *places_json(const struct places *places)
{
	if (!places->event)
		return json_null();
	return json_pack("{s:o s:o s:o s:o s:o}", "event", json_text(places->event),
			 "samples", json_measured(places->samples),
			 "user_pct", json_measured(places->user_pct),
			 "entry_pct", json_measured(places->entry_pct),
			 "functions", json_array_of(i, places->nr, place_json(&places->items[i])));
}

json_t *profile_json(const struct profile *profile, const struct overview *overview)
{
	const struct phase_overview *phases = overview->phases;
	const struct recording *rec = profile->rec;
	json_t *root = json_pack("{s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o s:s? s:b s:o}",
		"command", json_texts(&rec->recipe.command),
		"boots", json_array_of(i, rec->nr_boots, boot_json(&rec->boots[i])),
		"runs", json_measured(phases[PHASE_MODEL].nr_runs ?: phases[PHASE_SURVEY].nr_runs),
		"phases", phases_json(overview),
		"failures", json_array_of(i, rec->nr_failures, failure_json(rec, i)),
		"metrics", json_array_of(i, rec->metric_names.nr, metric_json(rec, overview, i)),
		"overhead_pct", json_measured(phases[PHASE_MODEL].overhead_pct),
		"selected", json_texts(&overview->selected),
		"clocks", json_texts(&overview->time_driven),
		"lost", overview->has_ledger ? json_integer(overview->lost) : json_null(),
		"ledger", overview->has_ledger ? ledger_json(&overview->ledger) : json_null(),
		"notes", json_texts(&profile->notes),
		"phase", phase_name(profile->phase),
		"sampled", profile->sampled,
		"probed", json_measured(profile->nr_probed));

	json_join(root, table_json(rec, &profile->all));
	json_put(root, "profile", places_json(&overview->places));
	if (profile->nr_cpus)
		json_put(root, "cpus",
			 json_array_of(i, profile->nr_cpus, table_json(rec, &profile->cpus[i])));
	return root;
}
