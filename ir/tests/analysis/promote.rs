//! Stack slots become SSA values.

use surmise_ir::{Module, promote};

use crate::edit::DEBUG_INFO;
use crate::support::{assert_valid, code, module, one_line};

fn promoted(text: &str) -> Module {
    let mut module = module(text);
    promote(&mut module, |_| true);
    assert_valid(&module);
    module
}

fn function(code: &str) -> String {
    format!(
        "declare void @use(...)  declare i32 @setjmp() returns_twice
        define i32 @f(i32 %n, i1 %c, ptr %p) {{ entry: {code} }}"
    )
}

#[track_caller]
fn check(before: &str, after: &str) {
    assert_eq!(code(&promoted(&function(before))), one_line(&format!("entry: {after}")));
}

/// The code, which uses a slot `%s` of eight bytes, stays as it is.
#[track_caller]
fn kept(uses: &str) {
    let text = function(&format!("%s = alloca i64  %high = getelementptr i8, ptr %s, i64 4  {uses}  ret i32 0"));
    assert_eq!(code(&promoted(&text)), code(&module(&text)));
}

#[test]
fn values_meet_in_phis_only_where_they_are_needed_and_differ() {
    let diamond = |stored, end| {
        format!(
            "%s = alloca i32  store i32 1, ptr %s  br i1 %c, label %side, label %join
            side: store i32 {stored}, ptr %s  br label %join
            dead: store i32 3, ptr %s  br label %join
            join: {end}  %r = load i32, ptr %s  ret i32 %r"
        )
    };
    let blocks = "br i1 %c, label %side, label %join side: br label %join
        dead: store i32 3, ptr poison, align 4 br label %join join:";
    check(
        &diamond("%n", ""),
        &format!("{blocks} %0 = phi i32 [ 1, %entry ], [ %n, %side ], [ poison, %dead ] ret i32 %0"),
    );
    check(&diamond("1", ""), &format!("{blocks} ret i32 1"));
    check(&diamond("%n", "store i32 2, ptr %s"), &format!("{blocks} ret i32 2"));
}

#[test]
fn a_loop_carries_a_value_unless_the_slot_is_new_in_each_round() {
    let counting = |outside, inside| {
        format!(
            "{outside} br label %loop
            loop: {inside} %i = load i32, ptr %s  %j = add i32 %i, 1  store i32 %j, ptr %s  br i1 %c, label %loop, label %end
            end: ret i32 %j"
        )
    };
    let after = |start| format!("br label %loop loop: {start}, 1 br i1 %c, label %loop, label %end end: ret i32 %j");
    let (slot, fresh) = ("%s = alloca i32", after("%j = add i32 undef"));
    check(&counting(slot, ""), &after("%0 = phi i32 [ undef, %entry ], [ %j, %loop ] %j = add i32 %0"));
    check(&counting(slot, "call void @llvm.lifetime.start.p0(ptr %s)"), &fresh);
    check(&counting("", slot), &fresh);
}

#[test]
fn a_slot_that_may_be_seen_stays() {
    kept("call void (...) @use(ptr %high)");
    kept("store ptr %s, ptr %p");
    kept("%same = icmp eq ptr %s, %p");
    kept("store volatile i32 1, ptr %s");
    kept("%x = load atomic i32, ptr %s seq_cst, align 4");
    kept("%x = getelementptr i8, ptr %s, i32 %n  store i8 0, ptr %x");
    kept("call void @llvm.memset.p0.i32(ptr %s, i8 0, i32 %n, i1 false)");
    kept("call void @llvm.memset.p0.i32(ptr %s, i8 0, i32 8, i1 true)");
    kept(
        "br label %loop  loop: %x = phi ptr [%p, %entry], [%y, %loop]  store i8 0, ptr %x
        %y = getelementptr i8, ptr %s, i64 1  br i1 %c, label %loop, label %end  end:",
    );
    kept("store i32 1, ptr %s  %x = call i32 @setjmp()  %y = load i32, ptr %s");
}

#[test]
fn optnone_and_unselected_functions_stay() {
    let mut module =
        module("define void @f() noinline optnone { alloca i8 ret void } define void @g() { alloca i8 ret void }");
    assert_eq!(promote(&mut module, |_| false), 0);
    assert_eq!(promote(&mut module, |_| true), 1);
    assert!(code(&module).contains("alloca"));
}

#[test]
fn fields_that_do_not_overlap_are_split() {
    check(
        "%s = alloca { i32, [2 x i32] }  %t = getelementptr { i32, [2 x i32] }, ptr %s, i32 0, i32 1
        %u = getelementptr i32, ptr %t, i32 1  store i32 1, ptr %s  store i32 %n, ptr %u
        %v = getelementptr i8, ptr %s, i64 8  %a = load i32, ptr %s  %b = load i32, ptr %v  %r = add i32 %a, %b  ret i32 %r",
        "%r = add i32 1, %n ret i32 %r",
    );
    kept("store i64 0, ptr %s  %x = load i32, ptr %high");
    kept("store i32 0, ptr %high  %x = load i64, ptr %s");
    kept("store i64 0, ptr %high");
}

#[test]
fn a_piece_of_two_types_is_cast() {
    check(
        "%s = alloca i32  store float 1.0, ptr %s  %r = load i32, ptr %s  ret i32 %r",
        "%0 = bitcast float 1.000000e+00 to i32 ret i32 %0",
    );
    check(
        "%s = alloca i64  store ptr %p, ptr %s  %i = load i64, ptr %s  %q = load ptr, ptr %s  %r = load i32, ptr %q  ret i32 %r",
        "%i = ptrtoint ptr %p to i64 %r = load i32, ptr %p, align 4 ret i32 %r",
    );
    kept("store i1 true, ptr %s  %x = load i8, ptr %s");
    kept("store double 1.0, ptr %s  %x = load i64, ptr %s  %y = load ptr, ptr %s");
}

