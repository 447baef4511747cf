//! Constant folding. The tests against LLVM cover arithmetic at large; these cover where nothing may be folded.

use surmise_ir::Op;
use surmise_ir::analysis::fold::{absorb, fold, is_well_defined, load};

use crate::support::{body, inst, module};

const GLOBALS: &str = r#"
@a = global [4 x i8] zeroinitializer
@b = global i32 0
@merged = unnamed_addr constant i32 0
@missing = extern_weak global i32
@same = alias i8, ptr @a
@table = constant { i8, i16, [2 x i8], ptr } { i8 1, i16 515, [2 x i8] c"ab", ptr @b }
@weak = weak constant i32 1
@outside = externally_initialized constant i32 1
"#;

fn folded_in(layout: &str, code: &str) -> Option<String> {
    let module =
        module(&format!("target datalayout = \"{layout}\" {GLOBALS} define void @f(i8 %x) {{ %r = {code} ret void }}"));
    let body = body(&module);
    let (instruction, operands) = (&body[inst(body, "r")], body.operands(inst(body, "r")));
    let result = match instruction.op {
        Op::Load(_) => load(&module, operands[0], instruction.ty),
        op if operands.iter().all(|operand| operand.is_constant()) => {
            fold(&module, &op, instruction.flags, instruction.ty, operands)
        }
        op => (0..operands.len()).find_map(|index| absorb(&module, &op, instruction.ty, index, operands[index])),
    };
    result.map(|result| module.display_constant(result).to_string())
}

/// Each line is an instruction and its result, or `?`.
#[track_caller]
fn check(cases: &str) {
    for (code, expected) in cases.trim().lines().map(|line| line.split_once(" => ").unwrap()) {
        let result = folded_in("e", code).unwrap_or("?".into());
        assert!(result == expected || result.ends_with(&format!(" {expected}")), "{code} gives {result}");
    }
}

#[test]
fn broken_promises_are_poison_and_undefined_behavior_is_left() {
    check(
        "add nuw i8 255, 1 => poison
        add nsw i8 255, 1 => 0
        lshr exact i8 3, 1 => poison
        shl i8 1, 8 => poison
        icmp samesign ult i8 1, -1 => poison
        zext nneg i8 -1 to i16 => poison
        fptoui float -1.0 to i8 => poison
        fptoui float -0.5 to i8 => 0
        udiv i8 1, 0 => ?
        sdiv i8 -128, -1 => ?
        sdiv i8 poison, -1 => ?
        sdiv i8 poison, 2 => poison",
    );
}

#[test]
fn undef_is_never_chosen() {
    check(
        "add i8 undef, 1 => ?
        freeze i8 poison => ?
        freeze { i8, i8 } { i8 1, i8 undef } => ?
        freeze i8 1 => 1
        select i1 true, i8 1, i8 poison => 1",
    );
}

#[test]
fn floats_that_vary_by_target_are_left() {
    check(
        "fadd double 1.0, 2.0 => 3.000000e+00
        fadd reassoc double 1.0, 2.0 => ?
        fdiv double 0.0, 0.0 => ?
        fcmp oeq double 0x0000000000000001, 0.0 => ?
        fmul double 0x0010000000000000, 0.5 => ?
        fcmp oeq double -0.0, 0.0 => true",
    );
}

#[test]
fn one_operand_can_decide() {
    check(
        "and i8 %x, 0 => 0
        or i8 -1, %x => -1
        urem i8 %x, 1 => 0
        icmp ult i8 %x, 0 => false
        icmp sge i8 127, %x => true
        sub i8 0, %x => ?
        shl i8 %x, 0 => ?
        icmp slt i8 %x, 0 => ?",
    );
}

#[test]
fn addresses_differ_only_where_the_linker_keeps_them_apart() {
    check(
        "icmp eq ptr @a, @b => false
        icmp eq ptr @a, @same => true
        icmp eq ptr @a, @merged => ?
        icmp eq ptr getelementptr (i8, ptr @a, i64 4), @b => ?
        icmp ne ptr @a, null => true
        icmp ne ptr @missing, null => ?
        icmp ult ptr @a, getelementptr (i8, ptr @a, i64 4) => true
        icmp slt ptr @a, getelementptr (i8, ptr @a, i64 4) => ?
        ptrtoint ptr getelementptr (i32, ptr null, i64 2) to i64 => 8
        getelementptr i16, ptr @a, i64 1 => getelementptr inbounds nuw (i8, ptr @a, i64 2)
        getelementptr i16, ptr @a, i64 3 => getelementptr (i8, ptr @a, i64 6)",
    );
}

#[test]
fn loads_read_bytes_that_cannot_change() {
    check(
        "load i8, ptr getelementptr (i8, ptr @table, i64 3) => 2
        load ptr, ptr getelementptr (i8, ptr @table, i64 8) => @b
        load i16, ptr @table => ?
        load i32, ptr getelementptr (i8, ptr @table, i64 8) => ?
        load i8, ptr getelementptr (i8, ptr @table, i64 16) => ?
        load i32, ptr @b => ?
        load i32, ptr @weak => ?
        load i32, ptr @outside => ?",
    );
    let across = |layout| folded_in(layout, "load i32, ptr getelementptr (i8, ptr @table, i64 2)").unwrap();
    assert!(across("e").ends_with(&0x6261_0203.to_string()) && across("E").ends_with(&0x0203_6162.to_string()));
}

#[test]
fn members_go_in_and_out() {
    check(
        "extractvalue { i8, [1 x i8] } { i8 1, [1 x i8] c\"a\" }, 1, 0 => 97
        insertvalue { i8, i8 } poison, i8 1, 0 => { i8 1, i8 poison }
        extractelement <2 x i8> splat (i8 3), i32 1 => 3
        extractelement <2 x i8> splat (i8 3), i32 2 => poison",
    );
}

#[test]
fn an_address_out_of_bounds_may_be_poison() {
    let defined = |offset| {
        let module = module(&format!("{GLOBALS} @p = global ptr getelementptr inbounds (i8, ptr @a, i64 {offset})"));
        is_well_defined(&module, module[module.vars().last().unwrap()].initializer.unwrap())
    };
    assert!(defined(4) && !defined(5) && !defined(-1));
}
