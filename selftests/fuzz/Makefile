# SPDX-License-Identifier: GPL-2.0
# Builds the fuzzer from the parsers alone. Run it from selftests/: make -f fuzz/Makefile

O ?= ../build/fuzz
CC := clang
# To clang 14, adding 0 to an empty array's NULL is a pointer overflow.
CFLAGS := -O0 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	-fno-sanitize=pointer-overflow

include ../user/flags.mk

WRITERS := $(addprefix ../user/recording/,db_write.c store.c)
SOURCES := $(wildcard fuzz/*.c) \
	$(filter-out $(WRITERS),$(wildcard ../user/recording/*.c ../user/util/*.c)) \
	$(patsubst %,../user/analysis/%.c,code icache insn_risc insn_x86) \
	$(patsubst %,../user/collect/%.c,binary branches cpu_facts demangle event_names filter \
		icount interrupt kernel_facts linkage machine returns sweep symbols sysfs threads \
		tracefs) \
	$(patsubst %,../user/daemon/%.c,address config) ../user/math/rng.c
OBJECTS := $(patsubst %.c,$(O)/%.o,$(SOURCES:../%=%))

vpath %.c ..

$(O)/fuzzer: $(OBJECTS)
	$(CC) $(CFLAGS) -fuse-ld=lld -o $@ $^ $(LIBS)

$(O)/%.o: %.c fuzz/Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -Iunit -MMD -MP -MT $@ -c -o $@ $<

-include $(OBJECTS:.o=.d)
