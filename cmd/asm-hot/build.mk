$(BUILD)/bin/asm-hot: TOOL_LIBRARIES = -liberty
