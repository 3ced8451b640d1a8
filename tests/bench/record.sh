#!/usr/bin/env bash
# Records the benchmark's inputs into the current folder; files that exist are kept. The real
# profilers run on Python and on generated programs. The trace, the HotSpot log, perf.txt and the
# table are synthetic. `trace` must be on the PATH.
set -euo pipefail
here=$(dirname "$0")
export PYTHONMALLOC=malloc PYTHONHASHSEED=0

massif() {
    valgrind -q --tool=massif --detailed-freq=1 --max-snapshots=50 --threshold=0 --depth=60 \
        --massif-out-file="$1" /usr/bin/python3 -S -c pass
}

# callgrind [OPTION]... FILE
callgrind() {
    valgrind -q --tool=callgrind "${@:1:$#-1}" --callgrind-out-file="${!#}" /usr/bin/python3 -S -c '
import ast, csv, decimal, json, pickle, re, zlib
compile(ast.unparse(ast.parse(open(csv.__file__).read())), "x", "exec")
pickle.loads(pickle.dumps(json.loads(json.dumps({str(i): [i, i / 3] for i in range(300)}))))
decimal.Decimal(2).sqrt().exp()
re.findall(r"\w+", open(ast.__file__).read()[:20000])'
}

# 30,000 functions in 1,000 files, with 13 events.
cachegrind() {
    awk 'BEGIN {
        srand(1)
        print "volatile long sink[8];"
        for (i = 0; i < 30000; i++) {
            printf "#line %d \"src/module_%03d/unit_%04d.c\"\n", i % 30 * 60 + 1, i / 600, i / 30
            printf "void module_%03d_process_item_%05d(void) {\n", i / 600, i
            for (lines = 3 + int(rand() * 51); lines > 0; lines--)
                printf "sink[%d] = %s;\n", rand() * 8, rand() < 0.5 ? "1" : "sink[0]"
            print "}"
        }
        print "int main(void) {"
        for (i = 0; i < 30000; i++)
            printf "for (int n = %d; n; n--) module_%03d_process_item_%05d();\n", i % 97 ? 1 : 41, i / 600, i
        print "}"
    }' | cc -O0 -g1 -xc - -o wide
    valgrind -q --tool=cachegrind --cache-sim=yes --branch-sim=yes --cachegrind-out-file="$1" ./wide 2>/dev/null
    rm wide
}

# 20,000 functions in 40 layers, with about 300,000 arcs and rings inside the layers. Leaves prog
# and gmon.out too. The padding is there because glibc sizes its table of arcs by the text.
gprof_report() {
    awk 'BEGIN {
        srand(1)
        count = 20000; width = 500
        print "volatile unsigned sink; static unsigned short seen[" count "];"
        for (i = 0; i < count; i++) printf "void layer%d_step_%d(void);\n", i / width, i
        for (i = 0; i < count; i++) {
            spins = 60 / (rand() + 0.0004)
            printf "void layer%d_step_%d(void) { for (unsigned k = 0; k < %d; k++) sink += k;", i / width, i, spins
            printf " if (seen[%d] > %d) return; seen[%d]++;", i, rand() * 12, i
            first = (int(i / width) + 1) * width
            span = count - first < 4 * width ? count - first : 4 * width
            for (k = 0; span && k < 15; k++) call(first + int(rand() * span))
            if (i % width < 24) call(i % 6 == 5 || i % width == 23 ? i - i % width % 6 : i + 1)
            if (rand() < 0.02) call(i)
            print " }"
        }
        printf "static void (*const all[])(void) = {"
        for (i = 0; i < count; i++) printf "layer%d_step_%d,", i / width, i
        print "};"
        print "int main(void) { for (int i = 0; i < " count "; i++) if (i < " width " || !seen[i]) all[i](); }"
        print "__asm__(\".text\\n.globl padding\\n.type padding,@function\\npadding: .skip 8000000\");"
    }
    function call(callee) { printf " layer%d_step_%d();", callee / width, callee }' | cc -O0 -pg -xc - -o prog
    ./prog
    gprof -b prog gmon.out >"$1"
}

