# Scripts and style sheets are source files of their own. Each is compiled in as a list of bytes:
#
#     static const unsigned char script[] = {
#     #include "cmd/TOOL/NAME.js.inc"
#     };

EMBEDDED := $(wildcard cmd/*/*.js cmd/*/*.css)

$(SOURCES:%.c=$(BUILD)/%.o): | $(EMBEDDED:%=$(BUILD)/generated/%.inc)

$(BUILD)/generated/%.inc: %
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@
