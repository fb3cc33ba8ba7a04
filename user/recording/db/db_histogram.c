// SPDX-License-Identifier: GPL-2.0
#include <endian.h>
#include <math.h>
#include <string.h>

#include "recording/db/db_histogram.h"
#include "recording/db/db_leb128.h"
#include "util/api.h"

/* A histogram is a row of LEB128 codes: the low edge, high edge and weight of each bucket. */
enum {
	CODE_DOUBLE,		/* eight little-endian bytes follow */
	CODE_LAST_EDGE,		/* the high edge of the bucket before */
	CODE_WHOLE,		/* and above: a whole number, plus CODE_WHOLE */
};

#define MAX_PACKED_BYTES (1 + sizeof(double))

static unsigned char *pack(unsigned char *to, double value, double last_edge)
{
	uint64_t code;

	if (value == last_edge) {
		*to++ = CODE_LAST_EDGE;
		return to;
	}
	if (!(value >= 0 && value < 0x1p53 && value == trunc(value))) {
		*to++ = CODE_DOUBLE;
		memcpy(&code, &value, sizeof(code));
		code = htole64(code);
		return mempcpy(to, &code, sizeof(code));
	}
	return leb128_put(to, (uint64_t)value + CODE_WHOLE);
}

unsigned char *db_histogram_pack(const struct sample *sample, size_t *size)
{
	unsigned char *blob = xreallocarray(NULL, sample->nr_buckets, 3 * MAX_PACKED_BYTES);
	unsigned char *to = blob;
	double last_edge = 0;

	for (size_t i = 0; i < sample->nr_buckets; i++) {
		to = pack(to, sample->buckets[i].low_ns, last_edge);
		to = pack(to, sample->buckets[i].high_ns, NAN);
		to = pack(to, sample->buckets[i].weight, NAN);
		last_edge = sample->buckets[i].high_ns;
	}
	*size = (size_t)(to - blob);
	return blob;
}

/* NAN if the blob is cut short or malformed. */
static double unpack(const unsigned char **from, const unsigned char *end, double last_edge)
{
	uint64_t code;
	double value;

	if (!leb128_get(from, end, &code) || code >> 56)
		return NAN;
	if (code != CODE_DOUBLE)
		return code == CODE_LAST_EDGE ? last_edge : (double)(code - CODE_WHOLE);
	if ((size_t)(end - *from) < sizeof(code))
		return NAN;
	memcpy(&code, *from, sizeof(code));
	*from += sizeof(code);
	code = le64toh(code);
	memcpy(&value, &code, sizeof(value));
	return value;
}

bool db_histogram_unpack(struct sample *sample, const unsigned char *blob, size_t size)
{
	double last_edge = 0;

	for (const unsigned char *from = blob; size && from < blob + size;) {
		struct bucket *bucket = array_push(sample->buckets, sample->nr_buckets);

		bucket->low_ns = unpack(&from, blob + size, last_edge);
		bucket->high_ns = unpack(&from, blob + size, NAN);
		bucket->weight = unpack(&from, blob + size, NAN);
		if (!(bucket->low_ns <= bucket->high_ns && bucket->weight >= 0))
			return false;
		last_edge = bucket->high_ns;
	}
	return true;
}
