# make              build into build/bin
# make deps GOAL    first install what GOAL needs
# The other goals: demo check lint format install uninstall clean

VERSION = 1.0.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
BUILD ?= build

TOOLS := $(notdir $(wildcard cmd/*))
COMMON_SOURCES := $(wildcard common/*/*.c)
SOURCES := $(COMMON_SOURCES) $(wildcard cmd/*/*.c)
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/%)

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wold-style-definition -Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla
# Reports that equal the originals' byte for byte must round as they do: no fused multiply-add.
LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROFPIPE_VERSION='"$(VERSION)"' \
	-iquote common -iquote $(BUILD)/generated -pthread -ffp-contract=off
LIBRARIES = -lpcre2-8 -lzstd -lz -ldl

.PHONY: all deps demo check lint format install uninstall clean
.DELETE_ON_ERROR:
all: $(PROGRAMS)

# A tool's build.mk may add to LINKS (as NAME:TOOL) and set its own TOOL_LIBRARIES.
LINKS :=
include $(wildcard cmd/*/build.mk)
link_name = $(BUILD)/libexec/profpipe/$(firstword $(subst :, ,$1))
all: $(foreach link,$(LINKS),$(call link_name,$(link)))

objects_of = $(patsubst %.c,$(BUILD)/%.o,$(wildcard cmd/$1/*.c))
$(foreach tool,$(TOOLS),$(eval $(BUILD)/bin/$(tool): $(call objects_of,$(tool)) $(BUILD)/common.a))

$(PROGRAMS):
	@mkdir -p $(@D)
	$(CC) -pthread $(CFLAGS) -Wl,--as-needed $(LDFLAGS) -o $@ $^ $(TOOL_LIBRARIES) $(LIBRARIES) $(LDLIBS)

$(BUILD)/libexec/profpipe/%:
	@mkdir -p $(@D)
	ln -sf ../../bin/$(patsubst $*:%,%,$(filter $*:%,$(LINKS))) $@

$(BUILD)/common.a: $(COMMON_SOURCES:%.c=$(BUILD)/%.o)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/%.o: %.c | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(SOURCES:%.c=$(BUILD)/%.d)

# Everything waits for `deps` when it is among the goals, under -j too.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

deps:
	@CC='$(CC) $(CPPFLAGS) $(CFLAGS)' sh .make/deps install $(MAKECMDGOALS)

$(BUILD)/libraries-found: | $(AFTER_DEPS)
	@CC='$(CC) $(CPPFLAGS) $(CFLAGS)' sh .make/deps verify
	@mkdir -p $(@D) && touch $@

demo: all
	@PATH="$(abspath $(BUILD))/bin:$$PATH" sh tests/demo.sh

$(BUILD)/sweep.so: tests/sweep.c
	$(CC) $(LANGUAGE) $(WARNINGS) -O2 -shared -fPIC -o $@ $<

check: all $(BUILD)/sweep.so
	@BUILD='$(abspath $(BUILD))' SANITIZED=$(SANITIZED) tests/run $(TESTS)

include .make/embed.mk .make/lint.mk .make/web.mk .make/trust.mk .make/bench.mk .make/install.mk .make/package.mk

clean:
	rm -rf $(BUILD)
