# make bench [INPUTS=FOLDER] [ROWS=PATTERN]: each tool beside its peer. profpipe(7) has the method.

INPUTS ?= $(BUILD)/bench/inputs

$(BUILD)/bench/%: tests/bench/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -O2 -o $@ $< -lm

.PHONY: bench
bench: all $(BUILD)/bench/measure $(BUILD)/bench/trace
	@mkdir -p $(INPUTS)
	@export PATH="$(abspath $(BUILD))/bin:$(abspath $(BUILD))/bench:$$PATH" && cd $(INPUTS) && \
		"$(CURDIR)/tests/bench/record.sh" && "$(CURDIR)/tests/bench/run.sh" '$(ROWS)'
