/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of programs and libraries. */
#ifndef FNCOST_COLLECT_UPROBE_API_H
#define FNCOST_COLLECT_UPROBE_API_H

#include "collect/uprobe/applications.h"
#include "collect/uprobe/prices.h"

#endif
