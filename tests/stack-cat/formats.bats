#!/usr/bin/env bats
# The formats other than perf's, and how all are told apart.
load ../helpers
load helpers

# pprof TEXT: a profile from the text form of its protocol buffer.
pprof() {
    cat >profile.proto <<'END'
syntax = "proto2";
message Type { optional int64 type = 1; optional int64 unit = 2; }
message Label { optional int64 key = 1; optional int64 str = 2; optional int64 num = 3; }
message Sample { repeated uint64 at = 1 [packed = true]; repeated int64 value = 2; repeated Label label = 3; }
message Line { optional uint64 function = 1; }
message Location { optional uint64 id = 1; optional uint64 address = 3; repeated Line line = 4; }
message Function { optional uint64 id = 1; optional int64 name = 2; }
message Profile {
    repeated Type type = 1; repeated Sample sample = 2; repeated Location location = 4; repeated Function function = 5;
    repeated string text = 6; optional int64 drop = 7; optional int64 keep = 8; optional int64 default = 14;
}
END
    protoc --encode=Profile profile.proto <<END
text: ["", "alloc_space", "bytes", "objects", "count", "main", "new(int)", "brk", "thread_name", "pool", "thread_id", "new|brk", "("]
type { type: 1 unit: 2 } type { type: 3 unit: 4 }
function { id: 10 name: 5 } function { id: 20 name: 6 } function { id: 30 name: 7 }
location { id: 9000000000 line { function: 20 } line { function: 10 } } location { id: 2 line { function: 30 } }
location { id: 3 address: 4660 }
$1
END
}

@test "folded: recursion counts once in functions and calls" {
    lines 'main;parse;lex 30' 'main;parse;parse;parse;lex 20' 'main;parse 10' 'main;emit;lex 35' 'main 5' 'main;parse 1' >folded
    same "$(stack-cat folded | pick samples incl_samples function)" "$(lines '85|85|lex' '11|61|parse' '5|101|main' '0|35|emit')"
    same "$(stack-cat -v calls -w caller=parse folded | pick incl_samples callee)" "$(lines '50|lex' '20|parse')"
    same "$(stacks --max-depth 2 --min-share 40 folded)" "$(lines '11|main;parse' '35|main;(other)' '50|main;parse;(other)' '5|main')"
    same "$(stack-cat --mod-funcname 's/emit|parse/pass/' -m pass folded | pick incl_samples)" 96
}

@test "folded: names and counts as collapsers write them" {
    lines '# interval: 100' 'a;[T 1' 'a;[T; 2];b 2' '' 'a;thread 7 0.25' ' 4' 'a;x\x3by 1e+01' 'a;f (f.py:8) 0.30000000000000004' >folded
    same "$(stacks folded)" "$(lines '0.25|a;thread 7' '0.30|a;f (f.py:8)' '1.00|a;[T' '10.00|a;x\x3by' '2.00|a;[T\x3b 2];b' '4.00|(other)')"
    same "$(stack-cat -v lines -m py folded | pick file line)" 'f.py|8'
    same "$(stack-cat -v threads folded | total)" 17.55
    same "$(printf 'a;b\t3\r\na;c\t4' | stacks)" "$(lines '3|a;b' '4|a;c')"
    same "$(lines 'a;b 1 2' 'a;thread 7 3 4' | stack-cat -v stacks | pick samples old_samples stack)" "$(lines '2|1|a;b' '4|3|a;thread 7')"
    fails 1 '-:2: expected frames, a space and a count' stack-cat < <(lines 'a;b 1' 'a;c' 'a;d 2')
    same "$(total <stdout)" 3
    fails 1 'limit of 100,000' stack-cat <(seq -s';' -f 'f%g' 100001 | sed 's/$/ 1/')
}

@test "folded: a consumer gets the stacks that anyone else does" {
    lines 'a;b;c 1' 'a;b;cd 2' 'a;b; c 3' 'a;b;c;e 0.5' 'a;b\x3bc 4' 'a;b;;c 5' 'a;b; 6' ';a 7' ' 8' 'a;b;c 9' 'z 0' $'a;\303\251 1' $'a;\303\250 1' >folded
    for option in --quiet --hide=b --focus=b --max-depth=2 --min-share=20 --mod-funcname=s/c/b/; do
        stack-cat -v stacks "$option" folded | prof-export --to folded >wanted
        prof-export --to folded "$option" folded | same_rows wanted -
    done
    contains "$(prof-export --to folded folded)" $'\na;b;c 10.0\n'
    fails 1 overflows prof-export --to folded <(printf 'a;b %s\n' 9223372036854775807 1)
    same "$(seq -f 'main;f%g 2' 60 | cat - <(echo '# Overhead  Symbol'; echo '# ......') | stack-cat | total)" 120
}

