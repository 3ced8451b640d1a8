// Puts the flame graph that zooms, and a search field, in place of the still picture.

const picture = document.documentElement;
const holder = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
const [sheet, header, graph] = [create("div", "sheet"), create("header", ""), create("div", "flame")];
const field = create("input", "");

/** @param {string} id */
function textIn(id) {
    return document.getElementById(id)?.textContent ?? "";
}

Object.assign(field, { type: "search", placeholder: "Search (press /)", ariaLabel: "Search" });
header.append(create("b", "", textIn("heading")), create("span", "", textIn("total")), field);
sheet.append(header, graph);
holder.append(sheet);
for (const element of [picture, holder]) {
    element.setAttribute("width", "100%");
    element.setAttribute("height", "100%");
}
document.getElementById("still")?.replaceWith(holder);

const flame = new Flame(graph, textIn("data"), () => {});

field.addEventListener("input", () => flame.update(field.value, flame.zoomed.index));
document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
        field.value = "";
        flame.update("", 0);
    } else if (event.key === "/" && event.target !== field) {
        event.preventDefault();
        field.focus();
    }
});
