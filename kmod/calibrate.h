/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_CALIBRATE_H
#define FNCOST_CALIBRATE_H

struct fncost_session;

/*
 * Prove and price the probes of a session whose callback is registered and
 * whose gate is closed. Returns -EIO if calls are not counted, -EPROTO if they
 * cannot be timed, and -ENOSPC if the events do not keep counting.
 */
int fncost_calibrate(struct fncost_session *session);

#endif
