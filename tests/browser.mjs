#!/usr/bin/env node
// browser.mjs PAGE[#ADDRESS] [--browser=chromium,firefox] [--dark] [--no-scripts]
//     [--size=WIDTHxHEIGHT] [--scale=N] < STEPS
//
// Opens a file in a headless browser and takes the steps, one a line, by mouse and keyboard:
//
//     click SELECTOR    double-click SELECTOR    hover SELECTOR    press KEY    type TEXT
//     back    reload    open PAGE[#ADDRESS]    size WIDTHxHEIGHT    scheme dark|light
//     picture FILE
//     text SELECTOR     prints what each visible match says, with its fields separated by "|"
//     value EXPRESSION  prints it
//
// Fails if the page logs anything or throws, if it asks Chromium for anything but itself, or if
// two browsers print different things. A browser is slow to start, so let one visit do much.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { startChromium } from "./browser/chromium.mjs";
import { startFirefox } from "./browser/firefox.mjs";

/**
 * @typedef {object} Setup
 * @property {string} folder an empty one, for the browser's profile
 * @property {boolean} hasScripts
 * @property {number} scale
 * @property {(complaint: string) => void} fail
 *
 * @typedef {object} Browser
 * @property {(url: string) => Promise<unknown>} open
 * @property {() => Promise<unknown>} reload
 * @property {(width: number, height: number) => Promise<unknown>} resize
 * @property {(scheme: string) => Promise<unknown>} prefer
 * @property {(expression: string) => Promise<any>} evaluate awaits a promise
 * @property {(x: number, y: number, clicks: number) => Promise<unknown>} point
 * @property {(key: string) => Promise<unknown>} press
 * @property {() => Promise<string>} photograph as PNG in Base64
 * @property {() => Promise<unknown>} close
 */

/** @type {Record<string, (setup: Setup) => Promise<Browser>>} */
const starters = { chromium: startChromium, firefox: startFirefox };
const [page, ...options] = process.argv.slice(2);
const hasScripts = !options.includes("--no-scripts");
const TYPING_PAUSE_MS = 200;

/**
 * @param {string} name
 * @param {string} otherwise
 */
function option(name, otherwise) {
    return options.find((word) => word.startsWith(`--${name}=`))?.split("=")[1] ?? otherwise;
}

/** @param {string} complaint */
function fail(complaint) {
    console.error(`${page}: ${complaint}`);
    process.exitCode = 1;
}

/**
 * @param {Browser} browser
 * @param {string} selector
 * @param {number} clicks
 */
async function pointAt(browser, selector, clicks) {
    const { x, y } = await browser.evaluate(`(() => {
        const element = document.querySelector(${JSON.stringify(selector)});
        element.scrollIntoView({ block: "nearest" });
        const box = element.getClientRects()[0];
        return { x: box.x + box.width / 2, y: box.y + box.height / 2 } })()`);

    await browser.point(Math.floor(x), Math.floor(y), clicks);
}

/** @type {Record<string, (browser: Browser, argument: string) => Promise<unknown>>} */
const actions = {
    click: (browser, selector) => pointAt(browser, selector, 1),
    "double-click": (browser, selector) => pointAt(browser, selector, 2),
    hover: (browser, selector) => pointAt(browser, selector, 0),
    press: (browser, key) => browser.press(key),
    reload: (browser) => browser.reload(),
    scheme: (browser, scheme) => browser.prefer(scheme),
    size: (browser, size) => browser.resize(parseInt(size), Number(size.split("x")[1])),
    back: (browser) =>
        browser.evaluate(`new Promise((resolve) => {
            addEventListener("popstate", () => resolve(), { once: true }); history.back() })`),
    async type(browser, text) {
        for (const key of text) {
            await browser.press(key);
        }
    },
    async open(browser, address) {
        const [file, ...fragment] = address.split("#");

        await browser.open("about:blank");
        await browser.open([pathToFileURL(file).href, ...fragment].join("#"));
    },
    async picture(browser, path) {
        writeFileSync(path, await browser.photograph(), "base64");
    },
};

/** @type {Record<string, (browser: Browser, argument: string) => Promise<string[]>>} */
const questions = {
    value: async (browser, expression) => [String(await browser.evaluate(expression))],
    text: (browser, selector) =>
        browser.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})]
            .filter((element) => element.checkVisibility())
            .map((element) => element.innerText.replace(/[\\t\\n]/g, "|"))`),
};

/**
 * @param {Browser} browser
 * @param {string} step
 * @returns {Promise<string[]>} what it prints
 */
async function take(browser, step) {
    const [name, ...words] = step.trim().split(" ");

    if (Object.hasOwn(questions, name)) {
        return questions[name](browser, words.join(" "));
    }
    await actions[name](browser, words.join(" "));
    if (hasScripts) {
        // Timers fire in order, so this one follows any shorter one that the page has set.
        await browser.evaluate(`new Promise((resolve) => setTimeout(() =>
            requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve))),
            ${name === "type" ? TYPING_PAUSE_MS : 0}))`);
    }
    return [];
}

/**
 * @param {string} name
 * @param {string[]} steps
 */
async function visit(name, steps) {
    const folder = mkdtempSync(join(tmpdir(), "browser-"));
    const scale = Number(option("scale", "1"));
    const browser = await starters[name]({ folder, hasScripts, scale, fail });
    let printed = "";

    for (const step of steps) {
        try {
            printed += (await take(browser, step)).map((line) => `${line}\n`).join("");
        } catch (error) {
            fail(`${name}: ${step}: ${error}`);
            break;
        }
    }
    await browser.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    return printed;
}

const allSteps = [
    `size ${option("size", "1366x900")}`,
    `scheme ${options.includes("--dark") ? "dark" : "light"}`,
    `open ${page}`,
    ...readFileSync(0, "utf8").split("\n").filter(Boolean),
];
const [first, ...others] = option("browser", "chromium").split(",");
const expected = await visit(first, allSteps);

process.stdout.write(expected);
for (const other of others) {
    const printed = await visit(other, allSteps);

    if (printed !== expected) {
        fail(`${other} differs from ${first}:\n${printed}`);
    }
}
