#!/usr/bin/env bats
# How the consumers get tables from an operand, tried on prof-export and prof-diff.
# shellcheck disable=SC2016 # the quoted $ and ` are text that must stay so
load ../helpers

HEAP=$FIXTURES/massif/indexer.out
STACKS=$FIXTURES/export/stacks.tsv

folded() {
    prof-export --to folded "$@"
}

# with_sibling LINE...: bin/ holds the consumers, and a massif-cat that is this script.
with_sibling() {
    mkdir -p bin
    cp "$BUILD"/bin/{prof-diff,prof-export} bin
    lines '#!/bin/sh' "$@" >bin/massif-cat
    chmod +x bin/massif-cat
}

@test "a profile gives the same from a file, a pipe, an archive and a folder" {
    wanted=$(massif-cat -v stacks "$HEAP" | folded)
    contains "$wanted" 'main;index_document;read_document 120000'
    mkdir run && gzip -c "$HEAP" >run/heap.gz && echo 'A note.' >run/a-note && cp "$STACKS" run/b.tsv
    tar -czf run.tgz run && zip -q run.zip run.tgz && cp "$HEAP" ./-dash
    for operand in "$HEAP" "$HEAP.zst" "$HEAP#1" run run.tgz run.zip -dash; do
        same "$(folded --quiet -- "$operand")" "$wanted"
    done
    for file in "$HEAP" "$HEAP.zst" run.tgz; do
        same "$(folded --quiet <"$file")" "$wanted"
        same "$(folded --quiet <(cat "$file"))" "$wanted"
        same "$(dd bs=7 status=none <"$file" | folded --quiet)" "$wanted"
    done
}

@test "a large profile survives the look at its start" {
    for _ in $(seq 300); do cat "$HEAP"; done | gzip -1 >many.gz
    same "$(folded <many.gz | awk '{ sum += $NF } END { print sum }')" $((300 * 434880))
    same "$(gzip -d <many.gz | folded | awk '{ sum += $NF } END { print sum }')" $((300 * 434880))
}

@test "a table is read from anywhere, and from a pipe without a temporary file" {
    mkdir run && cp "$STACKS" run/a.tsv && zstd -q "$STACKS" -o run/b.zst && echo 'A note.' >run/note
    tar -cf run.tar run
    for operand in run run.tar; do
        warns 'skipped 1 member that is no table' folded -m lex "$operand"
        same "$(cat stdout)" 'main;parse;lex 60'
    done
    same "$(folded -m lex --member 'b\.zst' <(cat run.tar))" 'main;parse;lex 30'
    same "$(gzip <"$STACKS" | TMPDIR=/nonexistent folded -m lex)" 'main;parse;lex 30'
    same "$(tr '\t' , <"$STACKS" | sed 's/$/\r/' | folded -m lex)" 'main;parse;lex 30'
}

@test "--columns names a table's columns, and not a sibling's" {
    massif-cat -H -v stacks "$HEAP" | cut -f1,2 | sed 's/^120000/20000/' >old.tsv
    same "$(prof-diff --columns bytes,stack --by stack old.tsv "$HEAP" | pick delta)" 100000
}

@test "the source keeps its name through a pipe" {
    mkfifo pipe
    tar -cf - -C "$FIXTURES/massif" indexer.out >pipe &
    same "$(prof-diff --by source -m read_doc "$HEAP" pipe | pick source delta | sort)" \
        "$(lines "$HEAP|-120000" 'pipe:indexer.out|120000')"
}

@test "filters do the same to a profile and to its table" {
    massif-cat -v stacks "$HEAP" >table.tsv
    for filter in --match=split --exclude=xmalloc --where=stack=cache --hide=index --hide=. --min-share=20; do
        same "$(folded $filter table.tsv)" "$(folded $filter "$HEAP")"
        [ "$(folded $filter table.tsv)" != "$(folded table.tsv)" ]
    done
    same "$(folded --thread pool "$STACKS")" 'main;walk;walk;walk 25'
}

