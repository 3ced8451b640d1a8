# Reading a page without a browser. Each item of a list is one line of it.
export GALLERY=$FIXTURES/dmtrace/gallery.trace HEAP=$FIXTURES/massif/indexer.out TABLES=$FIXTURES/html
export CALLGRIND=$FIXTURES/cachegrind/main.callgrind

# table LINE...: TSV, from lines whose fields "|" parts.
table() {
    lines "$@" | tr '|' '\t'
}

# plain: markup on standard input as text, with its fields separated by "|".
plain() {
    sed -E 's/<(td|th|span|dd)( [^>]*)?>/|/g; s/<[^>]*>//g; s/^\|//; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g; s/–/-/g'
}

# section ANCHOR: the first such section of the page on standard input.
section() {
    sed -n "/^<section id=\"$1\">/,/<\/section>$/p" | sed -n '0,/<\/section>$/p'
}

# opening: the page as it opens, without the threads or snapshots that can be chosen.
opening() {
    sed '/^<template>/,/<\/template>$/d'
}

# scope LABEL: the thread or snapshot whose label starts so.
scope() {
    sed -n "/<div class=\"scope\" .*data-label=\"$1/,/^<\/div>\(<\/template>\)\?$/p"
}

# rows ANCHOR: the section's rows.
rows() {
    section "$1" | sed -n '/^<tr/p' | plain
}

# headings ANCHOR
headings() {
    section "$1" | sed -n '/^<div class="list/p' | plain
}

# view PATTERN: the views whose id or name this is, with a line for each paragraph and row.
view() {
    opening | sed -n -E "/^<article id=(\"$1\"|\"[^\"]*\"><h3>$1( <small|<))/{s/<(tr|p)[ >]/\n&/g; s/<\\/code><code>/|/g; p}" |
        plain | sed '/^$/d'
}

anchors() {
    opening | sed -n 's/^<section id="\([^"]*\)">/\1/p' | paste -sd' '
}

cards() {
    opening | sed -n '/^<div class="card/p' | plain
}

# flame [down|up] [present|vanished]: each frame of the first flame graph as COST PATH.
flame() {
    cat >flame.html
    {
        echo '['
        opening <flame.html | embedded '<div class="flame"><script type="application\/json">'
        echo ,
        embedded '<script type="application\/json" class="names">' <flame.html
        echo ']'
    } | flame_paths "$@"
}

# embedded TAG: what the first such script element holds.
embedded() {
    sed -n "/^$1/,/<\/script>/p" | sed "s/^$1//" | sed -n '0,/<\/script>/{s/<\/script>.*//; p}'
}

# anchor_of NAME [SIGNATURE]: where the flame graph's frames with this name link to.
anchor_of() {
    embedded '<script type="application\/json" class="names">' |
        jq -r --arg name "$1" --arg signature "${2-}" '.functions[] | select(.[0] == $name and .[6] == $signature) | .[7]'
}

# dangling_links: the anchors that links lack, and those that are there twice.
dangling_links() {
    opening | sed '/^<script>/,$d' >markup
    grep -o 'href="#[^"?]*' markup | cut -c8- | sort -u >links
    grep -o ' id="[^"]*' markup | cut -c6- | sort >targets
    comm -23 links targets && uniq -d targets
}

# jumps: each instruction that is a link, then ">" and the address that it leads to.
jumps() {
    section listing | awk '/^<tr id/ {
            split($0, parts, "\"")
            address[parts[2]] = match($0, /address">[^<]*/) ? substr($0, RSTART + 9, RLENGTH - 9) : ""
            if (match($0, /href="#[^<]*/)) links[++count] = substr($0, RSTART + 7, RLENGTH - 7)
        }
        END { for (i = 1; i <= count; i++) { split(links[i], parts, "\">"); if (parts[1] in address) print parts[2] ">" address[parts[1]] } }' | plain
}

# many COUNT: the tables of a trace in which method N takes N us and calls method N - 1.
many() {
    awk -v count="$1" -v OFS='\t' 'BEGIN {
        print "self_us", "incl_us", "calls", "function", "signature", "class", "method"
        for (n = count; n > 0; n--)
            print n, n * (n + 1) / 2, 1, "C" n % 7 ".m" n, "()V", "C" n % 7, "m" n
        print "\ncalls", "incl_us", "caller", "callee"
        for (n = count; n > 1; n--)
            print 1, n * (n - 1) / 2, "C" n % 7 ".m" n, "C" (n - 1) % 7 ".m" n - 1
    }'
}
