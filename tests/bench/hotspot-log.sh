#!/bin/sh
# hotspot-log.sh MEGABYTES LOG SAMPLES [SEED]
#
# Writes a synthetic HotSpot log of about that size, as -XX:+LogCompilation -XX:+PrintAssembly do,
# and perf script text whose samples fall in it. Three loops hold most of the samples; the others
# are spread over every tenth method and the kernel. Threads switch, also within an instruction.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 MEGABYTES LOG SAMPLES [SEED]" >&2 && exit 2; }

LOG=$2 SAMPLES=$3 LC_ALL=C awk -v megabytes="$1" -v state="${4:-1}" '
# Its own generator, so that every awk writes the same.
function random(below) {
    state = (state * 16807 + 1) % 2147483647
    return int(state / 7) % below
}

# Some awks print no more than 31 bits in hex.
function hex(offset) {
    return sprintf("7f%03x%07x", int(offset / 268435456) + 16, offset % 268435456)
}

function emit(line) {
    print line >logfile
    written += length(line) + 1
}

function switch_threads() {
    emit("<writer thread=" q "381" q "/>")
    emit("<task_queued compile_id=" q (id + 1) q " bytes=" q random(300) q " comment=" q "tiered" q "/>")
    emit("<writer thread=" q "357" q "/>")
}

function scope(depth) {
    while (depth-- > 0)
        emit(pad "; - " callees[1 + random(callee_count)] "@" random(90) " (line " (20 + random(900)) ")")
    emit(pad "; - " class "::" name "@" random(90) " (line " (20 + random(400)) ")")
}

function instruction(text, size,    line, has_scope) {
    line = "  0x0000" hex(here) ":   " text
    has_scope = random(5) == 0
    if (has_scope)
        line = sprintf("%-59s ;*%s {reexecute=0 rethrow=0 return_oop=0}", line, bytecodes[1 + random(5)])
    if (random(3000) == 0) {
        emit(substr(line, 1, 26))
        switch_threads()
        line = substr(line, 27)
    }
    emit(line)
    if (has_scope)
        scope(random(4))
    here += size
}

function heading(size,    compiler, level) {
    level = is_hot || random(4) == 0 ? 4 : 3
    compiler = level == 4 ? "c2" : "c1"
    emit("")
    emit("============================= " toupper(compiler) "-compiled nmethod ==============================")
    emit("<nmethod compile_id=" q id q " compiler=" q compiler q " level=" q level q " entry=" q "0x0000" \
        hex(here) q " size=" q (size + 368) q " address=" q "0x0000" hex(here - 368) q " method=" q \
        class " " name " (Ljava/lang/Object;I)J" q " bytes=" q random(300) q "/>")
    emit("<print_nmethod compile_id=" q id q ">")
    emit("----------------------------------- Assembly -----------------------------------")
    emit("")
    emit(sprintf("Compiled method (%s) %7d %4d       %d       %s::%s (40 bytes)", compiler, 900 + id, id, level, class, name))
    emit(" main code      [0x0000" hex(here) ",0x0000" hex(here + size) "] = " size)
    emit("")
    emit("[Disassembly]")
    emit(rule)
    emit("[Verified Entry Point]")
    emit("  # {method} {0x00007f0034440000} &apos;" name "&apos; &apos;(Ljava/lang/Object;I)J&apos; in &apos;" class "&apos;")
    emit("  #           [sp+0x40]  (sp of caller)")
}

# Instructions 20 to 59 are a loop.
function method(    count, entry, top, i) {
    class = "app.service" random(40) ".Handler" random(200)
    name = "step" (++id)
    count = 70 + random(300)
    entry = here
    heading(count * 8)
    for (i = 0; i < count; i++) {
        if (i == 20)
            top = here
        if (is_hot && i >= 20 && i < 60)
            hot[hot_count++] = here
        else if (id % 10 == 0 && i % 32 == 5)
            warm[warm_count++] = here
        instruction(i == 59 ? "jl     0x0000" hex(top) : code[1 + random(code_count)], 2 + random(6))
    }
    instruction("ret", 1)
    emit(rule)
    emit("[/Disassembly]")
    emit("</print_nmethod>")
    if (random(3) == 0)
        switch_threads()
    here = entry + count * 8 + 512
}

function samples(count,    i, kind, place) {
    for (i = 0; i < count; i++) {
        kind = random(100)
        if (kind < 4)
            place = "ffffffff8100" sprintf("%04x", 4096 + random(64)) " do_syscall_64 ([kernel.kallsyms])"
        else
            place = "    " hex(kind < 20 && warm_count ? warm[random(warm_count)] : hot[random(hot_count)]) \
                " [unknown] (/tmp/perf-4242.map)"
        printf " %d.%06d: cpu-clock:  %s\n", 1000 + int(i / 1000), i % 1000 * 1000, place >samplefile
    }
}

BEGIN {
    logfile = ENVIRON["LOG"]
    samplefile = ENVIRON["SAMPLES"]
    q = "\047"
    pad = sprintf("%60s", "")
    rule = sprintf("%80s", "")
    gsub(/ /, "-", rule)
    code_count = split("mov    0x8(%rsi),%r10d|add    $0x10,%r10|cmp    0x118(%r15),%r10|test   %ebp,%ebp|" \
        "lea    (%r12,%r11,8),%r10|movabs $0x7f0034000000,%r11|shl    $0x3,%r10|xchg   %ax,%ax|" \
        "mov    %r10,0x68(%rsp)|movzbl 0x1a(%r10),%ebp|prefetchnta 0x100(%r10)|inc    %r10d", code, "|")
    callee_count = split("java.util.HashMap::hash java.lang.String::charAt java.lang.Long::valueOf " \
        "java.lang.Object::&lt;init&gt; java.util.stream.AbstractPipeline::wrapAndCopyInto " \
        "java.util.ArrayList$ArrayListSpliterator::forEachRemaining", callees, " ")
    split("getfield iadd checkcast ifeq invokevirtual", bytecodes, " ")
    here = 4096
    limit = megabytes * 1000000

    emit("<?xml version=" q "1.0" q " encoding=" q "UTF-8" q "?>")
    emit("<hotspot_log version=" q "160 1" q " process=" q "4242" q ">")
    emit("<tty>")
    emit("<writer thread=" q "357" q "/>")
    while (written < limit || hot_methods < 3) {
        is_hot = hot_methods < 3 && written >= limit * (hot_methods + 1) / 4
        hot_methods += is_hot
        method()
    }
    emit("</tty>")
    emit("</hotspot_log>")
    samples(megabytes < 1 ? 2000 : int(megabytes * 850))
}'
