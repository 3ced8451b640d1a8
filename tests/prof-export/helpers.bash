# shellcheck disable=SC1003 # a name ends in a backslash

# table ROW...: TSV, with "|" for the tabs.
table() {
    lines "$@" | tr '|' '\t'
}

hostile_names() {
    table 'n|stack' '1|</title><script>document.documentElement.remove()</script>' '2|a]]>&lt\x3b"b\\N\\' \
        '3|two\nlines\x3b\x1b[31m\xff' '4|(1) fn=x'
}

# svg_data: [GRAPH, NAMES], from the flame graph on standard input.
svg_data() {
    sed -n '/^<metadata/,/^<script>/p' | sed '$d; s/^<metadata id="[a-z]*"><!\[CDATA\[//; s/\]\]><\/metadata>$//' | jq -cs .
}

# svg_paths [DIRECTION [PART]]: as flame_paths.
svg_paths() {
    svg_data | flame_paths "$@"
}
