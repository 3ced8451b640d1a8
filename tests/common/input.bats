#!/usr/bin/env bats
# Files, pipes, compression, archives and folders: what common/io does for every tool.
load ../helpers

PROFILE=$FIXTURES/massif/indexer.out

sources() {
    massif-cat --snapshot peak "$@" | pick source
}

@test "compression is known by content, in a file or a pipe, in one piece or several" {
    massif-cat -v tree <"$PROFILE" >wanted
    for program in zstd gzip xz bzip2; do
        $program -c <"$PROFILE" >misnamed.txt
        massif-cat -v tree <misnamed.txt | same_rows wanted -
        { head -c 5000 "$PROFILE" | $program && tail -c +5001 "$PROFILE" | $program; } |
            massif-cat -v tree | same_rows wanted -
    done
    zstd --long=31 <"$PROFILE" | massif-cat -v tree | same_rows wanted -
    { printf '\120\052\115\030\002\0\0\0hi' && zstd <"$PROFILE"; } | massif-cat -v tree | same_rows wanted -
    { gzip <"$PROFILE" && head -c 600 /dev/zero; } | massif-cat -v tree | same_rows wanted -
    gzip <"$PROFILE" | xz | bzip2 | zstd | massif-cat -v tree | same_rows wanted -
}

@test "a raw profile may be saved as other systems save text" {
    massif-cat -v tree <"$PROFILE" >wanted
    damage crlf-bom <"$PROFILE" | massif-cat -v tree | same_rows wanted -
    for encoding in UTF-16LE UTF-16BE UTF-32LE; do
        { printf '\357\273\277' && cat "$PROFILE"; } | iconv -f UTF-8 -t $encoding | massif-cat -v tree | same_rows wanted -
    done
    tr '\n' '\r' <"$PROFILE" | massif-cat -v tree | same_rows wanted -
    head -c -1 "$PROFILE" | massif-cat -v tree | same_rows wanted -
    damage utf-16 <"$PROFILE" | head -c -3 >odd
    fails 1 'UTF-16 data is cut off' massif-cat odd
}

@test "compressed data that is cut off or damaged gives its whole records and status 1" {
    "$FIXTURES/massif/generate.sh" 1 2000 >profile
    for program in zstd gzip xz bzip2; do
        $program -1 -c profile | head -c -3 >short
        fails 1 'short:' massif-cat short
        same "$(pick snapshot <stdout | head -n 1000 | xargs)" "$(seq 0 999 | xargs)"
        # Only the trailer is lost, and a small profile with it is not.
        { $program <"$PROFILE" && $program </dev/null; } | head -c -3 >short
        fails 1 "$program data is cut off" massif-cat short
        same "$(wc -l <stdout)" 11
        $program -c "$PROFILE" >damaged
        printf 'xxxxxxxx' | dd of=damaged bs=1 seek=400 conv=notrunc status=none
        fails 1 'damaged:' massif-cat damaged
    done
}

@test "damage in one block of zstd costs none of the blocks before it" {
    # A frame of two blocks that are stored as they are, the second of a type that does not exist.
    size=$(wc -c <"$PROFILE")
    {
        printf '\050\265\057\375\0\070'
        printf '%b' "$(printf '\\0%o' $((size << 3 & 255)) $((size >> 5 & 255)) $((size >> 13)))"
        cat "$PROFILE"
        printf '\017\0\0x'
    } >damaged
    fails 1 'bad zstd data' massif-cat damaged
    same "$(pick total_bytes <stdout)" "$(massif-cat "$PROFILE" | pick total_bytes)"
}

@test "a later part that is damaged at its very start is not taken for the end" {
    for program in zstd gzip xz bzip2; do
        { $program <"$PROFILE" && echo && $program <"$PROFILE"; } >parts
        fails 1 'parts:' massif-cat parts
    done
    { bzip2 <"$PROFILE" && head -c 600 /dev/zero; } | massif-cat >/dev/null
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
    contains "$(pick snapshot source <stdout)" '1|inside.tar:b'
    zip -q runs.zip a b
    head -c 1500 runs.zip >inside.zip
    fails 1 'inside.zip' massif-cat inside.zip
    head -c -30 runs.zip >end.zip
    fails 1 'end.zip: zip data is cut off' massif-cat end.zip
    gzip -c runs.tar | head -c -2 >trailer.tgz
    fails 1 'gzip data is cut off' massif-cat trailer.tgz
    ln a linked
    tar -cf links.tar a linked
    warns 'links.tar:linked: warning: a hard link' massif-cat links.tar
}

@test "a member whose header is damaged is missed, and those after it are read" {
    for name in a b c; do cp "$PROFILE" $name; done
    tar -cf runs.tar a b c
    printf x | dd of=runs.tar bs=1 seek=$((512 + ($(wc -c <a) + 511) / 512 * 512)) conv=notrunc status=none
    zip -q -0 runs.zip a b c
    echo 'a comment' | zip -q -z runs.zip
    printf x | dd of=runs.zip bs=1 conv=notrunc status=none \
        seek="$(grep -abo $'PK\3\4' runs.zip | awk -F: 'NR == 2 { print $1 }')"
    for archive in runs.tar runs.zip; do
        fails 1 "$archive: a member is lost" sources $archive
        same "$(cat stdout)" "$(lines $archive:a $archive:c)"
    done
}

