// Chromium, by its DevTools protocol on a pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";

const COMPLAINTS = ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"];

/** @type {Record<string, number>} Only with its code does a key do what it does by default. */
const KEY_CODES = { Backspace: 8, Tab: 9, Enter: 13, Escape: 27 };

/**
 * @param {import("../browser.mjs").Setup} setup
 * @returns {Promise<import("../browser.mjs").Browser>}
 */
export async function startChromium({ folder, hasScripts, scale, fail }) {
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
    /** @type {Map<number | string, (message: any) => void>} by a request's id or an event's name */
    const awaited = new Map();
    /** @type {{sessionId?: string}} */
    let session = {};
    let [lastId, unread, opened] = [0, "", ""];

    /** @param {{id?: number, method?: string, params?: any}} message */
    function receive(message) {
        const { id, method = "", params } = message;

        if (COMPLAINTS.includes(method)) {
            fail(JSON.stringify(params));
        } else if (method === "Network.requestWillBeSent" && params.request.url !== opened) {
            fail(`asked for ${params.request.url}`);
        }
        awaited.get(id ?? method)?.(message);
    }

    /**
     * @param {string} method
     * @param {object} [params]
     * @returns {Promise<any>}
     */
    async function send(method, params = {}) {
        const id = ++lastId;

        requests.write(`${JSON.stringify({ id, method, params, ...session })}\0`);
        const { result, error } = await new Promise((resolve) => awaited.set(id, resolve));

        if (error || result.exceptionDetails) {
            throw new Error(JSON.stringify(error ?? result.exceptionDetails));
        }
        return result;
    }

    const loading = () => new Promise((resolve) => awaited.set("Page.loadEventFired", resolve));

    replies.setEncoding("utf8").on("data", (chunk) => {
        const messages = (unread + chunk).split("\0");

        unread = messages.pop() ?? "";
        messages.forEach((message) => receive(JSON.parse(message)));
    });
    const { targetId } = await send("Target.createTarget", { url: "about:blank" });

    session = await send("Target.attachToTarget", { targetId, flatten: true });
    await Promise.all(["Page", "Runtime", "Log", "Network"].map((part) => send(`${part}.enable`)));
    await send("Emulation.setScriptExecutionDisabled", { value: !hasScripts });
    return {
        open(url) {
            [opened] = url.split("#");
            return Promise.all([loading(), send("Page.navigate", { url })]);
        },
        reload: () => Promise.all([loading(), send("Page.reload")]),
        resize: (width, height) =>
            send("Emulation.setDeviceMetricsOverride", {
                width,
                height,
                deviceScaleFactor: scale,
                mobile: false,
            }),
        prefer: (value) =>
            send("Emulation.setEmulatedMedia", {
                features: [{ name: "prefers-color-scheme", value }],
            }),
        async evaluate(expression) {
            const settings = { expression, awaitPromise: true, returnByValue: true };

            return (await send("Runtime.evaluate", settings)).result.value;
        },
        async point(x, y, clicks) {
            await send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
            for (let clickCount = 1; clickCount <= clicks; clickCount++) {
                const click = { x, y, button: "left", clickCount };

                await send("Input.dispatchMouseEvent", { type: "mousePressed", ...click });
                await send("Input.dispatchMouseEvent", { type: "mouseReleased", ...click });
            }
        },
        async press(key) {
            const text = key === "Enter" ? "\r" : key.length === 1 ? key : "";
            const stroke = { key, windowsVirtualKeyCode: KEY_CODES[key] };

            await send("Input.dispatchKeyEvent", { type: "keyDown", text, ...stroke });
            await send("Input.dispatchKeyEvent", { type: "keyUp", ...stroke });
        },
        photograph: async () => (await send("Page.captureScreenshot")).data,
        close() {
            requests.end();
            return once(chromium, "exit");
        },
    };
}
