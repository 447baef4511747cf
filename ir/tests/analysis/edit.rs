//! Edits leave valid code.

use surmise_ir::{Body, Module, Pool, Value};

use crate::support::{assert_valid, block, code, inst, module, one_line, value};

/// What `!dbg !5`, the variable `!4` and the function's `!dbg !3` need.
pub const DEBUG_INFO: &str = r#"
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "v", scope: !3, type: !6)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
"#;

fn edited(text: &str, edit: impl FnOnce(&mut Body, &Pool)) -> Module {
    let mut module = module(text);
    let func = module.func("f").unwrap();
    edit(module.functions[func].body.as_mut().unwrap(), &module.pool);
    assert_valid(&module);
    module
}

#[track_caller]
fn check(text: &str, edit: impl FnOnce(&mut Body, &Pool), expected: &str) {
    assert_eq!(code(&edited(text, edit)), one_line(expected));
}

const DIAMOND: &str = "define i8 @f(i8 %n) {
    entry: switch i8 %n, label %side [i8 0, label %join  i8 1, label %join]
    side: %x = add i8 %n, 1  %y = add i8 %x, 1  br label %join
    join: %r = phi i8 [0, %entry], [%y, %side], [0, %entry]  ret i8 %r }";

#[test]
fn a_folded_branch_takes_its_edges_out_of_phis() {
    let fold = |body: &mut Body, pool: &Pool, keep| {
        body.fold_terminator(body.entry(), block(body, "join"));
        body.repair(pool, |_| keep);
    };
    let join = "join: %r = phi i8 [ 0, %entry ] ret i8 %r";
    check(DIAMOND, |body, pool| fold(body, pool, false), &format!("entry: br label %join {join}"));
    check(DIAMOND, |body, pool| fold(body, pool, true), &format!("entry: br label %join side: unreachable {join}"));
}

#[test]
fn a_chain_of_blocks_merges() {
    let edit = |body: &mut Body, pool: &Pool| {
        body.fold_terminator(body.entry(), block(body, "side"));
        body.repair(pool, |_| false);
        body.merge_blocks(|_| false);
    };
    check(DIAMOND, edit, "entry: %x = add i8 %n, 1 %y = add i8 %x, 1 ret i8 %y");
    assert_eq!(code(&edited(DIAMOND, |body, _| body.merge_blocks(|_| false))), code(&module(DIAMOND)));
}

#[test]
fn a_split_block_hands_on_its_edges() {
    let module = edited(DIAMOND, |body, _| {
        let tail = body.split_block_before(inst(body, "y"));
        body.set_name(tail, "tail");
    });
    assert!(code(&module).contains("br label %tail tail: %y") && code(&module).contains("[ %y, %tail ]"));
}

#[test]
fn a_truncated_block_keeps_what_it_must() {
    let truncate = |name| {
        move |body: &mut Body, pool: &Pool| {
            body.truncate_block_at(inst(body, name));
            body.repair(pool, |_| false);
        }
    };
    assert!(
        code(&edited(DIAMOND, truncate("y")))
            .ends_with("unreachable join: %r = phi i8 [ 0, %entry ], [ 0, %entry ] ret i8 %r")
    );
    assert!(code(&edited(DIAMOND, truncate("r"))).ends_with("[ 0, %entry ] unreachable"));
    let tail_call = "define i8 @f() { %r = musttail call i8 @f()  ret i8 %r }";
    check(
        tail_call,
        |body, _| body.truncate_block_at(body.terminator(body.entry())),
        "%r = musttail call i8 @f() ret i8 %r",
    );
    check(tail_call, truncate("r"), "unreachable");
}

#[test]
fn an_invoke_becomes_a_call() {
    let text = r#"define i8 @f() personality ptr @f {
        entry: %r = invoke i8 @f() to label %done unwind label %pad, !prof !0
        done: ret i8 %r
        pad: %e = landingpad i8 cleanup  resume i8 %e }
        !0 = !{!"branch_weights", i32 9, i32 1}"#;
    let edit = |body: &mut Body, pool: &Pool| {
        body.invoke_to_call(inst(body, "r"));
        body.repair(pool, |_| false);
    };
    check(text, edit, "entry: %r = call i8 @f() br label %done done: ret i8 %r");
}

#[test]
fn debug_records_follow_edits() {
    let text = format!(
        "define void @f(i64 %n) !dbg !3 {{
          %x = add i64 %n, 1
            #dbg_value(i64 %x, !4, !DIExpression(), !5)
          %y = add i64 %x, 1
            #dbg_value(!DIArgList(i64 %y), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_stack_value), !5)
          ret void }} {DEBUG_INFO}"
    );
    let module = edited(&text, |body, pool| {
        body.replace_uses(value(body, "x"), Value::Arg(0));
        body.remove_inst(inst(body, "y"));
        body.repair(pool, |_| false);
    });
    let code = code(&module);
    assert!(
        code.find("#dbg_value(i64 %n,").unwrap() < code.find("#dbg_value(!DIArgList(i64 poison),").unwrap(),
        "{code}"
    );
}
