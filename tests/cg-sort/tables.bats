#!/usr/bin/env bats
# cg-sort on raw profiles. The numbers of calls follow from solver.c.
load ../helpers
load helpers

@test "a Cachegrind file's views are awk's sums of it" {
    sums() { # KEY, an awk expression
        awk '/^fl=/ { file = substr($0, 4) } /^fn=/ { name = substr($0, 4) }
            /^[0-9]/ { ir['"$1"'] += $2; dw['"$1"'] += $8 }
            END { for (key in ir) print key "|" ir[key] "|" dw[key] }' "$CG/cachegrind.out" | sort
    }
    same "$(cg-sort "$CG/cachegrind.out" | pick function Ir Dw | sort)" "$(sums name)"
    same "$(cg-sort -v files "$CG/cachegrind.out" | pick file Ir Dw | sort)" "$(sums file)"
    # shellcheck disable=SC2016 # awk's own
    same "$(cg-sort -v lines "$CG/cachegrind.out" | pick file line function Ir Dw | sort)" \
        "$(sums 'file "|" ($1 ? $1 : "") "|" name')"
    same "$(cg-sort -n 1 --show Ir "$CG/cachegrind.out" | pick function file object)" 'parse_token|solver.c|'
}

@test "own costs add up to the declared total, however Callgrind was run" {
    for file in "$CG"/*.callgrind; do
        [ -s "$file" ] || continue
        for view in functions files lines; do
            same "$file $(cg-sort -v $view "$file" | total)" "$file $(declared "$file")"
        done
    done
    same "$(cg-sort -v stacks "$CG/callers.callgrind" | total)" "$(declared "$CG/callers.callgrind")"
    same "$(cg-sort -v instructions "$CG/jumps.callgrind" | total)" "$(declared "$CG/jumps.callgrind")"
}

@test "compression, jumps and caller chains change no view" {
    for name in jumps spelled-out callers nested-ids; do
        same "$(cg-sort --inclusive -v functions,files,lines,calls "$CG/$name.callgrind")" \
            "$(cg-sort --inclusive -v functions,files,lines,calls "$CG/main.callgrind")"
    done
    same "$(cg-sort -v instructions "$CG/jumps.callgrind" | pick address Ir | sort)" \
        "$(awk '/^calls=/ { getline; next } /^0x/ { sum[$1] += $3 } END { for (at in sum) print at "|" sum[at] }' \
            "$CG/spelled-out.callgrind" | sort)"
}

@test "inlined code is its function's own, and its file's" {
    in_header=$(cg-sort --by function,file "$CG/main.callgrind" | pick file function Ir | sed -n 's/^mix.h|parse_token|//p')
    at_home=$(cg-sort --by function -w 'file=solver' -m parse_token "$CG/main.callgrind" | total)
    [ "$in_header" -gt 0 ]
    same "$(cg-sort -m parse_token "$CG/main.callgrind" | pick Ir file object)" "$((in_header + at_home))|solver.c|/build/solver"
    same "$(cg-sort --inclusive --by function,file -m parse_token "$CG/main.callgrind" | pick file incl_Ir calls)" \
        "$(lines "solver.c|$((in_header + at_home))|201" 'mix.h||')"
}

@test "inclusive costs count recursion once, in a cycle too" {
    cg-sort --inclusive "$CG/main.callgrind" >rows
    same "$(head -n 1 rows | bars)" 'Ir|incl_Ir|calls|function|file|object'
    same "$(pick function incl_Ir <rows | grep ^start)" "start|$(declared "$CG/main.callgrind")"
    own=$(pick function Ir <rows | sed -n 's/^fibonacci|//p')
    same "$(pick function incl_Ir calls <rows | grep -E '^(fib|parse_[il])' | sort)" \
        "$(lines "fibonacci|$own|177" 'parse_item|188|6' 'parse_list|206|6')"
    # Those are callgrind_annotate's figures for the outermost level.
    grep -qE '^ +188 .*solver.c:parse_item \[' "$CG/inclusive.report"
    grep -qE '^ +206 .*solver.c:parse_list \[' "$CG/inclusive.report"
    same "$(sed "s/'2//" "$CG/main.callgrind" | cg-sort --inclusive -m '^parse_[il]' | pick incl_Ir calls)" "$(lines '|6' '|6')"
    same "$(cg-sort --inclusive -m '^solve$' "$CG/main.callgrind" | tail -n 1)" "$(grep -P '\tsolve\t' rows)"
    is_empty "$(cg-sort --inclusive --by object "$CG/main.callgrind" | pick incl_Ir)"
}

@test "calls has each arc once" {
    same "$(cg-sort -v calls "$CG/main.callgrind" | pick calls caller callee callee_file | head -n 4)" \
        "$(lines '200|solve|parse_token|solver.c' '176|fibonacci|fibonacci|solver.c' \
            '6|parse_list|parse_item|solver.c' '5|parse_item|parse_list|solver.c')"
    same "$(cg-sort -v calls --by callee -m token "$CG/main.callgrind" | pick calls callee)" '201|parse_token'
    warns 'no calls are recorded' cg-sort -v calls "$CG/cachegrind.out"
    warns 'inclusive costs need a Callgrind file' cg-sort --inclusive "$CG/cachegrind.out"
    same "$(pick incl_Ir calls <stdout | sort -u)" '|'
    cg-sort --strict --inclusive -v functions,calls "$CG/cachegrind.out" >/dev/null
    fails 1 'belong to whole functions' cg-sort --inclusive --by line "$CG/main.callgrind"
}

@test "threads and combined dumps add up, and can be told apart" {
    same "$(cg-sort --strict "$CG"/threads.callgrind* | total)" "$(declared "$CG"/threads.callgrind*)"
    same "$(cg-sort --inclusive "$CG/combined.callgrind")" "$(cg-sort --inclusive "$CG"/threads.callgrind*)"
    same "$(cg-sort --inclusive --by function,thread -m fib "$CG/combined.callgrind" | pick thread calls)" "$(lines '1|177' '2|67')"
    same "$(cg-sort --by part,thread --sort part,thread "$CG/combined.callgrind" | pick part thread Ir)" \
        "$(awk '/^part:/ { part = $2 } /^thread:/ { thread = $2 } /^totals: [1-9]/ { print part "|" thread "|" $2 }' "$CG/combined.callgrind" | sort)"
    same "$(cg-sort -w thread=2 "$CG/combined.callgrind" | total)" "$(declared "$CG/threads.callgrind-02")"
    fails 1 'the input is empty' cg-sort "$CG/threads.callgrind"
    fails 1 'and so are the others' cg-sort "$CG/threads.callgrind" /dev/null
}

@test "stacks come from caller chains, and from nothing else" {
    same "$(cg-sort -v stacks -n 3 "$CG/callers.callgrind" | pick stack)" \
        "$(lines 'start;solve;parse_token' 'start;solve' 'start;solve;fibonacci')"
    same "$(cg-sort -v stacks "$CG/nested-ids.callgrind")" "$(cg-sort -v stacks "$CG/callers.callgrind")"
    same "$(cg-sort -v stacks --hide 'parse_[il]' -m token "$CG/callers.callgrind" | pick Ir stack)" \
        "$(cg-sort -m token "$CG/main.callgrind" | total)|start;solve;parse_token"
    cg-sort -v stacks --min-share 5 "$CG/callers.callgrind" >rows
    same "$(total <rows) $(grep -c parse_list rows)" "$(declared "$CG/callers.callgrind") 0"
    contains "$(cat rows)" 'start;solve;(other)'
    fails 1 '--separate-callers' cg-sort -v stacks "$CG/main.callgrind"
    fails 1 '--dump-instr' cg-sort -v instructions "$CG/main.callgrind"
    warns '--separate-callers' cg-sort -v functions,stacks "$CG/main.callgrind"
    warns 'changes nothing' cg-sort --hide solve "$CG/main.callgrind"
    fails 2 '--focus needs stacks' cg-sort --focus solve "$CG/main.callgrind"
    fails 2 '--max-depth needs stacks' cg-sort --max-depth 2 "$CG/main.callgrind"
}

@test "only Callgrind's quotes start a context" {
    names=("fn=f'2'main" '1 1' "fn=Iter<'a>::next(&'b T)'2" '1 2' "fn=A::operator<'g" '1 4' "fn=g'3" '1 8')
    same "$({ echo 'creator: callgrind-3.22' && profile "${names[@]}"; } | cg-sort | pick function)" \
        "$(lines g 'A::operator<' "Iter<'a>::next(&'b T)" f)"
    same "$({ echo 'creator: callgrind-3.22' && profile "${names[@]}"; } | cg-sort --keep-contexts --short-names | pick function)" \
        "$(lines "g'3" "A::operator<'g" "Iter::next'2" "f'2'main")"
    same "$({ echo 'creator: yappi' && profile "${names[@]}"; } | cg-sort -n 1 | pick function)" "g'3"
    same "$(profile "${names[@]}" | cg-sort | pick function | sed -n '1p;4p')" "$(lines g "f'2'main")"
}

@test "positions are relative to the last cost line, but Valgrind's to the last own cost" {
    lines 'positions: instr bb line' 'events: Ir Dr' 'fn=f' '0x1000 1 10 1' '+4 * +2 2 0x10' 'cfn=g' 'calls=0 0x9000 9 99' \
        '+8 * +50 500' 'jcnd=1/2 +32 * +7' '+1 * +1' '-0x2 * -1 4 .' 'fn=g' '* * * 8' '* * *' >other
    same "$(cg-sort --by address,line -m g other | bars)" "$(lines 'Ir|Dr|address|line' '8|0|0x100b|62')"
    { echo 'creator: callgrind-3.19.0' && cat other && echo 'totals: 15 16'; } >prof
    same "$(cg-sort --by address,line,function prof | bars)" \
        "$(lines 'Ir|Dr|address|line|function' '8|0|0x1002|11|g' '4|0|0x1002|11|f' '2|16|0x1004|12|f' '1|0|0x1000|10|f')"
    same "$(cg-sort prof | pick function Ir Dr)" "$(lines 'g|8|0' 'f|7|16')"
}

@test "ids are sparse, may be defined anywhere, and again" {
    profile 'ob=(8)' 'fl=(0) a#b.c' 'fn=(below main)' '1 1' 'jfi=(4000000000000) j.c' 'jfn=(7) far: away' 'jump=1 5' '1' \
        'fl=(4000000000000)' 'fn=(7)' '1 2' 'fn=(7) again' '1 4' 'frfn=(9) again' 'rec=1' 'fn=(9)' '1 4' '# comment' 'fn=' '1 16' >prof
    same "$(cg-sort prof | pick Ir function file object)" "$(lines '16|???|j.c|' '8|again|j.c|' '2|far: away|j.c|' '1|(below main)|a#b.c|')"
    same "$(sed 's/$/ /' "$CG/main.callgrind" | cg-sort --inclusive)" "$(cg-sort --inclusive "$CG/main.callgrind")"
    fails 1 "-:2: a name's id was never defined" cg-sort < <(profile 'fn=(3)' '1 1')
}

@test "a callee's file and object last for one call, and fn= ends inlined code" {
    profile 'ob=app' 'fl=a.c' 'fn=f' 'cob=lib' 'cfl=b.c' 'cfn=g' 'calls=1 1' '1 5' 'fi=h.h' 'cfn=g' 'calls=2 1' '1 7' 'fn=k' '1 1' >prof
    same "$(cg-sort -v calls prof | pick calls callee_file)" "$(lines '2|h.h' '1|b.c')"
    same "$(cg-sort --inclusive --sort incl_Ir prof | bars | tail -n +2)" \
        "$(lines '0|12|0|f|a.c|app' '|7|2|g|h.h|app' '|5|1|g|b.c|lib' '1|1|0|k|a.c|app')"
}

@test "Xdebug: appended runs, callees without files, a summary in mid-block" {
    run_of() {
        lines '' '==== NEW PROFILING FILE ======' 'version: 0.9.6' 'cmd: C:\a.php' 'part: 1' '' 'events: Time' '' \
            'fl=php:internal' 'fn=php::md5' "3 $1" 'fl=a.php' 'fn={main}' '' 'summary: 999' '' '0 10' 'cfn=php::md5' 'calls=1 0 0' "3 $1"
    }
    { run_of 5 && run_of 30; } | sed 's/$/\r/' >prof
    same "$(cg-sort --inclusive prof | pick Time incl_Time calls function file)" "$(lines '35|35|2|php::md5|php:internal' '20|55|0|{main}|a.php')"
    same "$(cg-sort --by source prof | pick source Time)" "$(lines 'prof#2|40' 'prof|15')"
    same "$(cg-sort 'prof#2' | total)" 40
    lines 'version: 1' 'creator: xdebug 3.2.0' 'events: Time_(10ns) Memory_(bytes)' 'fn=(1) f' '1 5 -8' >prof
    warns 'no summary: line' cg-sort --show 'Memory_(bytes),Time_10ns' --by function prof
    same "$(bars <stdout)" "$(lines 'Memory_bytes|Time_10ns|function' '-8|5|f')"
}

@test "lsprof, yappi, ruby-prof, pprof and xtree" {
    same "$(lines 'event: ns : Nanoseconds' 'events: ns' 'summary: 1' 'fi=a.py' "fn=<method 'x' of 'y'>" '1 5' | cg-sort --strict | pick ns function file)" \
        "5|<method 'x' of 'y'>|a.py"
    same "$(printf 'creator: yappi\nevents: Ticks\nfl=(0) a.py\nfl=(1) b.py\nfn=(0) f a.py:1\nfn=(1) g\nfl=(0)\nfn=(0)\n1 5' | cg-sort -H | bars)" '5|f a.py:1|a.py|'
    same "$(lines 'events: wall_time' 'fl=' 'fn=IO::read^' '0 3' | cg-sort -H | bars)" '3|IO::read^||'
    same "$(lines 'events: cpu(ms)  line line' 'fn=f' '1 10' 'cfn=g' 'calls=0 * 1' '* 90' 'fn=g' '1 90' '2' | cg-sort --by function | bars)" \
        "$(lines 'cpu_ms|line_|line__|function' '90|0|0|g' '10|0|0|f')"
}

@test "inputs are summed with the union of their events, also when joined by cat" {
    lines 'events: A B' 'fn=f' '1 1 2' 'fn=g' '1 3 4' >one
    lines 'events: C A' 'fn=f' '1 10 20' >two
    same "$(cg-sort --inclusive --by function one two | bars)" \
        "$(lines 'A|B|C|incl_A|incl_B|incl_C|calls|function' '21|2|10|21|2|10|0|f' '3|4||3|4||0|g')"
    same "$(cat one two | cg-sort)" "$(cg-sort one two)"
    files=("$CG/cachegrind.out" "$CG/main.callgrind" "$CG/edges-old.out" "$CG/combined.callgrind" "$CG/edges-new.out")
    same "$(cat "${files[@]}" | cg-sort --strict)" "$(cg-sort "${files[@]}")"
    same "$(cat "${files[@]}" | cg-sort --by source --sort source | pick source | xargs)" '- -#2 -#3 -#4 -#5'
}

@test "summing in pieces, and then the pieces, gives the same table" {
    for options in '-v functions' '-v files' '-v lines' '-v calls' '--inclusive'; do
        # shellcheck disable=SC2086 # several words
        sum() { cg-sort --quiet $options "$@"; }
        sum "$CG/main.callgrind" "$CG/combined.callgrind" >first
        sum "$CG/branch.callgrind" "$CG/cachegrind.out" >second
        whole=$(sum "$CG"/{main,combined,branch}.callgrind "$CG/cachegrind.out")
        same "$(cg-sort first second)" "$whole"
        same "$(cat first second | cg-sort)" "$whole"
    done
}

@test "--sort, --show, --threshold, -n and --diff" {
    lines 'events: A B' 'fn=f10' '1 50 1' 'fn=f9' '1 -70 2' 'fn=f009x' '1 119 2' 'fn=e' '1 1 5' >prof
    order() { cg-sort "$@" prof | pick function | xargs; }
    same "$(order)" 'f009x f9 f10 e'
    same "$(order --sort B,A)" 'e f009x f9 f10'
    same "$(order --sort function)" 'e f9 f009x f10'
    same "$(order --show B -n 2)" 'e f009x'
    same "$(order --threshold 50)" 'f009x f9 f10'
    same "$(order --threshold 20.1 --sort B)" 'e'
    is_empty "$(order --threshold 51 -m f1)"
    same "$(order --inclusive --sort incl_A --threshold 71)" 'f009x'
    same "$(cg-sort --inclusive --show B prof | head -n 1 | bars)" 'B|incl_B|calls|function|file|object'
    same "$(cg-sort --inclusive --show incl_B prof | head -n 1 | bars)" 'incl_B|function|file|object'
    same "$(cg-sort -v calls --show B --by caller prof | bars)" 'calls|incl_B|caller'
    lines 'events: A B' 'fn=f10' '1 20 1' 'fn=new' '1 5' >later
    same "$(cg-sort --diff prof later | pick function A B | xargs)" 'f009x|-119|-2 f9|70|-2 f10|-30|0 new|5|0 e|-1|-5'
    fails 1 "--sort: no column 'C'; there are A B" cg-sort --sort C prof
    fails 1 "--show: no column 'C'" cg-sort --show C prof
    fails 1 'no label caller' cg-sort --by caller prof
    fails 1 'no column colour' cg-sort -w colour=red prof
    fails 2 'needs two inputs' cg-sort --diff prof
    fails 2 'names separated by commas' cg-sort --by function, prof
    fails 2 'needs --report' cg-sort --context 3 prof
    fails 2 'needs the functions or the lines view' cg-sort --inclusive -v files prof
}

@test "names are rewritten before anything is summed" {
    profile 'ob=v1/app' 'fl=v1/a.c' 'fn=_Z1fIiEvT_' '1 1' 'cfn=_Z1fIlEvT_' 'calls=1 1' '1 2' \
        'fn=_Z1fIlEvT_' '1 2' 'ob=v2/app' 'fl=v2/a.c' 'fn=f.isra.0' '1 4' >prof
    same "$(cg-sort --demangle prof | pick function)" "$(lines f.isra.0 'void f<long>(long)' 'void f<int>(int)')"
    same "$(cg-sort -H --inclusive --demangle --short-names --mod-filename 's/V\d\///i' -m '^f$' prof | bars)" '7|7|1|f|a.c|app'
    rename() { profile 'fn=a1b22' '1 1' | cg-sort --mod-funcname "$1" | pick function; }
    same "$(rename 's/\d+/N/') $(rename 's/\d+/N/g')" 'aNb22 aNbN'
    # shellcheck disable=SC2016 # a dollar is no reference here
    same "$(rename 's/(?P<x>a)(\d)(z)?/\2\g<x>\3\g<2>0$1\//')" '1a10$1/b22'
    fails 2 'expected s/OLD/NEW/' rename 's/a/b'
    fails 2 'expected s/OLD/NEW/' rename 's/a/b/x'
    fails 2 'a group that its pattern lacks' rename 's/a/\1/'
    fails 2 'bad pattern' rename 's/(/b/'
}

@test "--short-names on real C++ and Rust" {
    while IFS='|' read -r name short; do
        same "$(profile "fn=$name" '1 1' | cg-sort --demangle --short-names | pick function)" "${short:-$name}"
    done <<'END'
__ZNSt6vectorIiSaIiEE9push_backERKi|std::vector::push_back
_ZN4core3fmt5write17h0123456789abcdefE|core::fmt::write
_RNvCs1234_7mycrate3foo|mycrate::foo
_Z3fooi@@V1|foo@@V1
_Znot_mangled
std::ostream& std::operator<< <std::char_traits<char> >(std::ostream&, char const*)|std::operator<<
bool std::operator< <char>(A<char> const&, B)|std::operator<
A::operator<(A const&) const|A::operator<
A<int>::operator()(int) const &|A::operator()
A::operator->() const|A::operator->
A::operator>>=(int)|A::operator>>=
operator new[](unsigned long)|operator new[]
A::operator std::vector<int>() const|A::operator std::vector
cooperator<int>::operators(int)|cooperator::operators
void f<int>(int)::{lambda(auto:1)#2}::operator()<int>(int) const [clone .isra.0]|f::{lambda#}::operator()
void (anonymous namespace)::h<(anonymous namespace)::X>(int)|(anonymous namespace)::h
std::string f[abi:cxx11]<(1>2), &A::operator< >()|f
<alloc::vec::Vec<T> as core::ops::Drop>::drop::h0123456789abcdef|<alloc::vec::Vec as core::ops::Drop>::drop
core[5f2a9c01d3]::mem::swap::<fn(u8) -> u8>|core::mem::swap
core::ptr::<impl core::fmt::Debug for *mut T>::fmt
a::b::{{closure}}
foo.constprop.0.cold|foo
(below main)
java.lang.Object.<init>
main.(*T).Method
Router->match
broken<int
END
}

@test "the terminal table's total is the whole profile's, whatever is filtered" {
    contains "$(profile 'fn=f' '1 1500' 'fn=g' '1 500' | cg-sort --format table -m g | tr '\n' ' ')" 'total 2,000 '
}

@test "meta has the headers and the totals" {
    same "$(cg-sort -v meta "$CG/edges-new.out" | pick key value)" "$(lines 'cmd|./new' 'events|Ir Dr RatherLongEventName' \
        'summary|4550 45 5' 'format|cachegrind' 'total_Ir|4550' 'total_Dr|45' 'total_RatherLongEventName|5')"
    same "$(lines 'cmd: sh -c one' '2 lines' 'events: Ir' 'summary: 0' | cg-sort --report | grep -A 1 ^Command)" "$(lines 'Command:          sh -c one' '2 lines')"
}

@test "a file that is cut off gives its whole records and status 1" {
    head -n 20 "$CG/cachegrind.out" >prof
    fails 1 'prof:20: the file is cut off before its summary' cg-sort prof "$CG/edges-new.out"
    same "$(total <stdout)" "$(awk '/^[0-9]/ { sum += $2 } END { print sum + 4550 }' prof)"
    for count in 5 18 30; do
        fails 1 'cut off before its' cg-sort < <(head -n $count "$CG/main.callgrind")
    done
    warns 'no totals: line' cg-sort < <(sed '/^totals:/,$d' "$CG/combined.callgrind")
    fails 1 'cut off after a calls= line' cg-sort < <(profile 'fn=f' 'cfn=g' 'calls=1 1')
    fails 1 'totals: declares' cg-sort < <(sed 24d "$CG/main.callgrind")
    fails 1 'summary: declares 4550 for Ir, but the costs add up to 1550' cg-sort < <(sed 5d "$CG/edges-new.out")
    fails 1 'totals: expected a count' cg-sort < <(profile 'fn=f' '1 1' 'totals: many')
    sed 's/^summary:.*/summary: 18446744073709551000/' "$CG/main.callgrind" | cg-sort --strict >/dev/null
}

