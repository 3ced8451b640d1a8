// Puts the flame graph that zooms, and a search field, in place of the still picture. The address
// holds both, so that Back works and a link shows the same: #zoom=up17&q=TEXT

const picture = document.documentElement;
const holder = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
const [sheet, header] = [create("div", "sheet"), create("header", "")];
const root = create("div", "flame");
const field = create("input", "");
const firstPlace = picture.dataset.place ?? "";

/** @param {string} id */
function textIn(id) {
    return document.getElementById(id)?.textContent ?? "";
}

Object.assign(field, { type: "search", placeholder: "Search (press /)", ariaLabel: "Search" });
// The buttons now say which way up it is.
header.append(create("b", "", textIn("heading").replace(", bottom up", "")));
header.append(create("span", "", textIn("total")), field);
sheet.append(header, root);
holder.append(sheet);
for (const element of [picture, holder]) {
    element.setAttribute("width", "100%");
    element.setAttribute("height", "100%");
}
document.getElementById("still")?.replaceWith(holder);

const flame = new Flame(root, JSON.parse(textIn("names")), JSON.parse(textIn("graph")), () =>
    saveState("pushState"),
);

/** @param {"pushState" | "replaceState"} how */
function saveState(how) {
    const state = new URLSearchParams(flame.place === firstPlace ? {} : { zoom: flame.place });

    if (field.value) {
        state.set("q", field.value);
    }
    try {
        history[how](null, "", `#${state}`);
    } catch {
        // A tracker's sandboxed preview may forbid it. The picture works all the same.
    }
}

function loadState() {
    const state = new URLSearchParams(location.hash.slice(1));

    field.value = state.get("q") ?? "";
    flame.update(field.value.trim(), state.get("zoom") ?? firstPlace);
}

function runSearch() {
    flame.update(field.value.trim(), flame.place);
    saveState("replaceState");
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
    if (event.key === "Escape") {
        flame.zoom(flame.frames[0]);
        field.value = "";
        runSearch();
        flame.view.focus();
    } else if (event.key === "Enter" && event.target === field) {
        flame.view.focus();
    } else if (event.key === "/" && event.target !== field) {
        event.preventDefault();
        field.select();
        field.focus();
    } else if (event.key.startsWith("Arrow") && event.target !== field && !event.defaultPrevented) {
        flame.view.focus();
        flame.press(event);
    }
}

field.addEventListener("input", runSearch);
document.addEventListener("keydown", pressKey);
addEventListener("hashchange", loadState);
loadState();
