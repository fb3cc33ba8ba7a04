/* SPDX-License-Identifier: GPL-2.0 */
/* The handlers that time calls in user space. They run in the calling task. */
#ifndef FNCOST_USAMPLE_H
#define FNCOST_USAMPLE_H

#include "sampler.h"

struct fncost_ucall {
	u32 site;
	enum fncost_opener opener;
	bool is_shared;		/* another tracer's handler runs too, for an unknown time */
	unsigned long sp;	/* at the function's first instruction */
};

/* It may sleep, and returns whether the call is being timed. */
bool fncost_usample_enter(struct fncost_session *session, const struct fncost_ucall *call);
void fncost_usample_return(struct fncost_session *session, u32 site, unsigned long sp);
/* A call that is only counted: take its probe out of the timed call around it. */
void fncost_usample_pass(struct fncost_session *session, const struct fncost_ucall *call);

#endif
