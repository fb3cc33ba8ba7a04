/* SPDX-License-Identifier: GPL-2.0 */
/* The numbers in a blob: seven bits to a byte, lowest first, and the top bit set if more follow. */
#ifndef FNCOST_RECORDING_DB_DB_LEB128_H
#define FNCOST_RECORDING_DB_DB_LEB128_H

#include <stdbool.h>
#include <stdint.h>

#define LEB128_MAX_BYTES 10

/* Returns the end of what it wrote. */
static inline unsigned char *leb128_put(unsigned char *to, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		*to++ = (unsigned char)(number | 0x80);
	*to++ = (unsigned char)number;
	return to;
}

/* Returns false if the number is cut short or too long. */
static inline bool leb128_get(const unsigned char **from, const unsigned char *end, uint64_t *number)
{
	*number = 0;
	for (unsigned int shift = 0; *from < end && shift < 64; shift += 7) {
		*number |= (uint64_t)(**from & 0x7f) << shift;
		if (*(*from)++ < 0x80)
			return true;
	}
	return false;
}

#endif
