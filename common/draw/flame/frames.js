// The data that flame.c writes, and its frames as a tree.
/* exported linkFrames, placeFrames */

/**
 * @typedef {number | string} Cost in units of 10^-scale; a string if it has over 53 bits
 *
 * @typedef {[name: string, scope: string, own: string, hue: number, file: number, object: number,
 *     signature: string, anchor: string]} FlameName `own` is "" if it is the name
 * @typedef {{functions: FlameName[], places: string[]}} FlameNames
 *
 * @typedef {object} FlamePlan one direction
 * @property {boolean} isEstimate
 * @property {string} note says what was folded
 * @property {Cost[]} present each frame's depth, name and cost; in a comparison, old cost and shade
 * @property {Cost[]} vanished each frame's depth, name and cost
 *
 * @typedef {object} FlameGraph
 * @property {string} unit
 * @property {number} scale
 * @property {Cost} whole what shares are of
 * @property {boolean} isComparison
 * @property {FlamePlan} down
 * @property {FlamePlan} [up]
 * @property {[name: number, self: Cost, inclusive: Cost, hidden: Cost][]} hidden as in hidden.h
 * @property {number} unlisted how many more of those there was no room for
 *
 * @typedef {object} Frame
 * @property {number} index
 * @property {number} depth
 * @property {number} name
 * @property {number} cost
 * @property {Cost} exact
 * @property {Cost | undefined} old
 * @property {number} shade
 * @property {boolean} isVanished
 * @property {Frame | undefined} caller
 * @property {Frame[]} callees
 *
 * @typedef {object} Placed
 * @property {Frame} frame
 * @property {number} left
 * @property {number} width
 * @property {Frame[]} [crowd] it stands for these, from `frame` on, each too narrow to see
 */

const NARROWEST_FRAME = 2;

/**
 * @param {FlameGraph} graph
 * @param {FlamePlan} plan
 * @returns {Frame[]} each before its callees
 */
function linkFrames({ isComparison }, plan) {
    /** @type {Frame[]} */
    const frames = [];
    /** @type {Frame[]} The last frame of each depth. */
    const path = [];

    for (const fields of [plan.present, plan.vanished]) {
        const isVanished = fields === plan.vanished;
        const hasOld = isComparison && !isVanished;

        for (let at = 0; at < fields.length; at += hasOld ? 5 : 3) {
            const depth = Number(fields[at]);

            path[depth] = {
                index: frames.length,
                depth,
                name: Number(fields[at + 1]),
                cost: Number(fields[at + 2]),
                exact: fields[at + 2],
                old: hasOld ? fields[at + 3] : undefined,
                shade: hasOld ? Number(fields[at + 4]) : 0,
                isVanished,
                caller: depth ? path[depth - 1] : undefined,
                callees: [],
            };
            path[depth].caller?.callees.push(path[depth]);
            frames.push(path[depth]);
        }
    }
    return frames;
}

/**
 * @param {Frame[]} siblings
 * @param {number} left
 * @param {number} scale pixels for each unit of cost
 */
function placeSiblings(siblings, left, scale) {
    /** @type {Placed[]} */
    const placed = [];

    for (const frame of siblings) {
        const [width, last] = [frame.cost * scale, placed.at(-1)];

        if (width < NARROWEST_FRAME && last?.crowd) {
            last.crowd.push(frame);
            last.width += width;
        } else {
            placed.push({ frame, left, width, ...(width < NARROWEST_FRAME && { crowd: [frame] }) });
        }
        left += width;
    }
    return placed.filter(({ width }) => width >= NARROWEST_FRAME);
}

/**
 * @param {Frame[]} tops siblings, which fill the width together
 * @param {number} width
 * @returns {Placed[][]} by depth. A crowd's room, left empty, would look like its caller's cost.
 */
function placeFrames(tops, width) {
    const scale = width / (tops.reduce((sum, { cost }) => sum + cost, 0) || 1);
    const levels = [];

    for (let frame = tops[0].caller; frame; frame = frame.caller) {
        levels.push([{ frame, left: 0, width }]);
    }
    levels.reverse();
    for (let level = placeSiblings(tops, 0, scale); level.length; ) {
        levels.push(level);
        level = level.flatMap(({ frame, left, crowd }) =>
            crowd ? [] : placeSiblings(frame.callees, left, scale),
        );
    }
    return levels;
}
