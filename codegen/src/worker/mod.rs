//! The worker process: the only code that touches libLLVM, and the only `unsafe`.
//!
//! A worker does one job and exits, so nothing that LLVM allocates is ever freed, and every handle stays valid.

mod api;
mod init_array;
mod machine;
mod module;

use std::env;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use self::api::Api;
use self::machine::Machine;
use self::module::Module;
use crate::protocol::{MARKER, Request, Signal, Task};
use crate::{Job, is_bitcode};

static CAN_BE_WORKER: AtomicBool = AtomicBool::new(false);

/// Lets this program be its own LLVM worker. Call it at the start of `main`, before printing anything.
///
/// In a process that was started as a worker it does the job and exits. In any other it returns at once.
pub fn worker_main() {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|first| first != MARKER) {
        CAN_BE_WORKER.store(true, Ordering::Relaxed);
        return;
    }
    let served = Request::from_args(args).ok_or(io::Error::other("bad request")).and_then(|request| {
        serve(&request)?;
        if request.llvm_args.is_empty() {
            // Only options such as `-time-passes` leave work for LLVM's static destructors, which are slow.
            // SAFETY: ends the process; the reply is unbuffered.
            unsafe { libc::_exit(0) }
        }
        Ok(())
    });
    if let Err(error) = &served {
        writeln!(io::stderr(), "LLVM worker: {error}").ok();
    }
    std::process::exit(served.is_err().into());
}

/// This program, if it can be a worker.
pub(crate) fn own_program() -> Option<PathBuf> {
    env::current_exe().ok().filter(|_| CAN_BE_WORKER.load(Ordering::Relaxed))
}

fn serve(request: &Request) -> io::Result<()> {
    // SAFETY: asks only that this process be killed when its client dies.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
    }
    let mut reply = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    // What LLVM prints on standard output must not mix with the reply.
    // SAFETY: both descriptors stay open, so nothing that refers to them dangles.
    if unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let outcome = match Api::load(request.library.as_deref()) {
        Ok(api) => perform(api, request, &mut reply).map_err(|message| (Signal::Failed, message)),
        Err(reason) => Err((Signal::Missing, reason)),
    };
    let (signal, payload) = match &outcome {
        Ok(output) => (Signal::Done, *output),
        Err((signal, message)) => (*signal, message.as_bytes()),
    };
    reply.write_all(&[signal as u8])?;
    reply.write_all(payload)
}

fn perform(api: &'static Api, request: &Request, reply: &mut File) -> Result<&'static [u8], String> {
    api.set_options(&request.llvm_args);
    let job = match &request.task {
        Task::Convert(job) => job,
        Task::Describe(options) => {
            let machine = Machine::new(api, options, "")?;
            return Ok(format!("{}\n{}", machine.triple, machine.data_layout()).leak().as_bytes());
        }
    };
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).map_err(|error| error.to_string())?;
    let mut send = |signal: Signal| reply.write_all(&[signal as u8]).map_err(|error| error.to_string());
    if is_bitcode(&input) {
        send(Signal::ReadingBitcode)?;
    }
    let module = Module::parse(api, input)?;
    if *job != Job::Disassemble {
        module.verify()?;
        send(Signal::ReadBitcode)?;
    }
    match job {
        Job::Disassemble => Ok(module.to_text()),
        Job::Assemble => Ok(module.to_bitcode()),
        Job::Compile(options) => Machine::new(api, options, &module.triple())?.compile(&module),
    }
}