@test "a bad line is named, and costs only itself" {
    for view in functions lines; do
        while IFS='|' read -r line message; do
            fails 1 "-:4: $message" cg-sort -v $view < <(profile 'fn=f' '1 1' "$line" '2 2')
            same "$(total <stdout)" 3
        done <<'END'
1 5 5|there are more counts than events
1 5x|a count is not a number
1 1.5|a count is not a number
1x 5|a position is missing or not a number
10x5 5|a position is missing or not a number
1+ 5|a position is missing or not a number
*1 5|a position is missing or not a number
1 +5|a count is not a number
1 *|a count is not a number
+ 5|a position is missing or not a number
1 9223372036854775808|a count or sum overflows
<html>|not a line of this format
END
    done
    fails 1 'expected the cost of the calls above' cg-sort < <(profile 'calls=1 1' 'fn=g' '1 1')
    fails 1 'expected a count of calls' cg-sort < <(profile 'calls=x' '1 1')
    fails 1 'a cost comes before the events' cg-sort < <(lines '# callgrind format' '1 1')
    fails 1 'expected positions' cg-sort < <(profile 'positions: a b c d')
    fails 1 'further faults go unreported' cg-sort < <(profile && yes '?' | head -n 50)
    same "$(wc -l <stderr)" 10
}

