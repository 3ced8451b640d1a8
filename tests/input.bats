#!/usr/bin/env bats
# Files, pipes, compression, archives and folders: what common/io does for every tool.
load helpers

PROFILE=$FIXTURES/massif/indexer.out

sources() {
    massif-cat --snapshot peak "$@" | pick source
}

@test "compression is known by content, in a file or a pipe, in one piece or several" {
    massif-cat -v tree <"$PROFILE" >wanted
    for program in zstd gzip xz bzip2; do
        $program -c <"$PROFILE" >misnamed.txt
        massif-cat -v tree <misnamed.txt | diff wanted -
        { head -c 5000 "$PROFILE" | $program && tail -c +5001 "$PROFILE" | $program; } |
            massif-cat -v tree | diff wanted -
    done
    zstd --long=31 <"$PROFILE" | massif-cat -v tree | diff wanted -
    { printf '\120\052\115\030\002\0\0\0hi' && zstd <"$PROFILE"; } | massif-cat -v tree | diff wanted -
    { gzip <"$PROFILE" && head -c 600 /dev/zero; } | massif-cat -v tree | diff wanted -
    gzip <"$PROFILE" | xz | bzip2 | zstd | massif-cat -v tree | diff wanted -
}

@test "a raw profile may be saved as other systems save text" {
    massif-cat -v tree <"$PROFILE" >wanted
    damage crlf-bom <"$PROFILE" | massif-cat -v tree | diff wanted -
    for encoding in UTF-16LE UTF-16BE UTF-32LE; do
        { printf '\357\273\277' && cat "$PROFILE"; } | iconv -f UTF-8 -t $encoding | massif-cat -v tree | diff wanted -
    done
    tr '\n' '\r' <"$PROFILE" | massif-cat -v tree | diff wanted -
    head -c -1 "$PROFILE" | massif-cat -v tree | diff wanted -
    damage utf-16 <"$PROFILE" | head -c -3 >odd
    fails 1 'UTF-16 data is cut off' massif-cat odd
}

@test "compressed data that is cut off or damaged gives its whole records and status 1" {
    "$FIXTURES/massif/generate.sh" 1 2000 >profile
    for program in zstd gzip xz bzip2; do
        $program -1 -c profile | head -c -3 >short
        fails 1 'short:' massif-cat short
        same "$(pick snapshot <stdout | head -n 1000 | xargs)" "$(seq 0 999 | xargs)"
        $program -c "$PROFILE" >damaged
        printf 'xxxxxxxx' | dd of=damaged bs=1 seek=400 conv=notrunc status=none
        fails 1 'damaged:' massif-cat damaged
    done
}

@test "archives and folders give their profiles in order, and count the rest" {
    mkdir -p runs/b runs/empty
    cp "$PROFILE" runs/b/1
    cp "$PROFILE" runs/é
    gzip -c "$PROFILE" >runs/b.gz
    xz -c "$PROFILE" >runs/Z
    echo notes >runs/README
    ln -s nowhere runs/dangling
    warns 'runs: warning: skipped 1 member in another format' sources runs
    same "$(cat stdout)" "$(lines runs/Z runs/b.gz runs/b/1 runs/é)"
    tar -C runs -cf - b/1 README é | xz >runs.txz
    same "$(sources --quiet runs.txz)" "$(lines runs.txz:b/1 runs.txz:é)"
    (cd runs && LC_ALL=C.UTF-8 zip -q ../runs.zip é b.gz && LC_ALL=C.UTF-8 zip -q -0 ../runs.zip Z)
    same "$(sources - < <(cat runs.zip))" "$(lines -:é -:b.gz -:Z)"
    tar -cf outer.tar runs.zip
    same "$(sources --member 'gz$|Z' outer.tar)" "$(lines outer.tar:runs.zip:b.gz outer.tar:runs.zip:Z)"
    same "$(sources --member '^b/' runs/)" runs/b/1
    fails 1 'no member that --member picks' massif-cat --member nothing runs
    fails 1 'runs/empty: no member is a profile' massif-cat runs/empty
    fails 1 'skipped 1 member' massif-cat --strict runs
}

@test "an archive that is cut off is an error, between members too" {
    cp "$PROFILE" a
    cp "$PROFILE" b
    tar -cf runs.tar a b
    head -c $((512 + ($(wc -c <a) + 511) / 512 * 512)) runs.tar >between.tar
    fails 1 'between.tar: tar data is cut off' sources between.tar
    same "$(cat stdout)" between.tar:a
    head -c 20000 runs.tar >inside.tar
    fails 1 'inside.tar:b' massif-cat inside.tar
    zip -q runs.zip a b
    head -c 1500 runs.zip >inside.zip
    fails 1 'inside.zip' massif-cat inside.zip
    gzip -c runs.tar | head -c -2 >trailer.tgz
    fails 1 'gzip data is cut off' massif-cat trailer.tgz
    ln a linked
    tar -cf links.tar a linked
    warns 'links.tar:linked: warning: a hard link' massif-cat links.tar
}

@test "one bad input does not stop the others" {
    echo prose >letter
    : >empty
    fails 1 'missing: No such file' sources "$PROFILE" missing letter empty "$PROFILE"
    same "$(wc -l <stdout)" 2
    contains "$(cat stderr)" 'letter: not a profile or report that massif-cat reads'
    contains "$(cat stderr)" 'empty: this is an empty input'
}

@test "another tool's input names that tool" {
    lines 'events: Ir' 'fn=f' '1 2' >profile
    fails 1 'this is a Cachegrind or Callgrind profile; use cg-sort' massif-cat profile
    tar -cf runs.tar profile
    fails 1 'use cg-sort' massif-cat runs.tar
    massif-cat "$PROFILE" >table
    fails 1 'this is a table; use cg-sort' massif-cat table
}

@test "a file whose name ends in #N is that file" {
    cp "$PROFILE" 'run#2'
    same "$(sources 'run#2')" 'run#2'
}

@test "rows come out while the input is still open" {
    mkfifo in out
    massif-cat <in >out &
    exec 7>in 8<out
    head -n 11 "$PROFILE" >&7
    read -r -t 60 _ <&8
    read -r -t 60 row <&8
    contains "$row" plain
    exec 7>&-
    wait $!
}

@test "containers nest four deep and no deeper" {
    cp "$PROFILE" ./0
    for depth in 1 2 3 4 5; do tar -czf $depth $((depth - 1)); done
    same "$(sources 4)" 4:3:2:1:0
    fails 1 'nested deeper than the limit of 4' massif-cat 5
    gzip <./0 | gzip | gzip | gzip | gzip >layers
    fails 1 'nested deeper than the limit of 4' massif-cat layers
}

@test "a loop of links ends" {
    mkdir -p runs/inner
    cp "$PROFILE" runs/z
    ln -s .. runs/inner/up
    fails 1 'a loop of symbolic links' sources runs
    same "$(cat stdout)" runs/z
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
    limited massif-cat -v functions -m xxx long | pick function | cmp - <(cat name && echo)
}

@test "a pattern that backtracks without end is stopped; a deep match is not" {
    awk '{ sub(/read_document/, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!") } 1' "$PROFILE" >profile
    fails 1 'limit' limited massif-cat -v functions -m '^(a|aa)+$' profile
    awk 'BEGIN { for (name = "ab"; length(name) < 50000;) name = name name } { sub(/read_document/, name) } 1' \
        "$PROFILE" >profile
    same "$(massif-cat -v functions -m '^(a|b)+$' profile | total)" 120000
}
