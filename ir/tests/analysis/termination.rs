//! Which loops are sure to end.

use proptest::option;
use proptest::prelude::any;
use proptest::sample::select;
use surmise_ir::analysis::{Cfg, Dominators, all_cycles_bounded};
use surmise_ir::{IntPredicate, Op, Type};

use crate::edges::spelled;
use crate::range::{compute, operations};
use crate::support::{body, for_random, module};

const PARAMS: &str = "i8 %n, i8 %m, i8 %s, i32 %wide, i64 %len, ptr %p, ptr %q, i1 %c";

fn ends(blocks: &str) -> bool {
    let module = module(&format!("define void @f({PARAMS}) {{ entry: {blocks} exit: ret void }}"));
    let cfg = Cfg::new(body(&module));
    all_cycles_bounded(&module, body(&module), &cfg, &Dominators::new(&cfg))
}

/// A loop of one block with the counter `%i`. The code makes `%next` and `%stay`, and `before` ends in a branch.
fn loop_ends(before: &str, start: &str, code: &str) -> bool {
    let (ty, start) = start.split_once(' ').unwrap();
    ends(&format!(
        "{before} loop: %i = phi {ty} [{start}, %entry], [%next, %loop] {code} br i1 %stay, label %loop, label %exit"
    ))
}

fn counts(start: &str, next: &str, stay: &str) -> bool {
    loop_ends("br label %loop", start, &format!("%next = {next} %stay = icmp {stay}"))
}

fn counts_if(guard: &str, start: &str, next: &str, stay: &str) -> bool {
    let before = format!("%guard = icmp {guard} br i1 %guard, label %loop, label %exit");
    loop_ends(&before, start, &format!("%next = {next} %stay = icmp {stay}"))
}

#[test]
fn a_unit_step_reaches_any_bound() {
    assert!(counts("i8 %m", "add i8 %i, 1", "ne i8 %next, %n"));
    assert!(counts("i8 %m", "add i8 %i, -1", "sgt i8 %i, %n"));
    assert!(counts("i8 %m", "sub i8 %i, 3", "ult i8 %n, %next"));
    assert!(!counts("i8 %m", "add i8 %i, 0", "ne i8 %next, %n"));
    assert!(!counts("i8 %m", "add i8 %i, %m", "ne i8 %next, %n"));
}

#[test]
fn an_inclusive_bound_may_be_the_largest_number() {
    assert!(!counts("i8 0", "add i8 %i, 1", "ule i8 %next, %n"));
    assert!(counts("i8 0", "add i8 %i, 1", "ule i8 %next, 254"));
    assert!(counts("i8 0", "add nuw i8 %i, 1", "ule i8 %next, %n"));
    assert!(counts_if("slt i8 %n, 100", "i8 0", "add i8 %i, 1", "sle i8 %next, %n"));
    assert!(!counts_if("sgt i8 %n, 100", "i8 0", "add i8 %i, 1", "sle i8 %next, %n"));
}

#[test]
fn an_even_step_may_jump_over_the_bound() {
    assert!(!counts("i8 0", "add i8 %i, 2", "ult i8 %next, %n"));
    assert!(!counts("i8 0", "add i8 %i, 2", "ne i8 %next, 7"));
    assert!(counts("i8 1", "add i8 %i, 2", "ne i8 %next, 7"));
    assert!(counts("i8 %n", "add i8 %i, -8", "ugt i8 %next, 7"));
    assert!(!counts("i8 %n", "add i8 %i, -8", "ugt i8 %next, 6"));
    let unrolled = |mask| {
        let before = format!("%end = and i8 %n, {mask} br label %loop");
        loop_ends(&before, "i8 0", "%next = add i8 %i, 4 %stay = icmp ne i8 %next, %end")
    };
    assert!(unrolled(-4) && !unrolled(-2));
}

#[test]
fn a_bound_that_moves_can_be_passed_but_not_met() {
    let code = |test| format!("%next = add i8 %i, 1 %end = load i8, ptr %p %stay = icmp {test} i8 %next, %end");
    assert!(loop_ends("br label %loop", "i8 0", &code("ult")));
    assert!(!loop_ends("br label %loop", "i8 0", &code("ne")));
    assert!(!loop_ends("br label %loop", "i8 0", &code("eq")));
}

