LINKS += dmtracedump:dmt-cat
