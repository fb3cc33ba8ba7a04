/* SPDX-License-Identifier: GPL-2.0 */
/* Sessions of the kernel module, and their totals. */
#ifndef FNCOST_COLLECT_MODULE_API_H
#define FNCOST_COLLECT_MODULE_API_H

#include "collect/module/bias.h"
#include "collect/module/caveats.h"
#include "collect/module/collector.h"
#include "collect/module/delta.h"
#include "collect/module/kernel.h"
#include "collect/module/pull.h"
#include "collect/module/scope.h"
#include "collect/module/session.h"
#include "collect/module/sharing.h"
#include "collect/module/stacks.h"
#include "collect/module/sum.h"
#include "collect/module/symbols.h"
#include "collect/module/threads.h"

#endif
