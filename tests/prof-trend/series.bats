#!/usr/bin/env bats
# What the runs of a series are, and which of them count.
load ../helpers
load ../runs

@test "members are in natural order, operands in the order given, and every source is an operand" {
    runs nights f 10 20 30 40 50 60 70 80 90 100 110
    tar -cf - nights/1?.out nights/?.out | zstd -q -o nights.tar.zst
    same "$(prof-trend -v series nights.tar.zst | pick Ir | xargs)" '10 20 30 40 50 60 70 80 90 100 110'
    same "$(prof-trend -v series nights/{3,1,1,2}.out | pick Ir function | xargs)" '30|(all) 10|(all) 10|(all) 20|(all)'
    mapfile -t sources < <(prof-trend -v series nights.tar.zst | pick source)
    same "$(prof-diff "${sources[8]}" "${sources[9]}" | pick old new)" '90|100'
    same "$(prof-trend -v series <nights.tar.zst | pick Ir source | sed -n 2p)" '20|-:nights/2.out'
}

@test "a table's numbered sources are put in order, and other names keep theirs" {
    runs nights f 10 10 10 10 10 10 10 10 15 15 15
    same "$(cg-sort --by function,source nights | prof-trend | pick delta function source)" "$(lines '5|f|nights/9.out' '5|(all)|nights/9.out')"
    same "$(cg-sort --by source nights | prof-trend | pick delta function source)" '5|(all)|nights/9.out'
    printf '%s\t%s\t%s\n' Ir function source 5 f fe12 7 f 03ab 6 f c0de >commits
    same "$(prof-trend -v series commits | pick source | xargs)" 'fe12 03ab c0de'
    cg-sort --by function,source commits >ranked
    warns 'sorted by cost' prof-trend -v series ranked
}

@test "its own series is read back" {
    runs nights f 10 10 10 15 15 15
    same "$(prof-trend -v series nights | prof-trend | pick delta function source)" '5|(all)|nights/4.out'
    same_rows <(prof-trend -v series -m . nights | prof-trend) <(prof-trend nights)
}

@test "a table for each run is a series, also when all were made from one name" {
    mkdir tables
    for n in 1 2 10; do
        printf '%s\t%s\t%s\n' Ir function source "$n" f callgrind.out >tables/$n.tsv
    done
    same "$(prof-trend -v series tables | pick Ir source | xargs)" '1|tables/1.tsv 2|tables/2.tsv 10|tables/10.tsv'
}

@test "the threads of a process are one run" {
    for pid in 7 8; do
        mkdir -p nights && : >nights/out.$pid
        for thread in 1 2; do
            lines "pid: $pid" 'cmd: p' 'part: 1' "thread: $thread" 'events: Ir' fn=f "1 $pid" "totals: $pid" >nights/out.$pid-0$thread
        done
    done
    same "$(prof-trend --strict -v series nights | pick Ir source | xargs)" '14|nights/out.7-01 16|nights/out.8-01'
}

@test "a damaged run is named and left out, and is no gain" {
    runs nights f 100 100 100 100 100 100 100 100 100 100
    lines 'events: Ir' 'summary: 100' fn=f '1 40' >nights/7.out
    : >nights/8.out
    echo 'out of memory' >nights/9.out
    lines 'events: Ir' >nights/10.out
    for n in 7 8 9 10; do fails 1 "nights/$n.out: left out" prof-trend -v series nights; done
    same "$(pick Ir <stdout | xargs)" '100 100 100 100 100 100'
    mkdir tables
    for n in 1 2 7; do cg-sort --quiet -v functions,meta -o tables/$n.tsv nights/$n.out; done
    fails 1 'tables/7.tsv: left out' prof-trend -v series tables
    same "$(pick Ir <stdout | xargs)" '100 100'
    printf 'Ir\tfunction\n40\tf\n6' >tables/7.tsv
    fails 1 'tables/7.tsv: left out' prof-trend -v series tables
    : >tables/7.tsv
    fails 1 'tables/7.tsv: left out, as it is empty' prof-trend -v series tables
    fails 1 'tables/7.tsv: a gate cannot pass' prof-diff --fail-above 1% tables tables/
}

