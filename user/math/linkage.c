// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "math/linkage.h"
#include "util/api.h"

/* Columns that stay in the cache while the others pass by. */
#define BLOCK 32

struct clusters {
	size_t nr;
	float *likeness;	/* a triangle */
	size_t *size;		/* 0 once a cluster is merged into another, or can merge no more */
	size_t *parent;
};

void linkage_rank(double *x, size_t n)
{
	size_t *order = vector_order(x, n);
	double norm;

	for (size_t first = 0, end = 0; first < n; first = end) {
		while (end < n && x[order[end]] == x[order[first]])
			end++;
		for (size_t k = first; k < end; k++)
			x[order[k]] = (double)n - (double)(first + end);
	}
	norm = sqrt(vector_dot(x, x, n));
	if (norm)
		vector_scale(x, 1 / norm, n);
	free(order);
}

static float *likeness(const struct clusters *c, size_t a, size_t b)
{
	return c->likeness + (a > b ? a * (a - 1) / 2 + b : b * (b - 1) / 2 + a);
}

static void measure(struct clusters *c, const struct matrix *x)
{
	for (size_t first = 0; first < c->nr; first += BLOCK)
		for (size_t a = first + 1; a < c->nr; a++)
			for (size_t b = first; b < first + BLOCK && b < a; b++)
				*likeness(c, a, b) = (float)fabs(vector_dot(matrix_col(x, a),
									    matrix_col(x, b), x->rows));
}

/* @found wins ties, so that a chain ends; it is @to itself if there is no other. */
static size_t nearest(const struct clusters *c, size_t to, size_t found)
{
	float best = found == to ? -1 : *likeness(c, to, found);

	for (size_t k = 0; k < c->nr; k++) {
		if (k != to && c->size[k] && *likeness(c, to, k) > best) {
			best = *likeness(c, to, k);
			found = k;
		}
	}
	return found;
}

static void merge(struct clusters *c, size_t into, size_t from)
{
	float share = (float)c->size[from] / (float)(c->size[from] + c->size[into]);

	for (size_t k = 0; k < c->nr; k++)
		if (k != into && k != from && c->size[k])
			*likeness(c, into, k) += share * (*likeness(c, from, k) - *likeness(c, into, k));
	c->size[into] += c->size[from];
	c->size[from] = 0;
	c->parent[from] = into;
}

/* Follow nearest neighbours until two are each other's. Those would merge in any order. */
static void absorb(struct clusters *c, size_t *chain, double least)
{
	for (size_t length = 1; length;) {
		size_t last = chain[length - 1], before = chain[length > 1 ? length - 2 : 0];
		size_t next = nearest(c, last, before);

		if (next == last || *likeness(c, last, next) < (float)least) {
			c->size[last] = 0;
			length--;
		} else if (next == before) {
			merge(c, last < next ? last : next, last < next ? next : last);
			length -= 2;
		} else {
			chain[length++] = next;
		}
	}
}

size_t *linkage_cluster(const struct matrix *x, double least)
{
	size_t n = x->cols, *chain = xcalloc(n + 1, sizeof(*chain));
	struct clusters c = { n, xcalloc(n * n / 2 + 1, sizeof(float)),
			      xcalloc(n + 1, sizeof(size_t)), xcalloc(n + 1, sizeof(size_t)) };

	measure(&c, x);
	for (size_t k = 0; k < n; k++) {
		c.size[k] = 1;
		c.parent[k] = k;
	}
	for (size_t k = 0; k < n; k++) {
		while (c.size[k]) {
			chain[0] = k;
			absorb(&c, chain, least);
		}
		c.parent[k] = c.parent[c.parent[k]];
	}
	free(chain);
	free(c.size);
	free(c.likeness);
	return c.parent;
}
