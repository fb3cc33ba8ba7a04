// SPDX-License-Identifier: GPL-2.0
/* What layout makes of recordings, the cause kind "layout", and the static score. */
#include "analysis/blame/blame.h"
#include "analysis/model/static_score.h"
#include "binary/code_bounds.h"
#include "ktap.h"
#include "render/compare.h"
#include "render/layout.h"
#include "simulated.h"

#define RUNS 20

/* How the function "free", which takes twice as long in NEW, differs there. */
struct edit {
	int64_t moved;
	double calls;		/* factors, like the next two */
	double instructions;
	double cycles;
	const char *event;	/* a third one, if any */
	double event_rise;	/* a call */
};

static struct rng rng;
static struct error err;

static void add_events(struct recording *rec, const struct edit *change, bool changed)
{
	uint32_t slow = (uint32_t)recording_find_function(rec, "free");

	strlist_add(&rec->event_names, "instructions");
	strlist_add(&rec->event_names, "cycles");
	if (change->event)
		strlist_add(&rec->event_names, change->event);
	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		run->nr_events = rec->event_names.nr;
		for (size_t k = 0; k < run->nr_events; k++)
			run->events[k] = k;
		for (size_t i = 0; i < run->totals.nr_samples; i++) {
			struct sample *s = &run->totals.samples[i];
			bool differs = changed && s->function == slow;
			double per_call[] = {
				500 * (differs ? change->instructions : 1),
				600 * (differs ? change->cycles : 1),
				2 + (differs ? change->event_rise : 0),
			};

			for (size_t k = 0; k < run->nr_events; k++) {
				s->self[Q_EVENT + k].sum = s->weight * per_call[k] *
							   exp(0.005 * rng_normal(&rng));
				s->inclusive[Q_EVENT + k] = s->self[Q_EVENT + k];
			}
		}
	}
}

/* The functions lie 256 bytes apart, and "release" grows by what "free" is to move. */
static struct recording *record(const struct edit *change, enum side side)
{
	struct sim *sim = sim_create(40);
	struct recording *rec;
	int64_t offset = 0;

	if (side == NEW) {
		sim_find(sim, "free")->self_ns *= 2;
		sim_link(sim, "release", "free", 2 * change->calls);
	}
	rec = sim_recording(sim);
	sim_record(sim, rec, PHASE_SURVEY, RUNS, NULL, &rng);
	add_events(rec, change, side == NEW);
	for (struct function *f = rec->functions; f < rec->functions + rec->nr_functions; f++) {
		f->offset = offset;
		f->size = 256 + (side == NEW && !strcmp(f->name, "release") ? change->moved : 0);
		offset += f->size;
	}
	free(sim);
	return rec;
}

/* compare's text has to hold @text, and to say "confirmed" only if that does. */
static void expect_cause(struct edit change, const char *text)
{
	struct recording *base = record(&change, BASE), *new = record(&change, NEW);
	struct compare_options options = { .threshold_pct = DEFAULT_THRESHOLD_PCT };
	struct comparison comparison;
	char *report = NULL;
	size_t size;
	FILE *out = open_memstream(&report, &size);

	compare_recordings(base, new, &options, &comparison);
	compare_print(out, &comparison, DOC_TEXT, false);
	compare_print_json(out, &comparison);
	fclose(out);
	CHECK_CONTAINS(report, text);
	CHECK_EQ(strstr(report, ", confirmed") || strstr(report, "\"confirmed\": true"),
		 !!strstr(text, "confirmed"));
	free(report);
	comparison_clear(&comparison);
	recording_destroy(base);
	recording_destroy(new);
}

