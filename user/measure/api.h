/* SPDX-License-Identifier: GPL-2.0 */
/* A campaign: the phases of a recording, and each of their runs. */
#ifndef FNCOST_MEASURE_API_H
#define FNCOST_MEASURE_API_H

#include "measure/campaign.h"
#include "measure/catalog.h"
#include "measure/doctor.h"
#include "measure/meter.h"
#include "measure/recorder.h"
#include "measure/run_events.h"
#include "measure/sched_recorder.h"
#include "measure/settings.h"
#include "measure/supervisor.h"

#endif
