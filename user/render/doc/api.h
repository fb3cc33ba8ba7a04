/* SPDX-License-Identifier: GPL-2.0 */
/* A document of headings, tables, notes and charts, as text or as HTML. */
#ifndef FNCOST_RENDER_DOC_API_H
#define FNCOST_RENDER_DOC_API_H

#include "render/doc/doc.h"
#include "render/doc/maps.h"
#include "render/doc/plot.h"
#include "render/doc/text.h"

#endif