# A program of 20,000 functions under Cachegrind, ten times. Their work varies by 5% from run to
# run, and in the last five runs one of them does twice as much.
nightly_runs() {
    awk 'BEGIN {
        print "#include <stdlib.h>\nvolatile long sink; static int is_slow;"
        for (i = 0; i < 20000; i++)
            printf "void step_%d(int n) { for (n *= %s; n > 0; n--) sink++; }\n", i, i == 7 ? "2000 << is_slow" : 1
        printf "static void (*const all[])(int) = {"
        for (i = 0; i < 20000; i++) printf "step_%d,", i
        print "};\nint main(int argc, char **argv) { srand(atoi(argv[1])); is_slow = atoi(argv[1]) >= 5;"
        print "for (int i = 0; i < 20000; i++) all[i](95 + rand() % 11); }"
    }' | cc -O0 -g1 -xc - -o nightly
    mkdir "$1"
    for run in {0..9}; do
        valgrind -q --tool=cachegrind --cache-sim=no --cachegrind-out-file="$1/$run" ./nightly "$run" 2>/dev/null
    done
    rm nightly
}

# nights COUNT FILE: each night is one of those runs, and from night 200 on a slow one.
nights() {
    mkdir nights
    RANDOM=1
    for night in $(seq "$1"); do ln "nightly-runs/$((RANDOM % 5 + (night >= 200) * 5))" "nights/$night.out"; done
    tar --hard-dereference -c nights | zstd -q >"$2"
    rm -r nights
}

sums_in_awk() {
    cat >"$1" <<'AWK'
BEGIN { FS = "\t" }
NR > 1 { a[$3] += $1; b[$3] += $2 }
END { for (f in a) printf "%.0f\t%.0f\t%s\n", a[f], b[f], f }
AWK
}

table() {
    awk -v rows="$1" 'BEGIN {
        srand(1)
        print "Ir\tDr\tfunction\tfile\tsource"
        for (i = 0; i < rows; i++) {
            n = int(rand() ^ 2 * 20000)
            printf "%d\t%d\tmodule_%d::process_item_%d\tsrc/unit_%d.c\truns/%d.out\n",
                rand() ^ 4 * 100000, rand() * 1000, n / 400, n, n / 20, i / 10000
        }
    }' >"$2"
}

hotspot() {
    "$here/hotspot-log.sh" "$1" "$2" "${2%.part}.samples"
}

# perf_script BYTES FOLDED FILE
perf_script() {
    "$here/perf-script.sh" "$1" "$2" >"$3"
}

pprof() {
    prof-export --to pprof stacks.folded >"$1"
}

# Where perf may not record, the file is empty.
perf_data() {
    perf record -q -N -g -F 10000 -o "$1" /usr/bin/python3 -S -c '
import ast, inspect, time
while time.process_time() < 10: compile(ast.unparse(ast.parse(inspect.getsource(inspect))), "x", "exec")' || : >"$1"
}

method_trace() {
    trace "$1" >"$2"
}

tenfold() {
    for _ in {1..10}; do cat "$1"; done >"$2"
}

# A thousand compressed profiles of about 1 MB each.
folder() {
    mkdir "$1"
    "$here/../fixtures/massif/generate.sh" 1 1000 | zstd -q >"$1/1.zst"
    for n in {2..1000}; do cp "$1/1.zst" "$1/$n.zst"; done
}

compressed() {
    zstd -qc "$1" >"$2"
}

copy() {
    cp "$here/../fixtures/$1" "$2"
}

# input NAME COMMAND...: the command gets the name to write to as its last argument.
input() {
    [ ! -e "$1" ] || return 0
    echo "recording $1"
    rm -rf "$1.part"
    "${@:2}" "$1.part"
    mv "$1.part" "$1"
}

input massif.out massif
input callgrind.out callgrind --dump-instr=yes --collect-jumps=yes --separate-callers=6
input plain.callgrind callgrind
input callgrind.out.zst compressed callgrind.out
input cachegrind.out cachegrind
input gprof.txt gprof_report
input app.trace method_trace 5000000
input hotspot.log hotspot 200
input rows.tsv table 10000000
input runs folder
input sums.awk sums_in_awk
input nightly-runs nightly_runs
input nights.tar.zst nights 365
input perf.txt perf_script 150000000 stacks.folded
input stacks.pprof pprof
input perf.data perf_data
input small.tsv copy export/stacks.tsv

input massif-10x.out tenfold massif.out
input callgrind-10x.out tenfold callgrind.out
input gprof-10x.txt tenfold gprof.txt
input app-10x.trace method_trace 50000000
input hotspot-tenth.log hotspot 20
input rows-tenth.tsv table 1000000
input perf-tenth.txt perf_script 15000000 /dev/null
input nights-tenth.tar.zst nights 36
