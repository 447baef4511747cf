// The search, the buttons, and the selection, which is kept in the address so that Back and links work.

const FIRST_RESULTS = 60;

function showResults() {
  const found = search(byId("search").value, byId("attribute").value, byId("verdict").value);
  byId("matches").textContent = counted(found.length, noun);
  byId("results").replaceChildren(...longList(found, entry, FIRST_RESULTS));
  byId("results").scrollTop = 0;
  markSelected();
}

function goTo(id) {
  if (id !== view.selected) history.pushState(null, "", `#${id}`);
  select(id);
}

/** Selects a node. One that is not shown joins the drawing if it is next to it, and else starts a new one. */
function select(id) {
  view.selected = id;
  if (!view.shown.has(id)) {
    const touches = (direction) => edgesOf(id, direction).some((edge) => view.shown.has(edge[direction.end]));
    if (view.shown.size < MAX_NODES && [inputs, readers].some(touches)) view.shown.add(id);
    else startAt(id);
    draw();
  }
  markSelected();
  showDetails(id);
}

/** A search result starts a new drawing, even if it is next to the old one. */
function startAtResult(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  view.shown.clear();
  goTo(Number(link.dataset.id));
}

function selectByAddress() {
  const named = location.hash.slice(1);
  const firstOfInterest = () => Math.max(0, graph.nodes.findIndex((node) => node.reasons.some((reason) => reason.node !== null)));
  select(/^\d+$/.test(named) && Number(named) < graph.nodes.length ? Number(named) : firstOfInterest());
}

function redrawAfter(change) {
  return () => {
    change();
    draw();
  };
}

document.title = isCallGraph ? "Calls - surmise" : "Facts - surmise";
for (const id of ["filters", "reads-label", "legend"]) byId(id).hidden = isCallGraph;
const attributes = [...new Set(graph.nodes.map((node) => node.attribute))].sort();
byId("attribute").append(...attributes.map((name) => html("option", { value: name }, name)));
for (const id of ["search", "attribute", "verdict"]) byId(id).addEventListener("input", showResults);
showResults();

if (graph.nodes.length === 0) {
  byId("tools").hidden = true;
  byId("details").replaceChildren("The graph is empty.");
} else {
  byId("search").addEventListener("keydown", (event) => event.key === "Enter" && byId("results").querySelector("a")?.click());
  byId("results").addEventListener("click", startAtResult);
  byId("expand").addEventListener("click", redrawAfter(expandAll));
  byId("centre").addEventListener("click", redrawAfter(() => startAt(view.selected)));
  byId("reads").addEventListener("input", redrawAfter(() => (view.hasAllReads = byId("reads").checked)));
  byId("fit").addEventListener("click", () => fit());
  addEventListener("hashchange", selectByAddress);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("search")) return;
    event.preventDefault();
    byId("search").focus();
  });
  selectByAddress();
}
