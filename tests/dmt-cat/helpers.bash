# Loaded by dmt-cat's test files.
DMT=$FIXTURES/dmtrace
export DMT GALLERY=$DMT/gallery.trace

# trace FORM LINE...: a trace of these script lines. Threads 1 and 2 are main and other, and methods
# 4, 8 and 12 are A.a, B.b and C.c.
trace() {
    lines 'thread 1 main' 'thread 2 other' 'method 4 A a ()V' 'method 8 B b ()V' 'method 12 C c ()V' \
        "${@:2}" | "$DMT/pack.sh" "$1"
}

# generated SEED [RECORDS [THREADS]]: a random trace.
generated() {
    "$DMT/generate.sh" "$@" | "$DMT/pack.sh" 3
}

# costs ARGUMENT...: the functions view, without its labels.
costs() {
    dmt-cat "$@" | pick function self_us incl_us calls recursive_calls
}

# tables VIEWS ARGUMENT...: those views, without the column of sources.
tables() {
    dmt-cat -v "$@" | sed 's/\t[^\t]*$//'
}
