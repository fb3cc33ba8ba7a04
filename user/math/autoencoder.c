// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "math/autoencoder.h"

#define LAST (AUTOENCODER_LAYERS - 1)
#define MIN_HIDDEN 8
#define MAX_HIDDEN 32
/* The work is the same however many samples there are. */
#define STEPS 600
#define BATCH 8
/* Adam's, as Kingma and Ba give them, but for a rate that falls to 0. */
#define RATE 0.02
#define BETA1 0.9
#define BETA2 0.999
#define EPSILON 1e-8

static size_t count_units(const struct autoencoder *net)
{
	size_t nr = 0;

	for (int l = 0; l <= LAST; l++)
		nr += net->width[l];
	return nr;
}

void autoencoder_init(struct autoencoder *net, size_t inputs, struct rng *rng)
{
	size_t hidden = inputs < MIN_HIDDEN ? MIN_HIDDEN : inputs > MAX_HIDDEN ? MAX_HIDDEN : inputs;
	size_t code = ((inputs < hidden ? inputs : hidden) + 1) / 2;
	double *w;

	*net = (struct autoencoder){ .width = { inputs, hidden, code, hidden, inputs } };
	for (int l = 1; l <= LAST; l++)
		net->nr_weights += net->width[l] * (net->width[l - 1] + 1);
	net->scratch = vector_create(2 * count_units(net));
	net->weights = vector_create(net->nr_weights);
	w = net->weights;
	for (int l = 1; l <= LAST; l++) {
		size_t in = net->width[l - 1];
		/* Glorot and Bengio's range. */
		double range = sqrt(6 / (double)(in + net->width[l]));

		for (size_t unit = 0; unit < net->width[l]; unit++, w += in + 1)
			for (size_t i = 0; i < in; i++)
				w[i] = range * (2 * rng_uniform(rng) - 1);
	}
}

void autoencoder_clear(struct autoencoder *net)
{
	free(net->weights);
	free(net->scratch);
	*net = (struct autoencoder){};
}

/* Leaves the units' values in the scratch space, layer after layer, and returns the last's. */
static double *forward(struct autoencoder *net, const double *input)
{
	const double *w = net->weights;
	double *below = net->scratch;

	for (size_t i = 0; i < net->width[0]; i++)
		below[i] = isnan(input[i]) ? 0 : input[i];
	for (int l = 1; l <= LAST; l++) {
		size_t in = net->width[l - 1];

		for (size_t unit = 0; unit < net->width[l]; unit++, w += in + 1) {
			double sum = vector_dot(w, below, in) + w[in];

			below[in + unit] = l < LAST ? tanh(sum) : sum;
		}
		below += in;
	}
	return below;
}

void autoencoder_residual(struct autoencoder *net, const double *sample, double *residual)
{
	const double *output = forward(net, sample);

	for (size_t i = 0; i < net->width[LAST]; i++)
		residual[i] = sample[i] - output[i];
}

double autoencoder_loss(struct autoencoder *net, const double *input, const double *target,
			double *gradient)
{
	double *value = forward(net, input), *delta = value + count_units(net);
	size_t at = net->nr_weights;
	double loss;

	for (size_t i = 0; i < net->width[LAST]; i++)
		delta[i] = isnan(target[i]) ? 0 : value[i] - target[i];
	loss = vector_dot(delta, delta, net->width[LAST]) / 2;
	for (int l = LAST; l > 0; l--) {
		size_t in = net->width[l - 1];
		double *delta_below = delta - in;

		value -= in;
		memset(delta_below, 0, in * sizeof(double));
		for (size_t unit = net->width[l]; unit--;) {
			at -= in + 1;
			vector_add(gradient + at, delta[unit], value, in);
			gradient[at + in] += delta[unit];
			vector_add(delta_below, delta[unit], net->weights + at, in);
		}
		for (size_t i = 0; i < in; i++)
			delta_below[i] *= 1 - value[i] * value[i];
		delta = delta_below;
	}
	return loss;
}

/* @moments has two for each weight. The gradient is left at 0. */
static void descend(struct autoencoder *net, double *gradient, double *moments, int step)
{
	double rate = RATE * (1 - (step - 1.0) / STEPS) * sqrt(1 - pow(BETA2, step)) /
		      (1 - pow(BETA1, step));

	for (size_t i = 0; i < net->nr_weights; i++) {
		double *mean = &moments[2 * i], *square = mean + 1;

		*mean += (1 - BETA1) * (gradient[i] - *mean);
		*square += (1 - BETA2) * (gradient[i] * gradient[i] - *square);
		net->weights[i] -= rate * *mean / (sqrt(*square) + EPSILON);
		gradient[i] = 0;
	}
}

void autoencoder_train(struct autoencoder *net, const struct matrix *samples, double noise,
		       struct rng *rng)
{
	double *gradient = vector_create(3 * net->nr_weights), *noisy = vector_create(samples->rows);

	for (int step = 1; samples->cols && step <= STEPS; step++) {
		for (int b = 0; b < BATCH; b++) {
			const double *clean = matrix_col(samples, rng_below(rng, samples->cols));

			for (size_t i = 0; i < samples->rows; i++)
				noisy[i] = clean[i] + noise * rng_normal(rng);
			autoencoder_loss(net, noisy, clean, gradient);
		}
		descend(net, gradient, gradient + net->nr_weights, step);
	}
	free(noisy);
	free(gradient);
}
