// Lists that sort, search and grow on demand. list.h describes their markup.
/* exported Listing */

/** @type {Record<string, string>} */
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&#39;": "'" };

/** @param {string} markup */
function textOf(markup) {
    const text = markup.replace(/<(?:td|span)\b[^>]*>/g, "\t").replace(/<[^>]*>/g, "");
    return text.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? " ");
}

/**
 * @param {string} markup
 * @returns {string} a fold's summary, or all of a table's row
 */
function headOf(markup) {
    const end = markup.indexOf("</summary>");
    return end < 0 ? markup : markup.slice(0, end);
}

/**
 * What a field sorts by. Counts may need all 64 bits; "3+2" is five calls.
 * @param {string} text
 * @returns {number | bigint | undefined}
 */
function numberOf(text) {
    const bare = text.replace(/[,%]/g, "").trim();
    if (/^[-+]?\d+(\+\d+)?$/.test(bare)) {
        return bare.split(/(?<=\d)\+/).reduce((sum, part) => sum + BigInt(part), 0n);
    }
    if (/^[-+]?\d*\.\d+$/.test(bare)) {
        return Number(bare);
    }
    return bare === "new" ? Infinity : bare === "gone" ? -100 : undefined;
}

/**
 * @typedef {object} Item
 * @property {string} markup
 * @property {HTMLElement} [element] made when it is first shown
 * @property {string} [text] in lower case, made by the first search
 */

class Listing {
    /**
     * @param {HTMLElement} root
     * @param {() => void} onSort
     */
    constructor(root, onSort) {
        const rest = root.querySelector(":scope > noscript")?.textContent ?? "";
        this.root = root;
        this.body = /** @type {HTMLElement} */ (root.querySelector("tbody, .items"));
        this.headings = [...(root.querySelector("thead tr, .headings")?.children ?? [])];
        this.firstRows = /** @type {HTMLElement[]} */ ([...this.body.children]);

        this.limit = this.firstRows.length;
        this.query = "";
        /** Column N ascending is N + 1, and descending the negative of that; 0 is as written. */
        this.order = 0;
        /** @type {Item[]} */
        this.items = [
            ...this.firstRows.map((element) => ({ markup: element.outerHTML, element })),
            ...rest
                .split("\n")
                .slice(1, -1)
                .map((markup) => ({ markup })),
        ];
        this.sorted = this.items;
        this.matching = this.items;
        /** @type {Item | undefined} the target of a link, shown wherever it stands */
        this.pinned = undefined;
        /** @type {Map<string, Item> | undefined} */
        this.anchors = undefined;
        this.footer = root.appendChild(create("p", "more"));
        this.headings.forEach((heading, column) => this.addSortButton(heading, column, onSort));
        this.body.addEventListener("toggle", (event) => this.fill(event.target), true);
        this.drawFooter();
    }

    /**
     * @param {Element} heading
     * @param {number} column
     * @param {() => void} onSort
     */
    addSortButton(heading, column, onSort) {
        const button = create("button", "sort", heading.textContent ?? "");
        const first = heading.classList.contains("label") ? column + 1 : -column - 1;
        button.addEventListener("click", () => {
            this.update(
                this.query,
                this.order === first ? -first : this.order === -first ? 0 : first,
            );
            onSort();
        });
        heading.replaceChildren(button);
    }

    /**
     * @param {string} query in lower case
     * @param {number} order
     */
    update(query, order) {
        const known = Math.abs(order) <= this.headings.length ? order : 0;
        if (query === this.query && known === this.order) {
            return;
        }
        if (known !== this.order) {
            this.sort(known);
        }
        this.query = query;
        this.pinned = undefined;
        this.matching = this.sorted.filter((item) => !query || this.textOf(item).includes(query));
        this.draw();
    }

    /**
     * A class is found by its methods too, but a function not by its neighbours.
     * @param {Item} item
     */
    textOf(item) {
        const markup = this.root.classList.contains("groups") ? item.markup : headOf(item.markup);
        item.text ??= textOf(markup.replace(/<th>[^<]*/g, "")).toLowerCase();
        return item.text;
    }

