#!/usr/bin/env bats
# massif-cat on raw profiles. The sizes expected of indexer.out follow from indexer.c.
load ../helpers

MASSIF=$FIXTURES/massif
ROOT_TEXT='(heap allocation functions) malloc/new/new[], --alloc-fns, etc.'

header() {
    lines 'desc: (none)' 'cmd: ./prog' 'time_unit: i'
}

# snapshot NUMBER HEAP EXTRA STACKS KIND [TREE LINE]...
snapshot() {
    lines '#-----------' "snapshot=$1" '#-----------' "time=$(($1 * 10))" "mem_heap_B=$2" \
        "mem_heap_extra_B=$3" "mem_stacks_B=$4" "heap_tree=$5" "${@:6}"
}

# detailed NUMBER HEAP [KIND]: all of it allocated by one function, named after the snapshot.
detailed() {
    snapshot "$1" "$2" 0 0 "${3:-detailed}" "n1: $2 $ROOT_TEXT" " n0: $2 0x1: at$1 (a.c:1)"
}

@test "snapshots are the file's own numbers" {
    same "$(massif-cat "$MASSIF/indexer.out" | pick snapshot time heap_bytes extra_bytes total_bytes)" \
        "$(awk -F= '/^snapshot|^time=/ { printf "%s|", $2 } /^mem_heap_B/ { heap = $2 }
            /^mem_heap_extra_B/ { print heap "|" $2 "|" heap + $2 }' "$MASSIF/indexer.out")"
}

@test "functions has what each one asked for, and counts recursion once" {
    same "$(massif-cat -v functions --exclude overhead "$MASSIF/indexer.out" | pick function self_bytes incl_bytes)" \
        "$(lines "xmalloc|$((1000 * 200 + 511 * 64))|232704" 'read_document|120000|120000' \
            "cache_result|$((40 * 1500))|60000" "log_progress|$((40 * 24))|960" \
            "build_tree|0|$((511 * 64))" 'index_document|0|380960' 'main|0|380960' 'split_words|0|200000')"
}

@test "--hide charges a wrapper to its callers in every view" {
    same "$(massif-cat -v functions --hide xmalloc -m 'split|build|xmalloc' "$MASSIF/indexer.out" | pick function self_bytes)" \
        "$(lines 'split_words|200000' 'build_tree|32704')"
    same "$(massif-cat -v stacks --hide 'xmalloc|index' -m split "$MASSIF/indexer.out" | pick stack bytes)" \
        'main;split_words|200000'
    same "$(massif-cat -v tree --snapshot peak --hide xmalloc -m split "$MASSIF/indexer.out" | pick depth)" 1
    same "$(massif-cat -v stacks --hide . "$MASSIF/indexer.out" | pick stack)" "$(lines '(other)' '(heap overhead)')"
}

@test "stacks merge when equal, and end where children claim too little" {
    {
        header
        snapshot 0 100 7 5 detailed "n3: 100 $ROOT_TEXT" ' n2: 50 0x1: f (a.c:1)' \
            '  n0: 20 0x2: g (a.c:2)' "  n0: 5 in 2 places, all below massif's threshold (1.00%)" \
            ' n1: 30 0x3: f (a.c:3)' '  n0: 30 0x2: g (a.c:9)' \
            " n0: 15 in 1 place, below massif's threshold (01.00%)"
    } >profile
    same "$(massif-cat -v stacks profile | pick stack bytes | sort)" \
        "$(lines '(heap overhead)|7' '(other);f|5' '(other)|20' '(stacks)|5' 'f|25' 'g;f|50')"
    same "$(massif-cat -v functions profile | pick function self_bytes incl_bytes)" \
        "$(lines 'f|80|80' '(other)|20|20' '(heap overhead)|7|7' '(stacks)|5|5' 'g|0|50')"
    same "$(massif-cat -v stacks --min-share 20 profile | pick stack bytes | sort)" \
        "$(lines '(other)|37' 'f|25' 'g;f|50')"
}

@test "every form of frame is split into its parts" {
    {
        header
        snapshot 0 0 0 0 detailed "n12: 0 $ROOT_TEXT" \
            ' n0: 0 0x4A: f(int) const (dir:x/a.c:7)' ' n0: 0 0x4B: (below main) (in /lib/libc.so.6)' \
            ' n0: 0 0x0: ???' ' n0: 0 0xFFFFFFFFFFFFFFFF: ??? (in ???)' ' n0: 0 0x4C: (within /lib/ld.so)' \
            ' n0: 0 0x4D: ??? (b.c:3)' ' n0: 0 0x........: ???' ' n0: 0 0x4E: long<name(int)...' \
            ' n0: 0 0x4F: main::{lambda(int)#1}::operator()(int) (in /opt/a (x86)/b)' \
            ' n0: 0 0x5a: g(lambda at f.cpp:90:5)' ' n0: 0 0x5b: h (/usr/lib/libq.so)' ' n0: 0 0x5c: k (???)'
    } >profile
    same "$(massif-cat -v tree profile | pick function file line object address)" "$(lines '(all)||||' \
        'f(int) const|dir:x/a.c|7||0x4a' '(below main)|||/lib/libc.so.6|0x4b' '0x0||||0x0' \
        '0xffffffffffffffff||||0xffffffffffffffff' '0x4c|||/lib/ld.so|0x4c' '0x4d|b.c|3||0x4d' '???||||' \
        'long<name(int)...||||0x4e' 'main::{lambda(int)#1}::operator()(int)|||/opt/a (x86)/b|0x4f' \
        'g(lambda at f.cpp:90:5)||||0x5a' 'h|||/usr/lib/libq.so|0x5b' 'k||||0x5c')"
}