#[test]
fn a_narrow_counter_may_not_reach_a_wide_bound() {
    let widened = |test| {
        loop_ends(
            "br label %loop",
            "i8 0",
            &format!("%next = add i8 %i, 1 %x = zext i8 %next to i32 %stay = icmp {test}"),
        )
    };
    assert!(widened("ult i32 %x, 255") && widened("ne i32 %x, 255"));
    assert!(!widened("ult i32 %x, 256") && !widened("ne i32 %x, %wide"));
    let narrowed = |step| {
        let code = format!("%next = add i32 %i, {step} %x = trunc i32 %next to i8 %stay = icmp ne i8 %x, %n");
        loop_ends("br label %loop", "i32 0", &code)
    };
    assert!(narrowed(1) && !narrowed(256));
}

#[test]
fn a_counter_that_may_not_wrap_runs_out() {
    assert!(counts("i8 %m", "add nsw i8 %i, 2", "ne i8 %next, %n"));
    assert!(counts("i8 %m", "sub nuw i8 %i, 2", "ne i8 %i, %n"));
    assert!(!counts("i8 0", "add nsw i8 %i, %m", "slt i8 %next, %n"));
    assert!(counts_if("sgt i8 %m, 0", "i8 0", "add nsw i8 %i, %m", "slt i8 %next, %n"));
    assert!(!counts_if("sge i8 %m, 0", "i8 0", "add nsw i8 %i, %m", "slt i8 %next, %n"));
    assert!(counts("i8 1", "shl nuw i8 %i, 1", "ult i8 %next, %n"));
    assert!(!counts("i8 %m", "shl nuw i8 %i, 1", "ult i8 %next, %n"));
}

#[test]
fn poison_ends_nothing_unless_the_test_sees_it() {
    let tested =
        |x| loop_ends("br label %loop", "i8 0", &format!("%next = add nsw i8 %i, 2 %x = {x} %stay = icmp ne i8 %x, 1"));
    assert!(tested("mul i8 %next, %next"));
    assert!(!tested("freeze i8 %next") && !tested("select i1 %c, i8 %next, i8 0") && !tested("add i8 %n, 1"));
}

#[test]
fn pointers_count_too() {
    assert!(counts("ptr %p", "getelementptr inbounds i32, ptr %i, i64 1", "ne ptr %next, %q"));
    assert!(counts("ptr %p", "getelementptr inbounds i32, ptr %i, i64 -1", "uge ptr %next, %q"));
    assert!(counts("ptr %p", "getelementptr i8, ptr %i, i64 1", "ne ptr %next, %q"));
    assert!(!counts("ptr %p", "getelementptr i32, ptr %i, i64 1", "ne ptr %next, %q"));
    assert!(!counts("ptr %p", "getelementptr inbounds {}, ptr %i, i64 1", "ne ptr %next, %q"));
    assert!(!counts("ptr %p", "load ptr, ptr %i", "ne ptr %next, null"));
    let up_to = |ty| {
        let before = format!("%end = getelementptr {ty}, ptr %p, i64 %len br label %loop");
        loop_ends(&before, "ptr %p", "%next = getelementptr i32, ptr %i, i64 1 %stay = icmp ne ptr %next, %end")
    };
    assert!(up_to("i32") && !up_to("i16"));
    let scan = |flags| {
        let code =
            format!("%x = load i8, ptr %i %next = getelementptr {flags} i8, ptr %i, i64 1 %stay = icmp ne i8 %x, 0");
        loop_ends("br label %loop", "ptr %p", &code)
    };
    assert!(scan("inbounds") && !scan(""));
}

#[test]
fn shifts_and_divisions_run_dry() {
    for next in ["lshr i8 %i, 1", "shl i8 %i, 3", "udiv i8 %i, 10", "sdiv i8 %i, -2", "mul i8 %i, 6"] {
        assert!(counts("i8 %n", next, "ne i8 %next, 0"), "{next}");
        assert!(!counts("i8 %n", next, "ne i8 %next, 1"), "{next}");
    }
    for next in ["ashr i8 %i, 1", "lshr i8 %i, %m", "udiv i8 %i, 1", "sdiv i8 %i, -1", "mul i8 %i, 3"] {
        assert!(!counts("i8 %n", next, "ne i8 %next, 0"), "{next}");
    }
    assert!(counts("i8 %n", "ashr i8 %i, 1", "sgt i8 %next, 0"));
    assert!(counts_if("sgt i8 %n, 0", "i8 %n", "ashr i8 %i, 1", "ne i8 %next, 0"));
    let clears = |by| {
        loop_ends(
            "br label %loop",
            "i8 %n",
            &format!("%x = add i8 %i, {by} %next = and i8 %x, %i %stay = icmp ne i8 %next, 0"),
        )
    };
    assert!(clears(-1) && !clears(1));
}

