#!/usr/bin/env bats
# The table for people: names where room is short, shares, units and outlines.
load ../helpers

STRING='std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >'

# drawn WIDTH COMMAND...: its table, which must fit.
drawn() {
    COLUMNS=$1 LC_ALL=C.UTF-8 "${@:2}" --format table >drawn || return
    (($(LC_ALL=C.UTF-8 wc -L <drawn) <= $1)) && cat drawn
}

# names WIDTH NAME...: how each is shown in a column of that width.
names() {
    printf '%s\n' function "${@:2}" | awk '{ print (NR > 1 ? 0 : "n") "\t" NR "\t" $0 }' |
        sed '1s/\t1\t/\tline\t/' >table
    drawn $(($1 + 9)) cg-sort -H --sort line table | sed -E 's/^0 +[0-9]+  //'
}

# heap: a Massif profile with 4 MiB, whose tree is on standard input.
heap() {
    lines 'cmd: x' 'time_unit: i' 'snapshot=0' 'time=0' 'mem_heap_B=4194304' 'mem_heap_extra_B=0' \
        'mem_stacks_B=0' 'heap_tree=peak'
    cat
}

@test "a name loses template arguments, then parameters, then outer scopes" {
    name="void shop::Store<std::vector<$STRING > >::put<int>(long, char const*) [clone .isra.0]"
    same "$(names 200 "$name")" "$name"
    same "$(names 70 "$name")" 'shop::Store<std::vector<std::string>>::put<int>(long, char const*)'
    same "$(names 45 "$name")" 'shop::Store<…>::put<…>(long, char const*)'
    same "$(names 30 "$name")" 'shop::Store<…>::put<…>(…)'
    same "$(names 20 "$name")" 'shop::Store::put'
    same "$(names 12 "$name")" '…Store::put'
    same "$(names 24 com.example.gallery.MainActivity.onCreate)" '…MainActivity.onCreate'
}

@test "names that would look alike gain the word in which they differ" {
    same "$(names 30 "Store<$STRING, int>::put(Key const&)" "Store<$STRING, shop::Item>::put(Key const&)" \
        "sort<main::{lambda($STRING)#1}>(int*, int*, long)" "sort<main::{lambda($STRING)#2}>(int*, int*, long)" \
        "parse_document($STRING, int)" "parse_document($STRING, int) [clone .cold]" |
        sed -E 's/^([a-z_]+|Store)[^[]*/\1/')" \
        "$(lines 'Store[int]' 'Store[Item]' 'sort[#1]' 'sort[#2]' parse_document 'parse_document[cold]')"
    mapfile -t many < <(printf 'a_long_namespace::Grid<%s>::at(unsigned long)\n' {a,b},{c,d},{e,f},{g,h},{i,j})
    same "$(names 24 "${many[@]}" | sort -u | grep -c at)" 32
}

@test "minor columns make room for the name, and an unnamed frame shows its object" {
    lines 'Ir	function	file	object' "3	shop::Store<$STRING>::put_into_the_cellar(int)	/src/store.h	/bin/shop" \
        '1	???	/src/none.c	/usr/lib/libz.so.1' >table
    same "$(drawn 60 cg-sort table | sed -E 's/.*(█|▏|▎|▍|▌|▋|▊|▉) +//')" "$(lines \
        'functions · total 4 · no room for file, object' 'Ir  share         function' \
        'shop::Store<…>::put_into_the_cellar(int)' '??? (libz.so.1)')"
    contains "$(drawn 200 cg-sort table)" /src/store.h
}

