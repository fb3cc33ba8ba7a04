// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/taskstats.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/module/api.h"
#include "collect/sched/forks.h"
#include "collect/sched/migrations.h"
#include "collect/sched/tasks.h"
#include "util/api.h"

/* Events gather for this long, so that the workload's forks do not each wake us. */
#define BATCH_MS 20

struct tasks {
	struct nl_sock *socket;
	int family;
	char *cpus;		/* whose exits we have asked for */
	int refusal;		/* the errno of the last request that failed */
	bool overrun;
	struct forks forks;
	struct migrations migrations;
	int stop_fd;
	pthread_t thread;
	struct sched_task *items;
	size_t nr;
};

/* Version 15 alone has six more numbers between the wait for a CPU and the run times. */
static struct taskstats unpack(const struct nlattr *attr)
{
	size_t to = offsetof(struct taskstats, cpu_run_real_total), from = to;
	size_t size = offsetof(struct taskstats, nivcsw) + sizeof(__u64) - to;
	struct taskstats stats = {};

	nla_memcpy(&stats, attr, sizeof(stats));
	from += stats.version == 15 ? 6 * sizeof(__u64) : 0;
	from -= TASKSTATS_VERSION == 15 ? 6 * sizeof(__u64) : 0;
	if (from + size <= (size_t)nla_len(attr))
		memcpy((char *)&stats + to, (const char *)nla_data(attr) + from, size);
	return stats;
}

static void describe(struct sched_task *task, const struct nlattr *attr)
{
	struct taskstats stats = unpack(attr);

	memcpy(task->comm, stats.ac_comm, sizeof(task->comm) - 1);
	task->values[TASK_RUN_NS] = stats.cpu_run_virtual_total;
	task->values[TASK_WAIT_NS] = stats.cpu_delay_total;
	task->values[TASK_VOLUNTARY] = stats.nvcsw;
	task->values[TASK_INVOLUNTARY] = stats.nivcsw;
}

static void take_record(struct tasks *tasks, const struct nlattr *nest)
{
	const struct nlattr *id = nla_find(nla_data(nest), nla_len(nest), TASKSTATS_TYPE_PID);
	const struct nlattr *stats = nla_find(nla_data(nest), nla_len(nest), TASKSTATS_TYPE_STATS);
	uint32_t *moves = tasks->migrations.counts;
	uint32_t tid = id ? nla_get_u32(id) : MAX_TIDS;
	struct sched_task *task;

	if (!stats || tid >= MAX_TIDS || !tasks->forks.by_tid)
		return;
	/* Its fork and its moves came before this, but by other ways. */
	forks_update(&tasks->forks);
	migrations_update(&tasks->migrations);
	if (tasks->forks.by_tid[tid].living) {
		tasks->forks.by_tid[tid].living = false;
		task = array_push(tasks->items, tasks->nr);
		task->tid = tid;
		task->pid = tasks->forks.by_tid[tid].pid;
		task->values[TASK_MIGRATIONS] = moves ? moves[tid] : SCHED_UNKNOWN;
		describe(task, stats);
	}
	if (moves)
		moves[tid] = 0;
}

static void take_message(struct tasks *tasks, struct nlmsghdr *header)
{
	const struct nlattr *nest;

	if (header->nlmsg_type == NLMSG_ERROR) {
		tasks->refusal = -((const struct nlmsgerr *)nlmsg_data(header))->error;
		return;
	}
	nest = nlmsg_find_attr(header, GENL_HDRLEN, TASKSTATS_TYPE_AGGR_PID);
	if (nest)
		take_record(tasks, nest);
}

static void receive(struct tasks *tasks)
{
	union {
		struct nlmsghdr header;
		char bytes[8192];
	} buffer;

	for (;;) {
		struct sockaddr_nl from = {};
		socklen_t size = sizeof(from);
		ssize_t len = recvfrom(nl_socket_get_fd(tasks->socket), &buffer, sizeof(buffer),
				       MSG_DONTWAIT, (struct sockaddr *)&from, &size);

		if (len < 0 && errno != ENOBUFS)
			return;
		tasks->overrun |= len < 0;
		if (!from.nl_pid && nlmsg_ok(&buffer.header, (int)len))
			take_message(tasks, &buffer.header);
	}
}

/* The kernel answers within the call. Returns a negative errno. */
static int ask(struct tasks *tasks, int type, const void *data, size_t size)
{
	struct nl_msg *request = alloc_checked(nlmsg_alloc());
	int ret;

	genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, tasks->family, 0, 0, TASKSTATS_CMD_GET,
		    TASKSTATS_GENL_VERSION);
	ret = nla_put(request, type, (int)size, data) ?: nl_send_auto(tasks->socket, request);
	nlmsg_free(request);
	tasks->refusal = 0;
	receive(tasks);
	return ret < 0 ? -EIO : -tasks->refusal;
}

