// The flame graph on the screen, and its mouse and keys.
/* exported Flame */

const FRAME_HEIGHT = 20;
const NARROWEST_LABEL = 24;
const LETTER_WIDTH = 6.4;
/** Only the levels in view are drawn, and so many more on either side. */
const SPARE_LEVELS = 10;
const FLAME_KEYS = "Click a frame to zoom, or use the arrow keys and Enter. Escape zooms out.";

class Flame {
    /**
     * @param {HTMLElement} root whose contents it replaces
     * @param {FlameNames} names
     * @param {FlameGraph} graph
     * @param {() => void} onZoom called when the user has changed `place`
     */
    constructor(root, names, graph, onZoom) {
        this.names = names;
        this.graph = graph;
        this.onZoom = onZoom;
        this.plan = graph.down;
        this.topDown = linkFrames(graph, graph.down);
        this.frames = this.topDown;
        this.zoomed = this.frames[0];
        this.cursor = this.zoomed;
        this.query = "";
        /** @type {boolean[]} by name */
        this.isFound = [];
        /** @type {Placed[][]} */
        this.levels = [];
        /** @type {Map<Frame, HTMLElement>} */
        this.boxes = new Map();
        this.width = 0;

        this.down = create("button", "down", "Top down");
        this.up = create("button", "up", "Bottom up");
        this.reset = create("button", "reset", "Reset zoom");
        this.estimate = create("b", "estimate", "Estimate");
        this.summary = create("span", "summary", FLAME_KEYS);
        this.status = create("p", "status");
        this.view = create("div", "view");
        this.canvas = this.view.appendChild(create("div", "frames"));
        this.note = create("p", "folded");
        this.tooltip = create("div", "tooltip");
        this.view.tabIndex = 0;
        this.view.role = "application";
        this.view.ariaLabel = `Flame graph. ${FLAME_KEYS}`;
        this.status.ariaLive = "polite";
        root.replaceChildren(this.createTools(), this.status, this.view, this.note, this.tooltip);
        this.listen();
        this.layOut();
    }

    get isBottomUp() {
        return this.plan === this.graph.up;
    }

    /** The direction and the zoom, for an address: "", "17", "up" or "up17". */
    get place() {
        return `${this.isBottomUp ? "up" : ""}${this.zoomed.index || ""}`;
    }

    /**
     * @param {string} query
     * @param {string} place
     */
    update(query, place) {
        const [, up, index] = /^(up)?(\d*)$/.exec(place) ?? [];
        const plan = (up && this.graph.up) || this.graph.down;
        const { zoomed } = this;

        if (plan !== this.plan) {
            this.plan = plan;
            this.frames = this.isBottomUp ? linkFrames(this.graph, plan) : this.topDown;
        }
        this.zoomed = this.frames[Number(index)] ?? this.frames[0];
        if (query !== this.query) {
            this.search(query);
        }
        if (this.zoomed !== zoomed) {
            this.cursor = this.zoomed;
            this.layOut();
            this.reveal(this.zoomed);
        }
    }

    createTools() {
        const tools = create("div", "tools");

        if (this.graph.up) {
            tools.append(this.down, this.up);
        }
        this.estimate.title = "Each function's callees are spread over its callers, in proportion.";
        tools.append(this.reset, this.estimate);
        if (this.graph.isComparison) {
            tools.append(createLegend());
        }
        tools.append(this.summary);
        return tools;
    }

    listen() {
        this.down.addEventListener("click", () => this.go(""));
        this.up.addEventListener("click", () => this.go("up"));
        this.reset.addEventListener("click", () => this.zoom(this.frames[0]));
        this.canvas.addEventListener("click", (event) => this.click(event));
        this.canvas.addEventListener("mousemove", (event) =>
            this.showTooltip(this.frameAt(event), event.clientX, event.clientY),
        );
        this.canvas.addEventListener("mouseleave", () => this.tooltip.replaceChildren());
        this.view.addEventListener("blur", () => this.tooltip.replaceChildren());
        this.view.addEventListener("keydown", (event) => this.press(event));
        this.view.addEventListener("scroll", () => this.draw());
        new ResizeObserver(() =>
            requestAnimationFrame(() => this.canvas.clientWidth !== this.width && this.layOut()),
        ).observe(this.view);
    }

    /**
     * @param {Event} event
     * @returns {Frame | undefined}
     */
    frameAt({ target }) {
        return this.frames[target instanceof HTMLElement ? Number(target.dataset.frame) : -1];
    }

    /** @param {MouseEvent} event */
    click(event) {
        const frame = this.frameAt(event);

        if (frame) {
            this.zoom(frame);
            this.point(frame);
        }
        if (frame && event.detail === 2) {
            this.status.querySelector("a")?.click();
        }
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const siblings = this.cursor.caller?.callees ?? this.roots();
        const position = siblings.indexOf(this.cursor);
        /** @type {Record<string, () => void>} */
        const actions = {
            ArrowUp: () => this.move(this.cursor.caller),
            ArrowDown: () => this.move(this.cursor.callees[0]),
            ArrowLeft: () => this.move(siblings[position - 1]),
            ArrowRight: () => this.move(siblings[position + 1]),
            Enter: () => this.zoom(this.cursor),
            Escape: () => this.zoom(this.frames[0]),
            o: () => this.status.querySelector("a")?.click(),
        };

        if (event.key in actions && !event.altKey && !event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            actions[event.key]();
        }
    }

