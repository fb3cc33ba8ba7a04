/* SPDX-License-Identifier: GPL-2.0 */
/* Results in, reports out. */
#ifndef FNCOST_RENDER_API_H
#define FNCOST_RENDER_API_H

#include "render/advice.h"
#include "render/commits.h"
#include "render/compare.h"
#include "render/csv.h"
#include "render/diagnosis.h"
#include "render/doctor.h"
#include "render/folded.h"
#include "render/history.h"
#include "render/json.h"
#include "render/layout.h"
#include "render/list.h"
#include "render/metrics.h"
#include "render/model.h"
#include "render/profile.h"
#include "render/sched.h"
#include "render/suite.h"
#include "render/top.h"

#endif
