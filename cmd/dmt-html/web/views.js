// The views of functions, cycles and classes, and the panel that shows one. See list.h.
/* exported Views, Panel, all */

/** @type {Record<string, string>} */
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&#39;": "'" };

/** @param {string} markup */
function textOf(markup) {
    return markup.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? " ");
}

/**
 * @param {string} selector
 * @param {ParentNode} [parent]
 */
function all(selector, parent = document) {
    return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/** Those of one scope, as text. */
class Views {
    /** @param {HTMLElement} root */
    constructor(root) {
        const lines = all(".views", root).flatMap((views) => views.textContent?.split("\n") ?? []);

        this.markup = new Map(lines.map((line) => [line.split('"', 2)[1], line]));
    }

    /**
     * @param {string} id
     * @returns {string[]} the markup of its short name, of its qualifier, and of its whole names
     */
    heading(id) {
        const pattern = /<h3>([^<]*?)( <small>[^<]*<\/small>)?<\/h3>(?:<p>(.*?)<\/p>)?/s;
        const [, name = "", qualifier = "", names = ""] =
            pattern.exec(this.markup.get(id) ?? "") ?? [];

        return [name, qualifier, ...(names.match(/<code>[^<]*/g) ?? [])];
    }

    /**
     * What a search looks at: the function's name, file and object.
     * @param {string} id
     */
    textsOf(id) {
        const [name, , ...names] = this.heading(id);

        return [name, ...names].map(textOf);
    }

    /**
     * Names the functions that have only a number.
     * @param {string} markup
     */
    expand(markup) {
        return markup.replace(/<a href="#([^"]+)">\[\d+\]<\/a>/g, (link, id) => {
            const [name, qualifier] = this.heading(id);

            return name ? `<a href="#${id}">${name}</a>${qualifier}` : link;
        });
    }

    /** @param {string} id */
    get(id) {
        return this.expand(this.markup.get(id) ?? "");
    }
}

/** It lies over the page, so that the list from which it was opened keeps its place. */
class Panel {
    /** @param {() => void} onClose */
    constructor(onClose) {
        const close = create("button", "close", "Close");

        this.root = document.body.appendChild(create("aside", "panel"));
        this.body = create("div", "");
        this.markup = "";
        /** @type {Element | null} */
        this.opener = null;
        Object.assign(this.root, { hidden: true, tabIndex: -1, ariaLabel: "Details" });
        close.addEventListener("click", onClose);
        this.root.append(close, this.body);
    }

    /** @param {string} markup "" closes it */
    show(markup) {
        if (markup === this.markup) {
            return;
        }
        if (!this.markup) {
            this.opener = document.activeElement;
        }
        this.markup = markup;
        // Without its id, which the browser would scroll to.
        this.body.innerHTML = markup.replace(/^<article[^>]*/, "<article");
        this.root.hidden = !markup;
        this.root.scrollTop = 0;

        const focused = markup ? this.root : this.opener;

        if (focused instanceof HTMLElement) {
            focused.focus({ preventScroll: true });
        }
    }
}
