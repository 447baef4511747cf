//! Ranking root causes.

use surmise_explain::{Explainer, Kind, Question, Ranking};

use crate::read;

const MODULE: &str = "declare void @log()
    declare void @rare()
    declare void @behind()
    define void @a() { call void @log() ret void }
    define void @b() { call void @a() ret void }
    define void @c(i1 %k) { br i1 %k, label %x, label %y x: call void @d(i1 %k) br label %y y: call void @b() ret void }
    define void @d(i1 %k) { call void @c(i1 %k) ret void }
    define void @e() { call void @log() call void @behind() ret void }
    define void @f() { call void @rare() ret void }
    define void @g() { call void @f() ret void }
    define void @clean() { ret void }";

fn nounwind(module: &str, most: usize) -> Ranking {
    Explainer::new(&read(module)).rank(None, Question { attribute: Some("nounwind"), slot: None }, most).unwrap()
}

#[test]
fn causes_are_counted_by_every_chain() {
    let ranking = nounwind(MODULE, 10);
    let rows: Vec<_> =
        ranking.obstacles.iter().map(|row| (row.cause.position.as_str(), row.blocks, row.alone)).collect();
    assert_eq!(rows, [("log", 5, 4), ("rare", 2, 2), ("behind", 1, 0)]);
    assert_eq!((ranking.facts, ranking.failed, ranking.causes), (8, 7, 3));
    assert_eq!(ranking.obstacles[0].claims, [("nounwind".to_owned(), 5)]);
    assert_eq!(nounwind(MODULE, 1).obstacles.len(), 1);
}

#[test]
fn annotating_a_declaration_frees_what_it_alone_blocks() {
    let before = nounwind(MODULE, 10);
    for obstacle in &before.obstacles {
        assert_eq!(obstacle.cause.kind, Kind::Declaration);
        let declaration = format!("declare void @{}()", obstacle.cause.position);
        let after = nounwind(&MODULE.replace(&declaration, &format!("{declaration} nounwind")), 10);
        assert_eq!(before.failed - after.failed, obstacle.alone, "{declaration}");
    }
}

#[test]
fn the_functions_of_one_recursion_share_a_cause() {
    let module = read(MODULE);
    let question = Question { attribute: Some("willreturn"), slot: None };
    let ranking = Explainer::new(&module).rank(None, question, 10).unwrap();
    let cycles: Vec<_> = ranking.obstacles.iter().filter(|row| row.cause.kind == Kind::Cycle).collect();
    assert_eq!((cycles.len(), cycles[0].blocks), (1, 2));
    assert_eq!(cycles[0].cause.cycle, ["c", "d"]);
    assert!(Explainer::new(&module).rank(module.func("clean"), question, 10).unwrap().obstacles.is_empty());
}
