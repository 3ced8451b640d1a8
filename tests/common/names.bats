#!/usr/bin/env bats
# Long symbols, and patterns beyond ASCII.
load ../helpers

# renamed NAME OPTION...
renamed() {
    printf 'bytes\tfunction\n1\t%s\n' "$1" | cg-sort "${@:2}" | pick function
}

@test "a symbol of over 1,024 bytes is demangled, and a deep one does no harm" {
    long=_Z1fN3abc4LongI$(printf 'N2ns8Type%04dE' {1..400})EE
    same "$(renamed "$long" --demangle)" "$(c++filt --no-recurse-limit "$long")"
    contains "$(renamed "$long" --demangle)" 'ns::Type0400>)'
    for deep in "_Z1f$(printf 'P%.0s' {1..60000})i" "_Z1f$(printf '1aI%.0s' {1..20000})" \
        "_Z1fIiEv$(printf '1aIRT_E%.0s' {1..9000})" "_RINvC1a1f$(printf 'R%.0s' {1..60000})uE"; do
        same "$(renamed "$deep" --demangle)" "$deep"
    done
}

@test "classes in patterns know Unicode, as Python's do" {
    same "$(renamed 'größe٣(x)' --mod-funcname 's/^\w+/X/')" 'X(x)'
    same "$(renamed 'größe' --mod-funcname 's/\b/|/g')" '|größe|'
    same "$(renamed 'größe' -m '^[[:alpha:]]+$')" 'größe'
    same "$(renamed $'gr\366\337e' --mod-funcname 's/^\w+/X/')" 'X\xf6\xdfe'
}
