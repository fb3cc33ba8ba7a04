/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_COUNT_H
#define FNCOST_COUNT_H

#include <linux/ftrace.h>

struct fncost_session;

/* The cheapest callback that does all that @session asks for. */
ftrace_func_t fncost_count_callback(const struct fncost_session *session);

static __always_inline void fncost_spin(unsigned int loops)
{
	while (loops--)
		barrier();
}

#endif
