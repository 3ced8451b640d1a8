// What the scripts of the flame graph share with those of the page or picture around it.
/* exported create, grouped, matcher */
"use strict";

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
 * What a search means, everywhere: a function's name, file or object has the query in any case, as
 * text or as a pattern. One such as "operator()(" is only text.
 * @param {string} query
 * @returns {(...texts: string[]) => boolean}
 */
function matcher(query) {
    const lowerCase = query.toLowerCase();
    /** @type {RegExp | undefined} */
    let pattern;

    try {
        pattern = new RegExp(query, "i");
    } catch {
        // It is only text.
    }
    return (...texts) =>
        texts
            .filter(Boolean)
            .some((text) => text.toLowerCase().includes(lowerCase) || pattern?.test(text));
}
