/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_DENY_H
#define FNCOST_DENY_H

struct fncost_sites;

/* Mark the sites whose return must not be hooked, and those that bound interrupts. */
void fncost_deny_mark(struct fncost_sites *sites);

#endif