static void layout_is_confirmed_only_by_a_front_end_event(void)
{
	static const char *const events[] = {
		"L1-icache-load-misses", "iTLB-load-misses", "L1-icache-prefetch-misses",
		"branch-misses", "L1I_CACHE_REFILL", "BR_MISP_RETIRED:ALL_BRANCHES",
	};
	const char *confirmed = "\"status\": \"confirmed\"", *suspected = "\"status\": \"suspected\"";

	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		expect_cause((struct edit){ 16, 1, 1, 2, events[i], 20 }, confirmed);
	expect_cause((struct edit){ 16, 1, 1, 2, NULL, 0 }, "free: layout");
	expect_cause((struct edit){ 16, 1, 1, 2, NULL, 0 }, FRONT_END_EVENTS);
	expect_cause((struct edit){ 16, 1, 1, 2, events[0], 0 }, suspected);
	/* Far too few to cost 600 cycles. */
	expect_cause((struct edit){ 16, 1, 1, 2, events[0], 0.25 }, suspected);
	expect_cause((struct edit){ 16, 1, 1, 2, "L1-dcache-load-misses", 20 }, suspected);
	expect_cause((struct edit){ 16, 1, 1, 2, "branches", 20 }, suspected);
}

/* Pitfall: blaming the cache for added instructions. */
static void layout_takes_all_four_conditions(void)
{
	const char *event = "L1-icache-load-misses";

	expect_cause((struct edit){ 0, 1, 1, 2, event, 20 }, "free: cycles");
	expect_cause((struct edit){ 16, 1.2, 1, 2, event, 20 }, "free: cycles");
	expect_cause((struct edit){ 16, 1, 1.1, 2, event, 20 }, "free: cycles");
	expect_cause((struct edit){ 16, 1, 1, 1, event, 20 }, "free: cycles");
}

static size_t rank_of(const struct layout *l, const char *name)
{
	size_t k = 0;

	while (k < l->suggestion.nr && strcmp(l->hot[l->suggestion.order[k]].name, name) != 0)
		k++;
	return k;
}

/* Pitfall: assuming one cache geometry. */
static void recordings_give_places_heat_edges_and_geometry(void)
{
	struct edit change = { 48, 1, 1, 2, NULL, 0 };
	struct layout_options options = {
		.icache = icache_default(NULL), .hot_pct = 10, .suggest = true,
	};
	struct image images[NR_SIDES];
	struct facts *facts;
	struct layout l;

	for (enum side side = BASE; side < NR_SIDES; side++) {
		if (!CHECK(!image_from_recording(&images[side], record(&change, side), &err)))
			return;
		options.profiles[side] = images[side].rec;
	}
	facts = &images[NEW].rec->boots[0].facts;
	CHECK(!icache_of_recording(&options.icache, images[NEW].rec));
	facts_set(facts, "cache.l1i.size", "48K (0-3), 32K (4-7)");
	facts_set(facts, "cache.l1i.ways", "6 (0-3), 8 (4-7)");
	facts_set(facts, "cache.l1i.line", "128");
	CHECK(icache_of_recording(&options.icache, images[NEW].rec));
	CHECK_EQ(icache_sets(&options.icache), 64);
	if (CHECK(!layout_compare(&l, &images[BASE], &images[NEW], &options, &err))) {
		CHECK_CONTAINS(l.first_shift.name, "release");
		CHECK_CONTAINS(l.first_shift.next_hot, "free");
		CHECK_EQ(l.first_shift.bytes, 48);
		CHECK_EQ(l.fates[FATE_CHANGED], 1);
		CHECK_CONTAINS(l.arc_source, "recorded");
		CHECK(rank_of(&l, "release") < rank_of(&l, "free"));
		CHECK(rank_of(&l, "free") < l.suggestion.nr);
		CHECK_EQ(rank_of(&l, "tick_helper"), l.suggestion.nr);
	}
	layout_clear(&l);
	image_clear(&images[BASE]);
	image_clear(&images[NEW]);
}

/* Two ways, and three lines visited 8, 4 and 2 times. */
static void misses_follow_from_the_rates(void)
{
	struct icache icache = { .size = 256, .ways = 2, .line = 64 };
	struct pressure p = {};

	for (size_t i = 0; i < 3; i++)
		pressure_add(&p, &icache, 128 * i, 64, 8 >> i, i);
	pressure_add(&p, &icache, 64, 1, 100, 3);
	pressure_finish(&p, &icache);
	CHECK_NEAR(p.misses, 8 * 0.5 * 0.25 + 4 * 0.5 + 2, 1e-9);
	CHECK(set_conflicts(&p.sets[0], &icache) && !set_conflicts(&p.sets[1], &icache));
	pressure_clear(&p);
}

