/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_HIBERNATE_H
#define FNCOST_HIBERNATE_H

#include <linux/types.h>

/* No return may be hooked while this is set. */
extern bool fncost_hibernating;

int fncost_hibernate_module_init(void);
void fncost_hibernate_module_exit(void);

#endif
