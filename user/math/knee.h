/* SPDX-License-Identifier: GPL-2.0 */
/* Where a list of scores stops falling steeply. */
#ifndef FNCOST_MATH_KNEE_H
#define FNCOST_MATH_KNEE_H

#include <stddef.h>

/*
 * LOESS of degree 1 over evenly spaced values: each is replaced by a line through
 * the nearest @window, with tricube weights. @window is at least 3 and at most @n.
 */
void knee_smooth(const double *y, size_t n, size_t window, double *smooth);
/*
 * How many of @scores, which descend and are not negative, come before the knee.
 * They are smoothed, and k-means splits the slopes into steep and flat ones. The
 * knee ends the steep stretch that falls furthest. A score of 0 is never before it.
 */
size_t knee_find(const double *scores, size_t n);

#endif