@test "the fast and the general reader agree on every shape of line" {
    awk 'BEGIN {
        srand(3); print "positions: instr line\nevents: A B C D E F G H I J K"
        split("* +1 -2 12 0x4f +123456789", positions); split("0 0 0 0 7 12 345 123456789012 1234567890123 -4", counts)
        for (i = 0; i < 20000; i++) {
            if (i % 50 == 0) print "fn=f" int(rand() * 9)
            line = positions[1 + int(rand() * 6)] " " positions[1 + int(rand() * 6)]
            for (n = int(rand() * 12); n > 0; n--) line = line (rand() < .99 ? " " : " \t") counts[1 + int(rand() ^ 3 * 10)]
            print line (rand() < .9 ? "" : rand() < .5 ? " " : "\r")
        }
    }' >prof
    same "$(cg-sort --by function prof)" "$(cg-sort --by function,line prof | cg-sort --by function)"
    awk '/^events/ { NF = 2 } /^[-+*0-9]/ && NF > 3 { NF = 3 } 1' prof >narrow
    same "$(cg-sort --by function narrow)" "$(cg-sort --by function --show A prof)"
    same "$(cg-sort prof | total K)" "$(awk '/^[-+*0-9]/ { sum += $13 } END { printf "%.15g\n", sum }' prof)"
}

