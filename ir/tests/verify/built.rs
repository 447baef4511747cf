//! Faults that no text has, but that an edit can leave behind; and modules of some size.

use std::fmt::Write;

use rayon::ThreadPoolBuilder;
use surmise_ir::metadata::{Md, MdKind};
use surmise_ir::{Body, EntityRef, Flags, Inst, Module, Place, Type, Value, read, verify};

const TEXT: &str = "@g = global i8 0
define i8 @f(i8 %n) {
  %a = load i8, ptr @g
  %b = add i8 %a, %n
  br label %end
end:
  %c = phi i8 [ %b, %0 ]
  ret i8 %c
}";

/// Checks that `edit` makes a valid body break a rule at the instruction with the index `at`.
#[track_caller]
fn assert_breaks(at: usize, error: &str, edit: impl FnOnce(&mut Body, &[Inst])) {
    let mut module = read(TEXT.as_bytes()).unwrap();
    verify(&module).unwrap();
    let func = module.func("f").unwrap();
    let body = module[func].body.as_mut().unwrap();
    let insts: Vec<Inst> = body.insts().collect();
    edit(body, &insts);
    let found = verify(&module).unwrap_err();
    assert!(found.message.contains(error), "{found}");
    assert_eq!(found.place, Place::Inst(func, insts[at]));
}

#[test]
fn an_operand_must_exist() {
    assert_breaks(1, "not in the function", |body, insts| body.unlink_inst(insts[0]));
    assert_breaks(2, "not in the function", |body, insts| body.unlink_block(body.block_of(insts[3])));
    for (operand, error) in [(Value::Inst(Inst::new(99)), "not in the function"), (Value::Arg(1), "lacks")] {
        assert_breaks(1, error, |body, insts| body.operands_mut(insts[1])[0] = operand);
    }
    assert_breaks(4, "has no result", |body, insts| body.operands_mut(insts[4])[0] = insts[2].into());
    assert_breaks(0, "another module", |body, insts| body.metadata.set_attachment(insts[0], MdKind::DBG, Md::new(9)));
}

#[test]
fn an_instruction_must_keep_its_shape() {
    assert_breaks(1, "same type", |body, insts| body.operands_mut(insts[1])[0] = Value::TRUE);
    assert_breaks(1, "number of operands", |body, insts| body.set_operands(insts[1], &[]));
    assert_breaks(0, "number of operands", |body, insts| body.set_operands(insts[0], &[]));
    assert_breaks(1, "that its operands give", |body, insts| body[insts[1]].ty = Type::I32);
    assert_breaks(1, "these flags", |body, insts| body[insts[1]].flags = Flags::EXACT);
    assert_breaks(2, "these operands", |body, insts| body.set_operands(insts[2], &[Value::TRUE]));
    assert_breaks(3, "pairs", |body, insts| body.set_operands(insts[3], &[insts[1].into()]));
}

#[test]
fn a_block_has_one_terminator() {
    assert_breaks(1, "must end in a terminator", |body, insts| body.unlink_inst(insts[2]));
    assert_breaks(2, "must end its block", |body, insts| {
        body.unlink_inst(insts[2]);
        body.insert_inst_before(insts[2], insts[1]);
    });
}

#[test]
fn a_removed_global_must_be_unused() {
    let mut module = read(TEXT.as_bytes()).unwrap();
    module.remove(module.global("g").unwrap());
    assert_eq!(verify(&module).unwrap_err().message, "`@g` was removed but is still in use");
    module.remove(module.global("f").unwrap());
    verify(&module).unwrap();
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn the_first_error_is_reported_on_any_number_of_threads() {
    let text = repeated(2000, |n| format!("define void @f{n}() {{ ret {} }}\n", if n < 700 { "void" } else { "i8 0" }));
    let module: Module = read(text.as_bytes()).unwrap();
    for threads in [1, 8] {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let place = pool.install(|| verify(&module)).unwrap_err().place;
        assert_eq!(place, Place::Inst(module.func("f700").unwrap(), Inst::new(0)));
    }
}

#[test]
fn long_chains_need_little_stack() {
    const LENGTH: usize = 10_000;
    let mut text = repeated(LENGTH, |n| {
        let next = n + 1;
        format!("@a{n} = alias i8, ptr @a{next}\n!{n} = !{{!{next}}}\n")
    });
    let blocks = repeated(LENGTH, |n| format!("b{n}:\n %v{0} = freeze i8 %v{n}\n br label %b{0}\n", n + 1));
    writeln!(text, "@a{LENGTH} = global i8 0\n!{LENGTH} = !{{}}\n!list = !{{!0}}").unwrap();
    writeln!(text, "define i8 @f(i8 %v0) {{\n{blocks}b{LENGTH}:\n ret i8 %v{LENGTH}\n}}").unwrap();
    let module = read(text.as_bytes()).unwrap();
    let pool = ThreadPoolBuilder::new().num_threads(2).stack_size(256 << 10).build().unwrap();
    pool.install(|| verify(&module)).unwrap();
}
