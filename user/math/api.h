/* SPDX-License-Identifier: GPL-2.0 */
/* Statistics and linear algebra: arrays in, arrays out. No I/O. */
#ifndef FNCOST_MATH_API_H
#define FNCOST_MATH_API_H

#include "math/autoencoder.h"
#include "math/changepoint.h"
#include "math/distribution.h"
#include "math/estimate.h"
#include "math/fdr.h"
#include "math/folds.h"
#include "math/forest.h"
#include "math/kmeans.h"
#include "math/knee.h"
#include "math/linkage.h"
#include "math/lsq.h"
#include "math/mann_whitney.h"
#include "math/matrix.h"
#include "math/nnls.h"
#include "math/outlier.h"
#include "math/ridge.h"
#include "math/rng.h"
#include "math/shift.h"
#include "math/summary.h"

#endif
