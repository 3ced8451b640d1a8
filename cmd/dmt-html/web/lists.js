// Tables that sort, search and grow on demand. list.h describes their markup.
/* exported Listing */

const MORE_ROWS = 100;

/**
 * What a field sorts by. Counts may need all 64 bits; "3+2" is five calls.
 * @param {string} text
 * @returns {number | bigint | undefined}
 */
function numberKey(text) {
    const bare = text.replace(/[,%≤>]/g, "");

    if (/^[-+]?\d+(\+\d+)?$/.test(bare)) {
        return bare.split(/(?<=\d)\+/).reduce((sum, part) => sum + BigInt(part), 0n);
    }
    if (/^[-+]?\d*\.\d+$/.test(bare)) {
        return Number(bare);
    }
    return bare === "new" ? Infinity : bare === "gone" ? -100 : undefined;
}

/**
 * Puts f2 before f10, and addresses in order.
 * @param {string} text
 */
function labelKey(text) {
    const digits = /^0x[\da-f]+$/.test(text) ? /(?<=x).+/ : /\d+/g;

    return text.toLowerCase().replace(digits, (run) => run.padStart(20, "0")) || undefined;
}

/** @param {string} row */
function fieldsOf(row) {
    return row.split(/(?=<td)/).slice(1);
}

/**
 * @typedef {object} Row
 * @property {string} markup
 * @property {string[]} [texts] that a search looks at, made by the first
 */

class Listing {
    /**
     * @param {HTMLElement} root
     * @param {Views} views that its rows link to
     * @param {(order: number) => void} onSort
     */
    constructor(root, views, onSort) {
        const rest = root.querySelector("noscript")?.textContent?.split("\n").slice(1, -1) ?? [];
        const first = all("tbody tr", root).map((row) => row.outerHTML);

        this.root = root;
        this.views = views;
        this.body = all("tbody", root)[0];
        this.headings = all("th", root);
        this.footer = root.appendChild(create("p", "more"));
        this.limit = first.length;
        this.query = "";
        /** Column N ascending is N + 1, and descending the negative of that; 0 is as written. */
        this.order = 0;
        /** @type {Row[]} */
        this.rows = [...first, ...rest].map((markup) => ({ markup }));
        this.sorted = this.rows;
        this.matching = this.rows;
        this.headings.forEach((heading, column) => this.addSortButton(heading, column, onSort));
        this.draw();
    }

    /**
     * @param {HTMLElement} heading
     * @param {number} column
     * @param {(order: number) => void} onSort
     */
    addSortButton(heading, column, onSort) {
        const button = create("button", "sort", heading.textContent ?? "");
        const first = heading.className ? column + 1 : -column - 1;

        button.addEventListener("click", () =>
            onSort(this.order === first ? -first : this.order === -first ? 0 : first),
        );
        heading.replaceChildren(button);
    }

    /**
     * @param {string} query
     * @param {number} order
     */
    update(query, order) {
        const known = Math.abs(order) <= this.headings.length ? order : 0;
        const matches = matcher(query);

        if (query === this.query && known === this.order) {
            return;
        }
        if (known !== this.order) {
            this.sort(known);
        }
        this.query = query;
        this.matching = this.sorted.filter((row) => !query || matches(...this.textsOf(row)));
        this.draw();
    }

    /**
     * A function is found as in the flame graph, and any other label by its text.
     * @param {Row} row
     */
    textsOf(row) {
        row.texts ??= fieldsOf(row.markup)
            .filter((field) => field.startsWith("<td class"))
            .flatMap((field) => {
                const id = /<a href="#((?:p\d+-)?m\d+)"/.exec(field)?.[1];
                const title = /<span title="([^"]*)/.exec(field)?.[1] ?? "";

                return id ? this.views.textsOf(id) : [textOf(field).trim(), textOf(title)];
            });
        return row.texts;
    }

    /** @param {number} order */
    sort(order) {
        const column = Math.abs(order) - 1;

        this.order = order;
        this.sorted = this.rows;
        this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
        if (!order) {
            return;
        }

        const keyOf = this.headings[column].className ? labelKey : numberKey;
        const keyed = this.rows.map((row) => ({
            row,
            key: keyOf(textOf(this.views.expand(fieldsOf(row.markup)[column] ?? "")).trim()),
        }));

        // What is unknown comes last in either direction.
        keyed.sort(({ key: a }, { key: b }) =>
            a === undefined || b === undefined
                ? Number(a === undefined) - Number(b === undefined)
                : Math.sign(order) * (Number(a > b) - Number(a < b)),
        );
        this.sorted = keyed.map(({ row }) => row);
        this.headings[column].setAttribute("aria-sort", order > 0 ? "ascending" : "descending");
    }

    draw() {
        const count = this.matching.length;
        const shown = this.matching.slice(0, this.limit).map(({ markup }) => markup);

        this.body.innerHTML = this.views.expand(shown.join(""));
        this.footer.replaceChildren(count ? "" : "Nothing here matches.");
        if (count > this.limit) {
            const step = Math.max(MORE_ROWS, this.limit);
            const isLast = count <= this.limit + step;
            const button = create("button", "", isLast ? "Show all" : `Show ${grouped(step)} more`);

            button.addEventListener("click", () => {
                this.limit += step;
                this.draw();
                this.footer.querySelector("button")?.focus({ preventScroll: true });
            });
            this.footer.append(button, `${grouped(this.limit)} of ${grouped(count)}`);
        }
    }
}
