// The panel with the selected node's reasons, neighbours and IR.

/** How many rows a list starts with, and how many more each click adds. */
const FIRST_ROWS = 6;
const MORE_ROWS = 200;
/** How many lines of IR are shown on each side of the one in question, until all are asked for. */
const IR_CONTEXT = 150;

/** A list that makes its rows only as they are asked for. */
function longList(items, row, first = FIRST_ROWS) {
  const rows = (start, count) => {
    const [end, made] = [start + count, items.slice(start, start + count).map((item) => html("li", {}, row(item)))];
    const more = html("li", {}, html("button", { click: () => more.replaceWith(...rows(end, MORE_ROWS)) },
      `${(items.length - end).toLocaleString("en")} more`));
    return end < items.length ? [...made, more] : made;
  };
  return rows(0, first);
}

function entry(id) {
  const node = graph.nodes[id];
  return html("a", { class: `entry ${verdictOf(node)}`, href: `#${id}`, "data-id": id, title: node.position },
    html("span", {}, node.position), html("small", {}, node.fact));
}

function placeOf(location) {
  return location ? `${location.file}:${location.line}` : "";
}

function reasonRow({ kind, text, node, site }, subject = "") {
  const showSite = (event) => {
    event.preventDefault();
    showIr(site.function, [site.index]);
  };
  return html("div", { class: "reason" },
    subject && html("b", {}, `${subject} `),
    node === null ? text : html("a", { href: `#${node}` }, text),
    kind !== "fact" && html("small", {}, ` (${kind})`),
    site && html("small", {}, " ", html("a", { href: "#", class: "site", click: showSite }, placeOf(site.location) || "IR")));
}

function section(id, title, items, row, first) {
  return items.length > 0 ? [html("h2", {}, title), html("ul", { id }, longList(items, row, first))] : [];
}

/** Shows a function's IR, scrolled to the first of the lines `marked`. */
function showIr(func, marked, context = IR_CONTEXT) {
  const { display, ir } = graph.functions[func];
  const [centre, marks] = [marked[0] ?? 0, new Set(marked)];
  const [start, end] = [Math.max(0, centre - context), Math.min(ir.length, centre + context + 1)];
  const rest = (count) =>
    count > 0 && [html("button", { click: () => showIr(func, marked, Infinity) }, `${counted(count, "more line")}`), "\n"];
  const lines = ir.slice(start, end).flatMap((line, offset) => {
    const index = start + offset;
    return [marks.has(index) ? html("mark", { class: index === centre ? "current" : "" }, line) : line, "\n"];
  });
  const pane = html("pre", { id: "ir" }, rest(start), lines, rest(ir.length - end));
  pane.normalize();
  byId("ir-title").textContent = `IR of ${display}`;
  byId("ir").replaceWith(pane);
  pane.scrollTop = (pane.querySelector(".current")?.offsetTop ?? 0) - pane.clientHeight / 2;
}

function showDetails(id) {
  const node = graph.nodes[id];
  const func = graph.functions[node.function];
  const chain = node.holds === false ? chainFrom(id) : [];
  const neighbours = (direction) => [...new Set((direction.edges[id] ?? []).map((edge) => edge[direction.end]))];
  const why = isCallGraph ? "Calls" : node.holds === false ? "What stands in its way" : "Reasons";
  const origin = func && [func.name !== func.display && `@${func.name}`, placeOf(func.location)].filter(Boolean).join(", ");
  const cycle = graph.cycles[node.cycle] ?? [];
  const irFunc = node.reasons.find(({ site }) => site)?.site.function ?? node.function;
  byId("details").replaceChildren(...[
    html("h1", {}, node.position),
    html("p", { id: "fact", class: verdictOf(node) }, node.fact),
    origin && html("small", {}, origin),
    section("reasons", why, node.reasons, (reason) => reasonRow(reason)),
    section("chain", "The way to the root cause", chain.length > 1 ? chain : [],
      ([step, reason]) => reasonRow(reason, graph.nodes[step].position), 2 * FIRST_ROWS),
    irFunc !== null && [html("h2", { id: "ir-title" }), html("pre", { id: "ir" })],
    section("cycle", `On a cycle of ${counted(cycle.length, noun)}`, cycle, entry),
    section("inputs", inputs.title, isCallGraph ? [] : neighbours(inputs), entry),
    section("readers", readers.title, neighbours(readers), entry),
  ].flat().filter(Boolean));
  byId("details").scrollTop = 0;
  if (irFunc !== null) {
    showIr(irFunc, node.reasons.filter(({ site }) => site?.function === irFunc).map(({ site }) => site.index));
  }
}
