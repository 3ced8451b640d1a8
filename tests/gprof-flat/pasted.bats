#!/usr/bin/env bats
# gprof-flat on printed reports, whole and pasted.
load ../helpers
load helpers

REPORT=$GPROF/solver.report
RULE=-----------------------------------------------

calls() {
    gprof-flat -v calls "$@" | pick calls caller callee
}

# flat UNIT ROW...
flat() {
    lines '  %   cumulative   self              self     total' \
        " time   seconds   seconds    calls $1/call $1/call  name" "${@:2}"
}

@test "a flat row keeps its figures, and gains those of its entry" {
    same "$(gprof-flat "$REPORT" | pick function self_s calls | sort)" \
        "$(awk '/Call graph/ { exit } NF == 7 && $4 > 0 && $4 != "calls" { print $7 "|" $3 "|" $4 }' "$REPORT" | sort)"
    same "$(gprof-flat -m 'fib|even' "$REPORT" | pick function incl_s recursive_calls cycle)" \
        "$(awk '/^\[.*fib/ { printf "fibonacci|%.2f|21890|\n", $3 + $4 }
            /^\[.*even/ { printf "is_even|%.2f|0|1\n", $3 + $4 }' "$REPORT")"
    same "$(gprof-flat -v meta -w 'key=unit|period' "$REPORT" | pick value)" "$(lines seconds 0.01)"
}

@test "each layout has the calls of the profile that it was printed from" {
    for layout in solver solver-bsd solver-lines; do
        same "$(calls --strict "$GPROF/$layout.report")" "$(calls "${SOLVER[@]}")"
    done
    same "$(tables -v graph "$GPROF/solver-bsd.report")" "$(tables -v graph "$REPORT")"
}

@test "the names of gprof -l give a file and a line" {
    same "$(gprof-flat -m is_odd "$GPROF/solver-lines.report" | pick function file line calls)" \
        "is_odd|solver.c|$(($(grep -n '^int is_odd(int number)$' "$GPROF/solver.c" | cut -d: -f1) + 1))|2500"
}

@test "damage from pasting changes nothing" {
    for layout in solver solver-bsd solver-lines; do
        tables <"$GPROF/$layout.report" >wanted
        for kind in $DAMAGES; do
            echo "$layout $kind"
            damage "$kind" <"$GPROF/$layout.report" | tables --strict | same_rows wanted -
        done
    done
}

@test "wrapped lines, lost rules, double spacing and decimal commas change nothing" {
    tables "$REPORT" >wanted
    for width in {58..72}; do
        fold -s -w "$width" "$REPORT" | grep -v '^ *name *$' | tables --quiet | same_rows wanted -
        fold -w "$width" "$REPORT" | sed 's/^/> /' | gprof-flat --quiet -v calls | total | same_rows <(echo 32091) -
    done
    grep -v -e ---- "$REPORT" | tables --strict | same_rows wanted -
    sed 's/---/—/g; s/—-*$/—/' "$REPORT" | tables --strict | same_rows wanted -
    sed G "$REPORT" | tables --strict | same_rows wanted -
    sed '/Index by/,$!s/ \(\[[0-9]*]\)$/\n\1/' "$REPORT" | sed G | tables --strict | same_rows wanted -
    sed -E 's/([0-9])\.([0-9])/\1,\2/g' "$REPORT" | tables --strict | same_rows wanted -
}

@test "rows cut at the right edge still count each arc once" {
    for width in {53..66}; do
        cut -c "1-$width" "$REPORT" >cropped
        warns 'cut short' gprof-flat -v calls cropped
        same "$(pick calls <stdout | sort -n)" "$(calls "$REPORT" | cut -d'|' -f1 | sort -n)"
    done
    cut -c 1-55 "$REPORT" >cropped
    same "$(calls --quiet cropped)" "$(calls "$REPORT")"
}

@test "a mail with two reports: contradictions are kept, and thousands multiplied out" {
    cp "$GPROF/pasted-mail.txt" mail
    warns 'disagree on the calls of _factor_' gprof-flat 'mail#1'
    same "$(pick function self_s incl_s calls self_s_per_call <stdout)" \
        "$(lines 'std::vector<int, std::allocator<int> >::push_back(int const&)|0.22||12|0.01833' \
            '_factor_|0.11||777|0.00014' '_moncount|0.03|||')"
    same "$(calls --quiet 'mail#1')" "$(lines '836|_solve_|_factor_' '64|___timing_MOD_read_clock|_factor_' \
        '40|_factor_|_factor_' '12|_factor_|std::vector<int, std::allocator<int> >::push_back(int const&)')"
    same "$(gprof-flat --strict 'mail#2' | pick function self_cycles incl_cycles incl_cycles_per_call source)" \
        "$(lines 'factor|1500250|1500250|1500|mail#2' '_ResetHandler|500080|2000330||mail#2')"
    fails 1 'no report #3' gprof-flat 'mail#3'
}

@test "reports in a row are told apart, with or without their headings" {
    sources() {
        gprof-flat --quiet -v "$1" | pick source | uniq -c | xargs
    }
    same "$(cat "$REPORT" "$GPROF/solver-bsd.report" "$REPORT" | sources calls)" '7 - 7 -#2 7 -#3'
    sed -n '/spontaneous/,/\f/p' "$REPORT" >graph
    same "$(cat graph graph | sources calls)" '7 - 7 -#2'
    same "$(lines '100.00 0.50 0.50 1 0.50 0.50 old' 'and now:' '100.00 0.70 0.70 1 0.70 0.70 new' |
        sources functions)" '1 - 1 -#2'
    same "$(lines '100.00 0.50 0.50 1 0.50 0.50 old' '' '100.00 0.70 0.70 1 0.70 0.70 new' |
        sources functions)" '1 - 1 -#2'
    same "$(lines '0.1 0.0 5/5 a [2]' '[1] 9.0 0.1 0.0 5 b [1]' 'now:' '0.1 0.0 6/6 c [1]' '[2] 9.0 0.1 0.0 6 d [2]' |
        calls --quiet)" "$(lines '5|a|b' '6|c|d')"
}

