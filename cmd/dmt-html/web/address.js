// The address holds the page's state, so that a link shows someone else the same thing, and Back
// shows the one before: #ANCHOR?q=TEXT&scope=3&zoom=up17&sort-exclusive=-2
/* exported Address */

class Address {
    /** @param {string} hash with its # */
    constructor(hash) {
        const [anchor, ...rest] = hash.slice(1).split("?");

        this.anchor = anchor;
        this.state = new URLSearchParams(rest.join("?"));
    }

    /** @param {string} key */
    get(key) {
        return this.state.get(key) ?? "";
    }

    /**
     * @param {Record<string, string>} changes "" drops a key
     * @param {string} [anchor]
     */
    with(changes, anchor = this.anchor) {
        const changed = new Address(`#${anchor}?${this.state}`);

        for (const [key, value] of Object.entries(changes)) {
            if (value) {
                changed.state.set(key, value);
            } else {
                changed.state.delete(key);
            }
        }
        return changed;
    }

    toString() {
        return `#${this.anchor}${String(this.state) && "?"}${this.state}`;
    }

    /** @param {boolean} isNewStep in the history */
    save(isNewStep) {
        try {
            if (isNewStep && String(this) !== (location.hash || "#")) {
                history.pushState(true, "", String(this));
            } else {
                history.replaceState(true, "", String(this));
            }
        } catch {
            // A tracker's sandboxed preview may forbid it. The page works all the same.
        }
    }
}
