// Firefox, by its Marionette protocol, which carries WebDriver's commands and needs no driver.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const COMPLAINTS = /^(console\.log: |JavaScript \w+: file:).*/gm;

/** @type {Record<string, string>} WebDriver's codes. */
const KEYS = {
    Backspace: "\ue003",
    Tab: "\ue004",
    Enter: "\ue006",
    Escape: "\ue00c",
    ArrowLeft: "\ue012",
    ArrowUp: "\ue013",
    ArrowRight: "\ue014",
    ArrowDown: "\ue015",
};

/** @param {import("../browser.mjs").Setup} setup */
function writePreferences({ folder, hasScripts, scale }) {
    const preferences = {
        "marionette.port": 0, // any that is free
        "network.dns.disabled": true,
        "dom.ipc.processPrelaunch.enabled": false,
        "browser.dom.window.dump.enabled": true,
        "devtools.console.stdout.content": true,
        "javascript.enabled": hasScripts,
        "layout.css.devPixelsPerPx": String(scale),
    };

    writeFileSync(
        join(folder, "user.js"),
        Object.entries(preferences)
            .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
            .join(""),
    );
}

/**
 * Each message is its length in bytes, a colon and JSON. One command is under way at a time.
 * @param {import("node:net").Socket} socket
 * @returns {Promise<(command: string, parameters?: object) => Promise<any>>}
 */
async function converse(socket) {
    const chunks = socket[Symbol.asyncIterator]();
    let unread = Buffer.alloc(0);

    async function receive() {
        for (;;) {
            const start = unread.indexOf(":") + 1;
            const end = start + parseInt(unread.toString("latin1", 0, start));

            if (end <= unread.length) {
                const message = unread.toString("utf8", start, end);

                unread = unread.subarray(end);
                return JSON.parse(message);
            }
            unread = Buffer.concat([unread, (await chunks.next()).value]);
        }
    }

    await receive();
    return async (command, parameters = {}) => {
        const message = JSON.stringify([0, 0, command, parameters]);

        socket.write(`${Buffer.byteLength(message)}:${message}`);
        const [, , error, result] = await receive();

        if (error) {
            throw new Error(error.message);
        }
        return result?.value;
    };
}

/**
 * @param {import("../browser.mjs").Setup} setup
 * @returns {Promise<import("../browser.mjs").Browser>}
 */
export async function startFirefox(setup) {
    const { folder, fail } = setup;
    const portFile = join(folder, "MarionetteActivePort");

    writePreferences(setup);
    const firefox = spawn(
        process.env.FIREFOX ?? "firefox-esr",
        [..."--headless --marionette --remote-allow-system-access --profile".split(" "), folder],
        { stdio: ["ignore", "pipe", "pipe"], env: { ...process.env, HOME: folder } },
    );
    const exit = once(firefox, "exit");

    // The browser's own scripts complain here too, but none of them is in a file.
    for (const log of [firefox.stdout, firefox.stderr]) {
        log.on("data", (text) => String(text).match(COMPLAINTS)?.forEach(fail));
    }
    while (!existsSync(portFile) || !readFileSync(portFile).length) {
        if (firefox.exitCode !== null) {
            throw new Error(`Firefox ended with status ${firefox.exitCode}`);
        }
        await sleep(50);
    }
    const socket = connect(Number(readFileSync(portFile, "utf8")), "127.0.0.1");
    const send = await converse(socket);

    /** @param {string} script runs in the browser's own window */
    async function runInBrowser(script) {
        await send("Marionette:SetContext", { value: "chrome" });
        await send("WebDriver:ExecuteScript", { script, args: [] });
        await send("Marionette:SetContext", { value: "content" });
    }

    /**
     * @param {string} type
     * @param {object[]} actions
     */
    function perform(type, actions) {
        return send("WebDriver:PerformActions", { actions: [{ type, id: type, actions }] });
    }

    await send("WebDriver:NewSession");
    return {
        open: (url) => send("WebDriver:Navigate", { url }),
        reload: () => send("WebDriver:Refresh"),
        async resize(width, height) {
            // A window cannot be as narrow as a phone, but the page within it can.
            await send("WebDriver:SetWindowRect", { width: width + 200, height: height + 200 });
            await runInBrowser(`gBrowser.selectedBrowser.style.cssText =
                "width: ${width}px; height: ${height}px"`);
        },
        prefer: (scheme) =>
            runInBrowser(`Services.prefs.setIntPref(
                "layout.css.prefers-color-scheme.content-override", ${scheme === "dark" ? 0 : 1})`),
        evaluate: (expression) =>
            send("WebDriver:ExecuteScript", { script: `return (${expression})`, args: [] }),
        point(x, y, clicks) {
            const click = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));

            return perform("pointer", [
                { type: "pointerMove", x, y },
                ...Array(clicks).fill(click).flat(),
            ]);
        },
        press: (key) =>
            perform(
                "key",
                ["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key] ?? key })),
            ),
        photograph: () => send("WebDriver:TakeScreenshot", { full: false }),
        async close() {
            await send("Marionette:Quit", { flags: ["eForceQuit"] });
            socket.destroy();
            await exit;
        },
    };
}
