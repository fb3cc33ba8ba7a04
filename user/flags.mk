# SPDX-License-Identifier: GPL-2.0
# How to compile and link against libfncost.a, from a directory just below the top.

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

PACKAGES := libnl-genl-3.0 sqlite3 jansson lapacke zlib liburcu-bp libmicrohttpd ncurses \
	libelf libdw capstone nettle
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -pthread -Wall -Wextra $(if $(WERROR),-Werror) -I../user -I.. \
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES)) $(CPPFLAGS) $(CFLAGS)
# Debian has <demangle.h> in a folder of its own, and Fedora at the top.
ALL_CFLAGS += -idirafter $(PKG_CONFIG_SYSROOT_DIR)/usr/include/libiberty
LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -liberty -lpfm \
	-lunistring -lm -pthread
