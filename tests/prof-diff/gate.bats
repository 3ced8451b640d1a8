#!/usr/bin/env bats
# The gate passes only on what it measured, and a sound one passes.
load ../helpers

# calls FILE LINE...: a profile in Callgrind's format.
calls() {
    lines '# callgrind format' 'events: Ir' "${@:2}" >"$1"
}

# thread FILE PID THREAD COST: as Callgrind writes one.
thread() {
    lines 'creator: callgrind-3.19.0' "pid: $2" 'cmd: p' 'part: 1' "thread: $3" 'events: Ir' fn=f "1 $4" "totals: $4" >"$1"
}

# heap FILE SNAPSHOT...: each is BYTES, or BYTES:FUNCTION for one with a tree.
heap() {
    local number=0 snapshot
    lines 'desc: (none)' 'cmd: p' 'time_unit: i' >"$1"
    for snapshot in "${@:2}"; do
        lines '#-----------' "snapshot=$number" '#-----------' "time=$((number++))" "mem_heap_B=${snapshot%:*}" mem_heap_extra_B=0 mem_stacks_B=0
        case $snapshot in
        *:*) lines heap_tree=detailed "n1: ${snapshot%:*} (heap allocation functions) malloc" " n0: ${snapshot%:*} 0x1: ${snapshot#*:} (p.c:3)" ;;
        *) echo heap_tree=empty ;;
        esac
    done >>"$1"
}

@test "each of several limits must hold" {
    calls old fn=f '1 1000' && calls new fn=f '1 1100'
    fails 3 'above the limit of 5%' prof-diff --fail-above 5% --fail-above 1000 old new
    fails 3 'above the limit of 99' prof-diff --fail-above 50% --fail-above 99 old new
    prof-diff --fail-above 10% --fail-above 100 old new
}

@test "two heaps are gated on their true totals" {
    heap old 900:f 1200 && heap leaks 900:f 50000 && heap shifts 1100:f 1210
    fails 3 'grew from 1,200 to 50,000' prof-diff --fail-above 5% old leaks
    prof-diff --fail-above 5% old shifts
    for narrower in --each --match=f; do
        fails 1 'reaches 50000 bytes in a snapshot without a tree' prof-diff --fail-above 5% "$narrower" old leaks
        prof-diff --fail-above 5% "$narrower" old old
    done
    heap ends 900:f 800
    fails 3 'from 800 to 1,200' prof-diff --fail-above 5% --snapshot last ends old
}

@test "against a saved table, the stand-ins are compared" {
    heap old 900:f 1200 && heap leaks 910:f 50000 && heap grows 990:f 1200 && heap stays 910:f 920
    massif-cat -v functions -o saved old
    warns 'a saved table holds no other' prof-diff --fail-above 5% saved old
    warns 'a saved table holds no other' prof-diff --fail-above 5% saved stays
    fails 1 'reaches 50000 bytes' prof-diff --fail-above 5% saved leaks
    fails 3 'from 900 to 990' prof-diff --fail-above 5% saved grows
}

@test "a snapshot without a tree is not compared as if it held nothing" {
    heap run 0:none 1000 1000:table 1020:table
    fails 1 'snapshot 1 has no tree, so who holds its memory is unknown' prof-diff --snapshot 1,last run
    [ ! -s stdout ]
    fails 3 'from 1,000 to 1,020' prof-diff -H --fail-above 1% --snapshot 1,last run
    [ ! -s stdout ]
    same "$(prof-diff --snapshot first,last run | pick delta function)" '20|table'
}

@test "the sides must be as many runs, and a process's threads are one" {
    mkdir old new
    : >old/out.7 && thread old/out.7-01 7 1 600 && thread old/out.7-02 7 2 600
    for t in 1 2 3; do thread "new/out.9-0$t" 9 $t 400; done
    prof-diff --strict --fail-above 1% old new
    thread old/out.8-01 7 1 600
    fails 1 'old holds 2 runs and new holds 1' prof-diff --fail-above 1% old new
    warns 'holds 2 reports' prof-diff old new
    cg-sort --by function,source -o saved old/out.7-0?
    sed -i 's/out\.7/callgrind.out.7/' saved
    prof-diff --fail-above 1% saved new
}

