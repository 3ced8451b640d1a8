# make install and uninstall, with PREFIX and DESTDIR.

ROOT = $(DESTDIR)$(PREFIX)
LINK_NAMES = $(notdir $(foreach link,$(LINKS),$(call link_name,$(link))))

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
	cp -Pf $(LINK_NAMES:%=$(BUILD)/libexec/profpipe/%) "$(ROOT)/libexec/profpipe"
	@for file in $(DATA_FILES); do \
		install -D -m 644 "$${file%:*}" "$(ROOT)/$${file##*:}" || exit; \
	done

uninstall:
	rm -f $(TOOLS:%="$(ROOT)/bin/%") $(LINK_NAMES:%="$(ROOT)/libexec/profpipe/%")
	@for file in $(DATA_FILES); do rm -f "$(ROOT)/$${file##*:}" || exit; done
	[ ! -d "$(ROOT)/libexec/profpipe" ] || rmdir "$(ROOT)/libexec/profpipe"
