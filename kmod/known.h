/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_KNOWN_H
#define FNCOST_KNOWN_H

struct fncost_sites;

/* Refuse the sites from which the callback cannot be reached. */
void fncost_known_refuse(struct fncost_sites *sites);
/* Mark the sites whose return must not be hooked, and those with another part to play. */
void fncost_known_mark(struct fncost_sites *sites);

#endif
