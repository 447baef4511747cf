//! Graphs of facts and of calls.

use petgraph::graph::NodeIndex;
use surmise_explain::Explainer;
use surmise_explain::graph::{Filter, Graph};
use surmise_ir::Module;

use crate::read;

const MODULE: &str = "declare void @throw()
    declare void @exit() noreturn nounwind
    define void @a(i1 %k) { br i1 %k, label %x, label %y x: call void @b(i1 %k) br label %y y: ret void }
    define void @b(i1 %k) { call void @a(i1 %k) ret void }
    define void @near() { call void @throw() ret void }
    define void @mid() { call void @near() call void @a(i1 0) ret void }
    define void @top() { call void @mid() ret void }
    define void @ends() { call void @exit() call void @throw() ret void }
    define void @picks(ptr %f, ptr %g) { call void %f(), !callees !{ptr @near, ptr @top} call void %g() ret void }";

fn nounwind(module: &Module, filter: Filter) -> Graph {
    Explainer::new(module).fact_graph(&Filter { attributes: vec!["nounwind".to_owned()], ..filter }).unwrap()
}

fn edges(Graph { graph, .. }: &Graph) -> Vec<String> {
    let name = |node: NodeIndex| &graph[node].position;
    let edges = graph
        .raw_edges()
        .iter()
        .map(|edge| format!("{} {:?} {}", name(edge.source()), edge.weight, name(edge.target())));
    let mut edges: Vec<_> = edges.collect();
    edges.sort();
    edges
}

fn cycles(graph: &Graph) -> Vec<Vec<&str>> {
    graph.cycles.iter().map(|cycle| cycle.iter().map(|&node| graph.graph[node].position.as_str()).collect()).collect()
}

fn positions(graph: &Graph) -> Vec<&str> {
    graph.graph.node_weights().map(|node| node.position.as_str()).collect()
}

#[test]
fn edges_tell_what_blocks_and_what_supports() {
    let graph = nounwind(&read(MODULE), Filter::default());
    let found = edges(&graph);
    for edge in [
        "a Supports b",
        "b Supports a",
        "ends Supports exit",
        "mid Blocks near",
        "near Blocks throw",
        "one of 2 callees Blocks top",
    ] {
        assert!(found.contains(&edge.to_owned()), "{edge} in {found:?}");
    }
    assert!(!found.iter().any(|edge| edge.starts_with("ends") && edge.ends_with("throw") || edge == "mid Blocks a"));
    assert_eq!(cycles(&graph), [["a", "b"]]);
    for node in graph.graph.node_weights() {
        assert_eq!(node.holds, Some(["a", "b", "ends", "exit"].contains(&node.position.as_str())), "{node:?}");
        assert!(!node.reasons.is_empty() && node.cycle.is_some() == ["a", "b"].contains(&node.position.as_str()));
    }
}

#[test]
fn reasons_point_at_their_lines_and_nodes() {
    let Graph { graph, functions, .. } = Explainer::new(&read(MODULE)).fact_graph(&Filter::default()).unwrap();
    let calls = graph.node_weights().flat_map(|node| &node.reasons).filter(|reason| reason.text == "calls near");
    let mut count = 0;
    for reason in calls {
        let site = reason.site.as_ref().unwrap();
        assert_eq!(functions[site.function].ir[site.index], "  call void @near()");
        assert_eq!(graph.raw_nodes()[reason.node.unwrap()].weight.position, "near");
        count += 1;
    }
    assert!(count >= 4 && graph.node_weights().any(|node| node.attribute == "flow" && node.holds.is_none()));
}

#[test]
fn filters_keep_what_is_near_or_listed() {
    let module = read(MODULE);
    let func = |name| vec![module.func(name).unwrap()];
    let around = |distance| nounwind(&module, Filter { around: func("mid"), distance, ..Filter::default() });
    assert_eq!(positions(&around(0)), ["mid"]);
    assert_eq!(positions(&around(1)), ["near", "mid", "top"]);
    assert!(positions(&around(2)).contains(&"throw") && !positions(&around(usize::MAX)).contains(&"ends"));

    let listed = nounwind(&module, Filter { functions: func("near"), ..Filter::default() });
    assert_eq!((positions(&listed), listed.graph.edge_count(), listed.functions.len()), (vec!["near"], 0, 1));
    assert_eq!(listed.graph.raw_nodes()[0].weight.reasons[0].node, None);
    let unknown =
        Explainer::new(&module).fact_graph(&Filter { attributes: vec!["flwo".to_owned()], ..Filter::default() });
    assert!(unknown.unwrap_err().to_string().contains("did you mean 'flow'"));
}

#[test]
fn the_call_graph_skips_dead_calls_and_follows_known_callees() {
    let graph = Explainer::new(&read(MODULE)).call_graph(&Filter::default());
    let expected = [
        "a b",
        "b a",
        "ends exit",
        "mid a",
        "mid near",
        "near throw",
        "picks near",
        "picks top",
        "picks unknown code",
        "top mid",
    ];
    assert_eq!(edges(&graph), expected.map(|edge| edge.replacen(' ', " Calls ", 1)));
    assert_eq!(cycles(&graph), [["a", "b"]]);
}

#[test]
fn odd_names_stay_text() {
    let module = read(r#"define void @"a\22];\0A<b>&amp;\5CN</script>"() { ret void }"#);
    let graph = nounwind(&module, Filter::default());
    let (mut dot, mut json) = (Vec::new(), Vec::new());
    graph.write_dot(&mut dot).and_then(|()| graph.write_json(&mut json)).unwrap();
    assert!(String::from_utf8(dot).unwrap().contains(r#"[label="a\"];\\0A<b>&amp;amp;\\N</script>\nnounwind", "#));
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(json["nodes"][0]["position"], "a\"];\n<b>&amp;\\N</script>");
}
