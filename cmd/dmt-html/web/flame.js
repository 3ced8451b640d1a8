// The flame graph. flame.c describes its data.
/* exported Flame */

/**
 * @typedef {object} Frame
 * @property {number} index
 * @property {string} name
 * @property {string} anchor of the function's callers and callees, or ""
 * @property {string} exact the cost as written
 * @property {number} cost
 * @property {number} depth
 * @property {Frame | undefined} caller
 * @property {Frame[]} callees the costliest first
 */

const FRAME_HEIGHT = 20;
const NARROWEST_FRAME = 2;
const NARROWEST_LABEL = 24;
/** How many levels are drawn around the zoomed frame. Zooming goes on from there. */
const LEVELS_ABOVE = 6;
const LEVELS_BELOW = 300;

/**
 * The same warm hue for a whole class or namespace.
 * @param {string} name
 */
function hueOf(name) {
    let hash = 0;
    for (const character of name.replace(/(\.|::)[^.:]*$/, "").slice(0, 200)) {
        hash = (hash * 31 + character.charCodeAt(0)) % 9973;
    }
    return 4 + (hash % 46);
}

/**
 * A package takes the room that the class and method need.
 * @param {string} name
 */
function shortName(name) {
    return name.replace(/^(?:[a-z_]\w*\.)+(?=[^.]+(?:\.|::))/, "").slice(0, 300);
}

class Flame {
    /**
     * @param {HTMLElement} root
     * @param {() => void} onZoom
     */
    constructor(root, onZoom) {
        /** @type {{unit: string, names: [string, string][], nodes: [number, number, string][]}} */
        const data = JSON.parse(root.querySelector("script")?.textContent ?? "");
        this.root = root;
        this.onZoom = onZoom;
        this.unit = data.unit;
        this.frames = Flame.link(data.names, data.nodes);
        this.zoomed = this.frames[0];
        this.cursor = this.frames[0];
        this.query = "";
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
     * @param {[string, string][]} names
     * @param {[number, number, string][]} nodes
     */
    static link(names, nodes) {
        /** @type {Frame[]} */
        const frames = [];
        for (const [callerIndex, nameIndex, exact] of nodes) {
            const [name, anchor] = names[nameIndex] ?? ["(all)", ""];
            const caller = callerIndex < 0 ? undefined : frames[callerIndex];
            const depth = caller ? caller.depth + 1 : 0;
            const index = frames.length;
            frames.push({
                index,
                name,
                anchor,
                exact,
                cost: Number(exact),
                depth,
                caller,
                callees: [],
            });
            caller?.callees.push(frames[index]);
        }
        frames.forEach((frame) => frame.callees.sort((a, b) => b.cost - a.cost));
        return frames;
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
     * @param {string} query in lower case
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
        this.zoomed = zoomed;
        this.draw();
    }

    /** @param {Frame} frame */
    matches(frame) {
        return (
            this.query !== "" && frame.index > 0 && frame.name.toLowerCase().includes(this.query)
        );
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
        const box = create("div", "frame", width < NARROWEST_LABEL ? "" : shortName(frame.name));
        box.dataset.frame = String(frame.index);
        box.classList.toggle("caller", frame.depth < this.zoomed.depth);
        box.classList.toggle("plain", frame.name.startsWith("(") && frame.name.endsWith(")"));
        box.classList.toggle("match", this.matches(frame));
        box.style.cssText =
            `top:${level * FRAME_HEIGHT}px;left:${left}px;width:${width - 1}px;` +
            `--hue:${hueOf(frame.name)}`;
        this.boxes.set(frame, box);
    }

    /** @returns {number} how many levels were filled */
    layOut() {
        const above = Math.min(this.zoomed.depth, LEVELS_ABOVE);
        const scale = this.width / this.zoomed.cost;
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
