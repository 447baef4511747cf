//! Starts a worker, feeds it and reads its reply.

use std::env;
use std::io::{self, Read, Write};
use std::marker::PhantomData;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};

use crate::protocol::{self, MARKER, Request, Signal, Task};
use crate::{Compile, Error, Job, Observer, Product, Progress, Run, worker};

/// LLVM frees and allocates many small blocks, and glibc's `malloc` is quicker if it keeps them for reuse.
const MALLOC_TUNING: &str = "glibc.malloc.tcache_count=65535:glibc.malloc.mxfast=0";

/// How to reach libLLVM. Making one costs nothing: each job starts a worker of its own.
#[derive(Clone, Debug, Default)]
pub struct Llvm {
    /// The library, or a folder that has it. If `None`: `SURMISE_LLVM`, else the copy in the Rust toolchain that
    /// built this crate, else the system's.
    pub library: Option<PathBuf>,
    /// A program that calls [`worker_main`](crate::worker_main). If `None`, this one, which must have called it.
    pub worker: Option<PathBuf>,
    /// LLVM's own options, such as `-inline-threshold=500`. LLVM ignores those that it does not know.
    pub args: Vec<String>,
    /// Who hears how far each job has come.
    pub observer: Observer,
}

/// What a job made.
#[derive(Clone, Debug)]
pub struct Output {
    /// The text, bitcode, assembly or object.
    pub bytes: Vec<u8>,
    /// Warnings, and whatever else LLVM printed.
    pub log: String,
}

/// What a module must state to be compiled for a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The triple.
    pub triple: String,
    /// The data layout.
    pub data_layout: String,
}

impl Llvm {
    /// Does a job on `input`.
    pub fn run(&self, job: &Job, input: &[u8]) -> Result<Output, Error> {
        let mut worker = self.start(job)?;
        worker.feed(input);
        worker.finish()
    }

    /// Starts a job, so that libLLVM loads while the caller makes the input.
    pub fn start(&self, job: &Job) -> Result<Worker, Error> {
        Ok(self.standby()?.start(job))
    }

    /// Starts a worker whose job is not known yet, so that libLLVM loads meanwhile.
    pub fn standby(&self) -> Result<Standby, Error> {
        let program = match &self.worker {
            Some(program) => program.clone(),
            None => worker::own_program().ok_or(Error::NoWorker)?,
        };
        let from_environment = || env::var_os("SURMISE_LLVM").filter(|path| !path.is_empty()).map(PathBuf::from);
        let library = self.library.clone().or_else(from_environment);
        // Later settings override earlier ones, so the user's win.
        let tunables = format!("{MALLOC_TUNING}:{}", env::var("GLIBC_TUNABLES").unwrap_or_default());
        match Worker::spawn(
            Command::new(&program).arg(MARKER).args(library).env("GLIBC_TUNABLES", tunables.trim_end_matches(':')),
        ) {
            Ok(worker) => Ok(Standby { worker, llvm: self.clone() }),
            Err(cause) => Err(Error::Start { worker: program, cause }),
        }
    }

    /// The target of `options`, which is the host if they have no triple.
    pub fn target(&self, options: &Compile) -> Result<Target, Error> {
        let reply = self.standby()?.assign(Task::Describe(options.clone())).finish()?.bytes;
        let reply = String::from_utf8_lossy(&reply);
        let (triple, data_layout) = reply.split_once('\n').ok_or(Error::Failed("the worker named no target".into()))?;
        Ok(Target { triple: triple.to_owned(), data_layout: data_layout.to_owned() })
    }
}

/// A worker that waits for its job. Dropping it ends the process.
pub struct Standby {
    worker: Worker,
    llvm: Llvm,
}

impl Standby {
    /// Gives it the job.
    pub fn start(self, job: &Job) -> Worker {
        self.assign(match job {
            Job::Assemble => Task::Run(Run { product: Product::Bitcode, ..Run::default() }),
            Job::Disassemble => Task::Disassemble,
            Job::Compile(options) => Task::Run(Run::standard(options)),
            Job::Run(run) => Task::Run(run.clone()),
        })
    }

    fn assign(self, task: Task) -> Worker {
        let Self { mut worker, llvm } = self;
        let mut llvm_args = Vec::new();
        if let Task::Run(Run { options, llvm_args: own, .. }) = &task {
            worker.asked_for = options.features.split(',').chain([&*options.cpu]).map(str::to_owned).collect();
            llvm_args.clone_from(own);
        }
        let is_watched = llvm_args.iter().any(|arg| ["-print-", "-time-"].iter().any(|start| arg.starts_with(start)));
        let may_split = llvm.args.is_empty() && !is_watched;
        llvm_args.extend(llvm.args);
        worker.observer = llvm.observer;
        worker.feed(&Request { task, llvm_args, may_split }.to_bytes());
        worker.next_input();
        worker
    }
}