#[test]
fn one_side_of_an_and_is_enough() {
    let joined = |stay| {
        loop_ends("br label %loop", "i8 0", &format!("%next = add i8 %i, 1 %x = icmp ne i8 %i, %n %stay = {stay}"))
    };
    assert!(joined("and i1 %c, %x") && joined("select i1 %c, i1 %x, i1 false"));
    assert!(!joined("or i1 %c, %x") && !joined("select i1 %c, i1 true, i1 %x"));
}

#[test]
fn the_test_runs_in_every_round() {
    let around = |other| {
        ends(&format!(
            "br label %loop
            loop: %i = phi i8 [0, %entry], [%next, %latch]  %next = add nsw i8 %i, 1  br i1 %c, label %test, label %{other}
            test: %stay = icmp slt i8 %i, %n  br i1 %stay, label %latch, label %exit
            latch: br label %loop"
        ))
    };
    assert!(around("exit") && !around("latch"));
}

#[test]
fn every_path_takes_a_step() {
    let either = |other| {
        ends(&format!(
            "br label %loop
            loop: %i = phi i8 [0, %entry], [%next, %latch]  %one = add nsw i8 %i, 1  br i1 %c, label %side, label %latch
            side: %other = {other}  br label %latch
            latch: %next = phi i8 [%one, %loop], [%other, %side]
              %stay = icmp slt i8 %i, %n  br i1 %stay, label %loop, label %exit"
        ))
    };
    assert!(either("add nsw i8 %one, 1"));
    assert!(!either("add nsw i8 %i, 0") && !either("add nsw i8 %one, -1") && !either("add nuw i8 %i, -1"));
}

#[test]
fn each_loop_of_a_nest_needs_its_own_counter() {
    let nest = |inner, outer| {
        ends(&format!(
            "br label %outer
            outer: %i = phi i8 [0, %entry], [%i1, %latch]  %i1 = add nsw i8 %i, 1  br label %inner
            inner: %j = phi i8 [0, %outer], [%j1, %inner]  %j1 = add nsw i8 %j, 1
              %a = icmp slt i8 {inner}, %n  br i1 %a, label %inner, label %latch
            latch: %b = icmp slt i8 {outer}, %n  br i1 %b, label %outer, label %exit"
        ))
    };
    assert!(nest("%j1", "%i1"));
    assert!(!nest("%i1", "%i1") && !nest("%j1", "%j1"));
}

#[test]
fn odd_cycles_are_not_bounded() {
    assert!(ends("br label %exit  dead: br label %dead"));
    assert!(!ends("br label %spin  spin: br label %spin"));
    assert!(!ends("br i1 %c, label %a, label %b  a: br i1 %c, label %b, label %exit  b: br label %a"));
}

#[test]
fn a_loop_that_is_called_bounded_ends_when_it_is_run() {
    const NUMBERS: &[u128] = &[0, 1, 2, 3, 4, 6, 126, 127, 128, 129, 252, 254, 255];
    let pool = module("");
    // A missing number is an argument.
    let numbers = [(); 3].map(|()| option::weighted(0.7, select(NUMBERS)));
    for_random(3000, (select(operations()), select(IntPredicate::ALL), any::<bool>(), numbers), |input| {
        let ((op, flags), test, tests_next, [start, step, bound]) = input;
        let text = |number: Option<u128>, name: &str| number.map_or(name.to_owned(), |number| number.to_string());
        let next = format!("{op} {} i8 %i, {}", spelled(flags), text(step, "%m"));
        let stay = format!("{test} i8 {}, {}", if tests_next { "%next" } else { "%i" }, text(bound, "%n"));
        if !counts(&format!("i8 {}", text(start, "%s")), &next, &stay) {
            return;
        }
        let choices = |number: Option<u128>| number.map_or(NUMBERS.to_vec(), |number| vec![number]);
        for step in choices(step) {
            let advance = |&i: &u128| compute(&pool, Op::Binary(op), flags, (Type::I8, Type::I8), &[i, step]);
            for start in choices(start) {
                let tested: Vec<_> =
                    std::iter::successors(Some(start), advance).skip(tests_next.into()).take(257).collect();
                let stays = |&bound: &u128| tested.len() == 257 && tested.iter().all(|&i| test.holds(8, i, bound));
                assert!(!choices(bound).iter().any(stays), "from {start} by {step}");
            }
        }
    });
}
