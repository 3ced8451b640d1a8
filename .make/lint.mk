# make lint: every finding is an error. A C file is checked again only when it changes.

TEST_SOURCES := $(wildcard tests/*.c tests/fuzz/*.c tests/bench/*.c tests/fixtures/*/*.c)
C_FILES := $(SOURCES) $(TEST_SOURCES) $(wildcard common/*/*.h cmd/*/*.h tests/*.h tests/fuzz/*.h)
SHELL_FILES := .ci/run .make/deps tests/run \
	$(wildcard .make/*.sh tests/*.bats tests/*.bash tests/*.sh tests/*/*.sh tests/fixtures/*/*.sh) \
	$(wildcard completions/*.bash)

.PHONY: lint-format lint-shell lint-manual
lint: lint-format lint-shell lint-manual $(patsubst %.c,$(BUILD)/lint/%.ok,$(SOURCES) $(TEST_SOURCES))

lint-format: | $(AFTER_DEPS)
	@clang-format --dry-run -Werror $(C_FILES)

lint-shell: | $(AFTER_DEPS)
	@shellcheck -x -P SCRIPTDIR $(SHELL_FILES)

lint-manual: | $(AFTER_DEPS)
	@mandoc -Tlint -Wwarning $(wildcard man/*)

$(BUILD)/lint/%.ok: %.c .clang-tidy | all
	@mkdir -p $(@D)
	@echo lint $<
	@$(CC) $(LANGUAGE) $(WARNINGS) -Werror -O2 -MMD -MP -MT $@ -MF $(@:.ok=.d) -S -o /dev/null $<
	@clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

-include $(patsubst %.c,$(BUILD)/lint/%.d,$(SOURCES) $(TEST_SOURCES))

format:
	@clang-format -i $(C_FILES)
