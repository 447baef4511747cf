//! Where output goes, and what a failure leaves.

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};

use crate::folder::{Folder, assert_has};
use crate::shapes::SHAPES;

const OPT: &str = "surmise opt in.ll --passes verify";

/// A folder whose module is more than a pipe holds.
fn large() -> Folder {
    let folder = Folder::new();
    SHAPES[0].save(3000, &folder.path("in.ll")).unwrap();
    folder
}

#[test]
fn a_failure_leaves_the_old_file_and_no_other() {
    let folder = large();
    folder.write("out.ll", "old");
    folder.write("bad.ll", "define");
    folder.fail(1, "surmise opt bad.ll -o out.ll");
    folder.fail(3, "surmise compile in.ll -O0 --llvm absent -o out.ll");
    // The write fails part of the way through, as on a full disk.
    assert_has(&folder.fail(1, &format!("trap '' XFSZ; ulimit -f 8; {OPT} -o out.ll")), "cannot write out.ll: ");
    assert_eq!(folder.text("out.ll"), "old");
    assert_eq!(folder.listing(), ["bad.ll", "in.ll", "out.ll"]);
}

#[test]
fn an_old_file_keeps_its_permissions_and_a_new_one_obeys_the_umask() {
    let folder = Folder::new();
    folder.run(&format!("touch old.ll; chmod 764 old.ll; umask 027; {OPT} -o old.ll; {OPT} -o new.ll"));
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("old.ll"), mode("new.ll")), (0o764, 0o640));
    assert_eq!(folder.text("old.ll"), folder.text("new.ll"));
}

#[test]
fn links_are_followed_even_to_a_file_that_is_not_there_yet() {
    let folder = Folder::new();
    folder.run("mkdir sub; echo old > sub/old.ll; ln -s old.ll sub/hop; ln -s sub/hop one; ln -s sub/new.ll two");
    let expected = folder.run(&format!("{OPT} -o one; {OPT} -o two; {OPT}"));
    assert_eq!([folder.text("sub/old.ll"), folder.text("sub/new.ll")], [expected.clone(), expected]);
    assert!(["one", "two", "sub/hop"].iter().all(|link| folder.path(link).is_symlink()));
    assert_has(&folder.fail(1, &format!("ln -s cycle cycle; {OPT} -o cycle")), "cannot write cycle: ");
}

#[test]
fn devices_pipes_and_descriptors_are_written_in_place() {
    let folder = Folder::new();
    let expected = folder.run(OPT);
    assert_eq!(folder.run(&format!("{OPT} -o /dev/null")), "");
    assert_eq!(folder.run(&format!("{OPT} -o /dev/stdout")), expected);
    assert_eq!(folder.run(&format!("mkfifo fifo; {OPT} -o fifo & cat fifo; wait")), expected);
    assert!(fs::metadata(folder.path("fifo")).unwrap().file_type().is_fifo());
    folder.run(&format!("(echo before; {OPT} -o /dev/stdout; echo after) > log; {OPT} -o /dev/fd/3 3>> log"));
    assert_eq!(folder.text("log"), format!("before\n{expected}after\n{expected}"));
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let folder = Folder::new();
    assert_has(&folder.fail(1, &format!("{OPT} -o absent/out.ll")), "cannot write absent/out.ll: No such file");
    assert_has(&folder.fail(1, &format!("mkdir sub; {OPT} -o sub")), "cannot write sub: ");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_is_named() {
    let folder = Folder::new();
    assert_has(&folder.fail(1, &format!("{OPT} -o /dev/full")), "cannot write /dev/full: No space left");
    assert_has(&folder.fail(1, &format!("{OPT} > /dev/full")), "cannot write <stdout>: No space left");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = large();
    assert_eq!(folder.run(&format!("({OPT}; echo $? > status) | head -c 1")).len(), 1);
    assert_eq!(folder.text("status"), "0\n");
}
