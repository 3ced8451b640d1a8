#!/usr/bin/env bash
# run.sh BUILD SECONDS NAME: fuzzes one target, going on from the corpus that earlier runs left.
set -euo pipefail
build=$1 seconds=$2 name=$3
tests=$(cd "$(dirname "$0")/.." && pwd)
work=$build/$name

read -r _ tool seeds arguments < <(grep "^$name " "$tests/fuzz/targets")
mkdir -p "$work/corpus"
cd "$tests/fixtures"
for seed in ${seeds//,/ } "$tests/fuzz/findings/$name"-*; do
    [ ! -f "$seed" ] || zstd -dcfq "$seed" >"$work/corpus/seed-${seed##*/}"
done

# Quick inputs are preferred, and allocations keep no stack: run a finding again to see those.
ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=32 FUZZ_ARGUMENTS="$tool $arguments" \
    "$build/fuzzers/fuzz-$tool" "$work/corpus" -artifact_prefix="$work/" -max_total_time="$seconds" \
    -max_len=12288 -entropic_scale_per_exec_time=1 -timeout=20 -close_fd_mask=2 -print_final_stats=1 \
    2>"$work/log" || {
    grep -v '^#[0-9]*[[:space:]][A-Za-z]* *cov:' "$work/log" | tail -n 60
    exit 1
}
echo "$name: $(grep '^Done' "$work/log"), no finding"
