# The fuzzers, which doc/design.md describes. All that they write is in the folder fuzz.

FUZZ_CC      = clang
FUZZ_SECONDS = 60
FUZZ_FORMATS = $(shell sed -n '/^const EbFormat /{n;s/.*\.name = "\(.*\)",/\1/p;}' \
                   $(srcdir)/generic/formats/*/*.c)
FUZZ_TARGETS = $(sort $(FUZZ_FORMATS) $(basename $(notdir $(wildcard $(srcdir)/tests/fuzz/*.fuzz))))
FUZZ_FLAGS   =

FUZZ_CFLAGS  = -O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=address,undefined \
               -fno-sanitize-recover=all -DEB_TEST_FORMATS -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
FUZZ_OBJECTS = $(patsubst obj/%,fuzz/obj/%,$(call objects,$(ENGINE) unix/*.c \
                   tests/support/hooks.c tests/support/unix/*.c))

# To trace comparisons finds a parser's magic numbers, and would only slow the rest down.
FUZZ_COVERAGE = -fno-sanitize-coverage=trace-cmp
fuzz/obj/generic/import/%.o fuzz/obj/generic/formats/%.o: FUZZ_COVERAGE =

fuzz/obj/%.o: $(srcdir)/%.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(SOURCE_FLAGS) $(FUZZ_CFLAGS) -fsanitize=fuzzer-no-link $(FUZZ_COVERAGE) \
	    -MMD -MP -c $< -o $@

-include $(wildcard $(FUZZ_OBJECTS:.o=.d))

fuzz/fuzzer: $(srcdir)/tests/fuzz/fuzzer.c $(FUZZ_OBJECTS)
	$(FUZZ_CC) $(SOURCE_FLAGS) $(WARNINGS) $(FUZZ_CFLAGS) -fsanitize=fuzzer -o $@ $^ \
	    $(TCL_LIB_SPEC) $(TCL_STUB_LIB_SPEC) $(LIBS)

fuzz/seeds: $(srcdir)/tests/fuzz/seeds.tcl $(wildcard $(srcdir)/tests/*/*.test $(srcdir)/tests/*/*/*.test) \
            | binaries test-tools
	rm -rf $@.new
	$(TCLSH) $< $@.new
	rm -rf $@ && mv $@.new $@

fuzz: $(addprefix fuzz-,$(FUZZ_TARGETS))

fuzz-%: fuzz/fuzzer fuzz/seeds
	@cd fuzz && $(abspath $(srcdir))/tests/fuzz/run $* $(FUZZ_SECONDS) $(FUZZ_FLAGS)

.PHONY: fuzz
