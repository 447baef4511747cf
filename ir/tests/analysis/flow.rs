//! Graphs, dominators, cycles and loops against their definitions, and uses.

use proptest::collection::vec;
use surmise_ir::analysis::{Cfg, Cycles, Dominators, Loops, Use, Uses, guarding_edges};
use surmise_ir::{Block, Body, EntityRef, Flags, Op, Type, Value};

use crate::support::{body, for_random, inst, module, value};

type Graph = Vec<Vec<usize>>;

fn body_of(graph: &Graph) -> Body {
    let mut body = Body::new(&[Type::PTR]);
    let blocks: Vec<Block> = graph.iter().map(|_| body.append_block()).collect();
    for (&block, targets) in blocks.iter().zip(graph) {
        let operands: Vec<_> = [Value::Arg(0)].into_iter().chain(targets.iter().map(|&to| blocks[to].into())).collect();
        let branch = body.make_inst(Op::IndirectBr, Flags::empty(), Type::VOID, &operands);
        body.append_inst(branch, block);
    }
    body
}

/// Whether a path, perhaps empty, leads from `from` to `to` by edges that `open` accepts.
fn reaches(graph: &Graph, from: usize, to: usize, open: impl Fn(usize, usize) -> bool) -> bool {
    let (mut seen, mut next) = (vec![from], 0);
    while let Some(&node) = seen.get(next) {
        next += 1;
        for &target in &graph[node] {
            if open(node, target) && !seen.contains(&target) {
                seen.push(target);
            }
        }
    }
    seen.contains(&to)
}

fn for_graphs(check: impl Fn(&Graph, &Cfg, &Dominators)) {
    for_random(600, vec(vec(1..9usize, 0..3), 9), |graph| {
        let cfg = Cfg::new(&body_of(&graph));
        check(&graph, &cfg, &Dominators::new(&cfg));
    });
}

fn pairs(cfg: &Cfg) -> impl Iterator<Item = (Block, Block)> {
    cfg.rpo().iter().flat_map(|&a| cfg.rpo().iter().map(move |&b| (a, b)))
}

#[test]
fn a_dominator_cannot_be_avoided() {
    for_graphs(|graph, cfg, dominators| {
        (0..graph.len()).for_each(|n| assert_eq!(cfg.is_reachable(Block::new(n)), reaches(graph, 0, n, |_, _| true)));
        for (a, b) in pairs(cfg) {
            let avoidable = a.index() != 0 && reaches(graph, 0, b.index(), |_, to| to != a.index());
            assert_eq!(dominators.dominates(a, b), !avoidable);
            assert_eq!(dominators.children(a).contains(&b), dominators.idom(b) == Some(a));
        }
    });
}

#[test]
fn a_guarding_edge_cannot_be_avoided() {
    for_graphs(|graph, cfg, dominators| {
        for &block in cfg.rpo() {
            for (from, to) in guarding_edges(cfg, dominators, block, 9) {
                assert!(!reaches(graph, 0, block.index(), |a, b| (a, b) != (from.index(), to.index())));
            }
        }
    });
}

#[test]
fn blocks_share_a_cycle_if_they_reach_each_other() {
    for_graphs(|graph, cfg, _| {
        let cycles = Cycles::new(cfg);
        let leads =
            |a: Block, b: Block| graph[a.index()].iter().any(|&next| reaches(graph, next, b.index(), |_, _| true));
        for (a, b) in pairs(cfg) {
            assert_eq!(cycles.in_cycle(a) && cycles.component(a) == cycles.component(b), leads(a, b) && leads(b, a));
        }
        assert_eq!(cfg.has_cycle(), cfg.rpo().iter().any(|&block| cycles.in_cycle(block)));
    });
}

#[test]
fn a_loop_is_what_comes_back_to_its_header() {
    for_graphs(|graph, cfg, dominators| {
        let is_back = |from, to| dominators.dominates(Block::new(to), Block::new(from));
        let returns = |block: Block, header: Block, open: &dyn Fn(usize, usize) -> bool| {
            let mut targets = graph[block.index()].iter();
            targets.any(|&next| open(block.index(), next) && reaches(graph, next, header.index(), open))
        };
        let irreducible = cfg.rpo().iter().any(|&block| returns(block, block, &|from, to| !is_back(from, to)));
        let loops = Loops::new(cfg, dominators);
        assert_eq!(loops.is_none(), irreducible);
        for (loops, (header, block)) in std::iter::repeat(&loops).map_while(Option::as_ref).zip(pairs(cfg)) {
            let inside = returns(block, header, &|from, _| dominators.dominates(header, Block::new(from)));
            assert_eq!(loops.contains(header, block), inside);
            assert_eq!(loops.around(block).any(|around| around == header), inside);
        }
    });
}

#[test]
fn a_deep_nest_needs_no_stack() {
    const DEPTH: usize = 50_000;
    // Headers lead inwards, and latches back to their header or outwards.
    let latches = (0..DEPTH).map(|level| vec![DEPTH - level, DEPTH + level + 2]);
    let graph: Graph = (0..=DEPTH).map(|header| vec![header + 1]).chain(latches).chain([vec![]]).collect();
    let cfg = Cfg::new(&body_of(&graph));
    let loops = Loops::new(&cfg, &Dominators::new(&cfg)).unwrap();
    assert_eq!(loops.around(Block::new(DEPTH)).count(), DEPTH);
}

#[test]
fn uses_come_in_source_order() {
    let module = module("define void @f(i8 %a) { %x = add i8 %a, %a  %y = sub i8 %x, %a  ret void }");
    let body = body(&module);
    let (uses, at) = (Uses::new(body), |name, index| Use { inst: inst(body, name), index });
    assert_eq!(uses.of(value(body, "a")), [at("x", 0), at("x", 1), at("y", 1)]);
    assert_eq!(uses.of(value(body, "x")), [at("y", 0)]);
    assert_eq!(uses.of(value(body, "y")), []);
}
