#!/bin/sh
# deb.sh STAGE VERSION FOLDER: packs what `make install` put under STAGE/debian/profpipe.
set -eu
umask 022
stage=$1 version=$2 folder=$3
root=$stage/debian/profpipe
documents=$root/usr/share/doc/profpipe

strip --strip-unneeded "$root"/usr/bin/*
gzip -9n "$root"/usr/share/man/man*/*
# Debian's zsh does not search /usr/share/zsh/site-functions.
cp -R "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"

mkdir -p "$root/DEBIAN" "$documents"
cp README.md "$documents"
{
    cat <<END
The programs in this package load these libraries, whose notices are in their own packages:
PCRE2 (BSD), Zstandard (BSD or GPL-2), zlib (zlib licence), liblzma (public domain),
libbz2 and libarchive (BSD), json-c (MIT), libelf and libdw (LGPL-3+ or GPL-2+).

Those that demangle C++ and Rust names contain GNU libiberty's demangler, Copyright (C) Free
Software Foundation, Inc., which comes only as a static library. Its files are under the LGPL,
version 2 or later (/usr/share/common-licenses/LGPL-2.1), or under the GPL with an exception for
linking. To link with another libiberty, build profpipe from its source, which 'make dist' packs.
libiberty's notices follow.

END
    cat /usr/share/doc/libiberty-dev/copyright
} >"$documents/copyright"

# The libraries that are linked are found; the one that is loaded on first use is named.
echo 'Source: profpipe' >"$stage/debian/control"
linked=$(cd "$stage" && dpkg-shlibdeps -O debian/profpipe/usr/bin/* 2>/dev/null)
cat >"$root/DEBIAN/control" <<END
Package: profpipe
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-profpipe} <${DEBEMAIL:-profpipe@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${linked#shlibs:Depends=}, libarchive13 | libarchive13t64
Built-Using: $(dpkg-query -W -f '${source:Package} (= ${source:Version})' libiberty-dev)
Suggests: binutils, linux-perf, graphviz, bash-completion
Section: devel
Priority: optional
Description: Unix filters that turn profiler output into TSV and back into reports
 Reads perf, pprof and other sampled stacks, Massif, Cachegrind, Callgrind,
 gprof, JMH perfasm and Android method traces: raw, compressed, archived or
 pasted. Shows call trees, annotated source, trends and leaks, gates builds,
 and exports to flame graphs, pprof and speedscope.
END
chmod -R u=rwX,go=rX "$root"
dpkg-deb --root-owner-group --build "$root" "$folder"
