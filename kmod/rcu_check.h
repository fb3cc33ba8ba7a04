/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a hooked return's cost that calibration cannot know, under lockdep. */
#ifndef FNCOST_RCU_CHECK_H
#define FNCOST_RCU_CHECK_H

#include "frame.h"

/* In the handler of @frame's return, with CONFIG_PROVE_RCU. */
void fncost_rcu_check_deduct(const struct fncost_sampler *sampler, struct fncost_frame *frame);

#endif
