/* SPDX-License-Identifier: GPL-2.0 */
/* Selects a recorder's model, and selects it again if it proves dearer than its budget. */
#ifndef FNCOST_MEASURE_SELECTOR_H
#define FNCOST_MEASURE_SELECTOR_H

#include "measure/recorder.h"

/* A campaign's select(), for the struct recorder in @data. */
int selector_select(void *data, struct probe_set *model, struct error *err);
/* After a bare run among the model runs. With a cheaper model and time, those start afresh. */
void selector_keep_to_budget(struct recorder *recorder);

#endif
