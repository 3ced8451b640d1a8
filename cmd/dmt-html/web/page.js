// Search, keys and the colour scheme. The address holds the page's state, so that a link to it
// shows the same thing to someone else: #ANCHOR?q=TEXT&sort0=-2&zoom0=17

const TYPING_PAUSE_MS = 120;

const contents = /** @type {HTMLElement} */ (document.getElementById("contents"));
const search = create("input", "");
const lists = all(".list").map((root) => new Listing(root, saveState));
const flames = all(".flame").map((root) => {
    const [graph, names] = JSON.parse(root.querySelector("script")?.textContent ?? "");
    return new Flame(root, names, graph, saveState);
});

/**
 * @param {string} selector
 * @param {ParentNode} [parent]
 */
function all(selector, parent = document) {
    return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

function currentAnchor() {
    return location.hash.slice(1).split("?")[0];
}

/**
 * @param {string} anchor
 * @param {string} query
 */
function addressOf(anchor, query) {
    const state = new URLSearchParams(query ? { q: query } : {});
    lists.forEach((list, i) => list.order && state.set(`sort${i}`, String(list.order)));
    flames.forEach(({ place }, i) => place && state.set(`zoom${i}`, place));
    return `#${anchor}${String(state) && "?"}${state}`;
}

function saveState() {
    try {
        history.replaceState(null, "", addressOf(currentAnchor(), search.value));
    } catch {
        // A tracker's sandboxed preview may forbid it. The page works all the same.
    }
}

/** @param {string} query */
function showMatchCounts(query) {
    for (const link of all("a", contents)) {
        const section = document.getElementById(link.getAttribute("href")?.slice(1) ?? "");
        const own = lists.filter((list) => section?.contains(list.root));
        const count = own.reduce((sum, list) => sum + list.matching.length, 0);
        link.dataset.count = query && own.length ? grouped(count) : "";
    }
}

/** @param {URLSearchParams} state */
function applyState(state) {
    const query = (state.get("q") ?? "").trim().toLowerCase();
    lists.forEach((list, i) => list.update(query, Math.trunc(Number(state.get(`sort${i}`))) || 0));
    flames.forEach((flame, i) => flame.update(query, state.get(`zoom${i}`) ?? ""));
    showMatchCounts(query);
}

/** @param {string} address */
function stateOf(address) {
    return new URLSearchParams(address.split("?").slice(1).join("?"));
}

/** @param {string} anchor */
function goTo(anchor) {
    if (!document.getElementById(anchor)) {
        lists.forEach((list) => list.reveal(anchor));
    }
    const target = document.getElementById(anchor);
    all(".target").forEach((element) => element.classList.remove("target"));
    target?.classList.add("target");
    if (target instanceof HTMLDetailsElement) {
        target.open = true;
        target.querySelector("summary")?.focus({ preventScroll: true });
    }
    target?.scrollIntoView({ block: target instanceof HTMLTableRowElement ? "center" : "start" });
}

function loadState() {
    const state = stateOf(location.hash);
    search.value = state.get("q") ?? "";
    applyState(state);
    goTo(currentAnchor());
}

function runSearch() {
    applyState(stateOf(addressOf("", search.value)));
    saveState();
}

/**
 * A link keeps the sorting and the zoom, and a link to a section the search too.
 * @param {MouseEvent} event
 */
function followLink(event) {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) {
        return;
    }
    const anchor = link.hash.slice(1);
    const address = addressOf(anchor, link.closest("nav, h2") ? search.value : "");
    event.preventDefault();
    if (address === location.hash) {
        loadState();
    } else {
        location.hash = address;
    }
}

/**
 * Long names are cut short, so each tells the whole of itself when pointed at.
 * @param {Event} event
 */
function addTooltip({ target }) {
    const field = target instanceof HTMLElement ? target.closest("td, .name") : null;
    if (field instanceof HTMLElement && field.querySelector("small")) {
        field.title = field.textContent ?? "";
    }
}

function switchScheme() {
    const style = document.documentElement.style;
    const isDark = style.colorScheme
        ? style.colorScheme === "dark"
        : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
}

/**
 * The heading of the section that is being read.
 * @param {HTMLElement[]} parts
 */
function currentPart(parts) {
    return parts.filter((part) => part.getBoundingClientRect().top < 120).pop() ?? parts[0];
}

/** @param {number} step */
function stepSection(step) {
    const parts = all("main > [id]");
    parts[parts.indexOf(currentPart(parts)) + step]?.scrollIntoView();
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
    /** @type {Record<string, () => void>} */
    const actions = {
        "/": () => search.select(),
        j: () => stepSection(1),
        k: () => stepSection(-1),
        t: switchScheme,
    };
    if (event.target === search && event.key === "Escape") {
        search.value = "";
        search.blur();
        runSearch();
    } else if (event.target !== search && !event.ctrlKey && !event.metaKey && !event.altKey) {
        if (Object.hasOwn(actions, event.key)) {
            event.preventDefault();
            actions[event.key]();
        }
    }
}

function markCurrentSection() {
    const id = currentPart(all("main > [id]")).id;
    for (const link of all("a", contents)) {
        link.ariaCurrent = link.getAttribute("href") === `#${id}` ? "location" : null;
    }
}

function addControls() {
    const scheme = create("button", "", "Light / dark");
    const keys = create("p", "keys");
    let timer = 0;
    Object.assign(search, { type: "search", placeholder: "Search", ariaLabel: "Search" });
    search.addEventListener("input", () => {
        clearTimeout(timer);
        timer = setTimeout(runSearch, TYPING_PAUSE_MS);
    });
    scheme.addEventListener("click", switchScheme);
    keys.innerHTML =
        "<kbd>/</kbd> search<br><kbd>j</kbd> <kbd>k</kbd> sections<br><kbd>t</kbd> colours";
    contents.prepend(search);
    contents.append(create("div", "foot"));
    contents.lastElementChild?.append(keys, scheme);
}

addControls();
document.addEventListener("click", followLink);
document.addEventListener("mouseover", addTooltip);
document.addEventListener("keydown", pressKey);
document.addEventListener("scroll", markCurrentSection, { passive: true });
addEventListener("hashchange", loadState);
loadState();
markCurrentSection();
