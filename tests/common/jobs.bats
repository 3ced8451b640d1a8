#!/usr/bin/env bats
# -j changes the time and nothing else. `make race` runs these under ThreadSanitizer.
load ../helpers

# for_any_jobs COMMAND...: its output, messages and status are the same for every -j.
for_any_jobs() {
    local jobs
    for jobs in 1 2 3 9; do
        "$@" -j $jobs >"out$jobs" 2>"err$jobs" || echo "status $?" >>"err$jobs"
        cmp out1 "out$jobs"
        diff err1 "err$jobs"
    done
    [ -s out1 ]
}

mixed_folder() {
    mkdir runs
    for seed in {10..49}; do
        "$FIXTURES/massif/generate.sh" "$seed" $((seed % 7 ? 9 : 700)) >profile
        case $((seed % 5)) in
        0) gzip -1 <profile ;;
        1) zstd <profile ;;
        2) head -c 2000 profile ;;
        3) echo prose ;;
        *) cat profile ;;
        esac >"runs/$seed"
    done
}

@test "a folder, its files and an archive of it give the same rows and messages" {
    mixed_folder
    tar -cf runs.tar runs
    zstd -q runs.tar
    for_any_jobs massif-cat -v tree,functions --snapshot all -m 'f[12]' runs
    contains "$(cat err1)" 'status 1'
    for_any_jobs massif-cat -v stacks -n 40 runs/* missing runs.tar
    for_any_jobs massif-cat --report runs.tar
    for_any_jobs massif-cat --format table runs.tar.zst
}

@test "one large compressed input is read ahead, to its end or to its damage" {
    "$FIXTURES/massif/generate.sh" 3 9000 | zstd -1 >large
    for_any_jobs massif-cat -v tree large
    head -c -5000 large >short
    for_any_jobs massif-cat -v tree short
    contains "$(cat err1)" 'zstd data is cut off'
    head -c 30000000 /dev/zero | zstd >zeros
    for_any_jobs massif-cat large zeros
}

@test "every reader gives the same for any -j, over all kinds of input at once" {
    for tool in $(readers); do
        for_any_jobs "$tool" -v functions,meta "$FIXTURES" "$FIXTURES"
    done
}

# large_callgrind: a few MB in two parts that differ in their columns, with every shape of cost line.
# What each function costs goes to the file `wanted`.
large_callgrind() {
    awk 'BEGIN {
        split("+3 -12 * 0x4f10 77", position, " ")
        for (part = 1; part <= 2; part++) {
            printf "part: %d\npositions: %s\nevents: Ir\n", part, part == 1 ? "instr line" : "line"
            for (i = 0; i < 300000; i++) {
                where = position[1 + int(rand() * 5)] (part == 1 ? " " position[1 + int(rand() * 5)] : "")
                cost = int(10 ^ (rand() ^ 4 * 9))
                kind = i ? rand() : 0
                if (kind < 0.02) print "fn=" (name = "f" int(rand() * 50))
                else if (kind < 0.05) printf "cfn=g\ncalls=1 1\n%s %d\n", where, cost
                else if (kind < 0.1) printf "jcnd=1/2 %s\n%s \n", where, where
                else { printf "%s %d\n", where, cost; sum[name] += cost }
            }
        }
        for (name in sum) printf "%s|%.0f\n", name, sum[name] >"wanted"
    }'
}

@test "one large file is split among threads, with the same sums and the same line numbers" {
    large_callgrind >large.out
    sed -e '250000s/.*/+1 +1 12x/' -e '600000s/.*/1 2 3 4/' large.out >damaged.out
    for jobs in 1 2; do
        same "$(cg-sort -j $jobs --by function large.out | pick function Ir | sort)" "$(sort wanted)"
        run -1 cg-sort -j $jobs -n 0 damaged.out
        same "$(grep -o 'damaged.out:[0-9]\+' <<<"$output")" "$(lines damaged.out:{250000,600000})"
    done
}