@test "an option that would do nothing is refused" {
    massif-cat -v functions "$HEAP" >functions.tsv
    massif-cat --snapshot max "$HEAP" >snapshots.tsv
    fails 2 '--where needs the column' folded -w nothing=1 "$STACKS"
    fails 2 '--hide needs stacks' prof-diff --hide x functions.tsv "$HEAP"
    fails 2 '--match needs function names' prof-diff -m x snapshots.tsv snapshots.tsv
    fails 2 '--thread needs a profile with threads' folded --thread x "$HEAP"
    fails 2 '--snapshot needs a Massif profile' folded --snapshot 3 "$STACKS"
    fails 2 '--view needs a profile' folded -v stacks "$STACKS"
    for option in --clock=cpu --mapping=x --filters=x --keep-contexts; do
        fails 2 "${option%=*} needs a" folded $option "$HEAP"
        is_empty "$(cat stdout)"
    done
    prof-diff --snapshot peak -v functions functions.tsv "$HEAP"
}

@test "what no tool reads is named" {
    mkdir empty
    echo 'A note.' >note
    fails 1 'note: not a profile, a report or a table' folded note
    fails 1 'an empty input' folded /dev/null
    fails 1 'missing: No such file' folded missing
    fails 1 'empty: no member is a profile' folded empty
    fails 1 'gprof-flat PROG GMON' folded "$BUILD/bin/prof-diff"
    fails 1 '#N picks a report' folded "$STACKS#2"
    fails 1 'cut off' folded <(gzip <"$STACKS" | head -c 20)
    fails 1 'is not a number' folded <(cat "$STACKS" && printf 'x\ty\tz\n')
    cp "$STACKS" 0
    for depth in 1 2 3 4 5; do tar -cf $depth $((depth - 1)); done
    same "$(folded -m lex 4)" 'main;parse;lex 30'
    fails 1 'limit of 4' folded 5
    head -c 600 1 >cut.tar
    fails 1 'cut.tar' folded cut.tar
}

@test "a sibling's warnings, failure and usage error become ours" {
    warns 'massif-cat: ' folded --snapshot 1 "$HEAP"
    is_empty "$(folded --quiet --snapshot 1 "$HEAP" 2>&1 >/dev/null)"
    fails 1 'has no tree' folded --strict --snapshot 1 "$HEAP"
    fails 1 'no report #2' folded "$HEAP#2"
    fails 2 "no view 'nothing'" folded -v nothing -o out "$HEAP"
    same "$(echo out*)" 'out*'
}

@test "a sibling that is missing, dies or says nothing fails the run, and no gate passes" {
    rows='printf "self_bytes\tfunction\n5\tf\n"'
    try() {
        fails 1 "$1" bin/prof-diff --fail-above 1% "$HEAP" "$HEAP.zst"
        is_empty "$(cat stdout)"
        fails 1 "$1" bin/prof-export --to dot "$HEAP"
    }
    with_sibling "$rows" 'kill -KILL $$' && try 'massif-cat died: Killed'
    with_sibling "$rows" 'exit 3' && try 'massif-cat failed with status 3'
    with_sibling "$rows" 'printf "12\tcut"' && try 'massif-cat:3: the output ends inside a line'
    with_sibling 'exit 0' && try 'massif-cat wrote nothing'
    rm bin/massif-cat && try 'massif-cat is needed'
}

@test "siblings are found beside the executable, and get their arguments untouched" {
    with_sibling 'printf "%s\n" "$@" >arguments' 'printf "n\tstack\n"'
    ln -s bin/prof-export link
    cp "$HEAP" '$(id) *'
    ./link --to folded --hide '-a b' --hide '`c`' -j1 '$(id) *'
    same "$(cat arguments)" "$(lines --piped-to-consumer --view=stacks '--hide=-a b' '--hide=`c`' --jobs=1 -- '$(id) *')"
}

@test "a reader hands over only the new frames of each stack, so that a deep recursion stays small" {
    local depth=40000
    { lines 'thread 1 main' 'method 4 com.example.Parser parseExpression ()V' &&
        seq 0 $((2 * depth - 1)) | awk -v depth=$depth '{ print ($1 < depth ? "enter" : "exit"), 1, 4, $1, $1 }'; } |
        "$FIXTURES/dmtrace/pack.sh" 3 >deep.trace
    same "$(limited prof-tree --min-share 0 deep.trace | pick depth incl_us self_us | tail -n 2)" \
        "$(lines "$((depth - 1))|3|2" "$depth|1|1")"
    same "$(limited prof-diff --by stack --fail-above 0 deep.trace deep.trace)" $'delta\told\tnew\tchange_pct\tstack'
}