@test "bpftrace: two stacks, other keys and several maps" {
    same "$(stack-cat --strict -v stacks "$STACKS/written.bpftrace" | pick samples stack thread | sort)" \
        "$(lines '10|main;hash|worker' '1|(other)|server' '25|0x401a14;hash|server' '4|main;hash;do_fault;copy_page|server')"
    lines '@bytes[' $'\t4010 f+4 (/p)' ']: 64' '@calls[' '    g+1' ']: 2' '@sizes[' '    g+1' ']:' '[2, 4)  1 |@@|' >maps
    warns 'no sum' stack-cat maps
    same "$(pick bytes calls function object <stdout)" "$(lines '64|0|f|/p' '0|2|g|')"
    fails 1 'cut off' stack-cat <(head -n -1 "$STACKS/written.bpftrace")
    same "$(total <stdout)" 15
}

@test "DTrace: the value ends an entry, not an empty line" {
    same "$(stacks --strict "$STACKS/written.dtrace")" \
        "$(lines '2|(other)' '30|0x7fff1000;0x4010f0;hash(char const*, int)' '8|main;hash(char const*, int);trap;copy_page')"
    same "$(stack-cat -m copy "$STACKS/written.dtrace" | pick object)" unix
    # shellcheck disable=SC2016 # DTrace's backquote
    lines 'dtrace: 5 aggregation drops on CPU 1' '' '  bash' '    libc`read+0x1' '      3' >keyed
    same "$(stack-cat --quiet -v threads keyed | pick samples thread)" '3|bash'
    is_incomplete keyed
    fails 1 'cut off' stack-cat <(head -n -1 "$STACKS/written.dtrace")
    same "$(total <stdout)" 10
}

@test "DTrace: recognised when every stack ends in a bare address" {
    # shellcheck disable=SC2016 # DTrace's backquote
    lines '' '  a.out`work+0x1' '  a.out`main+0x2' '  0x4005d0' '    7' >unnamed
    same "$(stacks --strict unnamed)" '7|0x4005d0;main;work'
}

@test "pprof: Go's profile agrees with pprof -top" {
    same "$(header -v calls "$STACKS/server.pprof")" 'incl_cpu_ns incl_samples caller callee source'
    same_rows <(awk '{ printf "%d|%d|%s\n", $1, $4, $6 }' "$STACKS/server.top" | sort) \
        <(stack-cat --strict "$STACKS/server.pprof" | pick cpu_ns incl_cpu_ns function | sort)
    same "$(stack-cat -v lines -m mix "$STACKS/server.pprof" | pick file line)" './server.go|10'
}

@test "pprof: the default type, signs, labels and frames to drop" {
    samples='sample { at: [2, 9000000000] value: [64, 1] label { key: 8 str: 9 } label { key: 10 num: 7 } }
        sample { at: [3, 2] value: [-8, 2] } sample { value: [1, 4] }'
    same "$(pprof "$samples" | stack-cat -v stacks | pick objects alloc_space_bytes stack thread | sort)" \
        "$(lines '1|64|main;new(int);brk|pool' '2|-8|brk;0x1234|' '4|1|(other)|')"
    same "$(pprof "$samples default: 1" | stack-cat -H -v threads --thread pool | cut -f1-4)" $'64\t1\t7\tpool'
    same "$(pprof "$samples drop: 11" | stacks)" "$(lines '1|main' '2|brk;0x1234' '4|(other)')"
    same "$(pprof "$samples drop: 11 keep: 7" | stacks | head -n 1)" '1|main'
    warns 'not valid' stack-cat <(pprof "$samples drop: 12")
}

@test "pprof: damage is named, and whole samples are kept" {
    good='sample { at: 2 value: [1, 2] }'
    fails 1 'a location is missing' stack-cat <(pprof "sample { at: 4 value: [1, 5] } $good")
    same "$(total <stdout)" 2
    fails 1 'not have one value for each type' stack-cat <(pprof "sample { at: 2 value: 1 } $good")
    fails 1 'joined with cat' stack-cat <(cat "$STACKS/server.pprof" "$STACKS/server.pprof")
    fails 1 'damaged or cut off' stack-cat <(gzip -d <"$STACKS/server.pprof" | head -c -3)
}

