// SPDX-License-Identifier: GPL-2.0
#include <linux/string.h>
#include <linux/tracepoint.h>

#include "tracepoint.h"

struct search {
	const char *name;
	struct tracepoint *found;
};

static void match(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

int fncost_tracepoint_start(struct fncost_tracepoint *tp, const char *name, void *probe,
			    void *data)
{
	struct search search = { .name = name };
	int err;

	for_each_kernel_tracepoint(match, &search);
	if (!search.found)
		return -EOPNOTSUPP;
	err = tracepoint_probe_register(search.found, probe, data);
	if (err)
		return err;
	tp->tracepoint = search.found;
	tp->probe = probe;
	tp->data = data;
	return 0;
}

void fncost_tracepoint_stop(struct fncost_tracepoint *tp)
{
	if (!tp->tracepoint)
		return;
	tracepoint_probe_unregister(tp->tracepoint, tp->probe, tp->data);
	tracepoint_synchronize_unregister();
	tp->tracepoint = NULL;
}
