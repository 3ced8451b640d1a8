#!/usr/bin/env node
// browser.mjs PAGE[#ADDRESS] [--dark] [--no-scripts] [--size=WIDTHxHEIGHT] [--scale=N] < STEPS
//
// Opens a file in headless Chromium and takes the steps, one a line, by mouse and keyboard:
//
//     click SELECTOR    press KEY    type TEXT    back    picture FILE
//     text SELECTOR     prints what each visible match says, with its fields separated by "|"
//     value EXPRESSION  prints it
//
// Fails if the page logs anything, throws, or asks for anything but itself.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [page, ...options] = process.argv.slice(2);
const [file, ...fragment] = page.split("#");
const url = pathToFileURL(file).href;
const folder = mkdtempSync(join(tmpdir(), "browser-"));

/**
 * @param {string} name
 * @param {string} otherwise
 */
function option(name, otherwise) {
    return options.find((word) => word.startsWith(`--${name}=`))?.split("=")[1] ?? otherwise;
}

const chromium = spawn(
    process.env.CHROMIUM ?? "chromium",
    [
        ..."--headless --disable-gpu --disable-quic --no-first-run --disable-sync".split(" "),
        ..."--disable-background-networking --disable-component-update".split(" "),
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--remote-debugging-pipe",
        `--user-data-dir=${folder}`,
    ],
    { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] },
);
const requests = /** @type {import("node:stream").Writable} */ (chromium.stdio[3]);
const replies = /** @type {import("node:stream").Readable} */ (chromium.stdio[4]);

/** @type {Map<number | string, (message: any) => void>} by a request's id, or an event's name */
const awaited = new Map();
/** @type {string | undefined} */
let sessionId;
let lastId = 0;
let unread = "";

/** @param {string} complaint */
function fail(complaint) {
    console.error(`${file}: ${complaint}`);
    process.exitCode = 1;
}

/** @param {{id?: number, method?: string, params?: any}} message */
function receive(message) {
    const { id, method = "", params } = message;
    if (
        ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"].includes(method)
    ) {
        fail(JSON.stringify(params));
    } else if (method === "Network.requestWillBeSent" && params.request.url !== url) {
        fail(`asked for ${params.request.url}`);
    }
    awaited.get(id ?? method)?.(message);
}

replies.setEncoding("utf8").on("data", (chunk) => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop() ?? "";
    messages.forEach((message) => receive(JSON.parse(message)));
});

/**
 * @param {string} method
 * @param {object} [params]
 * @returns {Promise<any>}
 */
async function send(method, params = {}) {
    const id = ++lastId;
    requests.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await new Promise((resolve) => awaited.set(id, resolve));
    if (error || result.exceptionDetails) {
        throw new Error(`${method}: ${JSON.stringify(error ?? result.exceptionDetails)}`);
    }
    return result;
}

/** @param {string} expression */
async function evaluate(expression) {
    const settings = { expression, awaitPromise: true, returnByValue: true };
    return (await send("Runtime.evaluate", settings)).result.value;
}

/** Timers fire in order, so this one follows any shorter one that the page has set. */
async function settle(milliseconds = 0) {
    if (!options.includes("--no-scripts")) {
        await evaluate(`new Promise((resolve) =>
            setTimeout(() => requestAnimationFrame(() => setTimeout(resolve)), ${milliseconds}))`);
    }
}

/** @type {Record<string, (argument: string) => Promise<unknown>>} */
const steps = {
    async click(selector) {
        const { x, y } = await evaluate(`{
            const element = document.querySelector(${JSON.stringify(selector)});
            element.scrollIntoView({ block: "nearest" });
            const box = element.getClientRects()[0];
            ({ x: box.x + box.width / 2, y: box.y + box.height / 2 }) }`);
        for (const type of ["mouseMoved", "mousePressed", "mouseReleased"]) {
            await send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
        }
        await settle();
    },
    async press(key) {
        const text = key === "Enter" ? "\r" : key.length === 1 ? key : "";
        await send("Input.dispatchKeyEvent", { type: "keyDown", key, text });
        await send("Input.dispatchKeyEvent", { type: "keyUp", key });
        await settle();
    },
    async type(text) {
        await send("Input.insertText", { text });
        await settle(200);
    },
    async back() {
        await evaluate(
            "new Promise((resolve) => { onhashchange = () => resolve(); history.back() })",
        );
        await settle();
    },
    async text(selector) {
        /** @type {string[]} */
        const texts = await evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})]
            .filter((element) => element.checkVisibility()).map((element) => element.innerText)`);
        texts.forEach((text) => console.log(text.replace(/[\t\n]/g, "|")));
    },
    async value(expression) {
        console.log(String(await evaluate(expression)));
    },
    async picture(path) {
        writeFileSync(path, (await send("Page.captureScreenshot")).data, "base64");
    },
};

async function open() {
    const [width, height] = option("size", "1366x900").split("x").map(Number);
    const deviceScaleFactor = Number(option("scale", "1"));
    const scheme = options.includes("--dark") ? "dark" : "light";
    const { targetId } = await send("Target.createTarget", { url: "about:blank" });
    ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
    await Promise.all(["Page", "Runtime", "Log", "Network"].map((part) => send(`${part}.enable`)));
    await send("Emulation.setDeviceMetricsOverride", {
        width,
        height,
        deviceScaleFactor,
        mobile: false,
    });
    await send("Emulation.setEmulatedMedia", {
        features: [{ name: "prefers-color-scheme", value: scheme }],
    });
    await send("Emulation.setScriptExecutionDisabled", { value: options.includes("--no-scripts") });
    const loaded = new Promise((resolve) => awaited.set("Page.loadEventFired", resolve));
    await send("Page.navigate", { url: [url, ...fragment].join("#") });
    await loaded;
    await settle();
}

try {
    await open();
    for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
        const [name, ...words] = line.trim().split(" ");
        await steps[name](words.join(" "));
    }
} catch (error) {
    fail(String(error));
}
requests.end();
await once(chromium, "exit");
rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