@test "V8: samples count, not hitCount" {
    profile=$STACKS/server.cpuprofile
    for view in functions lines; do
        same "$(stack-cat --strict -v $view "$profile" | total)" "$(jq '.samples | length' "$profile")"
    done
    same "$(stack-cat -m '^hash$' "$profile" | pick samples file)" "$(jq '[.nodes[] | select(.callFrame.functionName == "hash").id] as $ids |
        [.samples[] | select(IN($ids[]))] | length' "$profile")|/opt/demo/server.js"
    contains "$(stacks "$profile")" 'anonymous@server.js:3:25;parse;parse'
    same "$(stack-cat --time 50ms, "$profile" | total)" \
        "$(jq '[foreach .timeDeltas[] as $delta (0; . + $delta) | select(. >= 50000)] | length' "$profile")"
}

@test "V8: the old form, ticks by line, and a broken tree" {
    echo '{"head": {"functionName": "(root)", "id": 1, "children": [{"functionName": "f", "id": 7, "hitCount": 8, "url": "a.js",
        "positionTicks": [{"line": 3, "ticks": 3}, {"line": 5, "ticks": 1}]}]}}' >old
    same "$(stack-cat -v lines old | pick samples line)" "$(lines '6|3' '2|5')"
    node='{"id": 1, "callFrame": {"functionName": "f"}'
    fails 1 'sample 2 is of a node that is missing' stack-cat <<<"{\"nodes\": [$node}], \"samples\": [1, 2]}"
    same "$(total <stdout)" 1
    fails 1 'its own caller' stack-cat <<<"{\"nodes\": [$node, \"parent\": 1}], \"samples\": [1]}"
}

@test "speedscope: samples, events and units" {
    file=$STACKS/written.speedscope
    same "$(stack-cat --strict "$file" | pick seconds bytes incl_seconds function file)" \
        "$(lines '3.20|64|3.20|hash|lib.py' '1.10|0|3.30|parse|' '1.00|0|1.30|main|app.py' '0.05|0|0.05|(other)|')"
    same "$(stack-cat -v threads "$file" | pick seconds thread)" "$(lines '4.00|worker' '1.35|main' '0.00|heap')"
    fails 1 'profile 2, item 3: an event closes' stack-cat <(sed 's/2, "at": 3.5/1, "at": 3.5/' "$file")
    fails 1 'never closed' stack-cat <(sed 's/"C", "frame": 2, "at": 9/"O", "frame": 2, "at": 9/' "$file")
    fails 1 'earlier than' stack-cat <(sed 's/3\.5/0.5/' "$file")
    fails 1 'not in the table' stack-cat <(sed 's/\[0, 2\]/[3]/' "$file")
    fails 1 'no weight' stack-cat <(sed 's/\[64\]/[]/' "$file")
}

@test "DHAT: the totals are Valgrind's, and its allocator is no frame" {
    stack-cat --strict "$STACKS/server.dhat" >out
    same "$(for column in total peak end read written; do total ${column}_bytes <out; done)" \
        "$(tr -d , <"$STACKS/server.dhat-summary" | sed 's/.*: *//; s/ .*//')"
    same "$(pick total_bytes total_blocks end_bytes function file <out | head -n 1)" '3500|2|500|remember|server.c'
    echo '{"dhatFileVersion": 2, "mode": "rust-ad-hoc", "cmd": "'$'\377''", "pps": [{"tb": 9, "tbk": 2, "fs": [1, 2]}],
        "ftbl": ["[root]", "0x1: <T as U>::f (src/a.rs:3:7)", "0x2: ??? (in /p)"]}' >ad-hoc
    same "$(stack-cat -v lines ad-hoc | pick total_units total_events file line function)" "$(lines '9|2|src/a.rs|3|<T as U>::f' '0|0|||0x2')"
    fails 1 'record 1: a count is missing' stack-cat <(sed 's/9/99999999999999999999/' ad-hoc)
}

