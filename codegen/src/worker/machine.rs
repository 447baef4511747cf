//! LLVM's back end for one target.

use std::ffi::c_uint;
use std::num::NonZero;
use std::os::fd::AsFd;
use std::{io, ptr, thread};

use super::api::{Api, Handle, c_string, string};
use super::module::Module;
use super::processor::Processor;
use super::split::{self, Plan};
use super::{Failure, Reply, discard_output, init_array, send_output_to};
use crate::protocol::Signal;
use crate::{Compile, Emit, Level, RelocationModel, TargetConfig};

const DEFAULT_CODE_MODEL: c_uint = 0;
/// The module flag numbers the code models from 0, and the C API from here.
const FIRST_CODE_MODEL: c_uint = 2;
const CODE_MODELS: u64 = 5;

pub(super) struct Machine<'a> {
    api: &'static Api,
    pub handle: Handle,
    options: &'a Compile,
    pub triple: String,
}

/// The triple of the options, else the module's, else the host's.
pub(super) fn choose_triple(api: &Api, options: &Compile, module_triple: &str) -> String {
    // SAFETY: both give C strings.
    unsafe {
        match [options.triple.as_str(), module_triple].into_iter().find(|triple| !triple.is_empty()) {
            Some(triple) => string((api.normalize_triple)(c_string(triple).as_ptr())),
            None => string((api.host_triple)()),
        }
    }
}

impl<'a> Machine<'a> {
    /// `code_model` is the module's flag.
    pub fn new(
        api: &'static Api,
        options: &'a Compile,
        triple: String,
        processor: &Processor,
        code_model: Option<u64>,
    ) -> Result<Self, String> {
        api.register_back_ends();
        let code_model = code_model
            .filter(|&flag| flag < CODE_MODELS)
            .map_or(DEFAULT_CODE_MODEL, |flag| FIRST_CODE_MODEL + flag as c_uint);
        let effort = match options.level {
            Level::O0 => 0,
            Level::O1 => 1,
            Level::O2 | Level::Os | Level::Oz => 2,
            Level::O3 => 3,
        };
        let relocation = match options.relocation_model {
            RelocationModel::Static => 1,
            RelocationModel::Pic => 2,
            RelocationModel::DynamicNoPic => 3,
            RelocationModel::Ropi => 4,
            RelocationModel::Rwpi => 5,
            RelocationModel::RopiRwpi => 6,
        };
        // SAFETY: every string outlives its call, and the target is used only if it was found.
        unsafe {
            let [name, cpu, features] = [&triple, &processor.name, &processor.features].map(|text| c_string(text));
            let (mut target, mut message) = (ptr::null_mut(), ptr::null());
            if (api.find_target)(name.as_ptr(), &mut target, &mut message) != 0 {
                return Err(string(message));
            }
            let (name, cpu, features) = (name.as_ptr(), cpu.as_ptr(), features.as_ptr());
            let handle = (api.create_machine)(target, name, cpu, features, effort, relocation, code_model);
            if handle.is_null() {
                return Err(format!("there is no code generator for {triple}"));
            }
            (api.set_verbose_assembly)(handle, (options.emit == Emit::Assembly).into());
            Ok(Self { api, handle, options, triple })
        }
    }

    pub fn data_layout(&self) -> String {
        // SAFETY: the handle is a target machine.
        unsafe { string((self.api.layout_text)((self.api.machine_layout)(self.handle))) }
    }

    /// Makes assembly or an object, in parts if that is allowed and pays.
    pub fn generate(&self, module: &Module, may_split: bool, reply: &Reply) -> Result<&'static [u8], Failure> {
        let is_elf_system =
            ["-linux", "bsd", "-elf", "-fuchsia", "-illumos", "-solaris"].iter().any(|name| self.triple.contains(name));
        if is_elf_system {
            init_array::lower(module);
        }
        if let Some(pass) = &self.options.stop_after {
            self.stop_after(pass, module)?;
        }
        let may_split = may_split && self.options.stop_after.is_none();
        let can_merge = is_elf_system && self.options.emit == Emit::Object && self.is_little_endian_64();
        let can_split = may_split && TargetConfig::of(&self.triple).parallel_levels.contains(&self.options.level);
        if let Some(plan) = (can_merge && can_split).then(|| Plan::new(module)).flatten() {
            let threads = self.options.threads.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
            return Ok(split::generate(module, self, &plan, threads, reply)?.leak());
        }
        reply.tell_parts(0, 1);
        Ok(self.emit(module)?)
    }

    /// LLVM knows the names of many passes only once it has made them, so the back end first runs on nothing.
    fn stop_after(&self, pass: &str, module: &Module) -> Result<(), Failure> {
        let empty = module.empty_sibling()?;
        self.adopt(&empty)?;
        let log = io::stderr().as_fd().try_clone_to_owned()?;
        discard_output()?;
        let warmed = self.emit(&empty);
        send_output_to(&log)?;
        self.api.set_options(&[format!("-stop-after={pass}")]);
        Ok(warmed.map(drop)?)
    }

    fn is_little_endian_64(&self) -> bool {
        let layout = self.data_layout();
        layout.starts_with("e-m:e-") && !layout.contains("-p:32")
    }

    /// Gives the module this target's triple and data layout.
    pub fn adopt(&self, module: &Module) -> Result<(), Failure> {
        let (stated, needed) = (module.data_layout(), self.data_layout());
        // Sizes and offsets that were worked out for one target are wrong for another.
        if !stated.is_empty() && !module.triple().is_empty() && stated != needed {
            let reason = format!("its data layout is \"{stated}\", but {} has \"{needed}\"", self.triple);
            return Err(Failure(Signal::OtherTarget, reason));
        }
        // SAFETY: the handle is a module, and LLVM copies the strings.
        unsafe {
            (self.api.set_triple)(module.handle, c_string(&self.triple).as_ptr());
            (self.api.set_data_layout)(module.handle, c_string(&needed).as_ptr());
        }
        Ok(())
    }

    pub fn emit(&self, module: &Module) -> Result<&'static [u8], String> {
        let kind = match self.options.emit {
            Emit::Assembly => 0,
            Emit::Object => 1,
        };
        let (mut message, mut buffer) = (ptr::null(), ptr::null_mut());
        // SAFETY: the module is verified and has this machine's data layout; the buffer is read only on success.
        unsafe {
            if (self.api.emit)(self.handle, module.handle, kind, &mut message, &mut buffer) != 0 {
                return Err(string(message));
            }
            module.check_diagnostics().map(|()| self.api.buffer_bytes(buffer))
        }
    }
}
