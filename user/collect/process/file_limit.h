/* SPDX-License-Identifier: GPL-2.0 */
/* Sockets and events for each CPU outgrow the usual soft limit of 1,024 open files. */
#ifndef FNCOST_COLLECT_PROCESS_FILE_LIMIT_H
#define FNCOST_COLLECT_PROCESS_FILE_LIMIT_H

#include <stdbool.h>

/* Up to the hard limit. */
void file_limit_raise(void);
/* While a workload is started, which has to get the limit that we got. */
void file_limit_restore(bool restored);

#endif
