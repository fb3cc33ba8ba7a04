/* SPDX-License-Identifier: GPL-2.0 */
/* What a reader has to be told about how a recording was measured. Each is noted once. */
#ifndef FNCOST_COLLECT_MODULE_CAVEATS_H
#define FNCOST_COLLECT_MODULE_CAVEATS_H

#include "collect/module/session.h"
#include "recording/api.h"

void caveat_add(struct recording *rec, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Name a few of @names, if there are any, after "@what: ". */
void caveat_add_names(struct recording *rec, const char *what, const struct strlist *names);
/* Note the functions of @session that are in @state. */
void caveat_add_sites(struct recording *rec, const struct session *session,
		      enum fncost_site_state state, const char *what);

#endif
