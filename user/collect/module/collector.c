// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collect/module/collector.h"
#include "collect/module/sum.h"
#include "collect/module/threads.h"
#include "util/api.h"

#define STACK_BYTES (512 << 10)

struct reader {
	struct collector *collector;
	const struct thread_spec *spec;
	struct cpulist together;	/* its CPUs that are not reported one by one */
	void *link;
	bool threaded;
	pthread_t thread;
	sem_t go;
};

struct collector {
	const struct pull_source *source;
	struct threads plan;
	struct cpulist apart;
	struct reader *readers;
	size_t nr_readers;		/* that have a link */

	/* Set before the readers are told to go. No totals tells them to end. */
	const struct session *session;
	struct totals *totals;
	struct error *err;

	pthread_mutex_t lock;		/* for totals[0], *err and the next two */
	int status;
	size_t pending;
	sem_t done;
};

static void wait_for(sem_t *semaphore)
{
	while (sem_wait(semaphore) && errno == EINTR)
		;
}

/* Added to the sum at once, so that a thousand readers do not hold a thousand copies. */
static int read_cpus(struct reader *reader, const struct cpulist *cpus, struct totals *keep)
{
	struct collector *c = reader->collector;
	struct totals part = {};
	struct error err;
	int ret = c->source->pull(reader->link, c->session, cpus, &part, &err);

	pthread_mutex_lock(&c->lock);
	if (ret && !c->status) {
		c->status = ret;
		*c->err = err;
	} else if (!ret && !keep && !c->apart.nr && c->nr_readers == 1) {
		keep = &c->totals[0];
		part.cpu = -1;
	} else if (!ret) {
		sum_add(&c->totals[0], &part);
	}
	pthread_mutex_unlock(&c->lock);
	if (keep)
		*keep = part;
	else
		totals_clear(&part);
	return ret;
}

static void read_share(struct reader *reader)
{
	struct collector *c = reader->collector;
	int ret = reader->together.nr ? read_cpus(reader, &reader->together, NULL) : 0;
	bool last;

	for (size_t i = 0; !ret && i < c->apart.nr; i++)
		if (cpulist_has(&reader->spec->cpus, c->apart.cpus[i]))
			ret = read_cpus(reader, &(struct cpulist){ &c->apart.cpus[i], 1 },
					&c->totals[i + 1]);

	pthread_mutex_lock(&c->lock);
	last = !--c->pending;
	pthread_mutex_unlock(&c->lock);
	if (last)
		sem_post(&c->done);
}

static void *reader_main(void *data)
{
	struct reader *reader = data;
	const struct cpulist *affinity = &reader->spec->affinity;

	if (affinity->nr)
		cpulist_move_to(affinity);
	for (;;) {
		wait_for(&reader->go);
		if (!reader->collector->totals)
			return NULL;
		/* The kernel drops a task's affinity when the last of its CPUs goes offline. */
		if (affinity->nr && !cpulist_has(affinity, (unsigned int)sched_getcpu()))
			cpulist_move_to(affinity);
		read_share(reader);
	}
}

static int start_thread(struct reader *reader, struct error *err)
{
	pthread_attr_t attr;
	sigset_t all, old;
	char name[16];
	int ret;

	sigfillset(&all);
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_BYTES);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	ret = pthread_create(&reader->thread, &attr, reader_main, reader);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	pthread_attr_destroy(&attr);
	if (ret)
		return error_set(err, -ret, "cannot start a thread: %s", strerror(ret));
	reader->threaded = true;
	snprintf(name, sizeof(name), "fncost-rd/%u", reader->spec->cpus.cpus[0]);
	pthread_setname_np(reader->thread, name);
	return 0;
}

static int add_reader(struct collector *c, const struct thread_spec *spec, struct error *err)
{
	struct reader *reader = &c->readers[c->nr_readers];
	int ret = c->source->open(c->source, &reader->link, err);

	if (ret)
		return ret;
	c->nr_readers++;
	reader->collector = c;
	reader->spec = spec;
	reader->together = cpulist_copy(&spec->cpus);
	cpulist_subtract(&reader->together, &c->apart);
	sem_init(&reader->go, 0, 0);
	return c->plan.nr > 1 || spec->affinity.nr ? start_thread(reader, err) : 0;
}

static int add_readers(struct collector *c, struct error *err)
{
	struct error why;

	c->readers = xcalloc(c->plan.nr, sizeof(*c->readers));
	for (size_t i = 0; i < c->plan.nr; i++) {
		int ret = add_reader(c, &c->plan.items[i], i ? &why : err);

		if (ret && i)
			error_format(err,
				     "reader %zu of %zu: %s; ask --threads for fewer, or raise 'ulimit -n' and 'ulimit -u'",
				     i + 1, c->plan.nr, why.msg);
		if (ret)
			return ret;
	}
	return 0;
}

int collector_create(struct collector **collector, const struct pull_source *source,
		     const char *spec, const struct cpulist *scope, const struct cpulist *apart,
		     struct error *err)
{
	struct collector *c = xcalloc(1, sizeof(*c));
	int ret;

	c->source = source;
	c->apart = cpulist_copy(apart);
	pthread_mutex_init(&c->lock, NULL);
	sem_init(&c->done, 0, 0);
	ret = threads_plan(&c->plan, spec, scope, err) ?: add_readers(c, err);
	if (ret)
		collector_destroy(c);
	*collector = ret ? NULL : c;
	return ret;
}

int collector_pull(struct collector *c, const struct session *session, struct totals *totals,
		   struct error *err)
{
	for (size_t i = 0; i <= c->apart.nr; i++)
		totals[i] = (struct totals){ .cpu = i ? (int)c->apart.cpus[i - 1] : -1 };
	c->session = session;
	c->totals = totals;
	c->err = err;
	c->status = 0;
	c->pending = c->nr_readers;
	for (struct reader *reader = c->readers; reader < c->readers + c->nr_readers; reader++) {
		if (reader->threaded)
			sem_post(&reader->go);
		else
			read_share(reader);
	}
	wait_for(&c->done);

	c->totals = NULL;
	for (size_t i = 0; c->status && i <= c->apart.nr; i++)
		totals_clear(&totals[i]);
	return c->status;
}

void collector_destroy(struct collector *c)
{
	if (!c)
		return;
	for (size_t i = 0; i < c->nr_readers; i++)
		sem_post(&c->readers[i].go);
	for (size_t i = 0; i < c->nr_readers; i++) {
		struct reader *reader = &c->readers[i];

		if (reader->threaded)
			pthread_join(reader->thread, NULL);
		c->source->close(reader->link);
		sem_destroy(&reader->go);
		cpulist_clear(&reader->together);
	}
	sem_destroy(&c->done);
	pthread_mutex_destroy(&c->lock);
	threads_clear(&c->plan);
	cpulist_clear(&c->apart);
	free(c->readers);
	free(c);
}