@test "--snapshot keeps the largest and the flagged peak apart" {
    { header && detailed 0 10 && detailed 1 50 peak && detailed 2 80 && snapshot 3 90 0 0 empty; } >profile
    same "$(massif-cat --snapshot max profile | pick snapshot)" 3
    same "$(massif-cat --snapshot peak -v functions profile | pick function)" at1
    same "$(massif-cat --snapshot 0 -v stacks profile | pick stack)" at0
    same "$(massif-cat --snapshot all -v functions profile | pick function)" "$(lines at2 at1 at0)"
    warns 'the largest snapshot, 3 with 90 bytes, has no tree' massif-cat -v functions profile
    same "$(pick function <stdout)" at2
    warns 'the last snapshot, 3' massif-cat -v tree --snapshot last profile
    same "$(pick snapshot <stdout)" "$(lines 2 2)"
    warns 'snapshot 3 has no tree' massif-cat -v functions --snapshot 3 profile
    same "$(pick function self_bytes <stdout)" '(other)|90'
    fails 1 'no snapshot 4' massif-cat --snapshot 4 profile
    fails 2 'expected a number, max' massif-cat --snapshot biggest profile
}

@test "among equal totals, max takes the peak, then a detailed snapshot, then the first" {
    { header && snapshot 0 9 0 0 empty && snapshot 1 9 0 0 empty; } >plain
    { cat plain && detailed 2 9 && detailed 3 9; } >trees
    { cat trees && detailed 4 9 peak && detailed 5 9; } >flagged
    same "$(massif-cat --snapshot max plain trees flagged | pick snapshot)" "$(lines 0 2 4)"
    fails 1 'no snapshot is flagged as the peak' massif-cat --snapshot peak trees
}

@test "without a tree the heap is one row, and sizes keep all 64 bits" {
    { header && snapshot 0 9007199254740993 2 0 empty; } >profile
    warns 'has no tree' massif-cat -v functions profile
    same "$(pick function self_bytes <stdout)" "$(lines '(other)|9007199254740993' '(heap overhead)|2')"
    same "$(massif-cat profile | pick total_bytes)" 9007199254740995
    warns 'no snapshot has a tree' massif-cat -v tree profile
    { header && snapshot 0 9223372036854775807 1 0 empty; } >sum
    fails 1 'limit of signed 64 bits' massif-cat sum
    { header && snapshot 0 9223372036854775808 0 0 empty; } >count
    fails 1 'count:8: a count or sum overflows' massif-cat count
}

@test "heaptrack's export has seconds, and its header last" {
    {
        detailed 0 5 | sed 's/^time=.*/time=0.01/'
        detailed 1 7 | sed 's/^time=.*/time=1.5e+06/'
        lines 'desc: heaptrack' 'cmd: ./prog' 'time_unit: s'
    } >profile
    same "$(massif-cat profile | pick time time_unit source)" "$(lines '0.01|s|profile' '1500000|s|profile')"
    same "$(massif-cat -v meta -w key=cmd profile | pick value)" ./prog
    contains "$(massif-cat --report profile)" 'time(s)'
}

@test "an xtree's snapshots are metrics" {
    warns 'count blocks' massif-cat "$MASSIF/xtree.ms.zst"
    same "$(pick snapshot <stdout)" "$(lines 0 2 4)"
    same "$(massif-cat --quiet -v functions "$MASSIF/xtree.ms.zst" | total)" $((40 * (1500 + 24)))
    same "$(massif-cat --quiet -v functions --snapshot totB -m read_doc "$MASSIF/xtree.ms.zst" | total)" $((40 * 120000))
    same "$(massif-cat -v meta -w key=metric_3 "$MASSIF/xtree.ms.zst" | pick value)" totBk
    fails 1 'no metric totB' massif-cat --snapshot totB "$MASSIF/indexer.out"
}

@test "joined files are numbered, and FILE#N picks one" {
    { header && detailed 0 1 && header && detailed 0 2 && detailed 0 3; } >joined
    same "$(massif-cat joined | pick total_bytes source)" "$(lines '1|joined' '2|joined#2' '3|joined#3')"
    same "$(massif-cat 'joined#2' 'joined#1' | pick total_bytes source)" "$(lines '2|joined#2' '1|joined')"
    fails 1 'no report #4; it holds 3' massif-cat 'joined#4'
}

