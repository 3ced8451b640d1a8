# Reading a page without a browser. Each item of a list is one line of it.
export GALLERY=$FIXTURES/dmtrace/gallery.trace HEAP=$FIXTURES/massif/indexer.out TABLES=$FIXTURES/html

# table LINE...: TSV, from lines whose fields "|" parts.
table() {
    lines "$@" | tr '|' '\t'
}

# plain: markup on standard input as text, with its fields separated by "|".
plain() {
    sed -E 's/<(td|th|span|dd)( [^>]*)?>/|/g; s/<[^>]*>//g; s/^\|//; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g; s/–/-/g'
}

# section ANCHOR: that section of the page on standard input.
section() {
    sed -n "/^<section id=\"$1\">/,/^<\/section>/p"
}

# rows ANCHOR: the section's rows, and the summaries of its folds.
rows() {
    section "$1" | sed -n -E 's/<\/summary>.*//; /^<(tr|details)/p' | plain
}

# headings ANCHOR
headings() {
    section "$1" | sed -n '/^<div class="list/p' | plain
}

# inside PATTERN: the rows inside the folds whose line matches.
inside() {
    sed -n "/^<details/{/$1/{s/.*<\/summary>//; s/<tr/\n&/g; p}}" | plain | sed '/^$/d'
}

anchors() {
    sed -n 's/^<section id="\([^"]*\)">/\1/p' | paste -sd' '
}

cards() {
    sed -n '/^<div class="card/p' | plain
}

# flame: each frame of the flame graph as COST PATH.
flame() {
    sed -n '/<div class="flame">/,/<\/script>/p' | sed 's/.*application\/json">//; s/<\/script>.*//' |
        flame_paths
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
