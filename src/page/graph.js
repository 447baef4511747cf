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

/** The nearest reason of a node, then the nearest of the one that it leads to, up to a root cause or a repeat. */
function chainFrom(start) {
  const chain = new Map();
  for (let id = start; id !== null && !chain.has(id); id = chain.get(id)?.node ?? null) {
    chain.set(id, graph.nodes[id].reasons[0]);
  }
  return chain;
}

/** Shows only a node and what it rests on. */
function startAt(id) {
  const isBlocked = graph.nodes[id].holds === false;
  view.shown = new Set(isBlocked ? [...chainFrom(id).keys()].slice(0, FIRST_NODES) : [id]);
  // A set's iterator also visits what is added on the way, so this is breadth first.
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
