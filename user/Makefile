# SPDX-License-Identifier: GPL-2.0
# O is where the objects go, so that sanitizer and cross builds can coexist.

O ?= ../build/user
BIN ?= fncost
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

PACKAGES := libnl-genl-3.0 sqlite3 jansson smartcols lapacke
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -I. -I.. \
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES)) $(CPPFLAGS) $(CFLAGS)
LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lcsv -lpfm -lm

CLI := $(patsubst %.c,$(O)/%.o,$(wildcard cli/*.c))
LIB := $(patsubst %.c,$(O)/%.o,$(filter-out cli/%,$(wildcard */*.c)))

$(BIN): $(CLI) $(O)/libfncost.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(O)/libfncost.a: $(LIB)
	$(RM) $@
	$(AR) rcs $@ $^

$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

-include $(CLI:.o=.d) $(LIB:.o=.d)
