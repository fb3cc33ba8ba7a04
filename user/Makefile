# SPDX-License-Identifier: GPL-2.0
# O is where the objects go, so that sanitizer and cross builds can coexist.

O ?= ../build/user
BIN ?= fncost

include flags.mk

CLI := $(patsubst %.c,$(O)/%.o,$(wildcard cli/*.c))
LIB := $(patsubst %.c,$(O)/%.o,$(filter-out cli/%,$(wildcard */*.c */*/*.c)))

$(BIN): $(CLI) $(O)/libfncost.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(O)/libfncost.a: $(LIB)
	$(RM) $@
	$(AR) rcs $@ $^

$(O)/%.o: %.c flags.mk
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -MT $@ -c -o $@ $<

$(O)/import/bench/benchmarks.o: import/bench/builtin.rules
$(O)/render/doc/doc_html.o: render/doc/html.css render/doc/html.js
$(patsubst %,$(O)/lab/%.o,box config guest initramfs job): $(wildcard lab/*.config lab/*.sh)
$(O)/lab/suite.o: $(wildcard lab/suites/*)

-include $(CLI:.o=.d) $(LIB:.o=.d)