/// A job under way: [write](Write) its input to it, then [`finish`](Self::finish). Dropping it ends the process.
///
/// Writes always succeed. If the worker has stopped, `finish` says why.
pub struct Worker {
    child: Child,
    log: Option<JoinHandle<Vec<u8>>>,
    /// The processor and the features that the job names.
    asked_for: Vec<String>,
    observer: Observer,
    /// The process dies with the thread that started it, so it must stay on that thread.
    not_send: PhantomData<*const ()>,
}

impl Worker {
    fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let mut stderr = child.stderr.take().expect("standard error is piped");
        let mut worker =
            Self { child, log: None, asked_for: Vec::new(), observer: Observer::default(), not_send: PhantomData };
        // Drained all the while, or a worker with much to print would block.
        worker.log = Some(thread::Builder::new().spawn(move || {
            let mut log = Vec::new();
            stderr.read_to_end(&mut log).ok();
            log
        })?);
        Ok(worker)
    }

    /// Sends more of the input.
    pub fn feed(&mut self, input: &[u8]) {
        if !input.is_empty() {
            self.send(input);
        }
    }

    /// Ends one input. What is written next is another module, which is linked into the first.
    pub fn next_input(&mut self) {
        self.send(&[]);
    }

    fn send(&mut self, frame: &[u8]) {
        if self.child.stdin.as_mut().is_some_and(|stdin| protocol::write_frame(stdin, frame).is_err()) {
            self.child.stdin = None;
        }
    }

    /// Ends the input, and waits for the result.
    pub fn finish(mut self) -> Result<Output, Error> {
        self.next_input();
        self.child.stdin = None;
        self.observer.tell(Progress::Reading);
        let lost = |cause: io::Error| Error::Failed(format!("lost the worker: {cause}"));
        let reply = read_reply(self.child.stdout.take().expect("standard output is piped"), &self.observer);
        self.observer.tell(Progress::Finished);
        let (reply, in_bitcode) = reply.map_err(lost)?;
        let status = self.child.wait().map_err(lost)?;
        let log = self.log.take().and_then(|log| log.join().ok()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log).into_owned();

        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
        let message = match reply.filter(|_| status.success()) {
            // LLVM goes on without a processor or a feature that it does not know, and only says so.
            Some((Signal::Done, _)) if self.asked_for.iter().any(|name| is_unknown(name, &log)) => {
                "it does not know a processor or a feature that was asked for".to_owned()
            }
            Some((Signal::Done, bytes)) => return Ok(Output { bytes, log }),
            Some((Signal::Missing, reason)) => return Err(Error::Missing(text(&reason))),
            Some((Signal::OtherTarget, reason)) => return Err(Error::OtherTarget(text(&reason))),
            Some((Signal::Unlinkable, reason)) => return Err(Error::Link(text(&reason))),
            Some((Signal::BadPipeline, reason)) => return Err(Error::BadPipeline(text(&reason))),
            Some((_, message)) => text(&message),
            None => format!("its process ended with no result ({status})"),
        };
        let message = format!("{message}\n{log}").trim_end().to_owned();
        Err(if in_bitcode && !was_stopped(status) { Error::BadBitcode(message) } else { Error::Failed(message) })
    }
}

/// The last signal and its payload.
type Reply = (Signal, Vec<u8>);

/// The reply, if one came; and whether the worker was in the middle of reading bitcode.
fn read_reply(mut stdout: impl Read, observer: &Observer) -> io::Result<(Option<Reply>, bool)> {
    let mut in_bitcode = false;
    loop {
        let mut bytes = Vec::new();
        stdout.by_ref().take(1).read_to_end(&mut bytes)?;
        match bytes.pop().and_then(Signal::from_byte) {
            Some(Signal::ReadingBitcode) => in_bitcode = true,
            Some(Signal::ReadBitcode) => in_bitcode = false,
            Some(Signal::Optimizing) => observer.tell(Progress::Optimizing),
            Some(Signal::Generating) => {
                let mut counts = [0; 2];
                stdout.read_exact(&mut counts)?;
                observer.tell(Progress::Generating { done: counts[0].into(), parts: counts[1].into() });
            }
            Some(last) => return stdout.read_to_end(&mut bytes).map(|_| (Some((last, bytes)), in_bitcode)),
            None => return Ok((None, in_bitcode)),
        }
    }
}

fn is_unknown(name: &str, log: &str) -> bool {
    log.contains(&format!("'{name}' is not a recognized"))
}

/// Whether the worker was ended from outside, which is no fault of its input.
fn was_stopped(status: ExitStatus) -> bool {
    matches!(status.signal(), Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP | libc::SIGXCPU))
}

impl Write for Worker {
    fn write(&mut self, input: &[u8]) -> io::Result<usize> {
        self.feed(input);
        Ok(input.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Neither does anything to a process that has been waited for.
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
