# The part of make lint that checks scripts and style sheets: their JSDoc types with tsc, the rest
# with eslint. Debian's releases of both are too old, so make lint fetches those that
# web/package-lock.json pins into the build folder.

WEB = $(BUILD)/web
WEB_PROGRAMS = $(WEB)/node_modules/.bin
NODE_SCRIPTS := $(wildcard tests/*.mjs)
SCRIPT_FOLDERS := $(sort $(dir $(wildcard cmd/*/*.js)))
CHECK_TYPES = $(WEB_PROGRAMS)/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck \
	--target es2022

.PHONY: lint-web
lint: lint-web

$(WEB)/installed: .make/web/package.json .make/web/package-lock.json | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@cp $^ $(@D)
	npm ci --prefix $(@D) --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@

# A tool's scripts are joined into one, so they are checked together.
lint-web: $(WEB)/installed
	@cp .make/web/eslint.config.mjs $(WEB)
	@$(WEB_PROGRAMS)/eslint -c $(WEB)/eslint.config.mjs --max-warnings 0 $(EMBEDDED) $(NODE_SCRIPTS)
	@for folder in $(SCRIPT_FOLDERS); do $(CHECK_TYPES) --module preserve "$$folder"*.js || exit; done
	@$(CHECK_TYPES) --module nodenext --typeRoots $(WEB)/node_modules/@types $(NODE_SCRIPTS)
