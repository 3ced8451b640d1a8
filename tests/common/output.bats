#!/usr/bin/env bats
# Filters, ranking, the output formats and -o: what common/table and common/io do for every tool.
load ../helpers

PROFILE=$FIXTURES/massif/indexer.out

# named NAME...: a profile in which each function allocates 100 bytes less than the one before.
named() {
    local bytes=$(($# * 100)) name
    lines 'cmd: x' 'time_unit: i' 'snapshot=0' 'time=0' 'mem_heap_B=1000' 'mem_heap_extra_B=0' \
        'mem_stacks_B=0' 'heap_tree=peak' "n$#: 1000 (heap allocation functions)"
    for name in "$@"; do
        printf ' n0: %d 0x1: %s (a.c:1)\n' $bytes "$name"
        bytes=$((bytes - 100))
    done
}

functions() {
    massif-cat -v functions --exclude other "$@"
}

@test "TSV escapes what would break a line, a field or a terminal" {
    named $'a\tb\rc\\d' $'"q" \033[2J\177' $'é\377\302\233' 'semi;colon' >profile
    same "$(functions profile | pick function)" \
        "$(lines 'a\tb\rc\\d' '\x22q" \x1b[2J\x7f' 'é\xff\xc2\x9b' 'semi;colon')"
    same "$(massif-cat -v stacks -m 'semi;' profile | pick stack)" 'semi\x3bcolon'
}

@test "CSV quotes, and keeps formulas from spreadsheets" {
    named 'f(a, "b")' '=cmd()' '-x' 'C:\dir\x41' >profile
    same "$(functions --format csv -H <profile | cut -d, -f3- | sed 's/,a.c.*//')" \
        "$(lines '"f(a, ""b"")"' "'=cmd()" "'-x" 'C:\dir\x5cx41')"
    fails 2 'CSV holds one table' massif-cat --format csv -v tree,meta profile
}

@test "JSON Lines has numbers, null and the names as they were" {
    named $'a\t"b"\\</script>\033é' >profile
    functions --format jsonl profile >rows
    same "$(jq -r .function rows)" $'a\t"b"\\</script>\033é'
    same "$(jq -c '[.self_bytes, .object, .snapshot]' rows)" '[100,null,0]'
    named $'\377' | functions --format jsonl | iconv -f UTF-8 -t UTF-8 | grep -qF '"\\xff"'
}

@test "Markdown keeps names as text" {
    named 'a|b<i>*c* __d e_f [g](h)' >profile
    same "$(massif-cat -v stacks --exclude other --format markdown profile)" "$(lines \
        '| bytes | stack | snapshot | source |' '| ---: | --- | ---: | --- |' \
        '| 100 | a\|b&lt;i&gt;\*c\* \_\_d e_f \[g\](h) | 0 | profile |')"
}

@test "the terminal table groups digits, shows shares, and moves constants to its caption" {
    named main f g h >profile
    same "$(COLUMNS=60 massif-cat -v functions -n 2 --format table profile)" "$(lines \
        'functions | total 1,000 B | file a.c | snapshot 0' 'source profile' \
        'self_bytes  share                       incl_bytes  function' \
        '     400 B  40.0% ####################       400 B  main' \
        '     300 B  30.0% ###############            300 B  f')"
}

@test "the terminal table fits its width, and cuts a name that has no parts in the middle" {
    named "start_$(printf 'x%.0s' {1..300})_end" "$(printf '漢%.0s' {1..99})" $'bell\a' >profile
    for width in 60 80 200; do
        COLUMNS=$width LC_ALL=C.UTF-8 massif-cat -v functions,tree,stacks,meta --format table profile >drawn
        same "$(LC_ALL=C.UTF-8 wc -L <drawn)" $width
        grep -Eq 'start_x+…x+_end' drawn
        grep -qF 'bell\x07' drawn
    done
}

@test "a terminal gets the table, in colour unless NO_COLOR is set" {
    on_terminal() {
        TERM=xterm script -qec "$*" /dev/null </dev/null
    }
    contains "$(on_terminal massif-cat "$PROFILE")" $'\033[1mtotal_bytes'
    [[ $(NO_COLOR=1 on_terminal massif-cat "$PROFILE") != *$'\033'* ]]
    contains "$(on_terminal massif-cat --format tsv "$PROFILE")" $'total_bytes\theap_bytes'
    contains "$(massif-cat --format table --color always "$PROFILE")" $'\033[1m'
    named $'a\033[2Jb' >profile
    contains "$(on_terminal massif-cat --report profile)" 'a\x1b[2Jb'
}

@test "long work shows progress on a terminal only" {
    slow="(head -n 20 '$PROFILE'; sleep 1.2; tail -n +21 '$PROFILE') | massif-cat >/dev/null"
    contains "$(script -qec "$slow" /dev/null </dev/null)" 'massif-cat: -: 0 MB'
    is_empty "$(sh -c "$slow" 2>&1)"
}

@test "several views follow one another, each with the rows of all inputs" {
    massif-cat -v tree "$PROFILE" "$PROFILE" >wanted
    echo >>wanted
    massif-cat -v meta "$PROFILE" "$PROFILE" >>wanted
    massif-cat -v tree,meta "$PROFILE" "$PROFILE" | same_rows wanted -
    "$FIXTURES/massif/generate.sh" 1 1500 >large
    massif-cat -v meta,tree large | sed '1,/^$/d' | same_rows - <(massif-cat -v tree large)
    TMPDIR=missing fails 1 'cannot create a temporary file in missing' massif-cat -v meta,tree large
}

@test "-n takes the costliest rows of all inputs" {
    "$FIXTURES/massif/generate.sh" 1 900 >a
    "$FIXTURES/massif/generate.sh" 2 900 >b
    massif-cat -v tree -H a b | sort -s -k1,1rn >sorted
    massif-cat -v tree -H -n 7 a b | same_rows <(head -n 7 sorted) -
    same "$(massif-cat -n 0 a | wc -l)" 1
}

@test "filters combine, and one that could test nothing is refused" {
    same "$(massif-cat -v stacks -m '^split' -m '^log' "$PROFILE" | total)" $((200000 + 960))
    same "$(massif-cat -v tree -w depth=^1$ -w line=^5 --snapshot peak "$PROFILE" | pick function)" \
        "$(lines cache_result log_progress)"
    same "$(massif-cat -v functions -m nothing "$PROFILE" | wc -l)" 1
    fails 2 'try -v functions' massif-cat -m main "$PROFILE"
    fails 2 "no column 'colour'" massif-cat -w colour=red "$PROFILE"
    fails 2 'expected COLUMN=PATTERN' massif-cat -w red "$PROFILE"
    fails 2 "--match: bad pattern '('" massif-cat -m '(' "$PROFILE"
}

@test "patterns go by characters, and by bytes in a name that is not UTF-8" {
    printf 'bytes\tfunction\n4\té\n2\ta\351b\n1\taéb\n' >table
    for pattern in '^\w$' '^\D$' '^\S$' '^.$' '^\x{e9}$' '^[é\x{100}]$'; do
        same "$(cg-sort -m "$pattern" table | total)" 4
    done
    same "$(cg-sort -m '^a.b$' table | total)" 3
    same "$(cg-sort -m $'\351' table | total)" 2
    same "$(cg-sort --mod-funcname 's/.+/x/' table | pick bytes function)" '7|x'
}

@test "-o replaces a file whole, keeps its mode and its link, and compresses by name" {
    massif-cat "$PROFILE" >wanted
    echo old >real
    chmod 640 real
    ln -s real link
    massif-cat -o link "$PROFILE"
    same_rows wanted real
    same "$(stat -c %a real) $(readlink link)" '640 real'
    massif-cat -o rows.zst "$PROFILE"
    zstd -dc rows.zst | same_rows wanted -
    massif-cat -o rows.gz "$PROFILE"
    gzip -dc <rows.gz | same_rows wanted -
    massif-cat -o /dev/stdout "$PROFILE" | same_rows wanted -
    cp "$PROFILE" both
    massif-cat -o both both
    same "$(total <both)" "$(total <wanted)"
    fails 1 'cannot write missing/rows' massif-cat -o missing/rows "$PROFILE"
}
