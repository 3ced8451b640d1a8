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
