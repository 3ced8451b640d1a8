# Shared by the tests of cg-sort.
export CG=$FIXTURES/cachegrind

# profile LINE...: a file in Callgrind's format, with the one event Ir.
profile() {
    lines 'events: Ir' "$@"
}

# table LINE...: TSV, written with "|" for tabs.
table() {
    lines "$@" | tr '|' '\t'
}

# bars: the TSV on standard input, with "|" for tabs.
bars() {
    tr '\t' '|'
}

# declared FILE...: the sum of the first event's closing totals.
declared() {
    awk '/^summary:/ { summary = $2 } /^totals:/ { sum += $2 } END { print sum ? sum : summary }' "$@"
}
