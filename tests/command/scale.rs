//! Large inputs, and many threads.

use crate::folder::{Folder, assert_has};
use crate::shapes::SHAPES;

/// Far deeper than a default stack lets anything recurse, and enough for quadratic work to pass the time limit.
const LARGE: usize = 12_000;

#[test]
fn every_shape_finishes_at_a_large_size() {
    let folder = Folder::new();
    for shape in SHAPES {
        shape.save(LARGE, &folder.path("in.ll")).unwrap();
        folder.run("surmise opt in.ll --passes attributor,verify -o out.ll");
        assert_has(&folder.text("out.ll"), &format!("@f{}(", LARGE - 1));
    }
}

#[test]
fn every_shape_prints_the_same_after_each_pass() {
    let folder = Folder::new();
    for shape in SHAPES {
        shape.save(50, &folder.path("in.ll")).unwrap();
        let prints = |options| folder.run(&format!("surmise compile in.ll {options} -o out.o; cc out.o; ./a.out"));
        let expected = prints("-O0");
        assert_has(&expected, "checksum ");
        for options in ["-O0 --passes attributor-light", "-O0 --passes attributor", "-O2"] {
            assert_eq!(prints(options), expected, "{} {options}", shape.name);
        }
    }
}

#[test]
fn output_is_the_same_for_every_number_of_threads() {
    let folder = Folder::new();
    for shape in SHAPES {
        shape.save(1500, &folder.path("in.ll")).unwrap();
        for (passes, output) in [("verify", "out.ll"), ("attributor-light", "out.bc"), ("attributor", "out.ll")] {
            let [one, two, seven] = [1, 2, 7].map(|jobs| {
                folder.run(&format!("surmise opt in.ll --passes {passes} -j{jobs} -o {output}"));
                folder.bytes(output)
            });
            assert!(one == two && one == seven, "{} differs after {passes}", shape.name);
        }
    }
}
