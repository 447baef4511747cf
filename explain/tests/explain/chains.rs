//! What single explanations say.

use std::fmt::Write;

use surmise_attributor::attributes::{Aligned, NoUnwind, NonNull};
use surmise_attributor::{InformationCache, Plan, Position, Settings, Solver};
use surmise_explain::{Explainer, Kind};

use crate::{ask, ask_of, read};

/// Each line of `answers` is a question, the kind of its last step, and its sentence.
#[track_caller]
fn check(module: &str, answers: &str) {
    let module = read(module);
    for line in answers.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (question, expected) = line.split_once(" => ").unwrap();
        let answer = ask(&module, question);
        assert_eq!(format!("{:?}: {answer}", answer.steps.last().unwrap().kind), expected, "{question}");
    }
}

#[test]
fn the_shortest_chain_wins_over_the_first() {
    check(
        "declare void @throw()
         declare void @safe() nounwind
         define void @near() { call void @throw() ret void }
         define void @middle() { call void @near() ret void }
         define void @far() { call void @middle() ret void }
         define void @top() { call void @safe() call void @far() call void @near() ret void }
         define void @excused() { call void @throw() nounwind call void @near() ret void }",
        "top nounwind => Declaration: not nounwind: calls near, which calls throw, which is only declared, and does not promise it
         excused nounwind => Declaration: not nounwind: calls near, which calls throw, which is only declared, and does not promise it
         throw nounwind => Declaration: not nounwind: is only declared, and does not promise it",
    );
}

#[test]
fn a_chain_leaves_a_cycle_for_its_cause() {
    check(
        "define void @a(ptr %p) { call void @b(ptr %p) ret void }
         define void @b(ptr %p) { %k = load i1, ptr %p br i1 %k, label %x, label %y x: call void @a(ptr %p) br label %y y: call void @c(ptr %p) ret void }
         define void @c(ptr %p) { store i8 0, ptr %p store volatile i8 0, ptr %p load i8, ptr %p ret void }",
        "a nosync => Instruction: not nosync: calls b, which calls c, which has a volatile store
         a norecurse => Cycle: not norecurse: calls b, which calls a, which is on the cycle of calls a -> b -> a
         a nounwind => Body: nounwind: calls b, which calls a, and nothing refutes the cycle a -> b -> a; and 2 more reasons
         c norecurse => Body: norecurse: has nothing in its code against it",
    );
}

#[test]
fn a_body_that_proves_nothing_says_why() {
    check(
        "define weak void @weak() { ret void }
         define linkonce_odr void @odr() { ret void }
         define void @slow() noinline optnone { ret void }
         define void @f() { call void @odr() ret void }",
        "weak nofree => Linkage: not nofree: is weak, so the linker may replace it
         f nofree => Linkage: not nofree: calls odr, which is linkonce_odr, so a less optimized copy may run
         slow nofree => Declaration: not nofree: is optnone, so its body is left alone",
    );
}

#[test]
fn loops_recursion_and_unknown_code_are_named() {
    check(
        "declare void @puts()
         define void @spin(ptr %p) {
         entry: br label %counted
         counted:
           %i = phi i8 [0, %entry], [%j, %counted]
           %j = add i8 %i, 1
           %more = icmp ult i8 %j, 9
           br i1 %more, label %counted, label %waits
         waits:
           %done = load i1, ptr %p
           br i1 %done, label %end, label %waits
         end: ret void
         }
         define void @waits(ptr %p) { call void @spin(ptr %p) ret void }
         define void @self() { call void @self() ret void }
         define void @prints() { call void @puts() ret void }
         define void @jumps(ptr %to) { call void %to() ret void }",
        "waits willreturn => Cycle: not willreturn: calls spin, which has a loop at %waits that may not end
         self willreturn => Cycle: not willreturn: calls self, which is on the cycle of calls self -> self
         prints norecurse => Cycle: not norecurse: calls puts, which may call back into prints, which is on the cycle of calls prints -> unknown code -> prints
         jumps nounwind => Instruction: not nounwind: calls an unknown function",
    );
}

#[test]
fn parameters_and_results_are_traced_to_their_sources() {
    check(
        "@g = global i64 0, align 8
         @table = constant ptr @listed
         declare noalias ptr @malloc(i64)
         define internal ptr @id(ptr %p) { ret ptr %p }
         define internal void @good(ptr %p) { ret void }
         define internal void @loaded(ptr %p) { ret void }
         define internal void @listed(ptr %p) { ret void }
         define internal void @taken(ptr %p) { ret void }
         define ptr @fresh() { %p = call ptr @malloc(i64 1) ret ptr %p }
         define ptr @main(ptr %open) {
           call ptr @id(ptr @g)
           %r = call ptr @id(ptr null)
           call void @good(ptr @g)
           %l = load ptr, ptr @g
           call void @loaded(ptr %l)
           store ptr @taken, ptr @g
           ret ptr %r
         }",
        "id %p nonnull => Instruction: not nonnull: is given null by main
         id ret nonnull => Instruction: not nonnull: comes from %p of id, which is given null by main
         good %p nonnull => Instruction: nonnull: is given @g by main
         good %p align => Instruction: not better than align 8: is given @g by main
         loaded %p nonnull => Instruction: not nonnull: comes from a load
         main %open nonnull => Linkage: not nonnull: belongs to a function that is external, so other modules may call it
         listed %p nonnull => Declaration: not nonnull: belongs to a function that has its address kept by table
         taken %p nonnull => Instruction: not nonnull: belongs to a function that has its address taken in main
         fresh ret noalias => Instruction: noalias: comes from the result of malloc, which is declared so; and 1 more reason
         fresh ret nonnull => Declaration: not nonnull: comes from the result of malloc, which belongs to a function that is only declared, and does not promise it",
    );
}

