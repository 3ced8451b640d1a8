# make              build into build/bin
# make deps GOAL    first install what GOAL needs
# Other goals: demo install uninstall dist deb clean. Those that check are in tests/checks.mk.

VERSION = 1.0.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
BUILD ?= build

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wold-style-definition -Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla
# Reports that equal the originals' byte for byte must round as they do: no fused multiply-add.
LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROFPIPE_VERSION='"$(VERSION)"' \
	-iquote common -iquote cmd -iquote $(BUILD)/generated -pthread -ffp-contract=off
# A tool keeps only those that it calls.
LIBRARIES = -ldw -lelf -liberty -lpcre2-8 -lzstd -llzma -lbz2 -lz -lm -ldl
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) -Wl,--as-needed $(LDFLAGS)

files_below = $(sort $(wildcard $(foreach folder,$1,$(folder)/$2 $(folder)/*/$2)))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %/detect.c,$(call files_below,$1,*.c)))

TOOLS := $(notdir $(wildcard cmd/*))
READERS := $(sort $(patsubst cmd/%/detect.c,%,$(wildcard cmd/*/detect.c)))
SOURCES := $(call files_below,common/* cmd/*,*.c)
EMBEDDED := $(call files_below,common/* cmd/*,*.js) $(call files_below,common/* cmd/*,*.css)
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/%)

.PHONY: all deps demo install uninstall dist deb clean FORCE
.DELETE_ON_ERROR:
all: $(PROGRAMS)

# A tool's build.mk may add to LINKS (as NAME:TOOL), and set LIBRARIES_TOOL.
LINKS :=
include $(wildcard cmd/*/build.mk)
LINK_PATHS := $(foreach link,$(LINKS),$(BUILD)/libexec/profpipe/$(firstword $(subst :, ,$(link))))
all: $(LINK_PATHS)

# Building

$(foreach tool,$(TOOLS),$(eval $(BUILD)/bin/$(tool): $(call objects_of,cmd/$(tool)) $(BUILD)/common.a))

$(PROGRAMS):
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES_$(@F)) $(LIBRARIES) $(LDLIBS)

$(BUILD)/libexec/profpipe/%:
	@mkdir -p $(@D)
	ln -sf ../../bin/$(patsubst $*:%,%,$(filter $*:%,$(LINKS))) $@

# Every tool gets every reader's detect.c, so that it knows all formats.
$(BUILD)/common.a: $(call objects_of,common/*) $(READERS:%=$(BUILD)/cmd/%/detect.o)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/%.o: %.c $(BUILD)/flags | $(BUILD)/generated/readers.inc $(EMBEDDED:%=$(BUILD)/generated/%.inc)
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

-include $(SOURCES:%.c=$(BUILD)/%.d)

# Writes $1 to the target only if it differs, so that nothing is rebuilt without need.
quoted = '$(subst ','\'',$1)'
update = mkdir -p $(@D); echo $(call quoted,$1) | cmp -s - $@ || echo $(call quoted,$1) >$@

# However $(BUILD) is spelled, it is the same build.
$(BUILD)/flags: FORCE | $(BUILD)/libraries-found
	@$(call update,$(filter-out $(BUILD)/generated,$(COMPILE)) $(LINK) $(LIBRARIES) $(LDLIBS))

$(BUILD)/generated/readers.inc: FORCE
	@$(call update,$(foreach tool,$(READERS),READER($(subst -,_,$(tool))_reader)))

# A script or style sheet is compiled in as a list of bytes, by #include "ITS/PATH.inc".
$(EMBEDDED:%=$(BUILD)/generated/%.inc): $(BUILD)/generated/%.inc: %
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

# Everything waits for `deps` when it is among the goals, under -j too.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

deps:
	@CC='$(CC) $(CPPFLAGS) $(CFLAGS)' sh .make/deps install $(MAKECMDGOALS)

$(BUILD)/libraries-found: | $(AFTER_DEPS)
	@CC='$(CC) $(CPPFLAGS) $(CFLAGS)' sh .make/deps verify
	@mkdir -p $(@D) && touch $@

demo: all
	@PATH="$(abspath $(BUILD))/bin:$$PATH" sh tests/demo.sh

clean:
	rm -rf $(BUILD)

# Installing, with PREFIX and DESTDIR

ROOT = $(DESTDIR)$(PREFIX)

# Each installed file that is only copied, as SOURCE:DESTINATION.
DATA_FILES = \
	$(foreach page,$(wildcard man/*),$(page):share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	$(TOOLS:%=completions/profpipe.bash:share/bash-completion/completions/%) \
	$(TOOLS:%=completions/profpipe.fish:share/fish/vendor_completions.d/%.fish) \
	$(foreach tool,$(TOOLS),$(BUILD)/zsh/_$(tool):share/zsh/site-functions/_$(tool))

# zsh finds a completion function by the commands on its first line.
$(BUILD)/zsh/_%: completions/profpipe.zsh
	@mkdir -p $(@D)
	sed '1s/.*/#compdef $*/' $< >$@

install: all $(TOOLS:%=$(BUILD)/zsh/_%)
	install -d "$(ROOT)/bin" "$(ROOT)/libexec/profpipe"
	install -m 755 $(PROGRAMS) "$(ROOT)/bin"
	cp -Pf $(LINK_PATHS) "$(ROOT)/libexec/profpipe"
	@for file in $(DATA_FILES); do \
		install -D -m 644 "$${file%:*}" "$(ROOT)/$${file##*:}" || exit; \
	done

uninstall:
	rm -f $(TOOLS:%="$(ROOT)/bin/%") $(LINK_PATHS:$(BUILD)/%="$(ROOT)/%")
	@for file in $(DATA_FILES); do rm -f "$(ROOT)/$${file##*:}" || exit; done
	[ ! -d "$(ROOT)/libexec/profpipe" ] || rmdir "$(ROOT)/libexec/profpipe"

# Packaging; each goal leaves one file in $(BUILD)

dist:
	@mkdir -p $(BUILD)
	git ls-files -z >$(BUILD)/tracked
	tar -czf $(BUILD)/profpipe-$(VERSION).tar.gz --owner=0 --group=0 --numeric-owner \
		--transform 's|^|profpipe-$(VERSION)/|S' --null -T $(BUILD)/tracked

deb: all
	@rm -rf $(BUILD)/package $(BUILD)/*.deb
	@$(MAKE) -s install DESTDIR='$(abspath $(BUILD))/package/debian/profpipe' PREFIX=/usr
	@sh .make/deb.sh $(BUILD)/package $(VERSION) $(BUILD)

include tests/checks.mk
