/* SPDX-License-Identifier: GPL-2.0 */
/* Building kernels, booting them, and searching commits: the work of ab and bisect. */
#ifndef FNCOST_LAB_API_H
#define FNCOST_LAB_API_H

#include "lab/bisection.h"
#include "lab/lab.h"
#include "lab/pair.h"
#include "lab/suite.h"
#include "lab/touches.h"

#endif
