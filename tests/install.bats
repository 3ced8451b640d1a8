#!/usr/bin/env bats
# The build's promises: installing, packaging, and what plain make says of a missing library.
load helpers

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
    same "$(cd "$1/libexec/profpipe" && echo *)" 'cg_annotate dmtracedump gprof ms_print'
    cp "$FIXTURES/massif/indexer.out" .
    "$1/libexec/profpipe/ms_print" indexer.out | cmp - "$FIXTURES/massif/indexer.report"
    contains "$(PATH=/nowhere "$1/bin/prof-export" --to folded indexer.out)" 'read_document 120000'
}

ordinary_build_only() {
    [ -z "${SANITIZED-}" ] || skip 'packaging does not depend on how the tools were compiled'
}

@test "make install puts everything in place, and make uninstall takes it away" {
    ordinary_build_only
    project_make BUILD="$BUILD" install DESTDIR="$PWD/a stage" PREFIX=/opt/p
    works "$PWD/a stage/opt/p"
    project_make BUILD="$BUILD" uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/p
    same "$(find 'a stage' ! -type d)" ''
}

@test "the Debian package works, and names its libraries" {
    ordinary_build_only
    project_make BUILD="$BUILD" deb
    dpkg-deb -x "$BUILD"/profpipe_*.deb root
    works "$PWD/root/usr"
    for library in libc6 libpcre2-8-0 libzstd1 zlib1g libelf1 libarchive13; do
        contains "$(dpkg-deb -f "$BUILD"/profpipe_*.deb Depends)" $library
    done
    contains "$(cat root/usr/share/doc/profpipe/copyright)" libiberty
}

# The one extra build also stands in for a processor without SSE2.
@test "the tarball builds without git; what it installs outlives it, and scans alike" {
    ordinary_build_only
    project_make BUILD="$PWD" dist
    tar -xzf profpipe-*.tar.gz
    same "$(cd profpipe-*/ && echo *)" 'Makefile README.md cmd common completions man tests'
    env -u MAKEFLAGS -u BUILD make -s -j"$(nproc)" -C profpipe-*/ install PREFIX="$PWD/installed" CFLAGS='-O0 -U__SSE2__'
    rm -r profpipe-*/
    works "$PWD/installed"
    for profile in "$FIXTURES"/cachegrind/{{main,jumps,callers,combined}.callgrind,cachegrind.out,edges-new.out}; do
        cg-sort -v lines "$profile" | tee table | cmp - <(installed/bin/cg-sort -v lines "$profile")
        cmp <(cg-sort --by file table) <(installed/bin/cg-sort --by file table)
    done
}

@test "plain make names a missing library in one line" {
    mkdir broken
    echo '#error not installed' >broken/zstd.h
    fails 2 "without libzstd-dev; 'make deps'" project_make BUILD="$PWD/build" CPPFLAGS="-I$PWD/broken"
    same "$(grep -vc '^make' stderr)" 1
}