@test "a command may span lines" {
    { lines 'desc: (none)' 'cmd: sh -c a' 'b' 'time_unit: i' && detailed 0 1; } >profile
    same "$(massif-cat -v meta -w key=cmd profile | pick value)" 'sh -c a\nb'
}

@test "damage costs only the snapshot that it is in" {
    { header && detailed 0 1 && detailed 1 9 | sed '$d' && detailed 2 3 && detailed 3 4; } >profile
    fails 1 "profile:24: expected a tree node" massif-cat -v functions --snapshot all profile
    same "$(pick function <stdout)" "$(lines at3 at2 at0)"
    { header && detailed 0 1 && detailed 1 9 | sed '$d'; } >short
    fails 1 'short:22: the file is cut off inside a tree' massif-cat -v functions short
    same "$(pick function <stdout)" at0
    { header && detailed 0 5 | sed '$s/: 5/: 6/'; } >heavy
    fails 1 'a node of 6 bytes, where only 5 are left' massif-cat -v stacks heavy
    { header && detailed 0 1 && echo '#------'; } >rule
    fails 1 'cut off at the start of a snapshot' massif-cat rule
    header >bare
    fails 1 'cut off before its first snapshot' massif-cat bare
    { header && detailed 0 1 && echo stray; } >stray
    fails 1 "expected a snapshot, not 'stray'" massif-cat stray
}

@test "a last line without its newline warns only if its frame is cut" {
    head -c -1 "$FIXTURES/massif/indexer.out" | massif-cat --strict >/dev/null
    warns 'cut off inside its last frame' massif-cat < <(head -c -4 "$FIXTURES/massif/indexer.out")
}

@test "a stack of 100,000 frames works, and one more is refused" {
    deep() {
        header
        snapshot 0 8 0 0 peak "n1: 8 $ROOT_TEXT"
        awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) print "n" (i < n) ": 8 0x1: f" i " (a.c:1)" }'
    }
    deep 100000 >profile
    same "$(massif-cat -v stacks -H profile | tr -cd ';' | wc -c)" 99999
    same "$(massif-cat -v functions profile | total incl_bytes)" 800000
    deep 100001 >profile
    fails 1 'limit of 100,000 frames' massif-cat -v functions profile
    { header && snapshot 0 8 0 0 peak "n4000000000000: 8 $ROOT_TEXT"; } >profile
    fails 1 'cut off inside a tree' massif-cat --report profile
}

@test "self costs add up to the total on generated profiles" {
    for seed in {1..15}; do
        "$MASSIF/generate.sh" "$seed" >profile
        wanted=$(awk -F= '/^mem_/ { bytes += $2 } /^heap_tree/ { sum += $2 == "empty" ? 0 : bytes; bytes = 0 }
            END { printf "%.15g", sum }' profile)
        for view in functions stacks; do
            same "$(massif-cat --quiet -v $view --snapshot all --hide f3 --min-share 2 profile | total)" "$wanted"
        done
    done
}

@test "--report is ms_print's, byte for byte" {
    cp "$MASSIF/indexer.out" .
    massif-cat --report indexer.out | same_rows - "$MASSIF/indexer.report"
    "$LINKS/ms_print" indexer.out ignored | same_rows - "$MASSIF/indexer.report"
    zstd -dq "$MASSIF/xtree.ms.zst" -o xtree.ms
    same_rows <(massif-cat --report xtree.ms) <(ms_print xtree.ms)
    for seed in {1..20}; do
        "$MASSIF/generate.sh" "$seed" $((seed * 3)) >profile
        options=(--threshold=$((seed % 4)).$((seed % 3 * 4)) profile --x=$((4 + seed % 7 * 19)) --y=$((3 + seed)))
        same_rows <(ms_print "${options[@]}") <(massif-cat --report -j1 "${options[@]}")
    done
}

@test "--report copies ms_print's quirks: comments, no description, odd numbering" {
    {
        lines 'cmd: ./a x#y' 'time_unit: ms'
        snapshot 3 102399 0 0 peak "n1: 102399 $ROOT_TEXT" ' n0: 102399 0x1: m::{lambda(int)#1} (in a)'
        detailed 400000 7
        snapshot 5 0 0 0 detailed "n0: 0 $ROOT_TEXT"
        detailed 6 70000
    } >profile
    same_rows <(ms_print profile) <(massif-cat --report profile)
}

@test "--report reads a pipe, and the link takes ms_print's options alone" {
    same_rows <(sed '4s/ indexer.out//' "$MASSIF/indexer.report") <(massif-cat --report <"$MASSIF/indexer.out.zst")
    fails 2 'option --view' "$LINKS/ms_print" --view tree "$MASSIF/indexer.out"
    fails 2 'expected 4 to 1000' "$LINKS/ms_print" --x=3 "$MASSIF/indexer.out"
    fails 2 '--threshold needs --report' massif-cat --threshold 2 "$MASSIF/indexer.out"
    fails 2 'cannot be combined with --report' massif-cat --report --hide f "$MASSIF/indexer.out"
}