    /**
     * Zooms to a frame that is out of sight.
     * @param {Frame} [frame]
     */
    move(frame = this.cursor) {
        if (!this.levels[frame.depth]?.some((placed) => placed.frame === frame && !placed.crowd)) {
            this.zoom(frame);
        }
        this.reveal(frame);
        this.point(frame);

        const box = this.boxes.get(frame)?.getBoundingClientRect();

        this.showTooltip(box && frame, box?.left ?? 0, box?.bottom ?? 0);
    }

    /** @param {Frame} frame */
    zoom(frame) {
        this.go(`${this.isBottomUp ? "up" : ""}${frame.index || ""}`);
    }

    /** @param {string} place */
    go(place) {
        if (place !== this.place) {
            this.update(this.query, place);
            this.onZoom();
        }
    }

    /** @param {string} query */
    search(query) {
        this.query = query;
        this.isFound = findNames(this.names, query);
        this.summary.textContent = query
            ? describeSearch(this.names, this.graph, this.topDown[0], this.isFound)
            : FLAME_KEYS;
        this.canvas.classList.toggle("searched", query !== "");
        this.draw();
    }

    roots() {
        return this.frames.filter(({ depth }) => depth === 0);
    }

    layOut() {
        this.width = this.canvas.clientWidth;
        this.levels = placeFrames(this.zoomed.index ? [this.zoomed] : this.roots(), this.width);
        // It never shrinks, so that zooming does not move the rest of the page.
        this.view.style.minHeight = `min(${this.view.offsetHeight}px, var(--tallest))`;
        this.canvas.style.height = `${this.levels.length * FRAME_HEIGHT}px`;
        this.down.ariaPressed = String(!this.isBottomUp);
        this.up.ariaPressed = String(this.isBottomUp);
        this.reset.disabled = this.zoomed.index === 0;
        this.note.textContent = this.plan.note;
        this.estimate.hidden = !this.plan.isEstimate;
        this.tooltip.replaceChildren();
        this.draw();
    }

    /** @param {Frame} frame */
    reveal({ depth }) {
        const [top, { scrollTop, clientHeight }] = [depth * FRAME_HEIGHT, this.view];

        if (top < scrollTop || top + FRAME_HEIGHT > scrollTop + clientHeight) {
            this.view.scrollTop = top - clientHeight / 3;
            this.draw();
        }
    }

    draw() {
        const first = Math.floor(this.view.scrollTop / FRAME_HEIGHT);
        const last = first + Math.ceil(innerHeight / FRAME_HEIGHT);
        const levels = this.levels.slice(Math.max(first - SPARE_LEVELS, 0), last + SPARE_LEVELS);

        this.boxes = new Map(levels.flat().map((placed) => [placed.frame, this.createBox(placed)]));
        this.canvas.replaceChildren();
        this.boxes.forEach((box) => this.canvas.append(box));
        this.point(this.cursor);
    }

    /** @param {Placed} placed */
    createBox({ frame, left, width, crowd }) {
        const box = crowd ? create("div", "crowd") : this.createFrame(frame, width);

        box.classList.toggle("match", (crowd ?? [frame]).some(({ name }) => this.isFound[name]));
        box.style.cssText +=
            `top:${frame.depth * FRAME_HEIGHT}px;left:${left}px;width:${width - 1}px`;
        return box;
    }

    /**
     * @param {Frame} frame
     * @param {number} width
     */
    createFrame(frame, width) {
        const [name, scope, own, hue] = this.names.functions[frame.name];
        const label = scope + (own || name);
        const box = create("div", `frame ${this.kindOf(frame)}`);

        if (width >= NARROWEST_LABEL) {
            box.textContent = (label.length + 1) * LETTER_WIDTH < width ? label : own || name;
        }
        box.dataset.frame = String(frame.index);
        box.classList.toggle("caller", frame.depth < this.zoomed.depth);
        box.style.cssText = `--hue:${hue};--shade:${Math.abs(frame.shade)}`;
        return box;
    }

    /** @param {Frame} frame */
    kindOf({ name, shade, isVanished }) {
        if (isVanished || shade) {
            return isVanished ? "vanished" : shade > 0 ? "grew" : "shrank";
        }
        return this.graph.isComparison || this.names.functions[name][3] < 0 ? "plain" : "";
    }

    /** @param {Frame} frame */
    point(frame) {
        this.boxes.get(this.cursor)?.classList.remove("cursor");
        this.boxes.get(frame)?.classList.add("cursor");
        this.cursor = frame;
        this.status.replaceChildren(
            create("b", "", describeCost(this.graph, this.plan, frame)),
            createName(this.names, frame),
        );
    }

    /**
     * @param {Frame | undefined} frame
     * @param {number} x
     * @param {number} y
     */
    showTooltip(frame, x, y) {
        const lines = frame ? createTooltipLines(this.names, this.graph, this.plan, frame) : [];

        this.tooltip.replaceChildren(...lines);
        placeBeside(this.tooltip, x, y);
    }
}