#[test]
fn a_slot_that_another_pointed_to_goes_too() {
    check(
        "%s = alloca i32  %t = alloca ptr  store ptr %s, ptr %t  %q = load ptr, ptr %t
        store i32 %n, ptr %q  %r = load i32, ptr %s  ret i32 %r",
        "ret i32 %n",
    );
}

fn copy(to: &str, from: &str, len: u32) -> String {
    format!("call void @llvm.memcpy.p0.p0.i32(ptr align 8 {to}, ptr align 2 {from}, i32 {len}, i1 false)")
}

const PAIR: &str = "%s = alloca [2 x i32]  %high = getelementptr i8, ptr %s, i64 4";

#[test]
fn fills_and_copies_are_forwarded() {
    let (fill, result) =
        ("call void @llvm.memset.p0.i32(ptr %s, i8 1, i32 8, i1 false)", "%r = load i32, ptr %high  ret i32 %r");
    let high = "%0 = getelementptr inbounds nuw i8, ptr %p, i64 4";
    check(&format!("{PAIR} {fill} {result}"), "ret i32 16843009");
    check(
        &format!("{PAIR} {} {result}", copy("%s", "%p", 8)),
        &format!("{high} %1 = load i32, ptr %0, align 2 ret i32 %1"),
    );
    check(
        &format!("{PAIR} {fill} store i32 %n, ptr %high {} ret i32 0", copy("%p", "%s", 8)),
        &format!("store i32 16843009, ptr %p, align 8 {high} store i32 %n, ptr %0, align 4 ret i32 0"),
    );
    let chain = [copy("%u", "%t", 4), copy("%high", "%u", 4)].join(" ");
    check(&format!("{PAIR} %t = alloca i32  %u = alloca i32  store i32 %n, ptr %t {chain} {result}"), "ret i32 %n");
}

#[test]
fn bytes_that_pass_through_get_no_type() {
    kept(&format!("{} %x = load i64, ptr %s {}", copy("%s", "%p", 8), copy("%p", "%s", 8)));
    kept(&format!("{} %x = load i64, ptr %s", copy("%s", "%p", 4)));
    kept("call void @llvm.memset.p0.i32(ptr %s, i8 1, i32 8, i1 false)  %x = load ptr, ptr %s");
}

/// The code with each `#dbg_value` cut down to its value and expression.
fn with_debug_info(code_before: &str) -> String {
    let module =
        promoted(&format!("define void @f(i64 %n, i1 %c) !dbg !3 {{ entry: {code_before} ret void }} {DEBUG_INFO}"));
    let code = code(&module).replace("DW_OP_LLVM_", "").replace("!DIExpression", "").replace("#dbg_", "");
    code.split(' ').filter(|word| !word.starts_with('!')).collect::<Vec<_>>().join(" ")
}

const DECLARED: &str = "%s = alloca i64  #dbg_declare(ptr %s, !4, !DIExpression(), !5)";

#[test]
fn a_variable_follows_stores_and_phis() {
    let code = with_debug_info(&format!(
        "{DECLARED} store i64 1, ptr %s  br i1 %c, label %side, label %join
        side: store i64 %n, ptr %s  br label %join
        join: %x = load i64, ptr %s"
    ));
    let expected = "entry: value(i64 1, (), br i1 %c, label %side, label %join side: value(i64 %n, (), br label %join
        join: %0 = phi i64 [ 1, %entry ], [ %n, %side ] value(i64 %0, (), ret void";
    assert_eq!(code, one_line(expected));
}

#[test]
fn a_piece_is_a_fragment_of_its_variable() {
    let code = with_debug_info(&format!("{DECLARED} %high = getelementptr i8, ptr %s, i64 4  store i16 7, ptr %high"));
    assert_eq!(code, "entry: value(i16 7, (fragment, 32, 16), ret void");
}

#[test]
fn a_variable_that_cannot_be_followed_has_no_location() {
    assert_eq!(with_debug_info(DECLARED), "entry: value(ptr poison, (), ret void");
    let offset =
        "%s = alloca i64  #dbg_declare(ptr %s, !4, !DIExpression(DW_OP_plus_uconst, 1), !5) store i64 1, ptr %s";
    assert_eq!(with_debug_info(offset), "entry: value(ptr poison, (DW_OP_plus_uconst, 1), ret void");
    assert!(with_debug_info(&format!("{DECLARED} store volatile i64 1, ptr %s")).contains("declare(ptr %s"));
}

#[test]
fn phis_of_quadratic_size_are_not_made() {
    let fan = |count: usize| {
        let each = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<Vec<_>>().join("\n");
        let (slots, cases) = (each(&|n| format!("%s{n} = alloca i8")), each(&|n| format!("i32 {n}, label %b{n}")));
        let stores = each(&|n| format!("b{n}: store i8 1, ptr %s{n}  br label %join"));
        let loads = each(&|n| format!("load i8, ptr %s{n}"));
        code(&promoted(&function(&format!(
            "{slots} switch i32 %n, label %join [{cases}] {stores} join: {loads} ret i32 0"
        ))))
    };
    assert!(!fan(50).contains("alloca") && !fan(1000).contains("phi"));
}
