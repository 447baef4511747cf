// The drawing: layout, panning and zoom.

const MAX_LETTERS = 30;
const LETTER_WIDTH = 7.3;
const NODE_HEIGHT = 40;
/** The size of a button that adds neighbours, which straddles a node's upper or lower side. */
const [BUTTON_WIDTH, BUTTON_HEIGHT] = [34, 14];
/** Layout time grows much faster than the edges, so those past this many are drawn straight. */
const MAX_ROUTED_EDGES = 160;
/** Below this scale, text is too small to read. */
const READABLE_SCALE = 0.7;

const canvas = byId("canvas");
const camera = { x: 0, y: 0, scale: 1 };
let layout = null;

function clipped(text) {
  const letters = [...text];
  return letters.length > MAX_LETTERS ? `${letters.slice(0, MAX_LETTERS - 1).join("")}…` : text;
}

/** The edges between shown nodes, starting with one for each node, so that none is laid out on its own. */
function shownEdges() {
  const [first, rest, linked] = [[], [], new Set()];
  for (const id of view.shown) {
    for (const edge of edgesOf(id, inputs).filter(({ to }) => view.shown.has(to))) {
      (linked.has(edge.from) && linked.has(edge.to) ? rest : first).push(edge);
      linked.add(edge.from).add(edge.to);
    }
  }
  return first.concat(rest);
}

/** Chains fit best from top to bottom, and fans from left to right. A large drawing is mostly fans. */
function bestLayout(edges) {
  const directions = view.shown.size > 2 * FIRST_NODES ? ["LR"] : ["TB", "LR"];
  return directions.map((direction) => layOut(edges, direction)).reduce((a, b) => (scaleToFit(b) > scaleToFit(a) ? b : a));
}

function scaleToFit(laid) {
  const [frame, { width, height }] = [canvas.getBoundingClientRect(), laid.graph()];
  return Math.min(frame.width / width, frame.height / height, 1.1);
}

function layOut(edges, rankdir) {
  const laid = new dagre.graphlib.Graph({ compound: true });
  laid.setGraph({ rankdir, nodesep: 10, edgesep: 12, ranksep: rankdir === "TB" ? 26 : 44, marginx: 16, marginy: 16 });
  for (const id of view.shown) {
    const { position, fact, cycle } = graph.nodes[id];
    const width = Math.max(clipped(position).length, clipped(fact).length, 8) * LETTER_WIDTH + 18;
    laid.setNode(`n${id}`, { width, height: NODE_HEIGHT + BUTTON_HEIGHT });
    if (cycle !== null) laid.setNode(`c${cycle}`, { cycle }).setParent(`n${id}`, `c${cycle}`);
  }
  for (const { from, to } of edges.slice(0, MAX_ROUTED_EDGES)) {
    if (from !== to) laid.setEdge(`n${from}`, `n${to}`, {});
  }
  dagre.layout(laid);
  return laid;
}

function drawCycle(key) {
  const { x, y, width, height, cycle } = layout.node(key);
  const [shown, all] = [layout.children(key).length, graph.cycles[cycle].length];
  const label = shown < all ? `cycle: ${shown} of ${all}` : `cycle of ${all}`;
  return svg("g", { class: "cycle", transform: `translate(${x - width / 2} ${y - height / 2})` },
    svg("rect", { y: -6, width, height: height + 2, rx: 10 }),
    svg("text", { x: 8, y: 8 }, label));
}

/** Where an edge that goes on to the point `next` meets a node: on the side that faces the next rank. */
function port(node, next) {
  const [dx, dy] = [next.x - node.x, next.y - node.y];
  const within = (offset, most) => Math.min(Math.max(offset, -most), most);
  const clearOfButton = Math.min(within(dx / 2, node.width / 2 - 6), node.width / 2 - BUTTON_WIDTH - 8);
  return layout.graph().rankdir === "TB"
    ? { x: node.x + clearOfButton, y: node.y + (Math.sign(dy) * NODE_HEIGHT) / 2 }
    : { x: node.x + (Math.sign(dx) * node.width) / 2, y: node.y + within(dy / 4, NODE_HEIGHT / 2 - 6) };
}

