# The same sources built in other ways, each in a folder of its own below $(BUILD).

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Tracing comparisons halves the rate, and the seeds already hold every keyword.
FUZZ_FLAGS = -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp -Dmain=tool_main \
	-Wno-missing-prototypes
FUZZ_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c))
TARGETS ?= $(shell sed -n 's/^\([a-z][^ ]*\) .*/\1/p' tests/fuzz/targets)
SECONDS ?= 300
LEAST_COVERAGE = 90

.PHONY: faults sanitize race coverage fuzz
faults: | $(AFTER_DEPS)
	@EVERY_BYTE=yes $(MAKE) --no-print-directory TESTS=tests/faults.bats check

sanitize: | $(AFTER_DEPS)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)' \
		SANITIZED=yes check

race: | $(AFTER_DEPS)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/race CFLAGS='-O1 -g -fsanitize=thread' \
		SANITIZED=yes TESTS=tests/jobs.bats check

coverage: | $(AFTER_DEPS)
	@rm -f $(BUILD)/coverage/*/*/*.gcda
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage CC=gcc SANITIZED=yes \
		CFLAGS='-O0 --coverage -fprofile-update=atomic -D_Exit=exit' check
	@sh tests/coverage.sh $(BUILD)/coverage $(LEAST_COVERAGE)

fuzz: $(TARGETS:%=fuzz-%)

fuzz-%: fuzzers
	@tests/fuzz/run.sh $(abspath $(BUILD))/fuzz $(SECONDS) $*

# A fuzzer is a tool whose main has been renamed, and which libFuzzer's main calls instead.
# Its name differs from the tool's, or a consumer would start it as a sibling.
.PHONY: fuzzers
fuzzers: | $(AFTER_DEPS)
	@$(MAKE) -s BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g $(SANITIZERS) $(FUZZ_FLAGS)' \
		$(sort $(foreach name,$(TARGETS),$(shell sed -n 's|^$(name) \([^ ]*\) .*|$(BUILD)/fuzz/fuzzers/fuzz-\1|p' tests/fuzz/targets)))

define fuzzer_rule
$(BUILD)/fuzzers/fuzz-$1: $(call objects_of,$1) $(FUZZ_OBJECTS) $(BUILD)/common.a
	@mkdir -p $$(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -Wl,--as-needed -o $$@ $$^ -lelf -liberty $(LIBRARIES)
endef
$(foreach tool,$(TOOLS),$(eval $(call fuzzer_rule,$(tool))))