@test "JSON that is bad, cut off, doubled or too deep" {
    fails 1 'byte 700: the JSON is cut off' stack-cat <(head -c 700 "$STACKS/server.dhat")
    fails 1 'bad JSON' stack-cat <<<'{"dhatFileVersion": 2 x}'
    fails 1 'more follows' stack-cat <(cat "$STACKS/server.dhat" "$STACKS/server.dhat")
    fails 1 'limit of 2,000' stack-cat <<<"{\"dhatFileVersion\": $(printf '[%.0s' {1..2000})"
    is_incomplete <(echo '{"dhatFileVersion": 2, "pps": []}')
}

@test "our own exports are read back, by consumers too" {
    lines $'bytes\tstack' $'3\ta;b\\x3bc' $'5\ta;d e' $'8\ta' >deep
    lines $'bytes\tstack' $'3\ta' $'5\tf(int, int)' >flat
    for table in deep flat; do
        for kind in folded pprof speedscope; do
            prof-export --to $kind $table >exported
            stacks --strict exported | same_rows <(pick bytes stack <$table | sort) -
            prof-export --to folded exported | same_rows <(prof-export --to folded $table) -
        done
        same "$(header -v threads exported)" 'bytes tid thread source'
    done
}

@test "consumers know every format, compressed and in an archive" {
    for file in "$STACKS"/server.{script,periods,folded,pprof,cpuprofile,dhat} "$STACKS"/written.*; do
        echo "$file"
        xz -0 <"$file" >member && tar cf archive member
        stack-cat "$file" >table
        [ "$(wc -l <table)" -gt 1 ]
        same "$(prof-export --quiet --to folded archive | awk '{ sum += $NF } END { printf "%.15g", sum }')" "$(total <table)"
    done
}

@test "of all the fixtures, each format takes its own and no other" {
    run --separate-stderr stack-cat -v meta -w key=format "$FIXTURES"
    same "$(pick source value <<<"$output" | sed "s|$FIXTURES/||")" "$(
        cat <<'END'
perfasm/digest.chains|perf script output
perfasm/digest.script|perf script output
perfasm/orders.script|perf script output
stacks/server.cpuprofile|a V8 CPU profile
stacks/server.dhat|a DHAT profile
stacks/server.folded|a file of folded stacks
stacks/server.lines|perf script output
stacks/server.periods|perf report output
stacks/server.pprof|a pprof profile
stacks/server.report|perf report output
stacks/server.script|perf script output
stacks/written.bpftrace|bpftrace output
stacks/written.dtrace|DTrace output
stacks/written.speedscope|a speedscope profile
END
    )"
    for file in "$STACKS"/server.{script,lines,periods,report,folded,pprof,cpuprofile,dhat} "$STACKS"/written.*; do
        for tool in $(readers | grep -v stack-cat); do
            fails 1 'use stack-cat' "$tool" "$file"
        done
    done
}

@test "a user's table or notes are no folded stacks" {
    for table in $'function;bytes\nf g;3\nh;4' $'10;run 1\n20;run 2' $'name,note\na;b,run 1' $'1\ta;b 2\n3\ta;c 4' $'runs: 5\nseed = 7' $'1 2\n3 4'; do
        fails 1 'stack-cat: -: ' stack-cat <<<"$table"
    done
    same "$(lines 'main;file;function 3' 'main;line 4' | prof-export --to folded)" "$(lines 'main;file;function 3' 'main;line 4')"
    same "$(lines 'function;run 1' 'f;3' 'g;4' | cg-sort | total)" 7
    same "$(lines $'a;b\t3' | prof-export --columns stack,bytes --to folded)" 'a;b 3'
    mkdir run && lines 'build 1234' >run/VERSION && cp "$FIXTURES/massif/indexer.out" run
    same_rows <(prof-export --quiet --to folded run) <(prof-export --to folded run/indexer.out)
}

@test "a format that is not read is named, with a way to convert it" {
    while read -r advice bytes; do
        printf '%b' "$bytes" >file
        fails 1 "$advice" stack-cat file
        fails 1 "$advice" prof-export --to folded file
    done <<'END'
pyprof2calltree \373\251\003\332\001~
jfrconv FLR\0\0\002\0\0
-proto \0\0\0\0\0\0\0\0\003\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\020\047
speedscope {"traceEvents": [{"nodes": [{"callFrame": {"functionName": "f"}}]}]}
speedscope {"head": {"callFrame": {"functionName": "f"}, "selfSize": 0}}
report_sample.py SIMPLEPERF\001\0
traceconv \n\003\001\002\003\n\003\001\002\003\n\003\001\002\003
END
}
