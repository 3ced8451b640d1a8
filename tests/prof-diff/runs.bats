#!/usr/bin/env bats
# --runs, and the verdict above the table.
load ../helpers
load ../runs

# enumerated OLD NEW: the two-sided p-value of two lists, from every way of dealing their values.
enumerated() {
    awk -v old="$1" -v new="$2" '
        function deal(at, left, sum) {
            if (!left) { ways++; below += sum <= seen; above += sum >= seen; return }
            for (; at + left - 1 <= count; at++) deal(at + 1, left - 1, sum + rank[at])
        }
        BEGIN {
            size = split(old, value, " ")
            count = split(old " " new, value, " ")
            for (i = 1; i <= count; i++)
                for (j = 1; j <= count; j++) rank[i] += (value[j] < value[i]) + (value[j] <= value[i])
            for (i = 1; i <= size; i++) seen += rank[i]
            deal(1, size, 0)
            p = 2 * (below < above ? below : above) / ways
            printf "%.4g\n", p < 1 ? p : 1
        }'
}

# p_value OLD NEW: ours.
p_value() {
    rm -rf old new
    # shellcheck disable=SC2086 # lists of costs
    runs old f $1 && runs new f $2
    prof-diff --runs old new | awk -F'\t' '$7 == "(all)" { printf "%.4g\n", $6 }'
}

@test "medians, spread and the p-value, for each row and the total" {
    runs old f 100 102 98 101 99 && runs old same 50 50 50 50 50
    runs new f 110 112 108 111 && runs new same 50 50 50 50 && runs new fresh 0 7 9 9
    same "$(prof-diff --runs old new | pick delta old new change_pct spread_pct p_value function)" \
        "$(lines '18|150|168|12.00|2.38|0.01587|(all)' '10.5|100.0|110.5|10.50|2.00|0.01587|f' '8|0|8||46.88|0.09524|fresh')"
}

@test "p-values are those of enumeration, with ties and unequal sides" {
    while IFS=, read -r old new; do
        same "$(p_value "$old" "$new")" "$(enumerated "$old" "$new")"
    done <<'END'
1 2 3 4 5,6 7 8 9 10
1 3 5 7 9 11,2 8 10 12 13 14 15
5 5 5 5,6 6 6 6
1 1 2 2 3,2 3 3 4 4 4 5
9 9 9 8 7 7,7 7 1
4 4 4,4 4 4 4
3,5
END
}

@test "large samples go by the normal distribution, corrected for ties and continuity" {
    same "$(p_value "$(seq 1 2 120)" "$(seq 22 2 140)")" 0.002567
    same "$(p_value "$(seq 1 30)" "$(seq 9 38)")" 0.00215
}

@test "the gate needs growth that is both above the limit and significant" {
    runs old f 100 102 98 101 99 && runs slow f 110 112 108 111 109 && runs noisy f 80 130 104 95 120
    fails 3 'median total Ir grew from 100 to 110' prof-diff --runs --fail-above 2% old slow
    fails 3 'median Ir of f grew' prof-diff --runs --each --fail-above 50% --fail-above 9 old slow
    prof-diff --runs --fail-above 10% old slow
    prof-diff --runs --fail-above 2% slow old
    prof-diff --runs --fail-above 2% old noisy
    prof-diff --runs --each --normalize --fail-above 2% old slow
    cg-sort --by function,source -o saved old
    fails 3 'from 100 to 110' prof-diff --runs --fail-above 2% saved slow
}

@test "too few runs are status 1, and --each allows for the rows that it tests" {
    runs old f 1000 1001 1002 1003 && runs new f 2000 2001 2002 2003 && runs few f 1 2
    fails 1 'the gate needs 4 on each side' prof-diff --runs --fail-above 2% old few
    fails 1 '--runs' prof-diff --fail-above 2% old few
    runs old small 2 2 2 2 && runs new small 9 9 9 9
    fails 3 'Ir of f grew' prof-diff --runs --each --fail-above 2% old new
    fails 1 'among 2 rows; the gate needs 5 on each side' prof-diff --runs --each --min-delta 1 --fail-above 2% old new
}

