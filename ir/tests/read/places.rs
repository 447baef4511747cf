//! From a part of a module back to its text.

use surmise_ir::metadata::Md;
use surmise_ir::{EntityRef, Inst, Place, locate, read, verify};

const TEXT: &str = "\
@g = global i8 0
define void @first() {
  ret void
}
define i8 @f(i8 %x) {
entry:
  %sum = add i8 %x, 1, !note !{i8 1}
  br label %next
next:
  ret i8 %sum
}
!7 = !{}
!3 = !{!7}
";

fn line_at(text: &str, place: Place) -> Option<&str> {
    text[locate(text.as_bytes(), place)?..].lines().next()
}

#[test]
fn ids_follow_the_text() {
    let module = read(TEXT.as_bytes()).unwrap();
    let func = module.func("f").unwrap();
    for (place, line) in [
        (Place::Global(module.global("g").unwrap()), "@g = global i8 0"),
        (Place::Global(func.into()), "define i8 @f(i8 %x) {"),
        (Place::Inst(func, Inst::new(0)), "%sum = add i8 %x, 1, !note !{i8 1}"),
        (Place::Inst(func, Inst::new(2)), "ret i8 %sum"),
        (Place::Metadata(Md::new(1)), "!3 = !{!7}"),
    ] {
        assert_eq!(line_at(TEXT, place), Some(line));
    }
}

#[test]
fn what_the_text_does_not_define_has_no_place() {
    assert_eq!(line_at(TEXT, Place::Module), None);
    assert_eq!(line_at(TEXT, Place::Metadata(Md::EMPTY_TUPLE)), None);
    assert_eq!(line_at("not a module", Place::Metadata(Md::new(0))), None);
}

#[test]
fn a_verifier_error_is_found_in_the_text() {
    let text = "define i8 @f() {\n  %a = add i8 1, 1\n  %b = add i8 %c, 1\n  %c = add i8 1, 1\n  ret i8 %b\n}";
    let error = verify(&read(text.as_bytes()).unwrap()).unwrap_err();
    assert_eq!(line_at(text, error.place), Some("%b = add i8 %c, 1"));
}

#[test]
fn an_undeclared_intrinsic_is_where_it_is_first_called() {
    let text = "define void @f() {\n  call void @llvm.trap() cold\n  call void @llvm.trap()\n  ret void\n}";
    let trap = read(text.as_bytes()).unwrap().global("llvm.trap").unwrap();
    assert_eq!(line_at(text, Place::Global(trap)), Some("@llvm.trap() cold"));
}