#[test]
fn each_claim_of_one_fact_has_its_own_culprit() {
    check(
        "@g = global ptr null
         define void @reads(ptr %p) { load i8, ptr %p ret void }
         define void @writes(ptr %p) { store i8 0, ptr %p ret void }
         define void @keeps(ptr %p) { store ptr %p, ptr @g ret void }
         define void @both(ptr %p) { call void @reads(ptr %p) call void @writes(ptr %p) ret void }
         define void @all(ptr %p) { call void @both(ptr %p) call void @keeps(ptr %p) ret void }
         define void @global() { call void @reads(ptr @g) ret void }",
        "both %p readonly => Instruction: not readonly: is passed to %p of writes, which is written through
         both %p writeonly => Instruction: not writeonly: is passed to %p of reads, which is read through
         all %p nocapture => Instruction: not captures(none): is passed to %p of keeps, which is stored to memory
         both readonly => Instruction: not memory(read): calls writes, which writes memory
         all argmemonly => Instruction: not memory(argmem: readwrite): calls keeps, which writes memory
         global argmemonly => Instruction: not memory(argmem: readwrite): calls reads
         both %p initializes => Instruction: not initializes: is passed to %p of reads, which has no write at a known offset on a path that returns",
    );
}

#[test]
fn dereferenceable_needs_a_pointer_that_is_not_null() {
    check(
        "@g = global i32 0
         define internal void @f(ptr %p) { ret void }
         define void @main() { call void @f(ptr @g) call void @f(ptr null) ret void }",
        "f %p dereferenceable_or_null => Instruction: dereferenceable_or_null [null or of size 4]: is given @g by main; and 1 more reason",
    );
}

#[test]
fn dead_code_is_a_reason() {
    check(
        "declare void @exit() noreturn nounwind
         declare void @throw()
         define void @f() { call void @exit() call void @throw() ret void }",
        "f nounwind => Instruction: nounwind: calls exit, which is declared so; and 1 more reason
         f noreturn => Instruction: noreturn: is spared code that never runs",
    );
}

#[test]
fn limits_are_told() {
    let loads = "load i8, ptr %slot\n".repeat(70);
    let module = read(&format!(
        "define void @copied(ptr %p) {{ %slot = alloca [2 x ptr] %at = getelementptr i8, ptr %slot, i64 8 store ptr %p, ptr %at {loads} ret void }}
         @big = global [4096 x i8] zeroinitializer
         define internal void @walks(ptr %p, i1 %more) {{
           br i1 %more, label %again, label %end
         again:
           %next = getelementptr inbounds i8, ptr %p, i64 1
           call void @walks(ptr %next, i1 %more)
           br label %end
         end: ret void
         }}
         define void @main(i1 %more) {{ call void @walks(ptr @big, i1 %more) ret void }}"
    ));
    for (question, words) in [("copied %p nocapture", "limit of 64 uses"), ("walks %p dereferenceable", "was widened")]
    {
        let answer = ask(&module, question);
        assert!(
            answer.cause().is_some_and(|cause| cause.kind == Kind::Limit && cause.text.contains(words)),
            "{answer}"
        );
    }

    let settings = Settings { denied: vec!["nounwind".to_owned()], ..Settings::default() };
    let mut denied = Explainer::with_solver(Solver::with_cache(InformationCache::new(&module), settings), Plan::full());
    assert_eq!(
        ask_of(&mut denied, &module, "main nounwind").to_string(),
        "not nounwind: is not looked at: nounwind is denied"
    );
    assert!(ask(&module, "main nounwind").holds);
}

#[test]
fn typed_questions_get_the_same_answers() {
    let module = read("@g = global i32 0, align 4 define ptr @f() { ret ptr @g }");
    let (func, mut explainer) = (module.func("f").unwrap(), Explainer::new(&module));
    assert!(explainer.why::<NoUnwind>(func).holds && explainer.why_no_better::<NoUnwind>(func).is_none());
    assert_eq!(explainer.why::<Aligned>(Position::Return(func)).to_string(), "align 4: may be @g");
    let limit = explainer.why_no_better::<Aligned>(Position::Return(func)).unwrap();
    assert_eq!(limit.cause().unwrap().site.as_ref().unwrap().instruction, "ret ptr @g");
}

#[test]
fn the_rewrites_come_first_only_if_they_are_asked_for() {
    let mut module = read(
        "@g = global i8 0 define ptr @f() { %slot = alloca ptr store ptr @g, ptr %slot %p = load ptr, ptr %slot ret ptr %p }",
    );
    let result = Position::Return(module.func("f").unwrap());
    assert_eq!(Explainer::new(&module).why::<NonNull>(result).to_string(), "not nonnull: comes from a load");
    assert_eq!(
        Explainer::after_rewrites(&mut module).unwrap().why::<NonNull>(result).to_string(),
        "nonnull: may be @g"
    );
}

#[test]
fn a_very_long_chain_is_whole_and_its_sentence_is_short() {
    const LENGTH: usize = 20_000;
    let mut text = format!("declare void @f{LENGTH}() nofree\n");
    (0..LENGTH).for_each(|at| writeln!(text, "define void @f{at}() {{ call void @f{}() ret void }}", at + 1).unwrap());
    let module = read(&text);
    let mut explainer = Explainer::with_solver(Solver::new(&module), Plan::light());
    for question in ["f0 nounwind", "f0 nofree"] {
        let answer = ask_of(&mut explainer, &module, question);
        assert_eq!((answer.steps.len(), answer.steps[LENGTH].kind), (LENGTH + 1, Kind::Declaration));
        assert!(answer.to_string().len() < 300 && answer.to_string().contains("and so on for 19995 steps"), "{answer}");
    }
}
