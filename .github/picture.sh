#!/usr/bin/env bash
# Makes the README's picture, .github/page.png, from a sample profile. Run it after make.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

mkdir -p "$root/.github"
cd "$folder"
cp "$root/tests/fixtures/massif/indexer.out" massif.out
"${BUILD:-$root/build}/bin/dmt-html" -o page.html massif.out
"$root/tests/browser.mjs" page.html --size=1280x1090 >/dev/null <<END
value document.documentElement.style.scrollbarWidth = "none"
click h1
picture $root/.github/page.png
END
