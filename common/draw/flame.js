// The flame graph of a page or a picture. flame.c writes its data, in the order of drawing.
/* exported Flame, create, grouped */
"use strict";

/**
 * @typedef {object} Frame
 * @property {number} index
 * @property {string} name
 * @property {string} anchor of the function's callers and callees, or ""
 * @property {string} label without the package, which takes the room that the method needs
 * @property {number} hue or -1 for a frame that is no function
 * @property {string} exact the cost as written
 * @property {number} cost
 * @property {number} depth
 * @property {Frame | undefined} caller
 * @property {Frame[]} callees the costliest first
 */

/**
 * @typedef {[name: string, anchor: string, hue: number, labelStart: number]} Name
 * @typedef {[depth: number, name: number, cost: string]} Branch
 */

const FRAME_HEIGHT = 20;
const NARROWEST_FRAME = 2;
const NARROWEST_LABEL = 24;
/** How many levels are drawn around the zoomed frame. Zooming goes on from there. */
const LEVELS_ABOVE = 6;
const LEVELS_BELOW = 300;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {string} [text]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function create(tag, className, text = "") {
    const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
    const filled = Object.assign(element, { className, textContent: text });

    return /** @type {HTMLElementTagNameMap[Tag]} */ (filled);
}

/** @param {number | string} number */
function grouped(number) {
    return String(number).replace(/^\d+/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ","));
}

/**
 * Finds the text in any case, or as a pattern. One such as "operator()(" is only text.
 * @param {string} text
 * @returns {(name: string) => boolean}
 */
function matcher(text) {
    const includes = (/** @type {string} */ name) => name.toLowerCase().includes(text.toLowerCase());

    try {
        const pattern = new RegExp(text, "i");

        return (name) => includes(name) || pattern.test(name);
    } catch {
        return includes;
    }
}

class Flame {
    /**
     * @param {HTMLElement} root
     * @param {string} json
     * @param {() => void} onZoom
     */
    constructor(root, json, onZoom) {
        /** @type {{unit: string, names: Name[], nodes: Branch[]}} */
        const data = JSON.parse(json);
        this.root = root;
        this.onZoom = onZoom;
        this.unit = data.unit;
        this.frames = Flame.link(data.names, data.nodes);
        this.zoomed = this.frames[0];
        this.cursor = this.frames[0];
        this.query = "";
        this.isFound = matcher("");
        /** @type {Map<Frame, HTMLElement>} */
        this.boxes = new Map();
        this.width = 0;

        this.reset = create("button", "", "Reset zoom");
        this.summary = create("span", "");
        this.canvas = create("div", "frames");
        this.view = create("div", "view");
        this.status = create("p", "status");
        this.view.tabIndex = 0;
        this.view.role = "application";
        this.view.ariaLabel = "Flame graph. Arrow keys move, Enter zooms, Escape resets.";
        this.status.ariaLive = "polite";
        this.view.append(this.canvas);
        root.append(create("p", "tools"), this.view, this.status);
        root.querySelector(".tools")?.append(this.reset, this.summary);
        this.listen();
        this.draw();
    }

    /**
     * @param {Name[]} names
     * @param {Branch[]} nodes
     */
    static link(names, nodes) {
        /** @type {Frame[]} The last frame of each depth. */
        const path = [];

        return nodes.map(([depth, nameIndex, exact], index) => {
            const [name, anchor, hue, labelStart] = names[nameIndex];
            const [caller, cost] = [path[depth - 1], Number(exact)];
            const label = name.slice(labelStart, labelStart + 300);

            path[depth] = { index, name, anchor, label, hue, exact, cost, depth, caller, callees: [] };
            caller?.callees.push(path[depth]);
            return path[depth];
        });
    }

    listen() {
        /**
         * @param {Event} event
         * @returns {Frame | undefined}
         */
        const frameAt = ({ target }) =>
            target instanceof HTMLElement ? this.frames[Number(target.dataset.frame)] : undefined;
        this.canvas.addEventListener("click", (event) => this.zoom(frameAt(event) ?? this.zoomed));
        this.canvas.addEventListener("mouseover", (event) => this.describe(frameAt(event)));
        this.canvas.addEventListener("mouseleave", () => this.describe(this.cursor));
        this.reset.addEventListener("click", () => this.zoom(this.frames[0]));
        this.view.addEventListener("keydown", (event) => this.press(event));
        new ResizeObserver(() => {
            if (this.canvas.clientWidth !== this.width) {
                requestAnimationFrame(() => this.draw());
            }
        }).observe(this.view);
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const siblings = this.cursor.caller?.callees ?? [];
        const place = siblings.indexOf(this.cursor);
        /** @type {Record<string, Frame | undefined>} */
        const moves = {
            ArrowUp: this.cursor.caller,
            ArrowDown: this.cursor.callees[0],
            ArrowLeft: siblings[place - 1],
            ArrowRight: siblings[place + 1],
            Enter: this.cursor,
            Escape: this.frames[0],
        };
        if (!Object.hasOwn(moves, event.key) || event.altKey) {
            return;
        }
        const frame = moves[event.key] ?? this.cursor;
        event.preventDefault();
        if (!event.key.startsWith("Arrow") || !this.boxes.has(frame)) {
            this.zoom(frame);
        }
        this.point(frame);
        this.boxes.get(frame)?.scrollIntoView({ block: "nearest" });
    }

