#!/usr/bin/env bats
# The manual and the README say what the tools do.
load ../helpers

options_described_in() {
    sed -n '/^\.Sh OPTIONS/,/^\.Sh [A-NP-Z]/p' "$ROOT/man/$1" | awk '
        /^\.It Fl / {
            sub(/\\&/, "")
            for (i = 2; i < NF; i++)
                if ($i == "Fl" && length($(i + 1)) == 1 && $(i + 2) == "," && $(i + 4) ~ /^-/) {
                    print "-" $(i + 1) " -" $(i + 4)
                    i += 4
                } else if ($i == "Fl") {
                    print "-" $(i + 1)
                }
        }' | sort -u
}

# Its own, and those of profpipe(7) that it names.
options_in_page() {
    options_described_in "$1.1"
    sed -n '/^The other options/,/ \.$/s/^\.Fl \(-[a-z-]*\).*/-\1/p' "$ROOT/man/$1.1" |
        while read -r option; do options_described_in profpipe.7 | grep -E -- "(^| )$option$" || echo "no $option"; done
}

views_in_page() {
    awk '/^\.It Cm / { name = $3 } /^\.Dl / && name { $1 = name ":"; print; name = "" }' "$ROOT/man/$1.1"
}

# The lines that start with "$ " in a page's or the README's examples, with their continuations.
examples_in() {
    sed 's/\\e/\\/g; s/\\&//g; s/\\(aq/'\''/g' "$1" | awk '
        /^\$ / { sub(/^\$ /, ""); open = 1 }
        open { print; open = /[\\|]$/ }'
}

stage() {
    for script in "$FIXTURES"/*/stage.sh; do "$script"; done
}

@test "every page passes mandoc's lint" {
    mandoc -Tlint -Wwarning "$ROOT"/man/*
}

@test "each page has its tool's options, and no others" {
    for tool in $(tools); do
        echo "$tool"
        same_rows <(options_in_help "$tool") <(options_in_page "$tool" | sort)
    done
}

@test "each page has its tool's views and columns" {
    for tool in $(tools); do
        echo "$tool"
        if [ -n "$(views_in_page "$tool")" ] || "$tool" --help | grep -q '^Views and'; then
            same_rows <(views_in_help "$tool") <(views_in_page "$tool")
        fi
    done
}

@test "the examples in the pages and the README run" {
    for document in "$ROOT"/man/* "$ROOT/README.md"; do
        echo "$document"
        mkdir "$BATS_TEST_TMPDIR/${document##*/}" && cd "$BATS_TEST_TMPDIR/${document##*/}"
        stage
        examples_in "$document" >examples.sh
        [ -s examples.sh ]
        # A pipeline may end in head, so SIGPIPE is no failure.
        bash -x -o pipefail -c 'trap "status=\$?; ((status == 141)) || exit \$status" ERR; . examples.sh; true' \
            >output 2>trace </dev/null || { tail trace && false; }
    done
}

@test "the README's output is real" {
    stage
    awk '/^```console/ { inside = 1; next } /^```/ { inside = 0 } inside' "$ROOT/README.md" >shown
    while IFS= read -r line; do
        echo "\$ $line"
        COLUMNS=80 LC_ALL=C.UTF-8 bash -c "$line --format table"
    done < <(examples_in "$ROOT/README.md") | same_rows shown -
}
