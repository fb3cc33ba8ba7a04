/* SPDX-License-Identifier: GPL-2.0 */
/* Errors, allocation, lists, names, files and secrets. */
#ifndef FNCOST_UTIL_API_H
#define FNCOST_UTIL_API_H

#include "util/alloc.h"
#include "util/cpulist.h"
#include "util/draft.h"
#include "util/embed.h"
#include "util/error.h"
#include "util/file.h"
#include "util/names.h"
#include "util/numeral.h"
#include "util/option.h"
#include "util/order.h"
#include "util/secret.h"
#include "util/secret_scan.h"
#include "util/secret_signs.h"
#include "util/shell.h"
#include "util/strlist.h"
#include "util/suggest.h"
#include "util/utf8.h"
#include "util/version.h"

#endif
