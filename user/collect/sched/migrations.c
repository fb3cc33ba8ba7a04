// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/sched/forks.h"
#include "collect/sched/migrations.h"
#include "util/api.h"

#define RING_BYTES (512UL << 10)
/* More than any one record takes. */
#define RECORD_BYTES 256

static size_t map_bytes(void)
{
	return (size_t)getpagesize() + RING_BYTES;
}

static int read_format(uint64_t *id, size_t *tid_offset, struct error *err)
{
	const char *id_at, *field;
	char *format;

	if (tracefs_read("events/sched/sched_migrate_task/format", &format, err))
		return error_set(err, -ENOENT, "cannot find the tracepoint sched_migrate_task");
	id_at = strstr(format, "\nID: ");
	field = strstr(format, " pid;");
	field = field ? strstr(field, "offset:") : NULL;
	if (id_at && field) {
		*id = strtoull(id_at + strlen("\nID: "), NULL, 10);
		*tid_offset = strtoul(field + strlen("offset:"), NULL, 10);
	}
	free(format);
	return id_at && field ? 0 : error_set(err, -EINVAL, "sched_migrate_task has no field pid");
}

static int open_ring(struct migrations *migrations, uint64_t id, unsigned int cpu,
		     struct error *err)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = id,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_RAW,
		.watermark = 1,
		.wakeup_watermark = RING_BYTES / 4,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	void *map;

	if (fd < 0)
		return error_set(err, -errno, "cannot open a perf event on CPU %u: %m", cpu);
	map = mmap(NULL, map_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (map == MAP_FAILED) {
		error_format(err, "cannot map a perf buffer: %m");
		close(fd);
		return -ENOMEM;
	}
	*array_push(migrations->rings, migrations->nr_rings) = (struct migration_ring){ fd, map };
	return 0;
}

int migrations_open(struct migrations *migrations, struct error *err)
{
	struct cpulist online = {};
	uint64_t id = 0;
	int ret;

	*migrations = (struct migrations){};
	ret = read_format(&id, &migrations->tid_offset, err) ?: sysfs_online_cpus(&online, err);
	for (size_t i = 0; !ret && i < online.nr; i++)
		ret = open_ring(migrations, id, online.cpus[i], err);
	cpulist_clear(&online);
	if (ret)
		migrations_close(migrations);
	else
		migrations->counts = xcalloc(MAX_TIDS, sizeof(*migrations->counts));
	return ret;
}

/* Fields are aligned to their size, so none straddles the end of the ring. */
static void peek(const struct perf_event_mmap_page *page, uint64_t at, void *to, size_t size)
{
	memcpy(to, (const char *)page + page->data_offset + at % RING_BYTES, size);
}

static void drain(struct migrations *migrations, struct perf_event_mmap_page *page)
{
	uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE), at = page->data_tail;
	struct perf_event_header header;
	uint32_t tid;

	/* The kernel only owns up to a loss with the next event, and there may be none. */
	migrations->overrun |= head - at > RING_BYTES - RECORD_BYTES;
	for (; at < head; at += header.size) {
		peek(page, at, &header, sizeof(header));
		if (header.type != PERF_RECORD_SAMPLE) {
			migrations->overrun = true;
			continue;
		}
		/* The tracepoint's record follows its length. */
		peek(page, at + sizeof(header) + sizeof(uint32_t) + migrations->tid_offset, &tid,
		     sizeof(tid));
		if (tid < MAX_TIDS)
			migrations->counts[tid]++;
	}
	__atomic_store_n(&page->data_tail, at, __ATOMIC_RELEASE);
}

void migrations_update(struct migrations *migrations)
{
	for (size_t i = 0; i < migrations->nr_rings; i++)
		drain(migrations, migrations->rings[i].map);
}

void migrations_close(struct migrations *migrations)
{
	for (size_t i = 0; i < migrations->nr_rings; i++) {
		munmap(migrations->rings[i].map, map_bytes());
		close(migrations->rings[i].fd);
	}
	free(migrations->rings);
	free(migrations->counts);
	*migrations = (struct migrations){};
}