@test "a heap profile that is cut keeps its whole snapshots" {
    zstd -dc "$FIXTURES/trend/server.massif.zst" >whole
    sed '/^snapshot=45$/,$ { /open_session/,$ d }' whole >short
    fails 1 'short: some snapshots may be missing' prof-trend -v series short
    same_rows <(pick bytes snapshot <stdout) <(prof-trend -v series whole | pick bytes snapshot | sed '/|45$/,$d')
}

@test "the result is the same for every -j" {
    runs nights f {100..140} && runs nights g 500 500 500 500 700 700 700 700
    same_rows <(prof-trend -j1 -v steps,growth,series nights) <(prof-trend -j4 -v steps,growth,series nights)
}

@test "runs with other events, or of another kind, are named" {
    runs nights f 100 100 100
    lines 'events: Dr Dw' fn=f '1 5 5' >nights/2.out
    fails 1 'nights/2.out: left out, as it has no Ir; it has Dr, Dw' prof-trend -v series nights
    same "$(pick source <stdout | xargs)" 'nights/1.out nights/3.out'
    cg-sort --by function,source nights >table
    fails 1 'nights/2.out: left out, as it measured no Ir' prof-trend -v series table
    fails 1 'indexer.out: left out' prof-trend -v series nights/1.out "$FIXTURES/massif/indexer.out"
    fails 1 'one run is no series' prof-trend nights/1.out
}

@test "every reader's profiles make a series, whose totals are the reader's" {
    for pair in massif-cat:massif/indexer.out cg-sort:cachegrind/main.callgrind gprof-flat:gprof/solver.report \
        dmt-cat:dmtrace/gallery.trace stack-cat:perfasm/digest.chains; do
        file=$FIXTURES/${pair#*:}
        whole=$("${pair%:*}" --quiet -v functions "$file" | total)
        same "$(prof-trend --quiet -H -v series "$file" "$file" | awk '{ printf "%.15g\n", $1 }' | xargs)" "$whole $whole"
    done
}

@test "--by, --cost and the filters" {
    old=$FIXTURES/cachegrind/main.callgrind new=$FIXTURES/cachegrind/branch.callgrind
    for options in --by=function --by=file --by=caller,callee --cost=incl_Ir --cost=calls '--by=file --match=^parse'; do
        # shellcheck disable=SC2086 # several options
        same_rows <(prof-trend -H -v growth --min-share 0 $options "$old" "$new" | grep -vF '(all)' | cut -f 1-4,6- | sort) \
            <(prof-diff -H $options "$old" "$new" | grep -v $'^\t' | sort)
    done
    same "$(prof-trend -v growth -m '^solve$' "$old" "$new" | pick function)" solve
    fails 1 'has no total' prof-trend -v series --cost incl_Ir "$old" "$new"
    fails 2 'tell the runs apart' prof-trend --by source "$old" "$new"
    fails 2 '--hide needs' prof-trend --hide x <(cg-sort "$old") <(cg-sort "$new")
}

@test "one heap profile is a series of snapshots, and several are one of profiles" {
    heap=$FIXTURES/massif/indexer.out
    same_rows <(prof-trend -v series "$heap" | pick bytes snapshot) \
        <(massif-cat -w 'kind=detailed|peak' "$heap" | pick total_bytes snapshot | grep -v '^0|')
    same_rows <(massif-cat -v functions --snapshot all "$heap" | prof-trend -v growth) <(prof-trend -v growth "$heap")
    same "$(prof-trend -v series "$heap" "$heap" | head -n 1)" $'bytes\tfunction\tsource'
    fails 1 'pick one with --snapshot max' prof-trend --snapshot all "$heap" "$heap"
}
