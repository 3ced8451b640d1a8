LINKS += cg_annotate:cg-sort
$(BUILD)/bin/cg-sort: TOOL_LIBRARIES = -liberty
