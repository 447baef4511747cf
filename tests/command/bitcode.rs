//! Bitcode in and out.

use crate::folder::{EXAMPLE_PRINTS, Folder, assert_has};

fn with_bitcode() -> Folder {
    let folder = Folder::new();
    folder.run("surmise opt in.ll --passes verify -o in.bc");
    folder
}

#[test]
fn a_module_survives_the_trip() {
    let folder = with_bitcode();
    assert!(folder.bytes("in.bc").starts_with(b"BC\xC0\xDE"));
    let definitions = |name: &str| {
        let text = folder.run(&format!("surmise opt {name} --passes verify"));
        text[text.find("@trace.format").unwrap()..].to_owned()
    };
    assert_eq!(definitions("in.bc"), definitions("in.ll"));
    assert_eq!(folder.run("surmise compile -O0 - -o out.o < in.bc; cc out.o; ./a.out"), EXAMPLE_PRINTS);
}

#[test]
fn input_is_known_by_content_and_not_by_name() {
    let folder = with_bitcode();
    folder.run("cp in.bc bitcode.ll; cp in.ll text.bc");
    for name in ["bitcode.ll", "text.bc"] {
        assert_has(&folder.run(&format!("surmise opt {name} --passes verify")), "define i32 @main()");
    }
}

#[test]
fn damaged_bitcode_is_bad_input() {
    let folder = with_bitcode();
    let sound = folder.bytes("in.bc");
    let mut scrambled = sound.clone();
    scrambled[200..].reverse();
    for damaged in [&sound[..4], &sound[..sound.len() / 8 * 4], &scrambled] {
        folder.write("bad.bc", damaged);
        assert_has(&folder.fail(1, "surmise opt bad.bc --passes verify"), "bad.bc: invalid bitcode: ");
    }
}
