//! Safe handles on the globals, blocks, instructions and constants of a module.

use std::ffi::c_uint;
use std::{iter, ptr, slice};

use super::api::{Api, Handle};
use super::module::Module;

/// One of the C API's functions that take a handle and give another, or null.
pub(super) type Step = unsafe extern "C" fn(Handle) -> Handle;

/// The C API's numbers for linkages.
pub(super) mod linkage {
    use std::ffi::c_uint;

    pub const EXTERNAL: c_uint = 0;
    pub const AVAILABLE_EXTERNALLY: c_uint = 1;
    pub const APPENDING: c_uint = 7;
    pub const INTERNAL: c_uint = 8;
    pub const PRIVATE: c_uint = 9;
}

const CONSTANT_AS_METADATA: c_uint = 1;
const HIDDEN: c_uint = 1;
const FUNCTION_INDEX: c_uint = c_uint::MAX;

/// A value that has not been deleted.
#[derive(Clone, Copy)]
pub(super) struct Value {
    api: &'static Api,
    pub handle: Handle,
}

/// A function, variable or alias.
#[derive(Clone, Copy)]
pub(super) struct Global(pub Value);

/// A function.
#[derive(Clone, Copy)]
pub(super) struct Function(pub Global);

/// The handles of a linked list.
///
/// # Safety
/// `first` takes `owner`, and `next` takes what both give.
unsafe fn list(owner: Handle, first: Step, next: Step) -> impl Iterator<Item = Handle> {
    let some = |handle: Handle| (!handle.is_null()).then_some(handle);
    // SAFETY: the caller's promise.
    unsafe { iter::successors(some(first(owner)), move |&handle| some(next(handle))) }
}

/// # Safety
/// `get` gives null, or a string that lives long enough, and stores its length.
unsafe fn counted<'a, Length: Default + TryInto<usize>>(get: impl FnOnce(&mut Length) -> *const u8) -> &'a [u8] {
    let mut length = Length::default();
    let start = get(&mut length);
    // SAFETY: the caller's promise.
    if start.is_null() { &[] } else { unsafe { slice::from_raw_parts(start, length.try_into().unwrap_or(0)) } }
}

impl Module {
    fn globals(&self, first: Step, next: Step) -> impl Iterator<Item = Global> + use<> {
        let api = self.api;
        // SAFETY: the callers pass the two functions of one of a module's lists.
        unsafe { list(self.handle, first, next) }.map(move |handle| Global(Value { api, handle }))
    }

    pub fn functions(&self) -> impl Iterator<Item = Function> + use<> {
        self.globals(self.api.first_function, self.api.next_function).map(Function)
    }

    pub fn variables(&self) -> impl Iterator<Item = Global> + use<> {
        self.globals(self.api.first_variable, self.api.next_variable)
    }

    pub fn aliases(&self) -> impl Iterator<Item = Global> + use<> {
        self.globals(self.api.first_alias, self.api.next_alias)
    }

    /// Names each block whose address is taken. To print a mere number for one, LLVM goes through the whole module.
    pub fn name_jump_targets(&self) {
        let blocks = self.functions().flat_map(Function::blocks);
        let targets = blocks.filter(|block| block.users().any(Value::is_block_address) && block.name().is_empty());
        targets.for_each(|block| block.rename("target"));
    }

    pub fn has_ifuncs(&self) -> bool {
        // SAFETY: the handle is a module.
        !unsafe { (self.api.first_ifunc)(self.handle) }.is_null()
    }

    pub fn has_named_metadata(&self, name: &str) -> bool {
        // SAFETY: the handle is a module, and the name has that length.
        !unsafe { (self.api.named_metadata)(self.handle, name.as_ptr(), name.len()) }.is_null()
    }

    pub fn assembly(&self) -> &[u8] {
        // SAFETY: the handle is a module, which owns the text.
        unsafe { counted(|length| (self.api.module_assembly)(self.handle, length)) }
    }

    /// The value of a module flag that is a number.
    pub fn flag(&self, name: &str) -> Option<u64> {
        let (api, mut operand) = (self.api, ptr::null_mut());
        // SAFETY: a constant as metadata has one operand, and nothing else is asked for its operands.
        unsafe {
            let flag = (api.module_flag)(self.handle, name.as_ptr(), name.len());
            if flag.is_null() || (api.metadata_kind)(flag) != CONSTANT_AS_METADATA {
                return None;
            }
            (api.node_operands)((api.metadata_as_value)((api.module_context)(self.handle), flag), &mut operand);
            (!(api.as_integer)(operand).is_null()).then(|| (api.integer_value)(operand))
        }
    }
}

// SAFETY, for the three `impl`s below: each handle is a live value of the kind that its type or a check says.
impl Value {
    fn with(self, handle: Handle) -> Self {
        Self { handle, ..self }
    }

