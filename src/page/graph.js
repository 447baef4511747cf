// The graph, its indexes, and the part of it that is shown.

/** How many neighbours one step adds for one node. */
const STEP = 8;
/** How many nodes a new view starts with, and how many are ever laid out at once. */
const FIRST_NODES = 16;
const MAX_NODES = 120;

const graph = JSON.parse(document.getElementById("graph").textContent);
const isCallGraph = graph.kind === "calls";
const noun = isCallGraph ? "function" : "fact";

/** For each direction: the edges of each node, and the end of an edge that leads away from it. */
const inputs = { edges: [], end: "to", title: isCallGraph ? "Calls" : "Reads" };
const readers = { edges: [], end: "from", title: isCallGraph ? "Called by" : "Read by" };
for (const edge of graph.edges) {
  (inputs.edges[edge.from] ??= []).push(edge);
  (readers.edges[edge.to] ??= []).push(edge);
}

const view = { shown: new Set(), selected: null, hasAllReads: false };

function verdictOf(node) {
  return node.holds === null ? "neutral" : node.holds ? "holds" : "fails";
}

function counted(count, what) {
  return `${count.toLocaleString("en")} ${what}${count === 1 ? "" : "s"}`;
}

/** The edges that are drawn. Reads that decided nothing are most of a graph, so they come only when asked for. */
function edgesOf(id, direction) {
  return (direction.edges[id] ?? []).filter((edge) => view.hasAllReads || edge.role !== "reads");
}

function hiddenNeighbours(id, direction) {
  const neighbours = edgesOf(id, direction).map((edge) => edge[direction.end]);
  return [...new Set(neighbours)].filter((other) => !view.shown.has(other));
}

function addNeighbours(id, direction, limit = MAX_NODES) {
  const room = Math.max(0, Math.min(STEP, limit - view.shown.size));
  for (const other of hiddenNeighbours(id, direction).slice(0, room)) view.shown.add(other);
}

/** The shortest way from a node to a root cause, as pairs of a node and its reason. A cycle is the last resort. */
function chainFrom(start) {
  const cameBy = new Map([[start, null]]);
  const isRoot = (reason) => reason.kind !== "fact" && reason.kind !== "cycle";
  let end = null;
  // A map's iterator also visits what is added on the way, so this is breadth first.
  for (const id of cameBy.keys()) {
    const { reasons } = graph.nodes[id];
    if (reasons.some(isRoot)) {
      end = [id, reasons.find(isRoot)];
      break;
    }
    for (const reason of reasons) {
      if (reason.node === null || reason.kind === "cycle") end ??= [id, reason];
      else if (!cameBy.has(reason.node)) cameBy.set(reason.node, [id, reason]);
    }
  }
  const chain = [];
  for (let step = end; step; step = cameBy.get(step[0])) chain.push(step);
  return chain.reverse();
}

/** Shows only a node and what it rests on. */
function startAt(id) {
  const chain = graph.nodes[id].holds === false ? chainFrom(id) : [];
  view.shown = new Set([id, ...chain.slice(0, FIRST_NODES).map(([step]) => step)]);
  for (const shown of view.shown) addNeighbours(shown, inputs, FIRST_NODES);
  if (view.shown.size === 1) addNeighbours(id, readers);
}

function expandAll() {
  for (const id of [...view.shown]) {
    addNeighbours(id, inputs);
    addNeighbours(id, readers);
  }
}

let searchTexts;

/** The nodes that have every word of the query. Those of a function that a word names come first. */
function search(query, attribute, verdict) {
  const words = query.toLowerCase().split(/\s+/).map((word) => word.replace(/^@/, "")).filter(Boolean);
  const names = graph.functions.map(({ name, display }) => [name.toLowerCase(), display.toLowerCase()]);
  if (words.length > 0) {
    searchTexts ??= graph.nodes.map((node) =>
      [node.position, node.attribute, node.fact, names[node.function]?.[0]].join("\n").toLowerCase());
  }
  const isNamed = names.map(([name, display]) => words.includes(name) || words.includes(display.split("(")[0]));
  const [first, rest] = [[], []];
  graph.nodes.forEach((node, id) => {
    const passes = (!attribute || node.attribute === attribute) && (!verdict || verdictOf(node) === verdict);
    if (passes && words.every((word) => searchTexts[id].includes(word))) (isNamed[node.function] ? first : rest).push(id);
  });
  return first.concat(rest);
}

/** Makes an element. Strings among the children become text, never markup. */
function make(namespace, tag, attributes, ...children) {
  const element = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

const byId = (id) => document.getElementById(id);
const html = make.bind(null, document.body.namespaceURI);
const svg = make.bind(null, byId("canvas").namespaceURI);
