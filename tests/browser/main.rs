//! The HTML page of `surmise graph`, in headless Chromium. It needs `chromium` and `node` on the path, and
//! `npm ci --prefix tests/browser`. With `SCREENSHOTS=FOLDER`, each test leaves a picture there.

use std::process::Command;

#[test]
fn the_page_works_in_chromium() {
    let mut node = Command::new("node");
    node.args(["--test", "tests/browser/page.test.js"]).env("SURMISE", env!("CARGO_BIN_EXE_surmise"));
    let output = node.output().expect("node must be installed");
    let report = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&report));
}
