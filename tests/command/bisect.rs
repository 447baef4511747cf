//! Making only the first edits, and searching for a bad one.

use surmise::ipo::{Bisect, Context, Pipeline, Registry};

use crate::folder::{EXAMPLE_PRINTS, Folder, assert_has};
use crate::random::{self, Behavior};
use crate::traps;

#[test]
fn the_search_names_the_edit_and_leaves_its_output() {
    let folder = Folder::with(
        "define i32 @first(ptr %p) { %v = load i32, ptr %p ret i32 %v }
         define i32 @second(ptr %p) { %v = load i32, ptr %p ret i32 %v }",
    );
    let news = folder.fail(0, "surmise opt - -o out.ll --bisect '! grep -q \"second.*nonnull\" out.ll' <in.ll");
    let found = news.lines().last().unwrap();
    assert!(found.ends_with(", attributor: in @second, argument 0 of the function gets nonnull"), "{news}");
    let number: u64 = found.split([' ', ',']).find_map(|word| word.parse().ok()).unwrap();
    let limited = |limit| folder.fail(0, &format!("surmise opt in.ll -o limited.ll -opt-bisect-limit={limit}"));
    assert_has(&limited(number), &format!("made {number} edits; the last is attributor: in @second"));
    assert_eq!(folder.text("limited.ll"), folder.text("out.ll"));
    limited(number - 1);
    assert_eq!(folder.text("limited.ll").matches("nonnull").count(), 1);
}

#[test]
fn a_test_that_tells_no_edits_apart_finds_none() {
    let folder = Folder::new();
    assert_has(&folder.fail(0, "surmise opt in.ll -o out.ll --bisect true"), "no edit is bad");
    assert_has(&folder.fail(2, "surmise opt in.ll -o out.ll --bisect false"), "fails even when no edit is made");
}

#[test]
fn no_limit_changes_nothing_and_none_but_required_passes_run_at_zero() {
    let folder = Folder::new();
    let output = |args: &str| folder.run(&format!("surmise opt in.ll {args} 2>log"));
    assert_eq!(output("--bisect-limit -1"), output(""));
    assert_eq!(output("--bisect-limit 0 --whole-program"), output("--passes="));
    assert_eq!(output("--bisect-limit 0 --passes attributor,check-facts"), output("--passes check-facts"));
    assert_eq!(folder.run("surmise compile in.ll --bisect-limit 0 -o out.o 2>log; cc out.o; ./a.out"), EXAMPLE_PRINTS);
}

#[test]
fn a_program_prints_the_same_after_any_number_of_edits() {
    let folder = Folder::with(random::module(&[1, 2, 3], Behavior::Defined));
    let compile = "surmise compile in.ll -O0 --passes attributor,check-facts -o out.o --bisect-limit";
    let printed = |limit: usize| folder.run(&format!("{compile} {limit} 2>log; cc out.o; ./a.out"));
    let expected = printed(0);
    let news = folder.fail(0, &format!("{compile} -1"));
    let edits: usize = news.split(' ').find_map(|word| word.parse().ok()).unwrap();
    for limit in (1..edits).step_by(edits / 16) {
        assert_eq!(printed(limit), expected, "{limit}");
    }
}

#[test]
fn each_module_stays_valid_after_any_number_of_edits() {
    let pipeline = Pipeline::parse("attributor,verify", &Registry::builtin()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let generated = (0..10).map(|seed| (format!("seed {seed}"), random::module(&[seed], Behavior::Any)));
    for (name, text) in traps::all().into_iter().map(|trap| (trap.name, trap.text)).chain(generated) {
        let run = |limit| {
            let mut cx = Context::default();
            cx.bisect = Bisect::up_to(limit);
            let outcome = pipeline.run(&mut surmise::ir::read(text.as_bytes()).unwrap(), &mut cx);
            outcome.unwrap_or_else(|error| panic!("{name} after {limit} edits: {error}"));
            cx.bisect.made()
        };
        let edits = run(u64::MAX);
        for _ in 0..3 {
            let limit = random.u64(0..=edits);
            assert_eq!(run(limit), limit);
        }
    }
}
