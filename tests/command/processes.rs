//! The command and its workers as processes: crashes, interrupts and the terminal.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use rustix::pty::{self, OpenptFlags};

use crate::folder::{EXAMPLE, Folder, assert_has};

#[track_caller]
fn eventually<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match poll() {
            Some(found) => return found,
            None => assert!(start.elapsed() < Duration::from_secs(60), "waited for a minute"),
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn children_of(parent: Pid) -> Vec<Pid> {
    let list = fs::read_to_string(format!("/proc/{parent}/task/{parent}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

fn has_ended(id: Pid) -> bool {
    fs::read_to_string(format!("/proc/{id}/status")).map_or(true, |status| status.contains("(zombie)"))
}

/// A compilation in a process group of its own that waits for its input, and its worker, which has loaded libLLVM.
fn start(folder: &Folder, stderr: impl Into<Stdio>) -> (Child, Pid) {
    let mut shell = folder.shell("exec surmise compile - --passes=no-op-module --target x86_64-linux-gnu -j2 -o out.o");
    let command = shell.stdin(Stdio::piped()).stderr(stderr).env("TERM", "xterm").process_group(0).spawn().unwrap();
    let worker = eventually(|| children_of(Pid::from_child(&command)).pop());
    eventually(|| fs::read_to_string(format!("/proc/{worker}/maps")).ok()?.find("libLLVM"));
    (command, worker)
}

fn feed(command: &mut Child, module: &str) {
    command.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
}

/// A compilation whose back end has many seconds of work in each of two parts, its worker, and their processes.
fn start_parts(folder: &Folder) -> (Child, Pid, Vec<Pid>) {
    let mut module = String::new();
    for name in ["f", "g"] {
        writeln!(module, "define <64 x i8> @{name}(<64 x i8> %v0, <64 x i8> %by) {{").unwrap();
        (0..6000).for_each(|step| writeln!(module, "%v{} = udiv <64 x i8> %v{step}, %by", step + 1).unwrap());
        module += "ret <64 x i8> %v6000 }\n";
    }
    let (mut command, worker) = start(folder, Stdio::piped());
    feed(&mut command, &module);
    (command, worker, eventually(|| Some(children_of(worker)).filter(|parts| parts.len() == 2)))
}

/// Waits for the command to fail with status 3 and leave no file, and gives its message.
fn message_of(command: Child, folder: &Folder) -> String {
    let output = command.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert_eq!(folder.listing(), ["in.ll"]);
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_crash_of_the_worker_is_status_3() {
    let folder = Folder::new();
    let (mut command, worker) = start(&folder, Stdio::piped());
    kill_process(worker, Signal::ABORT).unwrap();
    feed(&mut command, EXAMPLE);
    assert_has(&message_of(command, &folder), "SIGABRT");
}

#[test]
fn a_crash_in_one_part_is_status_3_and_ends_the_others() {
    let folder = Folder::new();
    let (command, worker, parts) = start_parts(&folder);
    // A part asks to die with its parent before it redirects its output. Stopped sooner, it would never do so.
    let output_of = |id: Pid| fs::read_link(format!("/proc/{id}/fd/2")).ok();
    eventually(|| (output_of(parts[1]) != output_of(worker)).then_some(()));
    kill_process(parts[1], Signal::STOP).unwrap();
    kill_process(parts[0], Signal::ABORT).unwrap();
    assert_has(&message_of(command, &folder), "SIGABRT");
    eventually(|| has_ended(parts[1]).then_some(()));
}

#[test]
fn no_worker_outlives_the_command() {
    let folder = Folder::new();
    let (mut command, worker) = start(&folder, Stdio::piped());
    feed(&mut command, "not a module");
    assert_eq!(command.wait().unwrap().code(), Some(1));
    assert!(has_ended(worker));

    let (mut command, worker, parts) = start_parts(&folder);
    command.kill().unwrap();
    command.wait().unwrap();
    eventually(|| (has_ended(worker) && parts.iter().copied().all(has_ended)).then_some(()));
}

#[test]
fn ctrl_c_leaves_no_process_and_the_old_output() {
    let folder = Folder::new();
    folder.write("out.o", "old");
    let (mut command, worker, parts) = start_parts(&folder);
    kill_process_group(Pid::from_child(&command), Signal::INT).unwrap();
    assert_eq!(command.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
    eventually(|| (has_ended(worker) && parts.iter().copied().all(has_ended)).then_some(()));
    assert_eq!(folder.listing(), ["in.ll", "out.o"]);
    assert_eq!(folder.text("out.o"), "old");
}

#[test]
fn a_signal_in_the_middle_of_writing_leaves_no_file() {
    let folder = Folder::new();
    let status = folder.shell("ulimit -f 1; exec surmise opt in.ll -o out.ll").status().unwrap();
    assert_eq!(status.signal(), Some(Signal::XFSZ.as_raw()));
    assert_eq!(folder.listing(), ["in.ll"]);
}

#[test]
fn a_terminal_sees_progress_that_is_cleared_at_the_end() {
    let mut screen = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap());
    pty::unlockpt(&screen).unwrap();
    let terminal = pty::ioctl_tiocgptpeer(&screen, OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC);
    let folder = Folder::new();
    let (mut command, worker) = start(&folder, terminal.unwrap());
    // A stopped worker stands for a slow one.
    kill_process(worker, Signal::STOP).unwrap();
    feed(&mut command, EXAMPLE);
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains(" s: reading") {
        let mut buffer = [0; 256];
        let count = screen.read(&mut buffer).unwrap();
        shown.extend(&buffer[..count]);
    }
    kill_process(worker, Signal::CONT).unwrap();
    // Once the other side has closed, a read fails.
    screen.read_to_end(&mut shown).unwrap_err();
    assert!(command.wait().unwrap().success());
    let shown = String::from_utf8(shown).unwrap();
    assert_has(&shown, " s: generating code");
    assert!(shown.ends_with("\x1b[2K"), "{shown:?}");
}

#[test]
fn a_pipe_sees_no_progress() {
    let folder = Folder::new();
    let (mut command, worker) = start(&folder, Stdio::piped());
    kill_process(worker, Signal::STOP).unwrap();
    feed(&mut command, EXAMPLE);
    std::thread::sleep(Duration::from_secs(1));
    kill_process(worker, Signal::CONT).unwrap();
    let output = command.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
