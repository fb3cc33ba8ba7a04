/* SPDX-License-Identifier: GPL-2.0 */
/* The handlers that time calls in user space. They run in the calling task. */
#ifndef FNCOST_USAMPLE_H
#define FNCOST_USAMPLE_H

#include "sampler.h"

/*
 * @sp is the stack pointer at the function's first instruction, in both. The
 * first may sleep, and returns whether the call is being timed.
 */
bool fncost_usample_enter(struct fncost_session *session, u32 site, enum fncost_opener opener,
			  unsigned long sp);
void fncost_usample_return(struct fncost_session *session, u32 site, unsigned long sp);
/* A call that is only counted: take its probe out of the timed call around it. */
void fncost_usample_pass(struct fncost_session *session, enum fncost_opener opener);

#endif
