#!/bin/sh
# perf-script.sh BYTES FOLDED: writes about that much perf script text of a made-up server, and the
# same samples as folded stacks. It has 22,500 functions, some of them a kernel's, and stacks of
# about 14 frames, of which most occur once.
set -eu

awk -v size="$1" -v sort="LC_ALL=C sort >'$2'" '
    function pick(count) { return int(rand() * count) }
    function gauss() { return sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()) }

    function define(n,    a, b, object, place) {
        a = words[1 + pick(15)]; b = words[1 + pick(15)]
        name[n] = n >= user ? "__" a "_" b n \
            : n % 12 == 0 ? "std::_" a "<db::" b n ", std::allocator<char> >::_M_" a \
            : pick(3) ? a "_" b (pick(2) ? "_" words[1 + pick(15)] : "") n : "db::" a n "::" b "_" a
        object = n >= user ? "[kernel.kallsyms]" : objects[1 + pick(4)]
        for (i = 0; i < 4; i++) {
            place = pick(1024)
            line[n, i] = sprintf("\t%8s%8x %s+0x%x (%s)\n", n >= user ? "ffffffff" : "",
                (n >= user ? 1879048192 : 4096) + n * 1024 + place, name[n], place, object)
        }
        # Calls lead to higher numbers, so that callers share callees.
        for (i = 0; i < 12; i++)
            callee[n, i] = n + 1 + pick(n >= user ? 400 : 700 * (1 + int(n / 1000)))
    }

    function make_stack(    wanted, choice, next_one) {
        stack[1] = 1; stack[depth = 2] = 2
        for (wanted = rand() < 0.003 ? 90 : exp(2.35 + gauss() / 2); depth < wanted;) {
            choice = int(-log(1 - rand()) / 0.7)
            next_one = callee[stack[depth], choice < 11 ? choice : 11]
            if (next_one >= user && wanted < 90) break
            if (next_one >= user) next_one = stack[depth - pick(2)]
            stack[++depth] = next_one
        }
        if (rand() < 0.15)
            for (next_one = user; next_one < all; next_one = callee[next_one, pick(3)]) stack[++depth] = next_one
        else if (pick(2))
            stack[++depth] = hot[int(200 ^ rand())]
    }

    BEGIN {
        srand(1)
        user = 21000; all = 22500; clock = 5000
        split("read parse hash scan flush alloc merge lock page node batch index row key map", words)
        split("/opt/db/server /opt/db/server /opt/db/libkv.so /lib/libc.so.6", objects)
        split("server,server,server,worker-1,worker-2,io pool,compactor", threads, ",")
        for (n = 0; n < all; n++) define(n)
        for (n = 1; n <= 200; n++) hot[n] = pick(user)
        for (; size > 0; size -= length(text) + 1) {
            make_stack()
            thread = 1 + pick(7); period = int(750000 + 40000 * gauss()); clock += rand() / 2000
            text = sprintf("%s %5d [%03d] %12.6f: %10d cycles:P: \n", threads[thread], 4200 + thread, pick(8), clock, period)
            frames = threads[thread]
            for (i = depth; i > 0; i--) {
                text = text line[stack[i], i == depth ? pick(4) : 0]
                frames = frames ";" name[stack[depth + 1 - i]]
            }
            print text
            folded[frames] += period
        }
        for (frames in folded) printf "%s %.0f\n", frames, folded[frames] | sort
    }'