    /** @param {number} order */
    sort(order) {
        const column = Math.abs(order) - 1;
        this.order = order;
        this.sorted = this.items;
        this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
        if (!order) {
            return;
        }
        const isLabel = this.headings[column].classList.contains("label");
        const keyed = this.items.map((item) => {
            const text = textOf(headOf(item.markup)).split("\t")[column + 1]?.trim() ?? "";
            return { item, key: isLabel ? Listing.labelKey(text) : numberOf(text) };
        });
        // What is unknown comes last in either direction.
        keyed.sort(({ key: a }, { key: b }) =>
            a === undefined || b === undefined
                ? Number(a === undefined) - Number(b === undefined)
                : Math.sign(order) * (Number(a > b) - Number(a < b)),
        );
        this.sorted = keyed.map(({ item }) => item);
        this.headings[column].setAttribute("aria-sort", order > 0 ? "ascending" : "descending");
    }

    /**
     * Puts f2 before f10, and addresses in order.
     * @param {string} text
     */
    static labelKey(text) {
        const digits = /^0x[\da-f]+$/.test(text) ? /(?<=x).+/ : /\d+/g;
        return text.toLowerCase().replace(digits, (run) => run.padStart(20, "0")) || undefined;
    }

    /** @param {Item} item */
    elementOf(item) {
        if (!item.element) {
            const template = document.createElement("template");
            template.innerHTML = item.markup;
            item.element = /** @type {HTMLElement} */ (template.content.firstElementChild);
        }
        return item.element;
    }

    draw() {
        const shown = this.matching.slice(0, this.limit);
        const rows = document.createDocumentFragment();
        if (this.pinned && !shown.includes(this.pinned)) {
            shown.push(this.pinned);
        }
        for (const item of shown) {
            rows.append(this.elementOf(item));
        }
        this.body.replaceChildren(rows);
        this.drawFooter();
    }

    drawFooter() {
        const count = this.matching.length;
        this.footer.replaceChildren();
        if (count === 0) {
            this.footer.append("Nothing here matches.");
        } else if (count > this.limit) {
            const step = Math.max(100, this.limit);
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

    /**
     * @param {string} id
     * @returns {Item | undefined}
     */
    find(id) {
        this.anchors ??= new Map(
            this.items.map((item) => [/^<\w+ id="([^"]+)"/.exec(item.markup)?.[1] ?? "", item]),
        );
        return id ? this.anchors.get(id) : undefined;
    }

    /**
     * Makes sure that the item with this anchor, if it is here, is on the page.
     * @param {string} id
     */
    reveal(id) {
        const item = this.find(id);
        if (!item || item.element?.isConnected) {
            return;
        }
        // An instruction means little without those around it.
        if (this.root.classList.contains("listing")) {
            this.limit = Math.max(this.limit, this.matching.indexOf(item) + this.firstRows.length);
        }
        this.pinned = item;
        this.draw();
    }

    /**
     * Makes rows of what a fold holds as text, and names functions that have only a number.
     * @param {EventTarget | null} fold
     */
    fill(fold) {
        if (!(fold instanceof HTMLDetailsElement)) {
            return;
        }
        const waiting = fold.querySelector("noscript");
        waiting?.insertAdjacentHTML("afterend", waiting.textContent ?? "");
        waiting?.remove();
        for (const link of fold.querySelectorAll("td > a")) {
            const item = this.find(link.getAttribute("href")?.slice(1) ?? "");
            if (item && /^\[\d+\]$/.test(link.textContent ?? "") && !link.nextSibling) {
                const name = create("div", "");
                name.innerHTML = /<span class="name">(.*?)<\/span>/s.exec(item.markup)?.[1] ?? "";
                link.after(" ", ...name.children);
                link.textContent = name.textContent?.trimEnd() ?? "";
            }
        }
    }
}
