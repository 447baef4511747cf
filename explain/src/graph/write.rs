//! Graphs as JSON and as DOT.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use petgraph::graph::NodeIndex;
use serde::{Serialize, Serializer};

use super::{Graph, Listing, Node, Role};
use crate::Kind;
use crate::text::at;

#[derive(Serialize)]
struct Json<'a> {
    kind: &'static str,
    functions: &'a [Listing],
    nodes: Vec<&'a Node>,
    edges: Vec<JsonEdge>,
    cycles: Vec<Vec<usize>>,
}

#[derive(Serialize)]
struct JsonEdge {
    from: usize,
    to: usize,
    role: Role,
}

impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let edges = self.graph.raw_edges().iter();
        let edges =
            edges.map(|edge| JsonEdge { from: edge.source().index(), to: edge.target().index(), role: edge.weight });
        let json = Json {
            kind: self.kind(),
            functions: &self.functions,
            nodes: self.graph.node_weights().collect(),
            edges: edges.collect(),
            cycles: self.cycles.iter().map(|cycle| cycle.iter().map(|node| node.index()).collect()).collect(),
        };
        json.serialize(serializer)
    }
}

impl Graph {
    fn kind(&self) -> &'static str {
        if self.is_of_calls { "calls" } else { "facts" }
    }

    /// Writes the graph as one line of JSON.
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }

    /// Writes the graph for Graphviz. Each cycle is a cluster.
    pub fn write_dot(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "digraph {} {{\n  rankdir=LR;\n  node [shape=box, style=filled];", self.kind())?;
        for (number, cycle) in self.cycles.iter().enumerate() {
            writeln!(out, "  subgraph cluster_{number} {{\n    label=\"cycle {number}\";")?;
            cycle.iter().try_for_each(|&node| self.write_node(out, "    ", node))?;
            writeln!(out, "  }}")?;
        }
        for node in self.graph.node_indices().filter(|&node| self.graph[node].cycle.is_none()) {
            self.write_node(out, "  ", node)?;
        }
        for edge in self.graph.raw_edges() {
            let style = match edge.weight {
                Role::Blocks => " [color=red3]",
                Role::Supports => " [color=green4]",
                Role::Reads => " [color=gray60, style=dashed]",
                Role::Calls => "",
            };
            writeln!(out, "  n{} -> n{}{style};", edge.source().index(), edge.target().index())?;
        }
        writeln!(out, "}}")
    }

    fn write_node(&self, out: &mut impl Write, indent: &str, index: NodeIndex) -> io::Result<()> {
        let node = &self.graph[index];
        write!(out, "{indent}n{} [label=\"{}\\n{}", index.index(), Escaped(&node.position), Escaped(&node.fact))?;
        if let Some(root) = node.reasons.iter().find(|reason| reason.kind != Kind::Fact && node.holds == Some(false)) {
            let place = at(root.site.as_ref().and_then(|site| site.location.as_ref()));
            write!(out, "\\n{}{}", Escaped(&root.text), Escaped(&place))?;
        }
        let color = node.holds.map_or("gray95", |holds| if holds { "palegreen" } else { "mistyrose" });
        writeln!(out, "\", fillcolor={color}];")
    }
}

/// Text within a quoted label. Graphviz reads escapes and HTML entities there.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '"' | '\\' => write!(out, "\\{letter}"),
            '&' => out.write_str("&amp;"),
            _ if letter.is_control() => write!(out, "\\\\{:02X}", u32::from(letter)),
            _ => out.write_char(letter),
        })
    }
}