    /** @param {Frame} frame */
    zoom(frame) {
        this.update(this.query, frame.index);
        this.onZoom();
    }

    /**
     * @param {string} query
     * @param {number} zoomedIndex
     */
    update(query, zoomedIndex) {
        const zoomed = this.frames[zoomedIndex] ?? this.frames[0];
        if (zoomed !== this.zoomed) {
            this.cursor = zoomed;
            this.view.scrollTop = 0;
        } else if (query === this.query) {
            return;
        }
        this.query = query;
        this.isFound = matcher(query);
        this.zoomed = zoomed;
        this.draw();
    }

    /** @param {Frame} frame */
    matches(frame) {
        return this.query !== "" && frame.index > 0 && this.isFound(frame.name);
    }

    /** The cost of the stacks that have a matching frame, each counted once. */
    matchingCost() {
        const pending = [this.frames[0]];
        let cost = 0;
        for (let frame = pending.pop(); frame; frame = pending.pop()) {
            if (this.matches(frame)) {
                cost += frame.cost;
            } else {
                frame.callees.forEach((callee) => pending.push(callee));
            }
        }
        return cost;
    }

    /** @param {number} cost */
    share(cost) {
        return `${((100 * cost) / this.frames[0].cost).toFixed(2)}%`;
    }

    /**
     * @param {Frame} frame
     * @param {number} level
     * @param {number} left
     * @param {number} width
     */
    addBox(frame, level, left, width) {
        const box = create("div", "frame", width < NARROWEST_LABEL ? "" : frame.label);
        box.dataset.frame = String(frame.index);
        box.classList.toggle("caller", frame.depth < this.zoomed.depth);
        box.classList.toggle("plain", frame.hue < 0);
        box.classList.toggle("match", this.matches(frame));
        box.style.cssText =
            `top:${level * FRAME_HEIGHT}px;left:${left}px;width:${width - 1}px;` +
            `--hue:${frame.hue}`;
        this.boxes.set(frame, box);
    }

    /** @returns {number} how many levels were filled */
    layOut() {
        const above = Math.min(this.zoomed.depth, LEVELS_ABOVE);
        const scale = this.width / (this.zoomed.cost || 1);
        const pending = [{ frame: this.zoomed, left: 0 }];
        let levels = 0;
        for (
            let frame = this.zoomed.caller, level = above;
            frame && level > 0;
            frame = frame.caller
        ) {
            this.addBox(frame, --level, 0, this.width);
        }
        for (const { frame, left } of pending) {
            const level = above + frame.depth - this.zoomed.depth;
            let next = left;
            this.addBox(frame, level, left, frame.cost * scale);
            levels = level + 1;
            for (const callee of level < LEVELS_BELOW ? frame.callees : []) {
                if (callee.cost * scale >= NARROWEST_FRAME) {
                    pending.push({ frame: callee, left: next });
                }
                next += callee.cost * scale;
            }
        }
        return levels;
    }

    draw() {
        const boxes = document.createDocumentFragment();
        this.width = this.canvas.clientWidth;
        this.boxes.clear();
        // It never shrinks, so that zooming does not move the rest of the page.
        this.view.style.minHeight = `${this.view.offsetHeight}px`;
        this.canvas.style.height = `${this.layOut() * FRAME_HEIGHT}px`;
        this.boxes.forEach((box) => boxes.append(box));
        this.canvas.replaceChildren(boxes);
        this.canvas.classList.toggle("searched", this.query !== "");
        this.reset.disabled = this.zoomed.index === 0;
        this.summary.textContent = this.query
            ? `Matching frames hold ${this.share(this.matchingCost())} of the total.`
            : "Click a frame to zoom, or move with the arrow keys and press Enter.";
        this.point(this.cursor);
    }

    /** @param {Frame} frame */
    point(frame) {
        this.boxes.get(this.cursor)?.classList.remove("cursor");
        this.boxes.get(frame)?.classList.add("cursor");
        this.cursor = frame;
        this.describe(frame);
    }

    /** @param {Frame} [frame] */
    describe(frame = this.cursor) {
        const name = create(frame.anchor ? "a" : "span", "name", frame.name);
        const share = this.unit.startsWith("%") ? "" : `, ${this.share(frame.cost)}`;
        if (frame.anchor) {
            name.setAttribute("href", `#${frame.anchor}`);
        }
        this.status.replaceChildren(
            create("b", "", grouped(frame.exact) + this.unit + share),
            name,
        );
    }
}
