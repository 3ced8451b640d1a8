$(BUILD)/bin/prof-export: TOOL_LIBRARIES = -liberty
