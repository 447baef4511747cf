//! LLVM's back end for one target.

use std::ffi::c_uint;
use std::ptr;

use super::api::{Api, Handle, c_string, string};
use super::init_array;
use super::module::Module;
use crate::{Compile, Emit, Level, RelocationModel};

const DEFAULT_CODE_MODEL: c_uint = 0;

pub(super) struct Machine<'a> {
    api: &'static Api,
    pub handle: Handle,
    options: &'a Compile,
    pub triple: String,
}

impl<'a> Machine<'a> {
    /// A machine for the triple of the options, else the module's, else the host's.
    pub fn new(api: &'static Api, options: &'a Compile, module_triple: &str) -> Result<Self, String> {
        api.register_back_ends();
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
            let triple = match [options.triple.as_str(), module_triple].into_iter().find(|triple| !triple.is_empty()) {
                Some(triple) => string((api.normalize_triple)(c_string(triple).as_ptr())),
                None => string((api.host_triple)()),
            };
            let (cpu, features) = match options.cpu.as_str() {
                "native" => (string((api.host_cpu)()), string((api.host_features)()) + "," + &options.features),
                cpu => (cpu.to_owned(), options.features.clone()),
            };
            let [name, cpu, features] = [&triple, &cpu, features.trim_matches(',')].map(c_string);
            let (mut target, mut message) = (ptr::null_mut(), ptr::null());
            if (api.find_target)(name.as_ptr(), &mut target, &mut message) != 0 {
                return Err(string(message));
            }
            let (name, cpu, features) = (name.as_ptr(), cpu.as_ptr(), features.as_ptr());
            let handle = (api.create_machine)(target, name, cpu, features, effort, relocation, DEFAULT_CODE_MODEL);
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

    pub fn generate(&self, module: &Module) -> Result<&'static [u8], String> {
        init_array::lower(module, &self.triple);
        self.emit(module)
    }

    /// Gives the module this target's triple and data layout.
    pub fn adopt(&self, module: &Module) -> Result<(), String> {
        let (stated, needed) = (module.data_layout(), self.data_layout());
        // Sizes and offsets that were worked out for one target are wrong for another.
        if !stated.is_empty() && !module.triple().is_empty() && stated != needed {
            return Err(format!("the module's data layout is \"{stated}\", but {} has \"{needed}\"", self.triple));
        }
        // SAFETY: the handle is a module, and LLVM copies the strings.
        unsafe {
            (self.api.set_triple)(module.handle, c_string(&self.triple).as_ptr());
            (self.api.set_data_layout)(module.handle, c_string(&needed).as_ptr());
        }
        Ok(())
    }

    fn emit(&self, module: &Module) -> Result<&'static [u8], String> {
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
