//! Typed questions about a module.

use surmise::attributor::attributes::NoFree;
use surmise::attributor::{Edits, Plan, Position};
use surmise::explain::Error::{Unknown, UnknownParameter};
use surmise::ipo::{Pipeline, Registry};
use surmise::ir::{Attr, Captures, MemoryEffects, ModRef, Module};
use surmise::{Driver, Error, Facts, Reach};

const VALUES: &str = "
    @kept = global ptr null
    declare void @unknown()
    define internal i32 @get(ptr %good, ptr %any, i32 %small) {
      store ptr %any, ptr @kept
      %value = load i32, ptr %good
      ret i32 %small
    }
    define i32 @main(ptr %any) {
      %slot = alloca [4 x i32], align 16
      %first = call i32 @get(ptr %slot, ptr %any, i32 3)
      %second = call i32 @get(ptr %slot, ptr null, i32 9)
      call void @unknown()
      ret i32 %first
    }
    define void @leaf() { ret void }
    define void @outer() { call void @leaf()  ret void }";

const CALLS: &str = "
    @table = internal constant [2 x ptr] [ptr @left, ptr @right]
    declare void @unknown()
    declare void @quiet() nocallback
    declare void @halt() noreturn nocallback
    define internal void @left() { call void @quiet()  ret void }
    define internal void @right() { call void @right()  ret void }
    define internal void @never() { ret void }
    define internal void @helper() { ret void }
    define void @exported() { call void @helper()  ret void }
    define internal void @stop() { call void @halt()  call void @never()  ret void }
    define weak void @replaceable() { ret void }
    define void @main(i64 %index, ptr %pointer, ptr %listed) {
      call void @left()
      %entry = getelementptr inbounds [2 x ptr], ptr @table, i64 0, i64 %index
      %loaded = load ptr, ptr %entry
      call void %loaded()
      call void %listed(), !callees !{ptr @exported, ptr @quiet}
      call void @unknown()
      call void %pointer()
      call void @replaceable()
      call void @stop()
      call void @never()
      ret void
    }";

#[test]
fn questions_have_typed_answers_and_change_nothing() -> Result<(), Error> {
    let module = surmise::parse(VALUES)?;
    let before = module.to_string();
    let mut facts = Facts::new(&module);
    let (get, main, leaf) = (facts.function("get")?, facts.function("main")?, facts.function("leaf")?);
    let (good, any) = (facts.param(get, 0)?, facts.param(get, "%any")?);

    assert!(facts.is_nonnull(good) && !facts.is_nonnull(any));
    assert!(facts.is_noundef(good) && !facts.is_noundef(any));
    assert_eq!((facts.align(good).bytes(), facts.align(any).bytes()), (16, 1));
    assert_eq!((facts.dereferenceable_bytes(good), facts.dereferenceable_bytes(any)), (16, 0));
    assert_eq!((facts.captures(good), facts.captures(any)), (Captures::NONE, Captures::ALL));
    assert_eq!((facts.access(good), facts.access(any)), (ModRef::READ, ModRef::all()));
    assert_eq!(facts.range(Position::Return(get)).and_then(|range| range.signed_bounds()), Some((3, 9)));
    assert_eq!(facts.range(good), None);
    assert_eq!((facts.memory(leaf), facts.memory(main)), (MemoryEffects::NONE, MemoryEffects::ANY));
    for (func, holds) in [(leaf, true), (main, false)] {
        let answers =
            [facts.is_nounwind(func), facts.will_return(func), facts.is_norecurse(func), facts.get::<NoFree>(func)];
        assert_eq!(answers, [holds; 4]);
    }
    assert_eq!(module.to_string(), before);
    Ok(())
}

#[test]
fn a_wrong_name_or_place_is_a_typed_error() -> Result<(), Error> {
    let module = surmise::parse(VALUES)?;
    let facts = Facts::new(&module);
    let Err(Error::Question(Unknown { nearest, .. })) = facts.function("outter") else { panic!("it is a slip") };
    assert_eq!(nearest, ["outer"]);
    assert!(matches!(facts.function("kept"), Err(Error::Question(Unknown { .. }))));
    assert!(matches!(facts.param(facts.function("get")?, 3), Err(Error::Question(UnknownParameter { .. }))));
    assert!(matches!(surmise::parse("define"), Err(Error::Invalid(_))));
    assert!(matches!(surmise::optimize(&mut Module::new(), "nonesuch"), Err(Error::Pipeline(_))));
    Ok(())
}

#[test]
fn a_call_reaches_what_live_calls_tables_and_unknown_code_lead_to() -> Result<(), Error> {
    let module = surmise::parse(CALLS)?;
    let mut facts = Facts::new(&module);
    let main = facts.function("main")?;
    let spell = |reach: &Reach| {
        let names = reach.called.iter().map(|&func| String::from_utf8_lossy(module.name(func)).into_owned());
        names.chain(reach.runs_unknown_code.then(|| "?".to_owned())).collect::<Vec<_>>().join(" ")
    };
    let reaches: Vec<_> = facts.live_calls(main).into_iter().map(|call| facts.reach(main, call)).collect();
    assert_eq!(
        reaches.iter().map(spell).collect::<Vec<_>>(),
        ["quiet left", "quiet left right", "quiet helper exported", "unknown ?", "?", "replaceable ?", "halt stop"]
    );
    let (helper, never) = (facts.function("helper")?, facts.function("never")?);
    assert!(reaches[3].may_run(helper) && !reaches[0].may_run(helper));
    assert!(reaches.iter().all(|reach| !reach.may_run(never)));
    Ok(())
}

#[test]
fn a_slice_takes_nothing_from_other_bodies_and_edits_only_its_own() -> Result<(), Error> {
    for (names, outer_is_nounwind) in [(&["outer"][..], false), (&["outer", "leaf"], true)] {
        let mut module = surmise::parse(VALUES)?;
        let [outer, get] = ["outer", "get"].map(|name| module.func(name).unwrap());
        let mut facts = Facts::of_slice(&module, names.iter().map(|name| module.func(name).unwrap()));
        assert_eq!((facts.is_nounwind(outer), facts.is_nounwind(get)), (outer_is_nounwind, false));
        let edits = facts.edits(&Plan::light());
        drop(facts);
        edits.apply(&mut module);
        assert_eq!([outer, get].map(|func| module.has_attr(func, Attr::NoUnwind)), [outer_is_nounwind, false]);

        let mut by_pass = surmise::parse(VALUES)?;
        surmise::optimize(&mut by_pass, &format!("attributor-light<allow-function={}>", names.join(",")))?;
        assert_eq!(module.to_string(), by_pass.to_string());
    }
    Ok(())
}

#[test]
fn threads_share_a_module_and_hand_on_their_results() -> Result<(), Error> {
    fn is_send<T: Send>() {}
    let _ = (
        is_send::<Module>,
        is_send::<Driver>,
        is_send::<Pipeline>,
        is_send::<Registry>,
        is_send::<Edits>,
        is_send::<Reach>,
    );

    let module = surmise::parse(VALUES)?;
    let answers = std::thread::scope(|scope| {
        let threads = ["leaf", "main"].map(|name| {
            let mut facts = Facts::new(&module);
            scope.spawn(move || facts.function(name).map(|func| facts.is_nounwind(func)))
        });
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(matches!(answers, [Ok(true), Ok(false)]));
    Ok(())
}
