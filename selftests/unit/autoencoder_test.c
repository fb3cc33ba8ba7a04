// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "ktap.h"
#include "math/autoencoder.h"

#define INPUTS 5
#define STEP 1e-5

/* The largest difference between a derivative and its central difference. */
static double gradient_error(size_t inputs, bool missing)
{
	double *input = vector_create(2 * inputs), *target = input + inputs;
	double *gradient, *ignored, worst = 0;
	struct autoencoder net;
	struct rng rng;

	rng_seed(&rng, inputs);
	autoencoder_init(&net, inputs, &rng);
	for (size_t i = 0; i < net.nr_weights; i++)
		net.weights[i] += 0.1 * rng_normal(&rng);
	for (size_t i = 0; i < 2 * inputs; i++)
		input[i] = missing && i % inputs == 1 ? NAN : rng_normal(&rng);
	gradient = vector_create(2 * net.nr_weights);
	ignored = gradient + net.nr_weights;
	autoencoder_loss(&net, input, target, gradient);
	CHECK(vector_dot(gradient, gradient, net.nr_weights) > 0.01);
	for (size_t i = 0; i < net.nr_weights; i++) {
		double kept = net.weights[i], above, below;

		net.weights[i] = kept + STEP;
		above = autoencoder_loss(&net, input, target, ignored);
		net.weights[i] = kept - STEP;
		below = autoencoder_loss(&net, input, target, ignored);
		net.weights[i] = kept;
		worst = fmax(worst, fabs((above - below) / (2 * STEP) - gradient[i]));
	}
	autoencoder_clear(&net);
	free(gradient);
	free(input);
	return worst;
}

static void gradient_matches_finite_differences(void)
{
	CHECK_NEAR(gradient_error(1, false), 0, 1e-7);
	CHECK_NEAR(gradient_error(5, true), 0, 1e-7);
	CHECK_NEAR(gradient_error(14, false), 0, 1e-7);
}

static void on_curve(double t, double *x)
{
	for (int i = 0; i < INPUTS; i++)
		x[i] = i % 2 ? t * t - 1 : t * (i - 1) / 2;
}

static void train_on_curve(struct autoencoder *net, uint64_t seed)
{
	struct matrix samples = matrix_create(INPUTS, 100);
	struct rng rng;

	for (size_t i = 0; i < samples.cols; i++)
		on_curve(((double)i - 50) / 35, matrix_col(&samples, i));
	rng_seed(&rng, seed);
	autoencoder_init(net, INPUTS, &rng);
	autoencoder_train(net, &samples, 0.1, &rng);
	matrix_destroy(&samples);
}

static void learns_a_curve_and_not_what_is_off_it(void)
{
	double x[INPUTS], residual[INPUTS];
	struct autoencoder net;

	train_on_curve(&net, 1);
	on_curve(0.77, x);
	autoencoder_residual(&net, x, residual);
	CHECK_NEAR(sqrt(vector_dot(residual, residual, INPUTS)), 0, 0.1);
	x[2] += 2;
	autoencoder_residual(&net, x, residual);
	CHECK(residual[2] > 1.2);
	for (int i = 0; i < INPUTS; i++)
		CHECK(fabs(residual[i]) <= residual[2]);
	x[4] = NAN;
	autoencoder_residual(&net, x, residual);
	CHECK(isnan(residual[4]) && isfinite(residual[0]));
	autoencoder_clear(&net);
}

static void the_seed_decides_the_weights(void)
{
	struct autoencoder nets[3];

	for (int i = 0; i < 3; i++)
		train_on_curve(&nets[i], i / 2);
	CHECK_EQ(nets[0].weights[7], nets[1].weights[7]);
	CHECK(nets[0].weights[7] != nets[2].weights[7]);
	for (int i = 0; i < 3; i++)
		autoencoder_clear(&nets[i]);
}

int main(void)
{
	RUN(gradient_matches_finite_differences);
	RUN(learns_a_curve_and_not_what_is_off_it);
	RUN(the_seed_decides_the_weights);
	return ktap_done();
}
