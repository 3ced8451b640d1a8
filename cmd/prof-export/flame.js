// Zoom and search for the flame graph. Names are only ever read and written as text.
"use strict";

(() => {
  const NARROWEST_FRAME = 1;
  const NARROWEST_LABEL = 20;
  const SVG = "http://www.w3.org/2000/svg";
  const XHTML = "http://www.w3.org/1999/xhtml";

  /**
   * @typedef {object} Frame
   * @property {Element} element
   * @property {string} name
   * @property {string} figures
   * @property {number} start
   * @property {number} cost
   * @property {number} y
   */

  const picture = document.documentElement;
  const status = /** @type {Element} */ (document.getElementById("status"));
  const summary = status.textContent ?? "";
  const field = /** @type {HTMLInputElement} */ (document.createElementNS(XHTML, "input"));

  /** @type {Frame[]} Callers come before their callees. */
  const frames = Array.from(document.querySelectorAll("#frames > svg"), (element) => {
    const [name = "", figures = ""] = (element.firstChild?.textContent ?? "").split("\n");
    const number = (/** @type {string} */ key) => Number(element.getAttribute(key));
    const [start, cost, y] = [number("data-start"), number("data-cost"), number("y")];
    return { element, name, figures, start, cost, y };
  });
  const root = /** @type {Frame} */ (frames[0]);
  let zoomed = root;
  let resting = summary;

  /** @param {Frame} target fills the width, below its callers */
  function zoom(target) {
    const width = window.innerWidth;
    zoomed = target;
    for (const { element, name, start, cost, y } of frames) {
      const isCaller = y < target.y;
      const overlaps = start < target.start + target.cost && target.start < start + cost;
      const fills = isCaller || !target.cost;
      const share = fills ? 1 : cost / target.cost;
      const isShown = element === root.element || (overlaps && share * width >= NARROWEST_FRAME);
      element.classList.toggle("hidden", !isShown);
      if (!isShown) continue;
      element.classList.toggle("caller", isCaller);
      element.setAttribute("x", `${fills ? 0 : (100 * (start - target.start)) / target.cost}%`);
      element.setAttribute("width", `${100 * share}%`);
      const label = share * width >= NARROWEST_LABEL ? name : "";
      if (element.lastChild) element.lastChild.textContent = label;
    }
  }

  /**
   * A name such as "operator()(" is no pattern, and is looked for as it is.
   * @param {string} text
   * @returns {(name: string) => boolean}
   */
  function matcher(text) {
    try {
      const pattern = new RegExp(text, text === text.toLowerCase() ? "i" : "");
      return (name) => name.includes(text) || pattern.test(name);
    } catch {
      return (name) => name.includes(text);
    }
  }

  /** Marks the matching frames. One below another is not counted twice. */
  function search() {
    const matches = matcher(field.value);
    let found = 0;
    let countedTo = 0;
    for (const frame of frames) {
      const isFound = field.value !== "" && frame !== root && matches(frame.name);
      frame.element.classList.toggle("found", isFound);
      if (isFound && frame.start >= countedTo) {
        found += frame.cost;
        countedTo = frame.start + frame.cost;
      }
    }
    const share = root.cost ? (100 * found) / root.cost : 0;
    resting = field.value ? `${summary}; found ${share.toFixed(2)}%` : summary;
    status.textContent = resting;
  }

  function reset() {
    field.value = "";
    search();
    zoom(root);
  }

  function addControls() {
    const holder = document.createElementNS(SVG, "foreignObject");
    const form = document.createElementNS(XHTML, "form");
    const button = document.createElementNS(XHTML, "button");
    holder.setAttribute("width", "100%");
    holder.setAttribute("height", "34");
    field.type = "search";
    field.placeholder = "Search (press /)";
    field.setAttribute("aria-label", "Search");
    field.addEventListener("input", search);
    form.addEventListener("submit", (event) => event.preventDefault());
    button.setAttribute("type", "button");
    button.textContent = "Reset";
    button.addEventListener("click", reset);
    form.append(field, button);
    holder.append(form);
    picture.append(holder);
  }

  const frameOf = new Map(frames.map((frame) => [frame.element, frame]));

  /** @param {Event} event */
  function frameAt(event) {
    const element = event.target instanceof Element ? event.target.closest("svg") : null;
    return element ? frameOf.get(element) : undefined;
  }

  picture.addEventListener("click", (event) => {
    const frame = frameAt(event);
    if (frame) zoom(frame);
  });
  picture.addEventListener("mouseover", (event) => {
    const frame = frameAt(event);
    status.textContent = frame ? `${frame.figures}: ${frame.name}` : resting;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      reset();
    } else if (event.key === "/" && event.target !== field) {
      event.preventDefault();
      field.focus();
    }
  });
  window.addEventListener("resize", () => zoom(zoomed));

  picture.setAttribute("width", "100%");
  addControls();
  zoom(root);
})();
