//! Each fixture is in the writer's own spelling, so reading and writing it changes no byte.

use surmise_ir::metadata::NodeKind;
use surmise_ir::{Attr, BinaryOp, CastOp, Linkage};

use crate::{assert_same_text, read};

macro_rules! fixtures {
    ($($name:ident)*) => {
        const FIXTURES: &[&str] = &[$(include_str!(concat!("fixtures/", stringify!($name), ".ll"))),*];
        $(
            #[test]
            fn $name() {
                let text = include_str!(concat!("fixtures/", stringify!($name), ".ll"));
                let module = read(text);
                surmise_ir::verify(&module).unwrap();
                assert_same_text(&module.to_string(), text);
            }
        )*
    };
}

fixtures!(attributes constants debug_info globals instructions metadata program_space);

#[test]
fn fixtures_cover_every_keyword() {
    let words = FIXTURES.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let words: std::collections::HashSet<_> = words.collect();
    let keywords = (Attr::ALL.iter().map(|attr| attr.keyword()))
        .chain(BinaryOp::ALL.iter().map(|op| op.keyword()))
        .chain(CastOp::ALL.iter().map(|op| op.keyword()))
        .chain(Linkage::ALL.iter().map(|linkage| linkage.keyword()))
        .chain(NodeKind::ALL.iter().map(|kind| kind.keyword()));
    assert_eq!(keywords.filter(|keyword| !words.contains(keyword)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_empty_module_has_no_text() {
    assert_eq!(read("").to_string(), "");
}

#[test]
fn only_reached_nodes_are_written() {
    let module = read("!list = !{!9}\n!3 = !{!5}\n!5 = !{!3, !7}\n!7 = !{i8 1}\n!9 = !{!7}\n");
    assert_eq!(module.to_string(), "!list = !{!1}\n\n!0 = !{i8 1}\n!1 = !{!0}\n");
}

#[test]
fn inline_nodes_are_numbered_as_they_are_first_named() {
    let module = read("@a = global i8 0, !x !{!{i8 2}, !{i8 1}}\n@b = global i8 0, !x !0\n!0 = !{!{i8 1}}\n");
    let expected = "@a = global i8 0, !x !1\n@b = global i8 0, !x !0\n\n\
                    !0 = !{!2}\n!1 = !{!3, !2}\n!2 = !{i8 1}\n!3 = !{i8 2}\n";
    assert_eq!(module.to_string(), expected);
    assert_eq!(read(expected).to_string(), expected);
}

#[test]
fn older_subprogram_fields_are_kept() {
    let text = "!list = !{!0}\n\n!0 = !DISubprogram(isLocal: true, isDefinition: false, \
                virtuality: DW_VIRTUALITY_virtual, isOptimized: true)\n";
    assert_eq!(read(text).to_string(), text);
}
