#!/usr/bin/env bats
# The released interface. The files in fixtures/interface are never regenerated: options and views
# are only added to them, and columns only at the end of a view.
load helpers

KEPT=$FIXTURES/interface

# header TOOL ARGUMENT...
header() {
    "$@" 2>/dev/null | sed -n '1s/\t/ /gp'
}

@test "every tool has its released options, views and columns, in order" {
    for tool in $(tools); do
        echo "$tool"
        diff "$KEPT/$tool" <(options_in_help "$tool" && views_in_help "$tool")
    done
}

@test "every link has its released options" {
    for link in "$LINKS"/*; do
        diff "$KEPT/${link##*/}" <(options_in_help "$link")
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
            same "$(header "$tool" -v "${view%:}" "${arguments[@]}")" "${columns/SHARES/$events}"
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
        diff <(pick "${columns[@]}" <"$table" | sort) \
            <(cg-sort --strict --by "${labels//$'\n'/,}" "$table" | pick "${columns[@]}" | sort)
    done
}
