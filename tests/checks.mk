# The goals that check the project; tests/README.md says what each is for.

.PHONY: check stub-check faults sanitize race coverage fuzz fuzzers bench lint lint-quick format

$(BUILD)/sweep.so: tests/sweep.c
	$(CC) $(LANGUAGE) $(WARNINGS) -O2 -shared -fPIC -o $@ $<

check: all $(BUILD)/sweep.so
	@BUILD='$(abspath $(BUILD))' SANITIZED=$(SANITIZED) tests/run $(TESTS)

stub-check: all $(BUILD)/sweep.so
	@tests/stub-check $(abspath $(BUILD)) $(TESTS)

faults: | $(AFTER_DEPS)
	@EVERY_BYTE=yes $(MAKE) --no-print-directory TESTS=tests/common/faults.bats check

# The same sources built in other ways, each in a folder of its own below $(BUILD)

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
LEAST_COVERAGE = 90
check_with = $(MAKE) -s --no-print-directory BUILD=$(BUILD)/$@ CFLAGS='$1' WERROR= SANITIZED=yes check

sanitize: | $(AFTER_DEPS)
	@+$(call check_with,-Og -g1 $(SANITIZERS))

race: | $(AFTER_DEPS)
	@+$(call check_with,-O0 -g1 -fsanitize=thread) TESTS=tests/common/jobs.bats

coverage: | $(AFTER_DEPS)
	@[ ! -d $(BUILD)/coverage ] || find $(BUILD)/coverage -name '*.gcda' -delete
	@+$(call check_with,-O0 --coverage -fprofile-update=atomic -D_Exit=exit) CC=gcc
	@sh tests/coverage.sh $(BUILD)/coverage $(LEAST_COVERAGE) $(SOURCES)

# Tracing comparisons halves the rate, and the seeds already hold every keyword.
FUZZ_FLAGS = -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp -Dmain=tool_main \
	-Wno-missing-prototypes
TARGETS ?= $(shell sed -n 's/^\([a-z][^ ]*\) .*/\1/p' tests/fuzz/targets)
SECONDS ?= 300
fuzzer_of = $(shell sed -n 's|^$1 \([^ ]*\) .*|$(BUILD)/fuzz/fuzzers/fuzz-\1|p' tests/fuzz/targets)

fuzz: $(TARGETS:%=fuzz-%)

fuzz-%: fuzzers
	@tests/fuzz/run.sh $(abspath $(BUILD))/fuzz $(SECONDS) $*

# A fuzzer is a tool whose main has been renamed, and which libFuzzer's main calls instead.
# Its name differs from the tool's, or a consumer would start it as a reader.
fuzzers: | $(AFTER_DEPS)
	@$(MAKE) -s BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g $(SANITIZERS) $(FUZZ_FLAGS)' WERROR= \
		$(sort $(foreach name,$(TARGETS),$(call fuzzer_of,$(name))))

define fuzzer_rule
$(BUILD)/fuzzers/fuzz-$1: $(call objects_of,cmd/$1 tests/fuzz) $(BUILD)/common.a
	@mkdir -p $$(@D)
	$(LINK) -fsanitize=fuzzer -o $$@ $$^ $(LIBRARIES_$1) $(LIBRARIES)
endef
$(foreach tool,$(TOOLS),$(eval $(call fuzzer_rule,$(tool))))

# The benchmark

INPUTS ?= $(BUILD)/bench/inputs

$(BUILD)/bench/%: tests/bench/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -O2 -o $@ $< -lm

# Debian's Valgrind is too old to have the report that cg-sort prints.
$(BUILD)/bench/peers: | $(AFTER_DEPS)
	@command -v micromamba >/dev/null || { echo 'The benchmark needs micromamba, to fetch a current Valgrind.' >&2; exit 1; }
	micromamba create -q -y -p $(abspath $@) -c conda-forge valgrind

bench: all $(BUILD)/bench/measure $(BUILD)/bench/trace $(BUILD)/bench/peers
	@mkdir -p $(INPUTS)
	@build='$(abspath $(BUILD))' && cd $(INPUTS) && \
		export PATH="$$build/bin:$$build/bench:$$build/bench/peers/bin:$$PATH" && \
		"$(CURDIR)/tests/bench/record.sh" && "$(CURDIR)/tests/bench/run.sh" '$(ROWS)'

# Linting: every finding is an error

TEST_SOURCES := $(call files_below,tests tests/fixtures,*.c)
C_FILES := $(SOURCES) $(TEST_SOURCES) $(call files_below,common/* cmd/* tests,*.h)
SHELL_FILES := .ci/run .make/deps tests/run tests/stub-check $(wildcard .*/*.sh completions/*.bash) \
	$(foreach kind,*.bats *.bash *.sh,$(call files_below,tests tests/fixtures,$(kind)))
NODE_SCRIPTS := $(call files_below,tests,*.mjs)
NODE_TOOLS = $(BUILD)/node/node_modules
CHECK_TYPES = $(NODE_TOOLS)/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022

.PHONY: lint-format lint-shell lint-manual lint-layout lint-scripts lint-warnings
lint: lint-quick lint-scripts lint-warnings $(patsubst %.c,$(BUILD)/lint/%.ok,$(SOURCES) $(TEST_SOURCES))
lint-quick: lint-format lint-shell lint-manual lint-layout

lint-format: | $(AFTER_DEPS)
	@clang-format --dry-run -Werror $(C_FILES)

lint-shell: | $(AFTER_DEPS)
	@shellcheck -x -P SCRIPTDIR $(SHELL_FILES)

lint-manual: | $(AFTER_DEPS)
	@mandoc -Tlint -Wwarning $(wildcard man/*)

lint-layout:
	@sh tests/lint/layout.sh $(filter-out tests/%,$(C_FILES))

# The ordinary build, with warnings as errors. CI builds that way from the start, and so only once.
lint-warnings: | $(AFTER_DEPS)
	@$(MAKE) -s $(if $(WERROR),,BUILD=$(BUILD)/strict) WERROR=-Werror all
	@$(CC) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only $(TEST_SOURCES)

# A file is checked again when it changes, or a header that it includes.
$(BUILD)/lint/%.ok: %.c .clang-tidy | lint-quick $(BUILD)/generated/readers.inc $(EMBEDDED:%=$(BUILD)/generated/%.inc)
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

-include $(patsubst %.c,$(BUILD)/lint/%.d,$(SOURCES) $(TEST_SOURCES))

# Debian's eslint and tsc are too old, so those that the lock file pins are fetched.
$(BUILD)/node/installed: tests/lint/package.json tests/lint/package-lock.json | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@cp $^ $(@D)
	npm ci --prefix $(@D) --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@

# A tool's scripts are joined into one, after the shared ones, so they are checked together.
scripts_of = $(filter $1/%.js,$(EMBEDDED))
lint-scripts: $(BUILD)/node/installed
	@cp tests/lint/eslint.config.mjs $(BUILD)/node
	@$(NODE_TOOLS)/.bin/eslint -c $(BUILD)/node/eslint.config.mjs --max-warnings 0 $(EMBEDDED) $(NODE_SCRIPTS)
	@$(foreach tool,$(TOOLS),$(if $(call scripts_of,cmd/$(tool)), \
		$(CHECK_TYPES) --module preserve $(call scripts_of,common) $(call scripts_of,cmd/$(tool)) &&)) true
	@$(CHECK_TYPES) --module nodenext --typeRoots $(NODE_TOOLS)/@types $(filter-out tests/lint/%,$(NODE_SCRIPTS))

format:
	@clang-format -i $(C_FILES)