@test "an excerpt gives what it holds, and says what it lacks" {
    grep -A 2 '^\[1]' "$REPORT" >excerpt
    warns 'lacks the entry of is_even' gprof-flat -v calls excerpt
    same "$(pick calls callee <stdout)" "$(lines '100|is_even' '1|fibonacci')"
    same "$(gprof-flat --quiet excerpt | pick function calls)" 'main|'
    grep '^\[' "$REPORT" >excerpt
    warns 'do not add up to its calls' gprof-flat excerpt
    same "$(pick function <stdout | sort | xargs)" 'fibonacci is_even is_odd main work'
    lines '0.1 0.0 5/5 a [2]' "$RULE" '0.1 0.0 3/9 a [2]' '0.1 0.0 3/9 a [2]' '[1] 9.0 0.1 0.0 9 b [1]' >excerpt
    warns "no primary line is next to them; line 5: a caller that is listed twice" gprof-flat -v calls excerpt
    same "$(pick calls <stdout)" 3
    lines ' 20.00 0.70 0.20 4 50.00 50.00 second' >excerpt
    warns 'no heading gives the unit of the times per call' gprof-flat excerpt
    contains "$(cat stderr)" "lacks rows above second; the flat profile's rows hold only 20%"
    same "$(pick self_s calls self_s_per_call <stdout)" '0.20|4|'
}

@test "an elision never joins the arcs of two entries" {
    lines '[1] 90.0 0.10 0.80 main [1]' '0.40 0.00 2/2 first [2]' '...' '0.20 0.00 7/7 other [8]' \
        '[9] 20.0 0.20 0.00 7 last [9]' '0.00 0.00 1/1 leaf [10]   <-- why?' '' 'and below:' \
        '0.00 0.00 4/4 stray [11]' "$RULE" >excerpt
    warns 'lines were left out' gprof-flat -v calls excerpt
    same "$(pick calls caller callee <stdout)" "$(lines '7|other|last' '2|main|first' '1|last|leaf')"
}

@test "prose that starts with a number, and a row that ends in its count, are no arcs" {
    lines '[1] 90.0 0.10 0.80 main [1]' "$RULE" '3 things stand out' '0.20 0.00 7/7 main [1]' \
        '[2] 20.0 0.20 0.00 7 leaf [2]' '0.00 0.00 12' >excerpt
    warns 'a row cannot be read' gprof-flat -v calls excerpt
    same "$(pick calls caller callee <stdout)" '7|main|leaf'
    warns 'cut short' gprof-flat <(flat ms '100.00 1.00 1.00 std::sort(int*, in')
}

@test "every unit of time per call" {
    for unit in Ks=2500 ' s=2.50' ms=0.00250 us=0.00000250 ns=0.00000000250 ps=0.00000000000250 Ts=2500000000000; do
        same "$(flat "${unit%=*}" '100.00 1.00 1.00 4 2.50 2.50 f' | gprof-flat | pick self_s_per_call)" "${unit#*=}"
    done
    is_empty "$(flat Ts '0.00 0.00 0.00 4 0.00 0.00 f' | gprof-flat | pick self_s_per_call)"
}

