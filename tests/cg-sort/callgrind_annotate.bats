#!/usr/bin/env bats
# The callgrind_annotate link, held against the installed program.
load ../helpers
load helpers

# The original lists sources, and calls that cost the same, in any order. So the calls lose their
# names, the advice goes, and each listing becomes one line to sort; then follow the calls, sorted.
in_one_order() {
    sed -E '/^@@($| (Probable|cause:|solution:| ))/d; s/^(.*  (<|>  |=>) ).*/\1/' "$1" |
        awk '{ rule = /^-+$/ && length == 80; printf "%s%s|", rule && ++rules % 2 && rules > 6 ? "\n" : "", $0 }' | sort | tr '|' '\n'
    sed -En '/  (<|>  |=>) /p' "$1" | sort
}

agrees() {
    echo "$*"
    callgrind_annotate "$@" >theirs 2>/dev/null
    "$LINKS/callgrind_annotate" "$@" >ours 2>stderr
    contains "$(cat ours)" 'PROGRAM TOTALS'
    diff <(in_one_order theirs) <(in_one_order ours)
}

@test "recordings give the original's report" {
    "$CG/sources.sh"
    for profile in {main,jumps,spelled-out,callers,combined}.callgrind threads.callgrind-02 cachegrind.out; do
        agrees "$CG/$profile"
        agrees --inclusive=yes --tree=both --threshold=100 --context=1 "$CG/$profile"
    done
    contains "$(cat ours)" '-- Auto-annotated source: '
}

@test "each option does what the original's does" {
    mkdir src
    cp "$CG/solver.c" "$CG/mix.h" src
    for options in --threshold={0,50,80.5%} --tree={none,caller,calling} --show-percs=no --auto=no \
        '--inclusive=yes --threshold=60' '-I=absent --include=src/ --context=0'; do
        read -ra words <<<"$options"
        agrees "${words[@]}" "$CG/main.callgrind"
    done
    agrees --auto=no -I=src "$CG/main.callgrind" ./solver.c
    agrees --auto=no "$CG/main.callgrind" src/mix.h
    for options in --show=Dw,Ir --sort=Dr,Ir '--sort=D1mr:50,Ir:80 --threshold=100' --sort=Ir:100; do
        read -ra words <<<"$options"
        agrees "${words[@]}" "$CG/cachegrind.out"
    done
    cp "$CG/branch.callgrind" callgrind.out.7
    agrees
    contains "$(cat ours)" "Reading data from 'callgrind.out.7'"
}

@test "counts that are left out, negative or out of place, and sources that do not fit" {
    seq 30 >a.c
    printf 'one\r\nlast' >b.c
    lines 'pid: 7' 'thread: 3' 'desc: Option: --x' 'desc: Trigger: none' 'events: A Long_event_name C' \
        ob=/lib/x.so "fl=$PWD/a.c" fn=main '0 7' '3 1000 5' cfn=f 'calls=2 10' '3 5000 20 1' \
        "cfi=$PWD/a.c" cfn=f 'calls=1200 10' '4 11' cfl= cfn=unlisted 'calls=1 1' '3 4' \
        fi=b.c '2 30 0 0' '9 . 2' fn=inlined '1 6' fl=a.c fn=f '3 -1500' cfn=f 'calls=1 1' '3 9' \
        '25 99999 1 1' fn=idle 'fl=???' fn=unknown '0 33' fl=php:internal fn=php::md5 '1 40' >prof
    touch -t 200101010000 a.c
    touch -d tomorrow b.c
    for total in '# none' 'summary: 900 0' 'summary: 0'; do
        echo "$total" >>prof
        agrees --threshold=100 --tree=both --context=2 prof
        agrees --inclusive=yes --sort=C,A:90 prof
        sed -i '$d' prof
    done
    agrees --threshold=100 --tree=both prof
    for part in '<bogus line 9>' 'more recent' 'unidentified lines' '(1,200x)' '(calculated)'; do
        contains "$(cat ours)" "$part"
    done
    profile fl=a.c fn=f '1 5' cfn=g 'calls=1 1' '1 6' fn=g '2 6' >bare
    agrees --tree=both bare
}

@test "a figure that the original has wrong comes with a warning" {
    warns 'after calls=0' "$LINKS/callgrind_annotate" <(profile fl=a.c fn=f '1 5' cfn=g 'calls=0 1' '1 6')
    warns 'total of the last' "$LINKS/callgrind_annotate" "$CG/combined.callgrind"
}

@test "the link reads compressed profiles, and refuses what it cannot print" {
    zstd -q "$CG/main.callgrind" -o main.zst
    "$LINKS/callgrind_annotate" --threshold=100 --auto=no main.zst | tail -n +3 |
        same_rows - <(callgrind_annotate --threshold=100 --auto=no "$CG/main.callgrind" | tail -n +3)
    fails 2 'name a profile' "$LINKS/callgrind_annotate"
    fails 2 'expected a percentage' "$LINKS/callgrind_annotate" --threshold=101 main.zst
    fails 2 'with or without :PERCENT' "$LINKS/callgrind_annotate" --sort=Ir:most main.zst
    fails 2 'expected none, caller' "$LINKS/callgrind_annotate" --tree=all main.zst
    fails 1 "--sort: no event 'Xr'; there are Ir" "$LINKS/callgrind_annotate" --sort=Xr:5 main.zst
    fails 1 'cannot read the source gone.c' "$LINKS/callgrind_annotate" main.zst gone.c
    [ ! -s stdout ]
    fails 1 'this is a printed report' "$LINKS/callgrind_annotate" "$CG/callgrind.report"
    tar cf two.tar -C "$CG" main.callgrind branch.callgrind
    fails 1 'of one profile' "$LINKS/callgrind_annotate" two.tar
    fails 1 'different events' "$LINKS/callgrind_annotate" <(profile fn=f '1 5' 'events: Dr' '1 5')
    fails 1 'cut off' "$LINKS/callgrind_annotate" <(head -n 60 "$CG/main.callgrind")
    fails 1 'overflows' "$LINKS/callgrind_annotate" <(profile fn=f cfn=g calls=1 '1 9223372036854775807' cfn=g calls=1 '1 1')
    contains "$("$LINKS/callgrind_annotate" -h)" 'Usage: callgrind_annotate'
}