@test "a new function is tested, though most runs lack it" {
    runs old f 50 50 50 50 50 50 50 50 && runs new f 50 50 50 50 50 && runs new fresh 20 21 22 23 24
    fails 3 'of fresh grew from 0 to 22' prof-diff --runs --each --fail-above 2% old new
}

@test "a gate passes only on what it measured" {
    runs old f 100 101 102 103 104 && cp -r old new
    lines 'events: Ir' 'summary: 100' fn=f '1 40' >new/6.out
    fails 1 'new/6.out: left out' prof-diff --runs --fail-above 2% --format markdown old new
    contains "$(head -n 1 stdout)" '**Gate undecided:**'
    fails 1 'its median Ir is 0' prof-diff --runs --fail-above 2% -m nothing old old
    fails 1 'no total for the gate' prof-diff --runs --fail-above 2% --cost incl_Ir old old
    for n in $(seq 101); do runs flat "f$n" 5 5 5 5 5; done
    fails 1 'none to test' prof-diff --runs --each --fail-above 2% flat flat
    mkdir heaps && cp "$FIXTURES/massif/indexer.out" heaps
    fails 1 'no cost Ir' prof-diff --runs old heaps
}

@test "heaps are gated on their true totals" {
    for side in old:1200 new:5000; do
        mkdir "${side%:*}"
        for n in 1 2 3 4 5; do
            lines 'desc: (none)' 'cmd: p' 'time_unit: i' snapshot=0 time=0 mem_heap_B=900 mem_heap_extra_B=0 mem_stacks_B=0 \
                heap_tree=detailed 'n1: 900 (heap allocation functions) malloc' ' n0: 900 0x1: f (p.c:3)' \
                snapshot=1 time=1 "mem_heap_B=${side#*:}" mem_heap_extra_B=0 mem_stacks_B=0 heap_tree=empty >"${side%:*}/$n"
        done
    done
    fails 3 'from 1,200 to 5,000' prof-diff --runs --fail-above 2% old new
    fails 1 'in a snapshot without a tree' prof-diff --runs --each --fail-above 2% old new
    prof-diff --runs --each --fail-above 2% old old
}

@test "at 5% noise, at most 5 of 100 equal pairs fail, and at least 95 with a function 25% slower" {
    ordinary_build_only
    caught=0 false=0
    for seed in $(seq 100); do
        noisy_runs "$seed" 10 >old && noisy_runs $((1000 + seed)) 10 >equal && noisy_runs $((2000 + seed)) 10 1 >slower
        prof-diff --runs --each --fail-above 2% old equal &>/dev/null || false=$((false + 1))
        prof-diff --runs --each --fail-above 2% old slower &>/dev/null || caught=$((caught + ($? == 3)))
    done
    echo "$caught caught, $false false"
    ((caught >= 95 && false <= 5))
}

@test "the verdict comes first, and the rows at fault are marked" {
    runs old 'v<int>' 1000 && runs old fine 9000 && runs new 'v<int>' 1500 && runs new fine 9010
    fails 3 '' prof-diff --each --fail-above 5% --format table old new
    same "$(head -n 1 stdout)" 'Gate failed: Ir of v<int> grew from 1,000 to 1,500, +500 (+50.00%), above the limit of 5%'
    same "$(awk '/^! +\+/ { print $NF }' stdout)" 'v<int>'
    fails 3 '' prof-diff --fail-above 4% --format markdown old new
    contains "$(head -n 1 stdout)" '**Gate failed:** total Ir grew'
    same "$(grep -c '^| \*\*!\*\* 500 ' stdout) $(grep -c '^| 10 ' stdout)" '1 1'
    prof-diff --fail-above 9% --format markdown old new >passed
    same "$(head -n 1 passed)" '**Gate passed:** total Ir did not grow by more than 9%'
    same "$(grep -cF '**!**' passed || true)" 0
    fails 3 '' prof-diff --each --fail-above 5% old new
    same_rows stdout <(prof-diff old new)
}
