/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A small denoising autoencoder: three hidden layers of tanh units, the middle
 * one narrower than the input, and a linear output. A sample is a column of a
 * matrix, with values of the order of 1. NAN is a missing value: it goes in as
 * 0, and its reconstruction is not judged.
 */
#ifndef FNCOST_MATH_AUTOENCODER_H
#define FNCOST_MATH_AUTOENCODER_H

#include "math/matrix.h"
#include "math/rng.h"

#define AUTOENCODER_LAYERS 5

struct autoencoder {
	size_t width[AUTOENCODER_LAYERS];
	double *weights;	/* for each unit in turn, one for each input and then its bias */
	size_t nr_weights;
	double *scratch;
};

/* With random weights. */
void autoencoder_init(struct autoencoder *net, size_t inputs, struct rng *rng);
void autoencoder_clear(struct autoencoder *net);

/* Learn to restore @samples from copies with Gaussian noise of that sd. */
void autoencoder_train(struct autoencoder *net, const struct matrix *samples, double noise,
		       struct rng *rng);
/* Set @residual to @sample less its reconstruction. */
void autoencoder_residual(struct autoencoder *net, const double *sample, double *residual);
/*
 * Half the squared distance from the reconstruction of @input to @target. Its
 * derivative by each weight is added to @gradient.
 */
double autoencoder_loss(struct autoencoder *net, const double *input, const double *target,
			double *gradient);

#endif
