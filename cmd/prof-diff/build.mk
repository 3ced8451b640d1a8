$(BUILD)/bin/prof-diff: TOOL_LIBRARIES = -liberty