static int listen_for_exits(struct tasks *tasks, struct error *err)
{
	char *cpus;
	int ret;

	tasks->socket = alloc_checked(nl_socket_alloc());
	tasks->family = genl_connect(tasks->socket) ?:
			genl_ctrl_resolve(tasks->socket, TASKSTATS_GENL_NAME);
	if (tasks->family < 0)
		return error_set(err, -ENOENT,
				 "the kernel lacks CONFIG_TASKSTATS, or this is a container");
	nl_socket_disable_auto_ack(tasks->socket);
	forks_grow_buffer(nl_socket_get_fd(tasks->socket));

	cpus = sysfs_read("/sys/devices/system/cpu/possible");
	if (!cpus)
		return error_set(err, -ENOENT, "sysfs is not mounted");
	ret = ask(tasks, TASKSTATS_CMD_ATTR_REGISTER_CPUMASK, cpus, strlen(cpus) + 1);
	if (!ret) {
		tasks->cpus = cpus;
		return 0;
	}
	free(cpus);
	return error_set(err, ret, "the kernel's exit records are for root, outside containers (%s)",
			 strerror(-ret));
}

static void *keep_up(void *data)
{
	struct tasks *tasks = data;
	struct pollfd *fds = xcalloc(tasks->migrations.nr_rings + 3, sizeof(*fds));
	size_t nr = 0;

	fds[nr++].fd = tasks->stop_fd;
	fds[nr++].fd = nl_socket_get_fd(tasks->socket);
	fds[nr++].fd = tasks->forks.fd;
	for (size_t i = 0; i < tasks->migrations.nr_rings; i++)
		fds[nr++].fd = tasks->migrations.rings[i].fd;
	for (size_t i = 0; i < nr; i++)
		fds[i].events = POLLIN;

	while (poll(fds, nr, -1) < 0 || poll(fds, 1, BATCH_MS) <= 0) {
		forks_update(&tasks->forks);
		migrations_update(&tasks->migrations);
		receive(tasks);
	}
	free(fds);
	return NULL;
}

static void free_tasks(struct tasks *tasks)
{
	forks_close(&tasks->forks);
	if (tasks->cpus)
		ask(tasks, TASKSTATS_CMD_ATTR_DEREGISTER_CPUMASK, tasks->cpus,
		    strlen(tasks->cpus) + 1);
	migrations_close(&tasks->migrations);
	nl_socket_free(tasks->socket);
	if (tasks->stop_fd >= 0)
		close(tasks->stop_fd);
	free(tasks->cpus);
	free(tasks->items);
	free(tasks);
}

struct tasks *tasks_start(struct recording *rec)
{
	struct tasks *tasks = xcalloc(1, sizeof(*tasks));
	struct error err;
	int ret;

	tasks->stop_fd = eventfd(0, EFD_CLOEXEC);
	ret = tasks->stop_fd < 0 ? error_set(&err, -errno, "cannot open an eventfd: %m") :
				   listen_for_exits(tasks, &err) ?: forks_open(&tasks->forks, &err);
	if (!ret && migrations_open(&tasks->migrations, &err))
		caveat_add(rec, "The tasks' migrations were not counted: %s.", err.msg);
	ret = ret ?: interrupt_start_thread(&tasks->thread, keep_up, tasks, &err);
	if (!ret)
		return tasks;
	caveat_add(rec, "There are no figures for each task: %s.", err.msg);
	free_tasks(tasks);
	return NULL;
}

/* A perf event ends when its CPU goes offline, and a new CPU has none. */
static bool missed_migrations(const struct tasks *tasks, const struct schedstat *stat)
{
	for (size_t i = 0; i < stat->nr_cpus; i++)
		if (stat->cpus[i].partial)
			return true;
	return tasks->migrations.overrun;
}

static void hand_over(struct tasks *tasks, struct schedstat *stat, struct recording *rec)
{
	bool missed = missed_migrations(tasks, stat), timed = false;

	for (size_t i = 0; i < tasks->nr; i++)
		timed |= tasks->items[i].values[TASK_RUN_NS] || tasks->items[i].values[TASK_WAIT_NS];
	for (size_t i = 0; i < tasks->nr; i++) {
		struct sched_task *task = array_push(stat->tasks, stat->nr_tasks);

		*task = tasks->items[i];
		if (missed)
			task->values[TASK_MIGRATIONS] = SCHED_UNKNOWN;
		if (!timed) {
			task->values[TASK_RUN_NS] = SCHED_UNKNOWN;
			task->values[TASK_WAIT_NS] = SCHED_UNKNOWN;
		}
	}
	if (!tasks->nr)
		caveat_add(rec, "There are no figures for each task: no fork was announced, which needs CONFIG_PROC_EVENTS.");
	else if (!timed)
		caveat_add(rec, "The tasks' times need CONFIG_TASK_DELAY_ACCT.");
	if (tasks->nr && missed)
		caveat_add(rec, "The tasks' migrations are left out, since some were missed: they came too fast, or a CPU came or went.");
	if (tasks->overrun || tasks->forks.overrun)
		caveat_add(rec, "Some tasks are missing: they came and went faster than they could be read.");
}

void tasks_stop(struct tasks *tasks, struct schedstat *stat, struct recording *rec)
{
	if (!tasks)
		return;
	eventfd_write(tasks->stop_fd, 1);
	pthread_join(tasks->thread, NULL);
	receive(tasks);
	forks_update(&tasks->forks);
	/* The answer for a task that lives on looks like an exit record. */
	for (uint32_t tid = tasks->forks.lowest; tid <= tasks->forks.highest; tid++)
		if (tasks->forks.by_tid[tid].living)
			ask(tasks, TASKSTATS_CMD_ATTR_PID, &tid, sizeof(tid));
	if (stat)
		hand_over(tasks, stat, rec);
	free_tasks(tasks);
}
