// Search, links, keys and the colour scheme.

const TYPING_PAUSE_MS = 120;
const SCHEME_KEY = "profpipe-color-scheme";

const contents = all("#contents")[0];
const search = create("input", "");
const chapters = all(".chapter").map((root) => new Chapter(root, change));
const panel = new Panel(closePanel);
let shown = new Address("");

/** @param {string} query */
function showMatchCounts(query) {
    const lists = chapters.flatMap((chapter) => chapter.lists);

    for (const link of all("a", contents)) {
        const section = document.getElementById(link.getAttribute("href")?.slice(1) ?? "");
        const own = lists.filter((list) => section?.contains(list.root));
        const count = own.reduce((sum, list) => sum + list.matching.length, 0);

        link.dataset.count = query && own.length ? grouped(count) : "";
    }
}

/**
 * @param {Address} address
 * @param {boolean} scrolls to its anchor; else the page keeps its place
 */
function show(address, scrolls) {
    const hasMoved = address.anchor !== shown.anchor;

    shown = address;
    if (search.value !== address.get("q")) {
        search.value = address.get("q");
    }
    chapters.forEach((chapter) => chapter.show(address));
    panel.show(chapters.map((chapter) => chapter.viewOf(address.anchor)).join(""));
    showMatchCounts(search.value.trim());

    const target = panel.markup ? null : document.getElementById(address.anchor);

    all(".target").forEach((element) => element.classList.remove("target"));
    if (target instanceof HTMLTableRowElement) {
        target.classList.add("target");
        if (scrolls || hasMoved) {
            centre(target);
        }
    }
    if (scrolls) {
        (target?.closest(".listing") ?? target)?.scrollIntoView({
            block: target instanceof HTMLTableRowElement ? "nearest" : "start",
        });
    }
}

/** @type {OnChange} */
function change(changes, isNewStep) {
    show(shown.with(changes), false);
    shown.save(isNewStep);
}

function closePanel() {
    show(shown.with({}, ""), false);
    shown.save(true);
}

/** An address that was typed or pasted has no place to go back to yet. */
function loadAddress() {
    show(new Address(location.hash), !history.state);
    if (location.hash) {
        shown.save(false);
    }
}

/**
 * A link keeps the rest of the state.
 * @param {MouseEvent} event
 */
function followLink(event) {
    const link = event.target instanceof Element ? event.target.closest("a") : null;

    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) {
        return;
    }

    const wanted = new Address(link.getAttribute("href") ?? "");
    const chapter = chapters.find(({ prefix }) => wanted.get(`${prefix}scope`));
    const changes = chapter?.changeOfScope(wanted.get(`${chapter.prefix}scope`)) ?? {};
    const address = shown.with(changes, wanted.anchor);

    event.preventDefault();
    address.save(true);
    show(address, true);
}

/**
 * Long names are cut short, so each tells the whole of itself when pointed at.
 * @param {Event} event
 */
function addTooltip({ target }) {
    if (target instanceof HTMLAnchorElement && target.closest("td, dd, li")) {
        const id = target.hash.slice(1);
        const texts = chapters.flatMap((chapter) => chapter.scope.views.textsOf(id));

        target.title = texts.filter(Boolean).join("\n");
    }
}

/** @param {string} [scheme] to remember; without one, the last is restored */
function setScheme(scheme) {
    const { style } = document.documentElement;

    style.colorScheme = scheme ?? "";
    try {
        if (scheme) {
            localStorage.setItem(SCHEME_KEY, scheme);
        }
        style.colorScheme = localStorage.getItem(SCHEME_KEY) ?? "";
    } catch {
        // Without storage it lasts as long as the page.
    }
}

function switchScheme() {
    const chosen = document.documentElement.style.colorScheme;
    const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;

    setScheme(isDark ? "light" : "dark");
}

/** The headings of the page, and the place of the one that is being read. */
function findCurrentPart() {
    const parts = all("main :is(header, section)");
    const begun = parts.filter((part) => part.getBoundingClientRect().top < 120);

    return { parts, place: Math.max(begun.length - 1, 0) };
}

/** @param {number} step */
function stepSection(step) {
    const { parts, place } = findCurrentPart();

    parts[place + step]?.scrollIntoView();
}

function markCurrentSection() {
    const { parts, place } = findCurrentPart();

    for (const link of all("a", contents)) {
        link.ariaCurrent = link.getAttribute("href") === `#${parts[place].id}` ? "location" : null;
    }
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
    const isTyping = event.target === search || event.target instanceof HTMLSelectElement;
    /** @type {Record<string, () => void>} */
    const actions = {
        "/": () => search.select(),
        j: () => stepSection(1),
        k: () => stepSection(-1),
        t: switchScheme,
    };

    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) {
        return;
    }
    if (event.key === "Escape" && event.target === search) {
        search.blur();
        change({ q: "" }, false);
    } else if (event.key === "Escape" && panel.markup) {
        closePanel();
    } else if (!isTyping && Object.hasOwn(actions, event.key)) {
        event.preventDefault();
        actions[event.key]();
    }
}

function addControls() {
    const scheme = create("button", "", "Light / dark");
    const [foot, keys] = [create("div", "foot"), create("p", "keys")];
    let timer = 0;

    Object.assign(search, { type: "search", placeholder: "Search", ariaLabel: "Search" });
    search.addEventListener("input", () => {
        clearTimeout(timer);
        timer = setTimeout(() => change({ q: search.value }, false), TYPING_PAUSE_MS);
    });
    scheme.addEventListener("click", switchScheme);
    keys.innerHTML =
        "<kbd>/</kbd> search<br><kbd>j</kbd> <kbd>k</kbd> sections<br><kbd>t</kbd> colours";
    foot.append(keys, scheme);
    contents.prepend(search);
    contents.append(foot);
}

setScheme();
addControls();
document.addEventListener("click", followLink);
document.addEventListener("mouseover", addTooltip);
document.addEventListener("keydown", pressKey);
document.addEventListener("scroll", markCurrentSection, { passive: true });
addEventListener("popstate", loadAddress);
loadAddress();
markCurrentSection();