@test "a member that is empty or unreadable is a loss, and a note beside the runs is none" {
    mkdir old && calls old/1.out fn=f '1 100' && calls old/2.out fn=f '1 100' && cp -r old new
    echo 'Made every night.' >new/README && : >new/.keep
    prof-diff --fail-above 1% old new
    : >new/3.out
    fails 1 'new/3.out: a gate cannot pass on an input that is not whole' prof-diff --fail-above 1% old new
    printf 'out of memory\n' >new/3.out
    tar -cf new.tar new
    fails 1 'new.tar:new/3.out: a gate cannot pass' prof-diff --fail-above 1% old new.tar
    prof-diff --fail-above 1% --member '[12].out' old new.tar
}

@test "what a reader only warns of fails the gate, also through a table that has its meta view" {
    lines 'creator: xdebug 3' 'events: Time' fn=f '1 100' 'summary: 100' >old
    sed '$d' old >no-summary
    lines 'events: Time' 'summary: 1000' fn=f '1 100' >short
    cg-sort --quiet -v functions,meta no-summary >saved
    for new in no-summary short saved; do
        fails 1 'not whole' prof-diff --quiet --fail-above 1% old "$new"
        prof-diff old "$new"
    done
}

@test "shares have no total to gate on, but each of them can be tested" {
    printf 'cycles_pct\tfunction\n60\tf\n40\tg\n' >old && printf 'cycles_pct\tfunction\n70\tf\n30\tg\n' >new
    fails 1 'cycles_pct is a share' prof-diff --fail-above 1% old new
    fails 3 'from 60 to 70' prof-diff --fail-above 1% --each old new
    fails 3 'from 60 to 70' prof-diff --fail-above 1% -m f old new
}

@test "--each tests a cycle as a whole, even where a filter names one member" {
    cycle() {
        calls "$1" fn=main '1 10' cfn=even 'calls=1 2' "1 $((50 + $2))" fn=even '2 50' cfn=odd 'calls=5 3' '2 200' \
            fn=odd "3 $2" cfn=even 'calls=4 2' '3 160'
    }
    cycle old 40 && cycle new 60
    prof-diff --strict --each --cost incl_Ir --fail-above 2% old old
    prof-diff --strict --each --cost incl_Ir --fail-above 2% -v calls old old
    fails 3 'even / its whole cycle grew from 90 to 110' prof-diff --each --cost incl_Ir --fail-above 2% -m even old new
    cg-sort --inclusive -o saved old
    fails 1 '--exclude' prof-diff --each --cost incl_Ir --fail-above 2% saved old
}

@test "--each tests namesakes one by one, in builds from different folders" {
    calls old fl=/a/x.c fn=init '1 100' fl=/a/y.c fn=init '1 1000'
    calls new fl=/b/x.c fn=init '1 150' fl=/b/y.c fn=init '1 900'
    fails 3 'incl_Ir of init grew from 100 to 150' prof-diff --each --cost incl_Ir --fail-above 10% old new
    prof-diff --each --cost incl_Ir --fail-above 50% old new
}

@test "a file is each line's, and against a saved table each function's" {
    inlined() {
        calls "$1" fl=string.h fn=sum '9 10' fi=app.cc "20 $2" fl=app.cc fn=main '30 500'
    }
    inlined old 1000 && inlined new 2000
    fails 3 'from 1,500 to 2,500' prof-diff -w file=app.cc --fail-above 2% old new
    same "$(prof-diff -v lines old new | pick delta function file line)" '1000|sum|app.cc|20'
    cg-sort -o saved old
    is_empty "$(prof-diff -H --by file saved old)$(prof-diff -H --by file old saved)"
    warns 'leaves out 2000 Ir' prof-diff -w file=app.cc saved new
    warns 'leaves out 1000 Ir' cg-sort -w file=app.cc old
    cg-sort --strict -w file=string.h --by function old
}

@test "patterns see the new names" {
    calls old 'fn=int leaf<int>(int)' '1 1000' fn=main '2 100' && sed 's/1000/2000/' old >new
    cg-sort -o old.tsv old && cg-sort -o new.tsv new
    for kind in '' .tsv; do
        fails 3 'from 1,000 to 2,000' prof-diff --short-names -m '^leaf$' --fail-above 10% "old$kind" "new$kind"
    done
}
