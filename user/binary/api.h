/* SPDX-License-Identifier: GPL-2.0 */
/* ELF, DWARF, System.map and machine code. */
#ifndef FNCOST_BINARY_API_H
#define FNCOST_BINARY_API_H

#include "binary/code.h"
#include "binary/code_bounds.h"
#include "binary/code_equal.h"
#include "binary/demangle.h"
#include "binary/elf_debug.h"
#include "binary/elf_file.h"
#include "binary/image_file.h"
#include "binary/insn.h"
#include "binary/linkage.h"
#include "binary/source_map.h"

#endif
