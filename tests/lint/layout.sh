#!/bin/sh
# layout.sh FILE...: the shape of the source.
#
# A folder of common/ includes only from the floors before it. A tool includes from common/ and from
# itself, but its detect.c, which every tool is linked with, from common/ alone. No two structs or
# enums have one name, and no folder has more files than a newcomer can take in.
floors='base collections text io unpack paste elf table format perf cli profile analysis draw'
most_files=22

awk -v floors="$floors" -v most_files="$most_files" '
    function complain(what) { print FILENAME ":" FNR ": " what; failed = 1 }
    BEGIN { for (i = split(floors, names, " "); i > 0; i--) floor[names[i]] = i }
    FNR == 1 {
        split(FILENAME, path, "/")
        folder = FILENAME
        sub(/\/[^\/]*$/, "", folder)
        if (++files[folder] == most_files + 1) complain(folder " has over " most_files " files")
        if (path[1] == "common" && !floor[path[2]]) complain(path[2] " is no floor")
    }
    /^#include "/ && !/\.inc"$/ {
        split($2, included, /["\/]/)
        if (path[1] == "common" ? !floor[included[2]] || floor[included[2]] > floor[path[2]] \
                                : !floor[included[2]] && (included[2] != path[2] || (path[3] == "detect.c" && included[3] != "detect.h")))
            complain("may not include " $2)
    }
    match($0, /(struct|enum) [a-z_0-9]+ \{/) {
        split(substr($0, RSTART, RLENGTH), words, " ")
        if (words[2] in defined) complain(words[2] " is also defined in " defined[words[2]])
        defined[words[2]] = FILENAME
    }
    END { exit failed }' "$@"
