/* SPDX-License-Identifier: GPL-2.0 */
/* The results of lkp-tests, the 0-day robot's harness. Each of its runs is a boot. */
#ifndef FNCOST_IMPORT_LKP_H
#define FNCOST_IMPORT_LKP_H

#include "recording/api.h"

/* matrix.json, stats.json, or one benchmark's JSON. */
bool lkp_recognise(const char *text);
int lkp_read(struct recording *rec, const char *text, struct error *err);
/* A run's folder, or a commit's with numbered runs. Returns -ENOMSG if @path is neither. */
int lkp_read_folder(struct recording *rec, const char *path, struct error *err);

#endif
