// SPDX-License-Identifier: GPL-2.0
/* The collector under stress. race/collector_test.sh runs this under ThreadSanitizer too. */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "ktap.h"
#include "simulated_source.h"

#define CPUS	48
#define ROUNDS	60

static const char *const specs[] = { NULL, "1", "5", "cpu", "numa", "0-9/0:10-29/0:30-47/47" };
static const struct cpulist none;
static struct error err;

static struct collector *create(const char *spec, const struct cpulist *apart)
{
	struct collector *collector;

	if (collector_create(&collector, &sim_source, spec, &none, apart, &err)) {
		printf("Bail out! %s\n", err.msg);
		exit(1);
	}
	return collector;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
	return !size || !memcmp(a, b, size);
}

static bool same_sample(const struct sample *a, const struct sample *b)
{
	return a->function == b->function && a->samples == b->samples && a->weight == b->weight &&
	       a->weight_sq == b->weight_sq && a->nr_buckets == b->nr_buckets &&
	       same_bytes(a->inclusive, b->inclusive, sizeof(a->inclusive)) &&
	       same_bytes(a->self, b->self, sizeof(a->self)) &&
	       same_bytes(a->buckets, b->buckets, a->nr_buckets * sizeof(*a->buckets));
}

/* Whether @got, which is then cleared, is what one read of @cpus gives. */
static bool is_total_of(struct totals *got, const struct cpulist *cpus)
{
	unsigned long link = 0;
	struct totals want;
	bool same;

	sim_pull(&link, NULL, cpus, &want, &err);
	same = got->cpu == want.cpu && got->nr_counts == want.nr_counts &&
	       got->nr_samples == want.nr_samples && got->nr_edges == want.nr_edges &&
	       same_bytes(&got->ledger, &want.ledger, sizeof(want.ledger)) &&
	       same_bytes(got->edges, want.edges, want.nr_edges * sizeof(*want.edges));
	for (size_t i = 0; same && i < want.nr_counts; i++)
		same = got->counts[i].function == want.counts[i].function &&
		       got->counts[i].calls == want.counts[i].calls &&
		       same_sample(&got->samples[i], &want.samples[i]);
	totals_clear(&want);
	totals_clear(got);
	return same;
}

/* One pull in seven fails on some CPU, and the next has to be whole again. */
static void stress(const char *spec, const struct cpulist *apart)
{
	struct collector *collector = create(spec, apart);
	struct totals totals[CPUS + 1];
	struct cpulist all;

	sysfs_online_cpus(&all, &err);
	for (int round = 1; round <= ROUNDS; round++) {
		sim.round = round;
		sim.broken_cpu = round % 7 ? -1 : round % CPUS;
		if (!CHECK_EQ(collector_pull(collector, NULL, totals, &err), round % 7 ? 0 : -EIO))
			break;
		if (sim.broken_cpu >= 0) {
			CHECK_CONTAINS(err.msg, "is broken");
			CHECK_EQ(totals[0].nr_counts + totals[apart->nr].nr_counts, 0);
			continue;
		}
		CHECK(is_total_of(&totals[0], &all));
		for (size_t i = 0; i < apart->nr; i++)
			CHECK(is_total_of(&totals[i + 1], &(struct cpulist){ &apart->cpus[i], 1 }));
	}
	sim.broken_cpu = -1;
	collector_destroy(collector);
	cpulist_clear(&all);
	CHECK_EQ(sim.links, 0);
}

static void every_form_gives_the_same_totals(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(specs); i++)
		stress(specs[i], &none);
}

static void some_cpus_apart(void)
{
	struct cpulist apart;

	cpulist_parse(&apart, "0-11,23-24,47", &err);
	for (size_t i = 0; i < ARRAY_SIZE(specs); i++)
		stress(specs[i], &apart);
	cpulist_clear(&apart);
}

static pthread_barrier_t barrier;
static pthread_t main_thread;
static _Atomic int in_main, deaf;

static void meet(const struct cpulist *cpus __attribute__((unused)))
{
	sigset_t blocked;

	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	deaf += sigismember(&blocked, SIGCHLD) && sigismember(&blocked, SIGINT);
	in_main += !!pthread_equal(pthread_self(), main_thread);
	pthread_barrier_wait(&barrier);
}

/* Readers that took turns would never pass the barrier. */
static void pull_together(const char *spec, unsigned int readers)
{
	struct collector *collector = create(spec, &none);
	struct totals totals;

	main_thread = pthread_self();
	in_main = 0;
	deaf = 0;
	pthread_barrier_init(&barrier, NULL, readers);
	sim.on_pull = meet;
	alarm(120);
	CHECK_EQ(collector_pull(collector, NULL, &totals, &err), 0);
	alarm(0);
	sim.on_pull = NULL;
	CHECK_EQ(sim.links, readers);
	totals_clear(&totals);
	collector_destroy(collector);
	pthread_barrier_destroy(&barrier);
}

static void readers_work_at_once_and_take_no_signals(void)
{
	pull_together("0-9/0:10-29/0:30-47/0", 3);
	CHECK(in_main == 0 && deaf == 3);
}

static void a_lone_reader_needs_no_thread(void)
{
	pull_together("1", 1);
	CHECK_EQ(in_main, 1);
	pull_together("0-47/0", 1);
	CHECK_EQ(in_main, 0);
}

static void a_failed_start_leaves_nothing(void)
{
	struct collector *collector;

	sim.max_links = 20;
	CHECK_EQ(collector_create(&collector, &sim_source, "cpu", &none, &none, &err), -EMFILE);
	CHECK_CONTAINS(err.msg, "reader 21 of 48: no more sockets; ask --threads for fewer");
	CHECK(!collector && !sim.links);
	sim.max_links = INT_MAX;
}

int main(void)
{
	sim_plant_machine(CPUS, 3);
	sim.functions = 40;
	sim.sampling = true;
	sim.uneven = true;
	RUN(every_form_gives_the_same_totals);
	RUN(some_cpus_apart);
	RUN(readers_work_at_once_and_take_no_signals);
	RUN(a_lone_reader_needs_no_thread);
	RUN(a_failed_start_leaves_nothing);
	planted_done();
	return ktap_done();
}
