/* SPDX-License-Identifier: GPL-2.0 */
/* Probes on tracepoints that the kernel does not export. */
#ifndef FNCOST_TRACEPOINT_H
#define FNCOST_TRACEPOINT_H

struct fncost_tracepoint {
	struct tracepoint *tracepoint;	/* NULL unless started */
	void *probe;
	void *data;
};

int fncost_tracepoint_start(struct fncost_tracepoint *tp, const char *name, void *probe,
			    void *data);
/* Waits for running probes. */
void fncost_tracepoint_stop(struct fncost_tracepoint *tp);

#endif
