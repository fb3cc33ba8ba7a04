/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_VERSION_H
#define FNCOST_UTIL_VERSION_H

/* The Makefile reads this line, for DKMS and the packages. */
#define FNCOST_VERSION "0.1.0"

#endif
