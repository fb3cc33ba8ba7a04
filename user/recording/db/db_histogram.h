/* SPDX-License-Identifier: GPL-2.0 */
/* A sample's histogram as a blob. */
#ifndef FNCOST_RECORDING_DB_DB_HISTOGRAM_H
#define FNCOST_RECORDING_DB_DB_HISTOGRAM_H

#include <stdbool.h>

#include "recording/api.h"

/* The caller frees the result. */
unsigned char *db_histogram_pack(const struct sample *sample, size_t *size);
bool db_histogram_unpack(struct sample *sample, const unsigned char *blob, size_t size);

#endif
