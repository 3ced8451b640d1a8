#!/usr/bin/env bats
# The build's promises: installing, packaging, and what plain make says of a missing library.
load ../helpers

project_make() {
    env -u MAKEFLAGS -u MAKELEVEL make -s -C "$ROOT" "$@"
}

# works PREFIX: every tool runs from there, finds its siblings, and has its page and completions.
works() {
    local tool page
    for tool in $(tools); do
        contains "$("$1/bin/$tool" --version)" "$tool"
        page=$(compgen -G "$1/share/man/man1/$tool.1*")
        contains "$(gzip -dcf "$page")" ".Nm $tool"
        [ -s "$1/share/bash-completion/completions/$tool" ]
        [ -s "$1/share/fish/vendor_completions.d/$tool.fish" ]
        same "$(head -n 1 "$1/share/zsh/site-functions/_$tool")" "#compdef $tool"
    done
    same "$(cd "$1/libexec/profpipe" && echo *)" 'callgrind_annotate cg_annotate dmtracedump gprof ms_print'
    cp "$FIXTURES/massif/indexer.out" .
    "$1/libexec/profpipe/ms_print" indexer.out | same_rows - "$FIXTURES/massif/indexer.report"
    contains "$(PATH=/nowhere "$1/bin/prof-export" --to folded indexer.out)" 'read_document 120000'
}

prepare() {
    ordinary_build_only
    [ -z "${STUBBED-}" ] || skip 'make would replace the stubs'
}

@test "make install puts everything in place, and make uninstall takes it away" {
    project_make BUILD="$BUILD" install DESTDIR="$PWD/a stage" PREFIX=/opt/p
    works "$PWD/a stage/opt/p"
    project_make BUILD="$BUILD" uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/p
    is_empty "$(find 'a stage' ! -type d)"
}

@test "the Debian package works, and names its libraries" {
    project_make BUILD="$BUILD" deb
    dpkg-deb -x "$BUILD"/profpipe_*.deb root
    works "$PWD/root/usr"
    for library in libc6 libpcre2-8-0 libzstd1 zlib1g liblzma5 libbz2-1.0 libelf1 libdw1 libarchive13; do
        contains "$(dpkg-deb -f "$BUILD"/profpipe_*.deb Depends)" $library
    done
    contains "$(cat root/usr/share/doc/profpipe/copyright)" libiberty
}

# The one extra build also stands in for a processor without SSE2.
@test "the tarball builds without git; what it installs outlives it, and scans alike" {
    [ -e "$ROOT/.git" ] || skip 'the tarball is made of what git tracks'
    project_make BUILD="$PWD" dist
    tar -xzf profpipe-*.tar.gz
    same_rows <(git -C "$ROOT" ls-files | sort) <(cd profpipe-*/ && find . ! -type d | cut -c3- | sort)
    same "$(cd profpipe-*/ && echo *)" 'Makefile README.md cmd common completions man tests'
    env -u MAKEFLAGS -u BUILD make -s -j"$(nproc)" -C profpipe-*/ install PREFIX="$PWD/installed" CFLAGS='-O0 -U__SSE2__'
    rm -r profpipe-*/
    works "$PWD/installed"
    for profile in "$FIXTURES"/cachegrind/{{main,jumps,callers,combined}.callgrind,cachegrind.out,edges-new.out}; do
        cg-sort -v lines "$profile" | tee table | same_rows - <(installed/bin/cg-sort -v lines "$profile")
        same_rows <(cg-sort --by file table) <(installed/bin/cg-sort --by file table)
    done
}

@test "other flags or another version rebuild, and the same do not" {
    object=$PWD/build/common/base/span.o
    compiles() { project_make --no-silent BUILD="$PWD/build" "$object" "$@" | grep -c 'span\.c$' || true; }
    same "$(compiles) $(compiles) $(compiles VERSION=2.0.0) $(compiles VERSION=2.0.0 CFLAGS=-O0)" '1 0 1 1'
}

@test "plain make names a missing library in one line" {
    mkdir broken
    echo '#error not installed' >broken/zstd.h
    fails 2 "without libzstd-dev; 'make deps'" project_make BUILD="$PWD/build" CPPFLAGS="-I$PWD/broken"
    same "$(grep -vc '^make' stderr)" 1
}
