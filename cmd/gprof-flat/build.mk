LINKS += gprof:gprof-flat
$(BUILD)/bin/gprof-flat: TOOL_LIBRARIES = -lelf -liberty
