//! Bad input and bad usage.

use crate::folder::{Folder, assert_has, assert_lacks};

#[test]
fn a_syntax_error_shows_its_place_and_its_line() {
    let folder = Folder::with("; é\ndefine void @f() {\n\t%x = add i32 1, %%\r\n  ret void\n}\n");
    for (script, name) in [("surmise opt in.ll", "in.ll"), ("surmise compile - -o out.o < in.ll", "<stdin>")] {
        let message = folder.fail(1, script);
        assert!(message.starts_with(&format!("{name}:3:18: ")), "{message}");
        assert!(message.ends_with("\n\t%x = add i32 1, %%\n\t                ^\n"), "{message}");
    }
}

#[test]
fn every_input_is_verified_whatever_the_passes() {
    let folder = Folder::with("define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n");
    for script in ["surmise opt in.ll --passes=", "surmise opt in.ll", "surmise compile -O0 in.ll -o out.o"] {
        let message = folder.fail(1, script);
        assert!(message.starts_with("in.ll:2:3: "), "{message}");
        assert_has(&message, "\n  %a = add i32 %b, 1\n");
    }
}

#[test]
fn a_huge_line_is_clipped_around_the_mistake() {
    let elements = "i8 0, ".repeat(50_000);
    let message = Folder::with(format!("@g = global [100002 x i8] [{elements}i8 oops, {elements}i8 0]"))
        .fail(1, "surmise opt in.ll");
    let [place, line, caret] = message.lines().collect::<Vec<_>>()[..] else { panic!("{message}") };
    assert!(place.starts_with("in.ll:1:300031: ") && message.len() < 1000, "{message}");
    assert!(line.starts_with("...") && line.ends_with("...") && line[caret.len() - 1..].starts_with("oops"));
}

#[test]
fn the_line_of_a_binary_file_is_safe_to_print() {
    let message = Folder::with(b"\x7fELF\x1b[2J\xff\x00").fail(1, "surmise opt in.ll");
    assert!(message.starts_with("in.ll:1:1: "), "{message}");
    assert_lacks(&message, "\x1b");
}

#[test]
fn an_unreadable_input_is_named() {
    let folder = Folder::new();
    assert_has(&folder.fail(1, "surmise opt absent.ll"), "cannot read absent.ll: No such file");
    assert_has(&folder.fail(1, "mkdir sub; surmise opt sub"), "cannot read sub: ");
}

#[test]
fn a_mistyped_pass_gets_its_place_and_the_nearest_names() {
    let message = Folder::new().fail(2, "surmise opt in.ll --passes verify,verfy");
    assert_has(&message, "--passes:1:8: unknown pass 'verfy'; did you mean 'verify'?\nverify,verfy\n       ^\n");
}

#[test]
fn bad_usage_is_status_2() {
    let folder = Folder::new();
    for (args, hint) in [
        ("", "Usage"),
        ("opt", "<IN>"),
        ("optimize in.ll", "'opt'"),
        ("opt in.ll --pases verify", "'--passes'"),
        ("opt in.ll -j 0", "--jobs"),
        ("compile in.ll", "--output"),
        ("compile in.ll -O4 -o out.o", "0, 1, 2, 3, s, z"),
        ("compile in.ll --emit exe -o out.o", "asm, obj"),
    ] {
        assert_has(&folder.fail(2, &format!("surmise {args}")), hint);
    }
    assert_has(&folder.run("surmise --help"), "Exit status");
}
