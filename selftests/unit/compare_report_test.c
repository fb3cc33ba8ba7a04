// SPDX-License-Identifier: GPL-2.0
/* What compare prints for two whole recordings. */
#include "ktap.h"
#include "render/compare.h"
#include "render/doc/text.h"
#include "simulated.h"

static struct comparison comparison;

static struct recording *record(bool new)
{
	struct sim *sim = sim_create(30);
	struct strlist names = {};
	struct recording *rec;
	struct facts *facts;
	struct rng rng;

	rng_seed(&rng, new);
	sim_find(sim, "free")->self_ns += new ? 400 : 0;
	sim_find(sim, "wake")->absent = new;
	rec = sim_recording(sim);
	facts = &rec->boots[0].facts;
	facts_set(facts, "cmdline", new ? "ro quiet slow=1" : "ro quiet");
	facts_set(facts, "cpu.online", "0-3");
	facts_set(facts, new ? "config.B" : "config.A", "y");
	facts_set(facts, "cpu.cores", "4");
	facts_set(facts, "cpu.model", "Planted 9000");
	facts_set(facts, "kernel.release", "6.12.0");
	facts_set(facts, "kernel.build_id", new ? "bbbb" : "aaaa");
	for (char key[] = "module.a"; new && key[7] < 'f'; key[7]++)
		facts_set(facts, key, "loaded");
	facts_set(&rec->recipe.options, "cpu", new ? "0" : "1");
	strlist_add(&rec->recipe.command, "workload");
	strlist_add(&rec->notes, new ? "another tracer ran" : "a module was loaded");
	strlist_split(&names, "send refill wake schedule", ' ');
	sim_record(sim, rec, PHASE_SURVEY, 10, NULL, &rng);
	sim_record(sim, rec, PHASE_MODEL, 30, &names, &rng);
	sim_record(sim, rec, PHASE_BARE, 10, NULL, &rng);
	strlist_clear(&names);
	free(sim);
	return rec;
}

static char *printed(void (*print)(FILE *out, const struct comparison *c))
{
	static char *text;
	static size_t size;
	FILE *out = open_memstream(&text, &size);

	print(out, &comparison);
	fclose(out);
	return text;
}

static void print_short(FILE *out, const struct comparison *c)
{
	compare_print(out, c, DOC_TEXT, false);
}

static void print_verbose(FILE *out, const struct comparison *c)
{
	compare_print(out, c, DOC_TEXT, true);
}

static void the_answer_comes_first(void)
{
	char *text = printed(print_short), *all = printed(print_verbose);

	CHECK(strstr(text, "Verdict: regression") == text);
	CHECK(strstr(text, "Causes:") < strstr(text, "Recorded differences:"));
	CHECK_CONTAINS(text, "1 in kernel, 5 in module; 'fncost compare -v'");
	CHECK(!strstr(text, "module.a") && strstr(all, "module.a: (not set) -> loaded"));
	CHECK_CONTAINS(text, "Workload  workload\n");
	CHECK_CONTAINS(text, "Linux 6.12.0, build aaaa\n");
	CHECK_CONTAINS(text, "Linux 6.12.0, build bbbb\n");
	CHECK_CONTAINS(text, "CPU       Planted 9000, 4 cores\n");
	free(all);
	free(text);
}

static void a_mail_is_short(void)
{
	char *text = printed(compare_print_mail);
	int lines = 0;

	CHECK(strstr(text, "Verdict: regression, +") == text);
	CHECK_CONTAINS(text, "After     Linux 6.12.0, build bbbb with slow=1\n");
	CHECK_CONTAINS(text, "  free: 304 ns -> 690 ns a call, 100% of the change\n");
	for (char *rest = text; rest; lines++)
		CHECK(strlen(strsep(&rest, "\n")) <= TEXT_COLUMNS);
	CHECK(lines <= 16);
	free(text);
}

/* Pitfall: hiding that more than the kernel differed. */
static void text_tells_all_and_fits(void)
{
	char *text = printed(print_short);

	CHECK_CONTAINS(text, "Recorded differences:\n  --cpu: 1 -> 0\n"
		       "  cmdline: only NEW has slow=1\n  config.A: y -> (not set)\n"
		       "  config.B: (not set) -> y\n");
	CHECK_CONTAINS(text, "\n  bare ");
	CHECK_CONTAINS(text, "1. free: time");
	CHECK_CONTAINS(text, "from release < receive < syscall");
	CHECK_CONTAINS(text, "NEW has no function wake");
	CHECK_CONTAINS(text, "NEW: another tracer ran");
	CHECK_CONTAINS(text, "One boot a side cannot show how much boots differ");
	for (char *rest = text; rest;)
		CHECK(strlen(strsep(&rest, "\n")) <= TEXT_COLUMNS);
	free(text);
}

static void json_has_the_causes(void)
{
	char *text = printed(compare_print_json);

	CHECK_CONTAINS(text, "\"verdict\": \"regression\"");
	CHECK_CONTAINS(text, "\"function\": \"free\"");
	CHECK_CONTAINS(text, "\"kind\": \"time\"");
	CHECK_CONTAINS(text, "\"confirmed\": null");
	CHECK_CONTAINS(text, "\"new\": \"ro quiet slow=1\"");
	free(text);
}

int main(void)
{
	struct compare_options options = { .threshold_pct = DEFAULT_THRESHOLD_PCT };
	struct recording *base = record(false), *new = record(true);

	compare_recordings(base, new, &options, &comparison);
	RUN(text_tells_all_and_fits);
	RUN(the_answer_comes_first);
	RUN(a_mail_is_short);
	RUN(json_has_the_causes);
	comparison_clear(&comparison);
	recording_destroy(base);
	recording_destroy(new);
	return ktap_done();
}