@test "AIX's and FreeBSD's rows, cut indexes, and times that are no numbers" {
    same "$({ lines 'ngranularity: Each sample hit covers 4 bytes. Time: 1.17 seconds' &&
        flat ms '100.0 1.17 1.17 .__mcount [5]'; } | gprof-flat -v meta | pick value | xargs)" 'seconds 4 1.17'
    same "$(flat us ' 60.0 0.600 0.600 0 100.00% idle [2]' ' 40.0 1.000 0.400 8 50000 60000 read [1]' |
        gprof-flat | pick function self_s calls incl_s_per_call)" "$(lines 'idle|0.600||' 'read|0.400|8|0.060000')"
    same "$(lines 'index % time self children called name' '-nan -nan 3/3 a [7]' '[12345 0.0 -nan -nan 3 b [123456]' |
        gprof-flat -v graph | pick index self_s incl_s calls)" '123456|||3'
}

@test "functions of one name stay apart, and are joined only when that is sure" {
    entries() {
        lines '<spontaneous>' "[1] 50.0 0.50 $1 init [1]" "$RULE" '<spontaneous>' "[2] 50.0 $2 0.20 init [2]"
    }
    same "$({ flat ms '60.00 0.50 0.50 init' '40.00 0.80 0.30 init' && entries 0.10 0.30; } |
        gprof-flat --strict | pick self_s incl_s)" "$(lines '0.50|0.60' '0.30|0.50')"
    { flat ms '50.00 0.50 0.50 init' '50.00 1.00 0.50 init' && entries 0.10 0.50; } >report
    warns 'several entries could be the row of init' gprof-flat report
    same "$(pick self_s incl_s <stdout)" "$(lines '0.50|' '0.50|')"
}

@test "a line after a flat row is its name's rest only if it looks so, or another row follows" {
    flat ms '50.00 0.50 0.50 global constructors keyed' 'to main' '30.00 0.80 0.30 log(char const*,' '...)' \
        '20.00 1.00 0.20 void' 'ns::run<int>()' 'Any ideas?' >report
    warns 'not taken for its name' gprof-flat report
    same "$(pick function <stdout)" \
        "$(lines 'global constructors keyed to main' 'log(char const*, ...)' 'void ns::run<int>()')"
}

@test "--report prints a paste as gprof did, but for the name index" {
    sed '/^Index by/,$d' "$REPORT" >wanted
    for kind in collapsed quoted; do
        damage "$kind" <"$REPORT" | gprof-flat --report | same_rows wanted -
    done
    same "$(gprof-flat --report -p "$REPORT")" "$(sed '/\f/,$d' "$REPORT")"
    same "$(gprof-flat --report "$GPROF/solver-bsd.report" | tables)" "$(tables "$GPROF/solver-bsd.report")"
    same "$(gprof-flat --quiet --report "$GPROF/pasted-mail.txt" | tables --quiet | sed -E 's/(0)\.00\>/\1/g')" \
        "$(tables --quiet "$GPROF/pasted-mail.txt")"
}

@test "an empty report has no rows, and prose is no report" {
    same "$(flat Ts | gprof-flat | wc -l)" 1
    warns 'has no call graph' gprof-flat -v calls <(flat Ts)
    fails 1 'holds none of its tables' gprof-flat <(lines 'It says "Each sample counts as 0.01 seconds", then stops.')
    fails 1 'not a profile or report' gprof-flat <(lines 'The Flat profile: see [1]' '1.00 2.00 3.00 apples')
    fails 1 'use gprof-flat' massif-cat <(lines ' 60.00 0.60 0.60 idle' ' 40.00 1.00 0.40 read')
    same "$({ lines '3.5 1.25 9.75 is the solution' && cat "$REPORT"; } | tables --strict)" "$(tables "$REPORT")"
}

@test "limits: a name of 1 MB is read, and a count beyond 64 bits refused" {
    name=$(head -c 1000000 /dev/zero | tr '\0' x)
    same "$(flat ms "100.00 1.00 1.00 $name" | gprof-flat | pick function | wc -c)" 1000001
    same "$(flat ms '100.00 1.00 1.00 9223372036854775807 0.00 0.00 f' | gprof-flat | pick calls)" 9223372036854775807
    flat ms '50.00 1.00 1.00 9223372036854775808 0.00 0.00 f' '50.00 2.00 1.00 g' >report
    fails 1 'report:3: a count or sum overflows' gprof-flat report
    same "$(pick function <stdout)" g
    warns 'a row cannot be read' gprof-flat <(flat ms '100.00 1.00 1.00 12 0.0')
}
