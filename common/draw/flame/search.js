// The share of the stacks that a search finds, in frames that are drawn or folded.
/* exported findNames, describeSearch */

/**
 * @param {FlameNames} names
 * @param {string} query
 * @returns {boolean[]} by name
 */
function findNames({ functions, places }, query) {
    const matches = matcher(query);

    return functions.map(
        ([name, , , , file, object]) =>
            query !== "" &&
            !["(all)", "(other)", "(vanished)"].includes(name) &&
            matches(name, places[file], places[object]),
    );
}

/**
 * Each stack counts once. Whether two folded functions are in one stack is not known, so the cost
 * is exact only if at most one that matches is folded, or if the bounds meet.
 * @param {FlameNames} names
 * @param {FlameGraph} graph
 * @param {Frame} root of the top-down tree
 * @param {boolean[]} isFound
 */
function boundFoundCost(names, graph, root, isFound) {
    const pending = [root];
    let [drawn, folded, hidden, self, largest] = [0, 0, 0, 0, 0];

    for (let frame = pending.pop(); frame; frame = pending.pop()) {
        if (isFound[frame.name]) {
            drawn += frame.cost;
        } else if (names.functions[frame.name][0] === "(other)" && !frame.callees.length) {
            folded += frame.cost;
        } else {
            frame.callees.forEach((callee) => pending.push(callee));
        }
    }
    for (const costs of graph.hidden.filter(([name]) => isFound[name])) {
        self += Number(costs[1]);
        largest = Math.max(largest, Number(costs[2]));
        hidden += Number(costs[3]);
    }
    // In an estimate, the members of a cycle are hidden in its frame.
    const most = drawn + Math.min(hidden, graph.down.isEstimate ? root.cost - drawn : folded);
    const least = Math.max(drawn, self, largest);

    return { least, most: Math.max(least, most) };
}

/**
 * @param {FlameNames} names
 * @param {FlameGraph} graph
 * @param {Frame} root
 * @param {boolean[]} isFound
 */
function describeSearch(names, graph, root, isFound) {
    const bounds = boundFoundCost(names, graph, root, isFound);
    const [least, most] = [shareOf(graph, bounds.least), shareOf(graph, bounds.most)];
    const about = graph.down.isEstimate ? "about " : "";
    const share = least === most ? about + least : `between ${least} and ${most}`;
    const total = graph.isComparison ? "the new total" : "the total";

    return (
        `Matching frames hold ${share} of ${total}.` +
        (graph.unlisted ? ` The ${grouped(graph.unlisted)} smallest functions are left out.` : "")
    );
}
