# SPDX-License-Identifier: GPL-2.0
# Builds the fuzzer from the parsers alone. Run it from selftests/: make -f fuzz/Makefile

O ?= ../build/fuzz
CC := clang
# To clang 14, adding 0 to an empty array's NULL is a pointer overflow.
CFLAGS := -O0 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	-fno-sanitize=pointer-overflow

include ../user/flags.mk

WRITERS := $(addprefix ../user/recording/db/,db_write.c store.c)
READERS := binary import import/bench recording recording/db util
SOURCES := $(wildcard fuzz/*.c) \
	$(filter-out $(WRITERS),$(wildcard $(READERS:%=../user/%/*.c))) \
	$(patsubst %,../user/%.c,analysis/layout/icache daemon/address daemon/config_file math/rng \
		measure/filter measure/sweep) \
	$(patsubst %,../user/collect/%.c,interrupt sysfs tracefs pmu/event_names \
		$(addprefix machine/,cpu_facts icount kernel_facts machine) \
		$(addprefix module/,symbols threads) \
		$(addprefix uprobe/,binary entry returns))
OBJECTS := $(patsubst %.c,$(O)/%.o,$(SOURCES:../%=%))

vpath %.c ..

$(O)/fuzzer: $(OBJECTS)
	$(CC) $(CFLAGS) -fuse-ld=lld -o $@ $^ $(LIBS)

$(O)/%.o: %.c fuzz/Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -Iunit -MMD -MP -MT $@ -c -o $@ $<

$(O)/user/import/bench/benchmarks.o: ../user/import/bench/builtin.rules

-include $(OBJECTS:.o=.d)
