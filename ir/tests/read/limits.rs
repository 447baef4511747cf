//! Deep nesting has a limit, and long chains have none.

use surmise_ir::MAX_NESTING;

use crate::{refusal, respelled};

/// One module for each way to nest.
fn nested(depth: usize) -> [String; 6] {
    let wrap = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(depth), close.repeat(depth));
    let structs: String = (0..depth).map(|level| format!("%s{} = type {{ %s{level} }}\n", level + 1)).collect();
    [
        format!("@g = global {} zeroinitializer", wrap("[1 x ", "i8", "]")),
        format!("@g = global {} zeroinitializer", wrap("{ ", "i8", " }")),
        format!("@g = external global {}", wrap("void (", "i8", ")*")),
        format!("@g = global {}", wrap("ptr getelementptr (i8, ", "ptr @g", ", i64 1)")),
        format!("@g = global i8 0, !note {}", wrap("!{", "i8 1", "}")),
        format!("%s0 = type {{ i8 }}\n{structs}@g = global %s{depth} zeroinitializer"),
    ]
}

#[test]
fn a_thousand_levels_are_read_verified_and_written() {
    for text in nested(1000) {
        let once = respelled(text);
        assert_eq!(respelled(&once), once);
    }
}

#[test]
fn deeper_nesting_is_refused_with_the_limit() {
    for text in [MAX_NESTING + 1, 30_000].into_iter().flat_map(nested) {
        assert!(refusal(text).message.contains(&format!("deeper than {MAX_NESTING} levels")));
    }
}

#[test]
fn chains_of_references_have_no_limit() {
    const LENGTH: usize = 30_000;
    let chain = |link: fn(usize, usize) -> String| (0..LENGTH).map(|at| link(at, at + 1)).collect::<String>();
    let nodes = chain(|at, next| format!("!{at} = !{{!{next}}}\n"));
    let globals = chain(|at, next| format!("@{at} = global ptr @{next}\n"));
    let blocks = chain(|at, next| format!("b{at}: br label %b{next}\n"));
    for text in [
        format!("!list = !{{!0}}\n{nodes}!{LENGTH} = !{{}}"),
        format!("{globals}@{LENGTH} = global ptr null"),
        format!("define void @f() {{\n{blocks}b{LENGTH}: ret void\n}}"),
    ] {
        assert!(respelled(text).lines().count() > LENGTH);
    }
}

#[test]
fn names_for_types_cannot_double_without_end() {
    let doubled = |levels: usize| {
        let level = |at| format!("%a{} = type [1 x {{ %a{at}, %a{at} }}]\n", at + 1);
        format!("%a0 = type i8\n{}@g = external global %a{levels}", (0..levels).map(level).collect::<String>())
    };
    assert_eq!(respelled(doubled(8)).matches("i8").count(), 256);
    assert!(refusal(doubled(60)).message.contains("expands to over 4096 parts"));
}

#[test]
fn huge_numbers_and_types_take_no_room() {
    let text = "@4294967295 = global [4000000000000 x i8] zeroinitializer, !note !4000000000\n!4000000000 = !{}";
    assert_eq!(respelled(text), "@0 = global [4000000000000 x i8] zeroinitializer, !note !0\n\n!0 = !{}\n");
    assert!(refusal("@4294967296 = global i8 0").message.contains("32 bits"));
}

#[test]
fn a_name_too_long_for_llvms_parser_becomes_a_number() {
    for (length, is_kept) in [(1024, true), (1025, false)] {
        let name = "x".repeat(length);
        let text = respelled(format!(
            "@to = global ptr blockaddress(@f, %{name})
             define void @f() {{ br label %{name} {name}: ret void }}
             define i8 @g(i8 %{name}) {{ ret i8 %{name} }}"
        ));
        assert_eq!(text.matches(&name).count(), if is_kept { 5 } else { 0 });
        assert_eq!(respelled(&text), text);
    }
}