@test "counts are exact up to 63 bits, and an error beyond" {
    same "$(profile 'fn=f' '1 9223372036854775806' '2 1' | cg-sort | pick Ir)" 9223372036854775807
    fails 1 'overflows the limit' cg-sort < <(profile 'fn=f' '1 9223372036854775807' 'fn=g' '2 1')
    profile 'fn=f' '1 5000000000000000000' >half
    fails 1 'overflows the limit' cg-sort half half
    [ ! -s stdout ]
    fails 1 'overflows the limit' cg-sort --report half half
    fails 1 'inclusive costs: a count' cg-sort --inclusive < <(cat half && lines 'cfn=g' 'calls=1 1' '1 5000000000000000000')
}

@test "the limits, and input just below them" {
    events() { echo "events: $(seq -f 'e%g' -s ' ' "$1")" && echo "1 $(seq -s ' ' "$1")"; }
    same "$(events 256 | cg-sort --inclusive | pick e256 incl_e256)" '256|256'
    fails 1 'limit of 256' cg-sort < <(events 257)
    chain() { lines 'creator: callgrind-3' 'events: Ir' "fn=$(yes f | head -n "$1" | paste -sd "'")" '1 1' 'totals: 1'; }
    same "$(chain 100000 | cg-sort -v stacks -H | wc -c)" $((2 + 200000))
    fails 1 'limit of 100,000 frames' cg-sort -v stacks < <(chain 100001)
    same "$(awk 'BEGIN { print "events: Ir"; for (i = 300000; i; i--) print "fn=f" i "\n1 1\ncfn=f" i - 1 "\ncalls=1 1\n1 " i - 1 }' |
        cg-sort --inclusive --sort incl_Ir -n 1 | pick incl_Ir function)" '300000|f300000'
    same "$(profile "fn=$(head -c 1000000 /dev/zero | tr '\0' '<')" '1 1' | cg-sort -H --short-names --by function | wc -c)" 1000003
}
