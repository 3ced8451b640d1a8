LIBRARIES_stack-cat = -ljson-c
