#!/usr/bin/env bats
# Every parser of tests/fuzz/targets, under every fault of tests/sweep.c. `make faults` cuts each
# sample at every byte; plain `make check` at about 100 places.
# shellcheck disable=SC2317 # each_sample calls the actions
load ../helpers

# each_sample ACTION: calls it for each seed of each target, with a copy in $sample, the target's
# name in $name and its command line in $command.
each_sample() {
    local name tool seeds arguments seed command sample=$PWD/sample
    while read -r name tool seeds arguments; do
        read -ra command <<<"$tool ${arguments//@@/$sample}"
        for seed in $(cd "$FIXTURES" && for glob in ${seeds//,/ }; do echo "$glob"; done); do
            zstd -dcfq "$FIXTURES/$seed" >"$sample"
            echo "$name: $seed"
            "$1" </dev/null
        done
    done < <(grep '^[a-z]' "$ROOT/tests/fuzz/targets")
}

# sweep MODE: adds its number of runs to the file "runs".
sweep() {
    local size step=1
    [ -z "${SANITIZED-}" ] || skip 'a sanitizer replaces the same functions'
    size=$(wc -c <"$sample")
    [ -n "${EVERY_BYTE-}" ] || step=$((size / 100 + 1))
    (cd "$FIXTURES" &&
        SWEEP=$1 SWEEP_FILE=$sample SWEEP_STEP=$step LD_PRELOAD=$BUILD/sweep.so exec "${command[@]}") | tee -a runs
}

# once_per_target MODE: `make faults` takes every sample.
once_per_target() {
    [ -e "done-$name" ] || sweep "$1"
    [ -n "${EVERY_BYTE-}" ] || touch "done-$name"
}

report_runs() {
    awk '{ runs += $1 } END { print "# " runs " runs"; exit !runs }' runs >&3
}

@test "any one allocation of our own may fail" {
    action() { once_per_target allocation; }
    each_sample action
    report_runs
}

@test "any one read or write may fail, in a compressed file too" {
    action() {
        sweep read
        sweep write
        xz -0 "$sample" && mv "$sample.xz" "$sample"
        sweep read
    }
    each_sample action
    report_runs
}

@test "input that arrives a byte at a time gives the same output" {
    action() {
        sweep trickle
        gzip "$sample" && mv "$sample.gz" "$sample"
        sweep trickle
    }
    each_sample action
    report_runs
}

@test "a sample may be cut anywhere" {
    action() { sweep cut; }
    each_sample action
    report_runs
}

@test "a compressed sample that is cut anywhere is an error" {
    action() {
        compressors=(zstd gzip zstd gzip xz bzip2)
        ${compressors[count++ % 6]} <"$sample" >packed && mv packed "$sample"
        sweep cut-framed
    }
    each_sample action
    report_runs
}

@test "the fuzzers' findings stay mended" {
    # Memcheck sees the use of what was never set, which the sanitizers do not.
    [ -n "${SANITIZED-}" ] || checker=(valgrind -q --error-exitcode=99)
    for finding in "$ROOT"/tests/fuzz/findings/*; do
        echo "$finding"
        read -r _ tool _ arguments < <(awk -v file="${finding##*/}" \
            'index(file, $1 "-") == 1 && length($1) > longest { longest = length($1); line = $0 } END { print line }' \
            "$ROOT/tests/fuzz/targets")
        read -ra command <<<"$tool ${arguments//@@/$finding}"
        (cd "$FIXTURES" && "${checker[@]}" "${command[@]}" >"$BATS_TEST_TMPDIR/said" 2>&1) || same $? 1
        [ -s said ]
    done
}
