// One profile: its tables, and the thread or snapshot that is chosen.
/* exported Chapter */

/** @typedef {(changes: Record<string, string>, isNewStep: boolean) => void} OnChange */

/** @param {HTMLElement} row of a listing, which scrolls by itself */
function centre(row) {
    const box = row.closest(".listing");

    box?.scrollTo({ top: row.offsetTop - box.clientHeight / 2 });
}

/** A chapter's own tables, or those of one of its scopes with their flame graph. */
class Part {
    /**
     * @param {HTMLElement[]} sections
     * @param {Views} views
     * @param {Chapter} chapter
     */
    constructor(sections, views, { prefix, names, onChange }) {
        const root = sections.flatMap((section) => all(".flame", section)).pop();

        this.views = views;
        this.zoomKey = `${prefix}zoom`;
        /** @type {Map<string, Listing>} by their keys in the address */
        this.lists = new Map();
        for (const section of sections) {
            all(".list", section).forEach((list, i) => {
                const key = `sort-${section.id}${i ? `.${i}` : ""}`;
                const onSort = (order = 0) => onChange({ [key]: String(order || "") }, false);

                this.lists.set(key, new Listing(list, views, onSort));
            });
            all(".hottest", section).forEach(centre);
        }
        /** @type {Flame | undefined} */
        this.flame =
            root &&
            new Flame(root, names, JSON.parse(all("script", root)[0].textContent ?? ""), () =>
                onChange({ [this.zoomKey]: this.flame?.place ?? "" }, true),
            );
    }

    /** @param {Address} address */
    show(address) {
        const query = address.get("q").trim();

        this.lists.forEach((list, key) => list.update(query, Math.trunc(+address.get(key)) || 0));
        this.flame?.update(query, address.get(this.zoomKey));
    }
}

class Chapter {
    /**
     * @param {HTMLElement} root
     * @param {OnChange} onChange
     */
    constructor(root, onChange) {
        const scopes = all(".scopes > :is(.scope, template)", root).map((scope) =>
            scope instanceof HTMLTemplateElement ? all(".scope", scope.content)[0] : scope,
        );

        this.root = root;
        this.onChange = onChange;
        this.prefix = root.dataset.prefix ?? "";
        /** @type {FlameNames} */
        this.names = JSON.parse(all(":scope > .names", root)[0].textContent ?? "");
        this.scopes = new Map(scopes.map((scope) => [scope.dataset.id ?? "", scope]));
        this.first = all(".scope", root)[0];
        this.element = this.first;
        /** @type {Map<HTMLElement, Part>} made when a scope is first chosen */
        this.parts = new Map();
        this.scope = this.partOf(this.first);
        this.own = new Part(all(":scope > section", root), this.scope.views, this);
        this.chooser = create("select", "");
        if (scopes.length > 1) {
            this.addChooser();
        }
    }

    addChooser() {
        const label = create("label", "chooser", "Show ");

        this.scopes.forEach((scope, id) => this.chooser.add(new Option(scope.dataset.label, id)));
        this.chooser.addEventListener("change", () =>
            this.onChange(this.changeOfScope(this.chooser.value), true),
        );
        label.append(this.chooser);
        this.first.parentElement?.prepend(label);
    }

    /**
     * A zoom means nothing in another scope, but the direction does.
     * @param {string} id
     */
    changeOfScope(id) {
        return {
            [`${this.prefix}scope`]: id === this.first.dataset.id ? "" : id,
            [`${this.prefix}zoom`]: this.scope.flame?.isBottomUp ? "up" : "",
        };
    }

    /** @param {HTMLElement} scope which is in the page */
    partOf(scope) {
        const part =
            this.parts.get(scope) ?? new Part(all("section", scope), new Views(scope), this);

        this.parts.set(scope, part);
        return part;
    }

    /** @param {Address} address */
    show(address) {
        const element = this.scopes.get(address.get(`${this.prefix}scope`)) ?? this.first;
        const id = element.dataset.id ?? "";

        if (element !== this.element) {
            this.element.replaceWith(element);
            this.element = element;
            this.scope = this.partOf(element);
        }
        this.chooser.value = id;
        for (const link of all(".chart a", this.root)) {
            link.classList.toggle("chosen", link.getAttribute("href")?.split("=")[1] === id);
        }
        this.scope.show(address);
        this.own.show(address);
    }

    get lists() {
        return [...this.scope.lists.values(), ...this.own.lists.values()];
    }

    /**
     * @param {string} anchor
     * @returns {string} markup, or "" if the anchor is no view of this chapter
     */
    viewOf(anchor) {
        const name = this.own.views.heading(anchor)[0] || "This function";
        const place = this.scopes.size > 1 ? "in this thread or snapshot" : "here";

        if (!new RegExp(`^${this.prefix}(m|cycle|class|method)\\d+$`).test(anchor)) {
            return "";
        }
        return (
            this.scope.views.get(anchor) ||
            `<article><h3>${name}</h3><p class="note">It is not listed ${place}. It may be ` +
                "absent, filtered out, or too small for this page.</p></article>"
        );
    }
}
