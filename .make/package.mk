# make dist and make deb, each leaving one file in $(BUILD).

DIST_NAME = profpipe-$(VERSION)
DIST_FILES = Makefile README.md cmd common tests man completions \
	$(filter-out .git,$(wildcard .[a-z]*))

.PHONY: dist deb
dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(DIST_NAME).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--transform 's|^|$(DIST_NAME)/|S' $(DIST_FILES)

deb: all
	@rm -rf $(BUILD)/package $(BUILD)/*.deb
	@$(MAKE) -s install DESTDIR='$(abspath $(BUILD))/package/debian/profpipe' PREFIX=/usr
	@sh .make/deb.sh $(BUILD)/package $(VERSION) $(BUILD)