function pathOf({ from, to }) {
  const [tail, head] = [layout.node(`n${from}`), layout.node(`n${to}`)];
  if (from === to) return `M${tail.x + tail.width / 2} ${tail.y - 9}c22 -12 22 30 0 18`;
  const bends = layout.edge(`n${from}`, `n${to}`)?.points.slice(1, -1) ?? [];
  const points = [port(tail, bends[0] ?? head), ...bends, port(head, bends.at(-1) ?? tail)];
  const curves = bends.map(({ x, y }, index) => {
    const next = points[index + 2];
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${points[0].x} ${points[0].y}${curves.join("")}L${points.at(-1).x} ${points.at(-1).y}`;
}

function pressable(action) {
  return { role: "button", tabindex: 0, click: action, keydown: (event) => event.key === "Enter" && action() };
}

function drawMore(id, direction, x, y) {
  const count = hiddenNeighbours(id, direction).length;
  const add = () => {
    if (view.shown.size >= MAX_NODES) view.shown = new Set([id]);
    addNeighbours(id, direction);
    draw(id);
  };
  return count > 0 && svg("g", { class: `more ${direction.end}`, transform: `translate(${x} ${y})`, ...pressable(add) },
    svg("title", {}, `${direction.title} ${count} more`),
    svg("rect", { x: -BUTTON_WIDTH / 2, y: -BUTTON_HEIGHT / 2, width: BUTTON_WIDTH, height: BUTTON_HEIGHT, rx: 7 }),
    svg("text", { y: 3.5 }, count > 999 ? "999+" : `+${count}`));
}

function drawNode(id) {
  const [node, { x, y, width }] = [graph.nodes[id], layout.node(`n${id}`)];
  const buttonX = (width - BUTTON_WIDTH) / 2 - 3;
  return svg("g", { transform: `translate(${x} ${y})` },
    svg("g", { class: `node ${verdictOf(node)}`, "data-id": id, ...pressable(() => goTo(id)) },
      svg("title", {}, `${node.position}\n${node.fact}`),
      svg("rect", { x: -width / 2, y: -NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: 5 }),
      svg("text", { x: 9 - width / 2, y: -2 }, clipped(node.position)),
      svg("text", { x: 9 - width / 2, y: 11, class: "fact" }, clipped(node.fact))),
    drawMore(id, readers, buttonX, -NODE_HEIGHT / 2 - 1),
    drawMore(id, inputs, buttonX, NODE_HEIGHT / 2 + 1));
}

/** Lays out and draws what is shown, with the node `focus` in sight. */
function draw(focus = view.selected) {
  const edges = shownEdges();
  layout = bestLayout(edges);
  byId("scene").replaceChildren(
    ...layout.nodes().filter((key) => key.startsWith("c")).map(drawCycle),
    ...edges.map((edge) => svg("path", { class: `edge ${edge.role}`, d: pathOf(edge) })),
    ...[...view.shown].map(drawNode));
  const isFull = view.shown.size >= MAX_NODES;
  byId("expand").disabled = isFull;
  byId("shown").textContent = `${view.shown.size} of ${counted(graph.nodes.length, noun)}${isFull ? ", the most at once" : ""}`;
  markSelected();
  fit(READABLE_SCALE, layout.node(`n${focus}`));
}

function markSelected() {
  for (const element of document.querySelectorAll("[data-id]")) {
    element.classList.toggle("selected", Number(element.dataset.id) === view.selected);
  }
}

/** Shows the whole drawing, or if that takes less than `leastScale`, the part around `focus`. */
function fit(leastScale = 0, focus = { x: 0, y: 0 }) {
  const [frame, { width, height }] = [canvas.getBoundingClientRect(), layout.graph()];
  const scale = Math.max(scaleToFit(layout), leastScale);
  const offset = (room, size, at) =>
    size * scale <= room ? (room - size * scale) / 2 : Math.min(0, Math.max(room - size * scale, room / 2 - at * scale));
  moveCamera(offset(frame.width, width, focus.x), offset(frame.height, height, focus.y), scale);
}

function moveCamera(x, y, scale = camera.scale) {
  Object.assign(camera, { x, y, scale });
  byId("scene").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
}

canvas.addEventListener("pointerdown", (down) => {
  if (down.target.closest("[role=button]")) return;
  const [left, top] = [camera.x - down.clientX, camera.y - down.clientY];
  canvas.setPointerCapture(down.pointerId);
  canvas.onpointermove = (move) => moveCamera(left + move.clientX, top + move.clientY);
});
canvas.addEventListener("lostpointercapture", () => (canvas.onpointermove = null));
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const frame = canvas.getBoundingClientRect();
  const [x, y] = [event.clientX - frame.left, event.clientY - frame.top];
  const scale = Math.min(Math.max(camera.scale * Math.exp(-event.deltaY / 600), 0.05), 4);
  moveCamera(x - ((x - camera.x) * scale) / camera.scale, y - ((y - camera.y) * scale) / camera.scale, scale);
}, { passive: false });