@test "every view of the readers fits a narrow screen, and a loop keeps its addresses" {
    for stage in "$FIXTURES"/*/stage.sh; do "$stage"; done
    for width in 60 80; do
        drawn $width massif-cat -v snapshots,functions,stacks,tree,lines,meta massif.out.zst
        drawn $width cg-sort -v functions,files,lines,calls main.callgrind
        drawn $width gprof-flat -v functions,graph,calls prog gmon.out
        drawn $width dmt-cat -v functions,calls,threads,stacks,events,slices app.trace
    done >all
    contains "$(cat all)" parse_token
    address=$(asm-hot --quiet -v loops bug-report.txt | pick end_address | head -n 1)
    contains "$(drawn 80 asm-hot --quiet -v loops bug-report.txt)" "0x${address#0x}"
}

@test "share and bar follow the cost that is sorted by, and that of a call" {
    lines 'events: Ir' 'fn=main' '1 10' 'cfn=f' 'calls=9 1' '1 190' 'cfn=g' 'calls=9 1' '1 800' \
        'fn=f' '1 190' 'fn=g' '1 800' >profile
    contains "$(cg-sort --format table --inclusive --sort incl_Ir profile)" ' 10    1,000 100.0% #################### '
    cg-sort --format table -v calls profile >drawn
    grep -Eq '800  80.0% #{20} .* g$' drawn
    grep -Eq '190  19.0% #{5} .* f$' drawn
    contains "$(cg-sort --format table -v calls -m '^f' profile)" '190  19.0%'
    contains "$(cg-sort --format table -v calls --sort calls profile)" '9  50.0%'
    lines 'n1: 4194304 (heap allocation functions)' ' n1: 4194304 0x1: f (a.c:1)' '  n0: 4194304 0x2: main (a.c:2)' | heap >massif
    massif-cat --format table -v functions --sort incl_bytes massif | grep -Eq '0 B +4 MiB 100.0% #{20} +main'
}

@test "with several reports a share is of its own" {
    lines 'Ir	function' '10	f' '30	g' >a
    lines 'Ir	function' '100	f' '900	g' >b
    same "$(cg-sort -H --format table --by function,source -m f a b | awk '{ print $2, $NF }')" \
        "$(lines '10.0% b' '25.0% a')"
    same "$(cg-sort -H --format table -m f a b | awk '{ print $2 }')" 10.6%
}

@test "bytes and times have units, in ASCII too" {
    lines 'bytes	self_us	incl_s	function' '2306867	1500000	0.06	f' '512	7	12.50	g' >table
    same "$(cg-sort -H --format table table | tr -d '#' | tr -s ' ')" \
        "$(lines '2.20 MiB 100.0% 1.50 s 60 ms f' ' 512 B 0.0% 7 us 12.50 s g')"
}

@test "a tree has lines instead of depths, unless its order is lost" {
    lines 'n2: 4194304 (heap allocation functions)' ' n2: 3145728 0x1: f (a.c:1)' '  n0: 2097152 0x2: g (a.c:1)' \
        '  n0: 1048576 0x3: h (a.c:1)' ' n0: 1048576 0x4: i (a.c:1)' | heap >massif
    same "$(massif-cat -H -v tree --format table massif | sed -E 's/.*# +//; s/ +(a\.c|0x).*//')" \
        "$(lines '(all)' '+ f' '| + g' '| ` h' '` i')"
    [[ $(drawn 80 massif-cat -v tree massif) != *depth* ]]
    contains "$(drawn 80 massif-cat -v tree -n 3 massif)" depth
    contains "$(drawn 80 massif-cat -v tree -m g massif)" depth
}

@test "a deep tree starts again at the left, and keeps its names" {
    awk -v string="$STRING" 'BEGIN {
        print "n1: 4194304 (heap allocation functions)"
        for (i = 1; i <= 40; i++) printf "%*sn%d: 4194304 0x1: a::B<%s>::level_%d(int) (a.c:1)\n", i, "", i < 40, string, i
    }' | heap >massif
    same "$(drawn 80 massif-cat -v tree massif | grep -o 'level_[0-9]*' | paste -sd' ')" "$(echo level_{1..40})"
    step=$(sed -nE 's/^([0-9]+)\+ is \1 levels deeper.*/\1/p' drawn)
    grep -q " $step+└.*level_$((step + 1))\\b" drawn
}

# shared_callee: f and g both call h, so what h calls on behalf of each is an estimate.
shared_callee() {
    lines 'events: Ir' 'fl=a.c' 'fn=f' '1 100' 'cfn=h' 'calls=1 1' '1 200' 'fn=g' '1 100' 'cfn=h' 'calls=1 1' '1 600' \
        'fn=h' '2 300' '9 100' 'cfn=leaf' 'calls=2 1' '2 400' 'fn=leaf' '1 400' >profile
}

@test "an estimate has a mark and a legend instead of a column" {
    shared_callee
    drawn 80 prof-tree --quiet profile
    same "$(awk '/leaf$/ { print $1 }' drawn | paste -sd' ')" '~300 ~100'
    contains "$(tail -n 1 drawn)" '~ estimated'
    [[ $(<drawn) != *basis* ]]
}

@test "a function stands between its callers and its callees, in a block of its own" {
    shared_callee
    same "$(drawn 80 prof-tree --quiet -H -v peek --focus '^(h|leaf)$' profile | sed -E 's/.*[0-9]  +//' | paste -sd,)" \
        '< g,< f,h,> leaf,,< h,leaf'
}

@test "a listing has headings, gaps and hot lines, and keeps its indentation" {
    shared_callee
    { lines 'int h() {' $'\tif (a)' && seq 3 8 && printf '\t\treturn %s;\n' "$STRING"; } >a.c
    drawn 80 prof-list --quiet -H --context 0 -m '^h$' profile
    same "$(sed -E 's/^(.).* ([29]  )/\1\2/; s/return std.*…$/return…/' drawn)" \
        "$(lines 'h · a.c' '*2      if (a)' '  ⋮' ' 9          return…')"
}

@test "the costliest lines keep their file where room is short" {
    shared_callee
    sed -i 's/^fn=leaf/fl=b.c\n&/' profile
    for _ in {1..9}; do echo "$STRING"; done | tee a.c >b.c
    same "$(drawn 80 prof-list --quiet -H -n 2 profile | awk '{ print $NF }' | xargs)" 'b.c a.c'
}
