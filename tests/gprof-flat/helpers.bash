# Shared by gprof-flat's tests.
GPROF=$FIXTURES/gprof
SOLVER=("$GPROF/solver" "$GPROF/solver.gmon")
export GPROF SOLVER

# forge FORM FILE [LINE]...: an executable or a gmon.out, from the file "description" and the lines.
forge() {
    { cat description && lines "${@:3}"; } | awk -v form="$1" -f "$GPROF/forge.awk" >"$2"
}

# generate SEED: a random "prog" and its "gmon.out".
generate() {
    "$GPROF/generate.sh" "$1" >description
    forge elf prog
    forge gnu gmon.out
}

# tables ARGUMENT...: every view of one profile, without the source.
tables() {
    gprof-flat -v functions,graph,calls "$@" | sed 's/\t[^\t]*$//'
}

# equals_gprof ARGUMENT...: the link prints what GNU gprof does.
equals_gprof() {
    "$LINKS/gprof" "$@" >ours && same_rows <(gprof -b "$@") ours
}
