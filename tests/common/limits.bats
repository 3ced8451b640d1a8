#!/usr/bin/env bats
# The limits that all tools share, within 1 GiB. Those of one format are tested with its tool.
load ../helpers

PROFILE=$FIXTURES/massif/indexer.out

@test "containers nest four deep and no deeper" {
    cp "$PROFILE" ./0
    for depth in 1 2 3 4 5; do tar -czf $depth $((depth - 1)); done
    same "$(massif-cat --snapshot peak 4 | pick source)" 4:3:2:1:0
    fails 1 'nested deeper than the limit of 4' massif-cat 5
    gzip <./0 | gzip | gzip | gzip | gzip >layers
    fails 1 'nested deeper than the limit of 4' massif-cat layers
}

@test "a loop of links ends" {
    mkdir -p runs/inner
    cp "$PROFILE" runs/z
    ln -s .. runs/inner/up
    fails 1 'a loop of symbolic links' massif-cat --snapshot peak runs
    same "$(pick source <stdout)" runs/z
}

@test "an endless line is refused, plain or packed small; a name of 1 MB is not" {
    endless() {
        head -n 11 "$PROFILE"
        tr '\0' x </dev/zero
    }
    fails 1 '-:12: line is longer than the limit of 64 MiB' limited massif-cat < <(endless)
    same "$(wc -l <stdout)" 2
    head -c 300000000 < <(endless) | zstd -1 >bomb
    fails 1 'limit of 64 MiB' limited massif-cat bomb
    head -c 1000000 /dev/zero | tr '\0' x >name
    awk 'NR == FNR { name = $0; next } { sub(/read_document/, name) } 1' name "$PROFILE" >long
    limited massif-cat -v functions -m xxx long | pick function | same_rows - <(cat name && echo)
}

@test "a pattern that backtracks without end is stopped; a deep match is not" {
    awk '{ sub(/read_document/, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!") } 1' "$PROFILE" >profile
    fails 1 'limit' limited massif-cat -v functions -m '^(a|aa)+$' profile
    awk 'BEGIN { for (name = "ab"; length(name) < 50000;) name = name name } { sub(/read_document/, name) } 1' \
        "$PROFILE" >profile
    same "$(massif-cat -v functions -m '^(a|b)+$' profile | total)" 120000
}

# doubled FILE TIMES: makes the file 2 to the power of TIMES as long.
doubled() {
    for _ in $(seq "$2"); do cat "$1" "$1" >twice && mv twice "$1"; done
}

@test "a small file that unpacks without end is stopped, and the next is read" {
    # Two layers, of a tar whose end mark is 64 GiB long.
    head -c 16M /dev/zero | zstd >zeros
    doubled zeros 12
    cp "$PROFILE" profile
    { tar -cf - profile | zstd && cat zeros; } | zstd >bomb
    for tool in massif-cat dmt-html; do
        fails 1 'bomb: the file unpacks to more than the limit of 40,000 times its size' \
            limited $tool bomb profile
        contains "$(cat stdout)" bomb:profile
    done
    # One layer stays below the limit, however well it packs.
    { tar -cf - profile && head -c 600M /dev/zero; } | zstd -9 | limited massif-cat >/dev/null
}

@test "a zstd window beyond the memory is named" {
    [ -z "${SANITIZED-}" ] || skip 'a sanitizer needs all of the address space'
    zstd --long=31 <"$PROFILE" >wide
    fails 1 'the zstd window does not fit within the limit of memory' limited massif-cat wide
}

@test "a symbol that would demangle without end stays as it is" {
    # Each parameter is a pair of the one before.
    symbol=_Z1f1p1qIS_S_E
    for last in {1..9} {A..Z}; do symbol+=S0_IS${last}_S${last}_E; done
    printf 'bytes\tfunction\n1\t%s\n' "${symbol:0:25}" "$symbol" >table
    same "$(limited cg-sort --demangle table | pick function)" \
        "$(lines "$symbol" 'f(p, q<p, p>, q<q<p, p>, q<p, p> >)')"
}

@test "a table may have 4,096 columns, and no more, alone or with others" {
    # table FIRST LAST: one row, with a cost of 1 in each of the columns so numbered.
    table() {
        seq -f 'c%g' "$1" "$2" | tr '\n' '\t' && echo function
        seq "$1" "$2" | awk '{ printf "1\t" } END { print "f" }'
    }
    table 1 4095 >widest
    limited cg-sort widest | same_rows widest -
    table 1 1000000 >wider
    for tool in cg-sort dmt-html 'prof-export --to dot' 'prof-diff widest'; do
        # shellcheck disable=SC2086 # some need arguments
        fails 1 'wider:1: more columns than the limit of 4,096' limited $tool wider
    done
    table 4096 4096 >other
    fails 1 'other: the tables together have more columns than the limit' limited cg-sort widest other
}

@test "the terminal table's indentation has an end" {
    awk 'BEGIN {
        print "desc: none\ncmd: deep\ntime_unit: i\nsnapshot=0\ntime=0\nmem_heap_B=8\nmem_heap_extra_B=0"
        print "mem_stacks_B=0\nheap_tree=peak\nn1: 8 (heap allocation functions)"
        for (i = 5000; i--;) print " n" (i > 0) ": 8 0x1: f" i " (a.c:1)"
    }' >deep
    limited massif-cat -v tree --format table deep | awk 'length > 400 { exit 1 } END { exit NR < 5000 }'
}
