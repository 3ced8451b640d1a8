// What a flame graph says in words: about a frame, and about its colours.
/* exported shareOf, describeCost, createName, createTooltipLines, placeBeside, createLegend */

const TOOLTIP_GAP = 14;

/**
 * @param {FlameGraph} graph
 * @param {number} cost
 */
function shareOf({ whole }, cost) {
    return `${((100 * cost) / (Number(whole) || 1)).toFixed(2)}%`;
}

/**
 * @param {FlameGraph} graph
 * @param {Cost | bigint} cost not negative
 */
function amountOf({ scale, unit }, cost) {
    const digits = String(cost).padStart(scale + 1, "0");

    return grouped(scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits) + unit;
}

/**
 * @param {FlameGraph} graph
 * @param {bigint} cost
 * @param {bigint} old
 */
function describeChange(graph, cost, old) {
    if (cost === old || !old) {
        return cost === old ? "unchanged" : "new";
    }
    const [sign, change] = cost > old ? ["+", cost - old] : ["−", old - cost];
    const percent = ((100 * Number(change)) / Number(old)).toFixed(2);

    return `was ${amountOf(graph, old)}: ${sign}${amountOf(graph, change)}, ${sign}${percent}%`;
}

/**
 * @param {FlameGraph} graph
 * @param {FlamePlan} plan
 * @param {Frame} frame
 */
function describeCost(graph, plan, frame) {
    const cost = BigInt(frame.exact);
    const amount = (plan.isEstimate ? "about " : "") + amountOf(graph, cost);
    const text = graph.unit.startsWith("%") ? amount : `${amount}, ${shareOf(graph, frame.cost)}`;
    const self = frame.callees.reduce((rest, { exact }) => rest - BigInt(exact), cost);

    if (frame.isVanished) {
        return `${amount} vanished`;
    }
    if (frame.old !== undefined) {
        return `${text}; ${describeChange(graph, cost, BigInt(frame.old))}`;
    }
    return plan === graph.up || !frame.depth ? text : `${text}; self ${amountOf(graph, self)}`;
}

/**
 * @param {FlameNames} names
 * @param {Frame} frame
 */
function createName({ functions }, frame) {
    const [name, , , , , , signature, anchor] = functions[frame.name];
    const link = create(anchor ? "a" : "span", "name", `${name} ${signature}`.trim());

    if (anchor) {
        link.setAttribute("href", `#${anchor}`);
    }
    return link;
}

/**
 * @param {FlameNames} names
 * @param {FlameGraph} graph
 * @param {FlamePlan} plan
 * @param {Frame} frame
 */
function createTooltipLines({ functions, places }, graph, plan, frame) {
    const [name, , , , file, object, signature, anchor] = functions[frame.name];

    return [
        create("div", "name", `${name} ${signature}`.trim()),
        create("div", "place", [places[file], places[object]].filter(Boolean).join(" in ")),
        create("b", "", describeCost(graph, plan, frame)),
        create("div", "place", anchor && "Double-click, or press o, for callers and callees."),
    ];
}

/**
 * Keeps it within the window.
 * @param {HTMLElement} tooltip
 * @param {number} x
 * @param {number} y
 */
function placeBeside(tooltip, x, y) {
    const { width, height } = tooltip.getBoundingClientRect();
    const below = y + TOOLTIP_GAP;
    const top = below + height < innerHeight ? below : y - 2 * TOOLTIP_GAP - height;
    const left = Math.min(x + TOOLTIP_GAP, innerWidth - width - TOOLTIP_GAP);

    tooltip.style.translate = `${Math.max(left, 0)}px ${Math.max(top, 0)}px`;
}

function createLegend() {
    const legend = create("span", "legend");
    /** @type {[string, string, number][]} As in shade_of. */
    const keys = [
        ["−50%", "shrank", 4],
        ["−10%", "shrank", 2],
        ["same", "plain", 0],
        ["+10%", "grew", 2],
        ["+50% or new", "grew", 4],
        ["vanished", "vanished", 0],
    ];

    for (const [text, kind, shade] of keys) {
        legend.appendChild(create("span", `key ${kind}`, text)).style.cssText = `--shade:${shade}`;
    }
    return legend;
}
