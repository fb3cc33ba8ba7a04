// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/cn_proc.h>
#include <linux/connector.h>
#include <linux/netlink.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "collect/sched/forks.h"
#include "util/api.h"

#define BUFFER_BYTES (32 << 20)
#define PAYLOAD_AT (NLMSG_HDRLEN + sizeof(struct cn_msg))

void forks_grow_buffer(int fd)
{
	int bytes = BUFFER_BYTES;

	setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof(bytes));
}

static int subscribe(int fd, enum proc_cn_mcast_op op)
{
	char request[PAYLOAD_AT + sizeof(op)];
	struct nlmsghdr header = { .nlmsg_len = sizeof(request), .nlmsg_type = NLMSG_DONE };
	struct cn_msg message = { .id = { CN_IDX_PROC, CN_VAL_PROC }, .len = sizeof(op) };

	memcpy(request, &header, sizeof(header));
	memcpy(request + NLMSG_HDRLEN, &message, sizeof(message));
	memcpy(request + PAYLOAD_AT, &op, sizeof(op));
	return send(fd, request, sizeof(request), 0) < 0 ? -errno : 0;
}

int forks_open(struct forks *forks, struct error *err)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = CN_IDX_PROC };
	int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_CONNECTOR);

	*forks = (struct forks){ .fd = -1, .lowest = MAX_TIDS };
	if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)) ||
	    subscribe(fd, PROC_CN_MCAST_LISTEN)) {
		error_format(err, "cannot follow forks (%m), which needs CONFIG_PROC_EVENTS");
		if (fd >= 0)
			close(fd);
		return -EOPNOTSUPP;
	}
	forks_grow_buffer(fd);
	forks->fd = fd;
	forks->self = (uint32_t)getpid();
	forks->by_tid = xcalloc(MAX_TIDS, sizeof(*forks->by_tid));
	return 0;
}

/* Every new task sets its entry, so a reused ID inherits nothing. */
static void take_fork(struct forks *forks, const struct fork_proc_event *fork)
{
	uint32_t tid = (uint32_t)fork->child_pid, pid = (uint32_t)fork->child_tgid;
	uint32_t from = tid == pid ? (uint32_t)fork->parent_tgid : pid;
	bool ours;

	if (tid >= MAX_TIDS || from >= MAX_TIDS)
		return;
	ours = from == forks->self ? tid == pid : forks->by_tid[from].pid != 0;
	forks->by_tid[tid] = (struct forked_task){ ours ? pid : 0, ours };
	if (ours && tid < forks->lowest)
		forks->lowest = tid;
	if (ours && tid > forks->highest)
		forks->highest = tid;
}

void forks_update(struct forks *forks)
{
	char message[PAYLOAD_AT + sizeof(struct proc_event)];
	struct proc_event event;
	ssize_t len;

	while ((len = recv(forks->fd, message, sizeof(message), 0)) >= 0 || errno == ENOBUFS) {
		forks->overrun |= len < 0;
		if (len < (ssize_t)(PAYLOAD_AT + offsetof(struct proc_event, event_data) +
				    sizeof(event.event_data.fork)))
			continue;
		/* The kernel does not align it. */
		memcpy(&event, message + PAYLOAD_AT, (size_t)len - PAYLOAD_AT);
		if (event.what == PROC_EVENT_FORK)
			take_fork(forks, &event.event_data.fork);
	}
}

void forks_close(struct forks *forks)
{
	if (!forks->by_tid)
		return;
	subscribe(forks->fd, PROC_CN_MCAST_IGNORE);
	close(forks->fd);
	free(forks->by_tid);
	forks->by_tid = NULL;
}
