//! Graphs of facts and of calls.
//!
//! ```
//! use surmise_explain::Explainer;
//! use surmise_explain::graph::{Filter, Role};
//!
//! let module = surmise_ir::read(b"declare void @throw() define void @run() { call void @throw() ret void }")?;
//! let filter = Filter { attributes: vec!["nounwind".to_owned()], ..Filter::default() };
//! let graph = Explainer::new(&module).fact_graph(&filter)?.graph;
//! let edge = &graph.raw_edges()[0];
//! assert_eq!((&*graph[edge.source()].position, edge.weight, &*graph[edge.target()].position), ("run", Role::Blocks, "throw"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calls;
mod draft;
mod facts;
mod write;

pub(crate) use calls::calls;
pub(crate) use facts::facts;
pub use petgraph;
use petgraph::graph::{DiGraph, NodeIndex};
use serde::Serialize;
use surmise_ipo::SourceLocation;
use surmise_ir::Func;

use crate::{Function, Kind};

/// Which nodes to keep. The default keeps all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Unless empty, only nodes of these functions.
    pub functions: Vec<Func>,
    /// Unless empty, only nodes of these attributes, or of those that make these claims.
    pub attributes: Vec<String>,
    /// Unless empty, only the nodes of these functions, and those within `distance` of them.
    pub around: Vec<Func>,
    /// How many edges are followed from `around`: all forwards, or all backwards.
    pub distance: usize,
}

/// A graph, with the functions that it speaks of.
#[derive(Clone, Debug)]
pub struct Graph {
    /// Whether it is a call graph.
    pub is_of_calls: bool,
    /// An edge leads from a fact to one that it reads, or from a caller to a callee.
    pub graph: DiGraph<Node, Role>,
    /// The functions that nodes and sites name, in source order.
    pub functions: Vec<Listing>,
    /// Each group of nodes that all reach each other, by edges that the filter of attributes has left.
    pub cycles: Vec<Vec<NodeIndex>>,
}

/// A function with its text.
#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    /// The function.
    #[serde(flatten)]
    pub function: Function,
    /// Its header, each label, each instruction and the closing brace.
    pub ir: Vec<String>,
}

/// A fact, or in a call graph a function.
#[derive(Clone, Debug, Serialize)]
pub struct Node {
    /// Its place in [`Graph::functions`].
    pub function: Option<usize>,
    /// What it is about.
    pub position: String,
    /// The attribute.
    pub attribute: &'static str,
    /// What was found, in words.
    pub fact: String,
    /// Whether that promises anything. `None` for a table or a function.
    pub holds: Option<bool>,
    /// Its place in [`Graph::cycles`].
    pub cycle: Option<usize>,
    /// The first reasons why it holds, and why it is no better.
    pub reasons: Vec<Reason>,
}

/// Why a node is as it is.
#[derive(Clone, Debug, Serialize)]
pub struct Reason {
    /// What it is a reason for, such as `nounwind` or `not readonly`.
    pub claim: String,
    /// Whether it leads on to another node, or what it ends in.
    pub kind: Kind,
    /// A phrase whose subject is the node's position.
    pub text: String,
    /// The index of the node that it leads on to, unless the filter has left that out.
    pub node: Option<usize>,
    /// The instruction.
    pub site: Option<Line>,
}

/// An instruction in a [`Listing`].
#[derive(Clone, Debug, Serialize)]
pub struct Line {
    /// Its place in [`Graph::functions`].
    pub function: usize,
    /// Its place in [`Listing::ir`].
    pub index: usize,
    /// Its place in the source.
    pub location: Option<SourceLocation>,
}

/// What the end of an edge is to its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A reason why it fails.
    Blocks,
    /// A reason why it holds.
    Supports,
    /// Any other input.
    Reads,
    /// A callee.
    Calls,
}
