// SPDX-License-Identifier: GPL-2.0
#include <linux/cache.h>
#include <linux/sizes.h>

#include "index.h"

/* At the start of 4 KiB, arm64's adrp alone gives its address. */
__visible struct fncost_index fncost_index __read_mostly __aligned(SZ_4K);

void fncost_index_retire(unsigned long mask, const struct fncost_site *site)
{
	if (site->state == FNCOST_SITE_STATE_DIRECT)
		WRITE_ONCE(fncost_index.counters[fncost_granule_of(site->ip) & mask],
			   fncost_index.discarded);
}