static void a_path_ran_no_more_often_than_its_callee(void)
{
	struct insn insns[] = {
		{ .address = 0, .kind = INSN_BRANCH, .target = 4 },
		{ .address = 1 }, { .address = 2, .kind = INSN_CALL }, { .address = 3 },
		{ .address = 4, .kind = INSN_RETURN },
	};
	struct code code = { .insns = insns, .nr = ARRAY_SIZE(insns) };
	double most[] = { 100, 100, 7, 100, 100 }, want[] = { 100, 7, 7, 7, 100 };

	code_tighten_bounds(&code, most);
	for (size_t i = 0; i < code.nr; i++)
		CHECK_EQ(most[i], want[i]);
}

#ifdef __x86_64__
#define FUNCTION(name, code) \
	asm(".text; .type " name ",@function; " name ": " code "; .size " name ",.-" name)

FUNCTION("planted_flat", "inc %eax; ret");
/* It jumps backwards, but nothing runs twice. */
FUNCTION("planted_detour", "je 2f; 1: ret; 2: inc %eax; jmp 1b");
FUNCTION("planted_loops", "1: dec %eax; jne 1b; 2: dec %ecx; jne 2b; ret");
FUNCTION("planted_nest", "1: inc %edx; 2: dec %eax; jne 2b; jne 1b; ret");
FUNCTION("planted_switch", "1: jmp *%rax; dec %eax; jne 1b; ret");
FUNCTION("planted_recursive", "je 1f; call planted_flat; call planted_recursive; 1: ret");

static void the_static_score_counts_what_was_planted(void)
{
	static const struct {
		const char *name;
		double features[NR_STATIC_FEATURES];
	} planted[] = {
		{ "planted_flat", { 2, 0, 0, 0, 0, 0 } },
		{ "planted_detour", { 4, 0, 0, 0, 0, 1 } },
		{ "planted_loops", { 5, 2, 0, 0, 0, 2 } },
		{ "planted_nest", { 5, 2, 1, 0, 0, 2 } },
		{ "planted_switch", { 4, 1, 0, 0, 0, 2 } },
		{ "planted_recursive", { 4, 0, 0, 2, 1, 1 } },
	};
	struct recording *rec = recording_create();
	struct static_score *scores = NULL;
	struct elf_file *elf;

	for (size_t i = 0; i < ARRAY_SIZE(planted); i++)
		recording_add_function(rec, planted[i].name);
	recording_add_function(rec, "planted_nowhere");
	if (CHECK(!elf_file_open("/proc/self/exe", NULL, &elf, &err) &&
		  !static_scores(elf, rec, NULL, &scores, &err)) && scores) {
		for (size_t i = 0; i < ARRAY_SIZE(planted); i++)
			for (int k = 0; k < NR_STATIC_FEATURES; k++)
				CHECK_EQ(scores[i].features[k], planted[i].features[k]);
		for (size_t i = 1; i <= 3; i++)
			CHECK(scores[i].score > scores[i - 1].score);
		CHECK(isnan(scores[ARRAY_SIZE(planted)].score));
	}
	free(scores);
	elf_file_close(elf);
	recording_destroy(rec);
}
#else
static void the_static_score_counts_what_was_planted(void)
{
	ktap_skip("the planted code is for x86-64");
}
#endif

int main(void)
{
	rng_seed(&rng, 1);
	RUN(layout_is_confirmed_only_by_a_front_end_event);
	RUN(layout_takes_all_four_conditions);
	RUN(recordings_give_places_heat_edges_and_geometry);
	RUN(misses_follow_from_the_rates);
	RUN(a_path_ran_no_more_often_than_its_callee);
	RUN(the_static_score_counts_what_was_planted);
	return ktap_done();
}