@test "a sparse member has zeros in its holes" {
    printf 'bytes\tfunction\n1\t' >table
    truncate -s 1M table
    echo >>table
    tar --sparse -cf sparse.tar table
    same_rows <(cg-sort sparse.tar) <(cg-sort table)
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

@test "old and labelled tars, and zips that were to be split, are archives" {
    cp "$PROFILE" a
    tar -V label -cf label.tar a
    tar -V label --format=pax -cf pax.tar a
    tar --format=v7 -cf v7.tar a
    zip -q -s 10m split.zip a
    { printf PK00 && tail -c +5 split.zip; } >unsplit.zip
    for archive in label.tar pax.tar v7.tar split.zip unsplit.zip; do
        same "$(sources --strict $archive)" "$archive:a"
        same "$(gzip <$archive | sources --strict)" -:a
    done
    { printf 'PK\5\6' && head -c 18 /dev/zero; } >empty.zip
    fails 1 'empty.zip: no member is a profile' massif-cat empty.zip
}

@test "a zip's members are those of its directory" {
    for name in a b; do cp "$PROFILE" $name; done
    zip -q one.zip a
    zip -q two.zip a b
    # Both members, and then the directory that lists only the first.
    start() { od -An -tu4 -j $(($(wc -c <"$1") - 6)) -N4 "$1" | tr -d ' '; }
    { head -c "$(start two.zip)" two.zip && tail -c +$(($(start one.zip) + 1)) one.zip | head -c -6 && tail -c 6 two.zip; } >runs.zip
    same "$(sources --strict runs.zip)" runs.zip:a
    same "$(sources --strict <runs.zip)" -:a
    fails 1 'deleted from its directory' massif-cat <(cat runs.zip)
    ln -s a link
    zip -q -y one.zip link
    same "$(sources --strict one.zip)" one.zip:a
}

@test "a zip that was written to a pipe is read from anywhere" {
    mkdir runs
    for name in a b; do cp "$PROFILE" runs/$name; done
    for method in store deflate bzip2; do
        zip -q -Z $method - runs runs/a runs/b | cat >runs.zip
        tar -czf outer.tgz runs.zip
        same "$(sources --strict runs.zip outer.tgz - < <(cat runs.zip))" \
            "$(lines {runs.zip,outer.tgz:runs.zip,-}:runs/{a,b})"
    done
    zip -q - runs/a | TMPDIR=/nonexistent massif-cat >/dev/null
}

@test "a hard link can be picked, and has the data that its target had then" {
    "$FIXTURES/massif/generate.sh" 1 3 >a
    tar -cf links.tar a
    cp "$PROFILE" a
    ln a b
    echo notes >c
    ln c d
    tar -rf links.tar a b c d
    gzip -k links.tar
    for archive in links.tar links.tar.gz; do
        same_rows <(massif-cat --strict --member '^b' $archive | pick time total_bytes) <(massif-cat a | pick time total_bytes)
        same "$(sources --strict $archive:b)" $archive:b
    done
    contains "$(prof-export --to folded --member '^b' links.tar)" main
    massif-cat --strict --member '^a' links.tar >/dev/null
    fails 1 '-:b: a hard link to -:a, which cannot be gone back to' massif-cat --member '^b' < <(cat links.tar)
}

@test "whatever source prints is an operand" {
    mkdir -p runs/night
    "$FIXTURES/massif/generate.sh" 1 8 >'runs/night/a:1'
    "$FIXTURES/massif/generate.sh" 2 4 | gzip >runs/night/a
    for seed in 3 4; do "$FIXTURES/massif/generate.sh" $seed 5 | massif-cat --report; done >runs/mail
    (cd runs && zip -qr inner.zip night mail && tar -czf 'outer 1.tgz' inner.zip ./mail)
    massif-cat runs >all
    mapfile -t names < <(pick source <all | uniq)
    contains "$(lines "${names[@]}")" 'runs/outer 1.tgz:inner.zip:mail#2'
    for name in "${names[@]}"; do
        echo "$name"
        massif-cat "$name" >one
        same_rows <(grep -e $'\t'"$name\$" all) <(grep -e $'\t'"$name\$" one)
        # A file's first report has the file's name, and that stands for all of its reports.
        [[ $name == *mail ]] || same "$(pick source <one | uniq)" "$name"
    done
    same "$(massif-cat runs/inner.zip:night | pick source | sort -u)" "$(lines runs/inner.zip:night/a{,:1})"
    same "$(prof-diff -H 'runs/outer 1.tgz:inner.zip:night/a' 'runs/inner.zip:night/a:1')" \
        "$(prof-diff -H runs/night/a 'runs/night/a:1')"
    fails 1 'runs/inner.zip:nigh: no such member' massif-cat runs/inner.zip:nigh
    fails 1 'mail' massif-cat 'runs/inner.zip:mail#3'
}
