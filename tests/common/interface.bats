#!/usr/bin/env bats
# The released interface. The files in fixtures/interface are never regenerated, and a tool may have
# more than they list: other options and views, and other columns at the end of a view.
load ../helpers

KEPT=$FIXTURES/interface

# header TOOL ARGUMENT...
header() {
    "$@" 2>/dev/null | sed -n '1s/\t/ /gp'
}

# includes KEPT: each line of that file starts a line of standard input, up to a word's end.
includes() {
    awk 'NR == FNR { kept[$0]; next }
        { for (line in kept) if (index($0 " ", line " ") == 1) delete kept[line] }
        END { for (line in kept) { print "lost: " line; lost = 1 } exit lost }' "$1" -
}

@test "every released tool and link has its options, views and columns" {
    for kept in "$KEPT"/*; do
        [ -f "$kept" ] || continue
        echo "$kept"
        program=$(PATH=$BUILD/bin:$LINKS type -P "${kept##*/}")
        { options_in_help "$program" && views_in_help "$program"; } | includes "$kept"
    done
}

@test "every view writes the columns that it declares" {
    cd "$FIXTURES"
    while read -r tool sample events; do
        while read -r view columns; do
            case $tool:$view in
            cg-sort:instructions:) arguments=(cachegrind/jumps.callgrind) ;;
            dmt-cat:filters:) arguments=(-f dmtrace/gallery.filters "$sample") ;;
            *) arguments=("$sample") ;;
            esac
            columns=${columns/incl_EVENTS/incl_$events}
            columns=${columns/EVENTS/$events}
            header "$tool" -v "${view%:}" "${arguments[@]}" | includes <(echo "${columns/SHARES/$events}")
        done < <(grep : "$KEPT/$tool")
    done <<'END'
massif-cat massif/indexer.out
cg-sort cachegrind/callers.callgrind Ir
gprof-flat gprof/solver.report
asm-hot perfasm/orders.report cycles_pct instructions_pct unplaced_pct
dmt-cat dmtrace/gallery.trace
END
    same "$(header prof-diff "$FIXTURES"/cachegrind/{main,branch}.callgrind)" 'delta old new change_pct function'
}

@test "TSV of version 1 is read whole" {
    for table in "$KEPT"/version-1/*.tsv; do
        echo "$table"
        read -ra columns <"$table"
        labels=$(lines "${columns[@]}" | grep -vE '^(Ir|bytes|calls|recursive_calls|delta|old|new)$|^(self|incl)_|_(bytes|pct)$')
        # Grouped by all its labels, a table comes back with the same rows.
        same_rows <(pick "${columns[@]}" <"$table" | sort) \
            <(cg-sort --strict --by "${labels//$'\n'/,}" "$table" | pick "${columns[@]}" | sort)
    done
}
