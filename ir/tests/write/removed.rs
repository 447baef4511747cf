//! Metadata does not keep anything alive, and stays valid when what it names is gone.

use crate::{body_mut, function, read};

const NODES: &str = "@gone = global i8 0\n@kept = global i8 0\n!list = !{!0, !1}
!0 = !{ptr @gone, ptr getelementptr (i8, ptr @gone, i64 1), ptr @kept}
!1 = !{ptr getelementptr (i8, ptr @gone, i64 1), ptr getelementptr (i8, ptr @kept, i64 1)}\n";

#[test]
fn a_removed_global_is_null_in_a_node() {
    let mut module = read(NODES);
    assert!(!module.to_string().contains("null"));
    module.remove(module.global("gone").unwrap());
    assert_eq!(
        module.to_string(),
        "@kept = global i8 0\n\n!list = !{!0, !1}\n\n\
         !0 = !{null, null, ptr @kept}\n!1 = !{null, ptr getelementptr (i8, ptr @kept, i64 1)}\n"
    );
}

#[test]
fn a_removed_instruction_is_poison_in_records_and_operands() {
    let mut module = read(include_str!("fixtures/debug_info.ll"));
    let func = module.func("records").unwrap();
    let body = body_mut(&mut module, func);
    let insts: Vec<_> = body.insts().collect();
    body.metadata.move_records(insts[1], insts[2]);
    body.unlink_inst(insts[0]);
    body.unlink_inst(insts[1]);
    let text = module.to_string();
    assert!(text.contains("!9, ptr poison, !DIExpression(DW_OP_plus_uconst, 4)"), "{text}");
    assert!(text.contains("#dbg_value(i32 poison, "), "{text}");
    assert!(text.contains("#dbg_declare(ptr %p, "), "{text}");

    let mut module = read(
        "declare void @llvm.made.up(metadata, metadata)
         define void @f(i8 %x) {
           %gone = add i8 %x, 1
           call void @llvm.made.up(metadata i8 %gone, metadata !DIArgList(i8 %x, i8 %gone))
           ret void
         }",
    );
    let (func, insts) = function(&module);
    body_mut(&mut module, func).unlink_inst(insts[0]);
    assert!(module.to_string().contains("(metadata i8 poison, metadata !DIArgList(i8 %x, i8 poison))"));
}

#[test]
fn the_address_of_a_removed_block_is_null_in_a_node() {
    let mut module = read(
        "define void @f() {\n ret void\ngone:\n ret void\nkept:\n ret void\n}
         !list = !{!0}\n!0 = !{ptr blockaddress(@f, %gone), ptr blockaddress(@f, %kept)}",
    );
    let (func, insts) = function(&module);
    let body = body_mut(&mut module, func);
    body.unlink_block(body.block_of(insts[1]));
    assert!(module.to_string().ends_with("!0 = !{null, ptr blockaddress(@f, %kept)}\n"));
}

#[test]
fn numbers_close_up_after_a_removal() {
    let mut module = read(
        "@0 = global i8 0\n@1 = global i8 1\ndefine ptr @f() {\n %1 = freeze i8 0\n %2 = freeze ptr @1\n ret ptr %2\n}",
    );
    let (func, insts) = function(&module);
    body_mut(&mut module, func).unlink_inst(insts[0]);
    let first = module.vars().next().unwrap();
    module.remove(first);
    assert_eq!(module.to_string(), "@0 = global i8 1\n\ndefine ptr @f() {\n  %1 = freeze ptr @0\n  ret ptr %1\n}\n");
}