    /// Whether one of the `LLVMIsA` functions accepts it.
    fn is(self, test: Step) -> bool {
        !unsafe { test(self.handle) }.is_null()
    }

    fn name(self) -> Vec<u8> {
        unsafe { counted(|length| (self.api.name)(self.handle, length)) }.to_owned()
    }

    /// LLVM adds to a name that is taken.
    pub fn rename(self, name: &str) {
        unsafe { (self.api.set_name)(self.handle, name.as_ptr(), name.len()) }
    }

    pub fn as_global(self) -> Option<Global> {
        self.is(self.api.as_global_value).then_some(Global(self))
    }

    pub fn is_block_address(self) -> bool {
        self.is(self.api.as_block_address)
    }

    pub fn users(self) -> impl Iterator<Item = Self> {
        unsafe {
            list(self.handle, self.api.first_use, self.api.next_use).map(move |at| self.with((self.api.user)(at)))
        }
    }

    /// The function that has it, if it is an instruction.
    pub fn enclosing_function(self) -> Option<Handle> {
        let api = self.api;
        self.is(api.as_instruction).then(|| unsafe { (api.block_function)((api.instruction_block)(self.handle)) })
    }

    /// The text of the assembly that it calls, if it is such a call.
    pub fn called_assembly(self) -> Option<&'static [u8]> {
        let api = self.api;
        let is_call = self.is(api.as_call) || self.is(api.as_invoke) || self.is(api.as_call_branch);
        let callee = is_call.then(|| self.with(unsafe { (api.callee)(self.handle) }))?;
        callee.is(api.as_assembly).then(|| unsafe { counted(|length| (api.assembly_text)(callee.handle, length)) })
    }
}

impl Global {
    /// Its name, without the mark that keeps a name from being mangled.
    pub fn name(self) -> Vec<u8> {
        let name = self.0.name();
        name.strip_prefix(b"\x01").unwrap_or(&name).to_owned()
    }

    pub fn linkage(self) -> c_uint {
        unsafe { (self.0.api.linkage)(self.0.handle) }
    }

    pub fn set_linkage(self, linkage: c_uint) {
        unsafe { (self.0.api.set_linkage)(self.0.handle, linkage) }
    }

    pub fn hide(self) {
        unsafe { (self.0.api.set_visibility)(self.0.handle, HIDDEN) }
    }

    /// Whether this module's object will have its contents.
    pub fn is_emitted(self) -> bool {
        let is_declaration = unsafe { (self.0.api.is_declaration)(self.0.handle) } != 0;
        !is_declaration && self.linkage() != linkage::AVAILABLE_EXTERNALLY
    }

    pub fn comdat(self) -> Option<Handle> {
        let api = self.0.api;
        let comdat = self.0.is(api.as_global_object).then(|| unsafe { (api.comdat)(self.0.handle) });
        comdat.filter(|comdat| !comdat.is_null())
    }

    pub fn leave_comdat(self) {
        if self.comdat().is_some() {
            unsafe { (self.0.api.set_comdat)(self.0.handle, ptr::null_mut()) }
        }
    }

    pub fn is_alias(self) -> bool {
        self.0.is(self.0.api.as_alias)
    }

    /// Makes a variable a declaration.
    pub fn drop_initializer(self) {
        if self.0.is(self.0.api.as_variable) {
            unsafe { (self.0.api.set_initializer)(self.0.handle, ptr::null_mut()) };
            self.set_linkage(linkage::EXTERNAL);
        }
    }
}

impl Function {
    fn value(self) -> Value {
        self.0.0
    }

    /// Blocks are values, and the C API's two handles on one are equal.
    pub fn blocks(self) -> impl Iterator<Item = Value> {
        let function = self.value();
        unsafe { list(function.handle, function.api.first_block, function.api.next_block) }
            .map(move |block| function.with(block))
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        let (function, api) = (self.value(), self.value().api);
        let handles =
            self.blocks().flat_map(|block| unsafe { list(block.handle, api.first_instruction, api.next_instruction) });
        handles.map(move |handle| function.with(handle))
    }

    pub fn has_collector(self) -> bool {
        !unsafe { (self.value().api.collector)(self.value().handle) }.is_null()
    }

    /// The value of a string attribute.
    pub fn attribute(self, key: &str) -> Option<String> {
        let Value { api, handle } = self.value();
        let attribute = unsafe { (api.string_attribute)(handle, FUNCTION_INDEX, key.as_ptr(), key.len() as c_uint) };
        let text = || unsafe { counted(|length| (api.attribute_value)(attribute, length)) };
        (!attribute.is_null()).then(|| String::from_utf8_lossy(text()).into_owned())
    }
}
