//! Pieces of IR as text, for messages and graphs.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;

use super::attrs::Setting;
use super::numbering::{LocalNumbers, ModuleNumbers};
use super::printer::Printer;
use crate::metadata::{DebugRecord, Md};
use crate::{AttrSet, Body, Func, Global, Inst, Module, Type, Value};

impl Display for Module {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::emit(self, |text| out.write_str(as_str(text)).map_err(io::Error::other)).map_err(|_| fmt::Error)
    }
}

fn as_str(text: &[u8]) -> &str {
    std::str::from_utf8(text).expect("IR text escapes every byte that is not ASCII")
}

fn show<'a>(
    mut printer: Printer<'a>,
    write: impl FnOnce(&mut Printer<'a>),
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    write(&mut printer);
    out.pad(as_str(&printer.out.0).trim_start())
}

impl Module {
    fn display(&self, write: impl Fn(&mut Printer<'_>)) -> impl Display {
        fmt::from_fn(move |out| show(Printer::new(self, &ModuleNumbers::default()), &write, out))
    }

    /// A type, such as `[4 x i32]`.
    pub fn display_type(&self, ty: Type) -> impl Display {
        self.display(move |printer| printer.ty(ty))
    }

    /// A constant or a global after its type, such as `i32 7`.
    pub fn display_constant(&self, constant: impl Into<Value>) -> impl Display {
        let constant = constant.into();
        self.display(move |printer| printer.typed(constant))
    }

    /// A global's name or number, such as `@main`.
    pub fn display_global(&self, global: impl Into<Global>) -> impl Display {
        let global = global.into();
        self.display(move |printer| printer.global(global))
    }

    /// The attributes of one position, such as `noundef align 8`.
    pub fn display_attrs(&self, set: AttrSet) -> impl Display {
        self.display(move |printer| printer.attrs(&printer.module[set], Setting::Inline))
    }

    /// What a metadata node holds, such as `!{i32 1, !4}`. Listed nodes are named by their ids.
    pub fn display_node(&self, md: Md) -> impl Display {
        self.display(move |printer| printer.node_definition(md))
    }

    /// An operand of `func` without its type, such as `%3`. To show many, keep a [`FunctionText`].
    pub fn display_value(&self, func: Func, value: impl Into<Value>) -> impl Display {
        let value = value.into();
        fmt::from_fn(move |out| self.function_text(func).value(value).fmt(out))
    }

    /// An instruction of `func`, such as `%3 = add i32 %1, %2`. To show many, keep a [`FunctionText`].
    pub fn display_inst(&self, func: Func, inst: Inst) -> impl Display {
        fmt::from_fn(move |out| self.function_text(func).inst(inst).fmt(out))
    }

    /// Numbers the unnamed values of a function, in time proportional to its size.
    pub fn function_text(&self, func: Func) -> FunctionText<'_> {
        self.text().function(func)
    }

    /// Shows parts of many functions, and numbers the unnamed globals only once.
    pub fn text(&self) -> ModuleText<'_> {
        ModuleText { module: self, numbers: Arc::default() }
    }
}

/// Shows parts of one module.
pub struct ModuleText<'a> {
    module: &'a Module,
    numbers: Arc<ModuleNumbers>,
}

impl<'a> ModuleText<'a> {
    /// A global's name or number, such as `@main`.
    pub fn global(&self, global: impl Into<Global>) -> impl Display {
        let global = global.into();
        fmt::from_fn(move |out| show(Printer::new(self.module, &self.numbers), |printer| printer.global(global), out))
    }

    /// Numbers the unnamed values of a function, in time proportional to its size.
    pub fn function(&self, func: Func) -> FunctionText<'a> {
        let (module, body) = (self.module, self.module[func].body.as_ref());
        FunctionText {
            module,
            func,
            body,
            variadic: module.signature_of(func).variadic,
            numbers: self.numbers.clone(),
            locals: body.map(LocalNumbers::of).unwrap_or_default(),
        }
    }
}

/// Shows parts of one function, with the names and numbers that its text gives them.
pub struct FunctionText<'a> {
    module: &'a Module,
    func: Func,
    body: Option<&'a Body>,
    variadic: bool,
    numbers: Arc<ModuleNumbers>,
    locals: LocalNumbers,
}

impl FunctionText<'_> {
    fn display(&self, write: impl Fn(&mut Printer<'_>)) -> impl Display {
        fmt::from_fn(move |out| {
            let (body, variadic, locals) = (self.body, self.variadic, Cow::Borrowed(&self.locals));
            show(Printer { body, variadic, locals, ..Printer::new(self.module, &self.numbers) }, &write, out)
        })
    }

    /// The line that declares the function, or that defines it up to its attachments.
    pub fn header(&self) -> impl Display {
        self.display(|printer| printer.function_header(self.func))
    }

    /// An operand without its type, such as `%3`. A declaration's arguments go by their positions.
    pub fn value(&self, value: impl Into<Value>) -> impl Display {
        let value = value.into();
        self.display(move |printer| match (printer.body, value) {
            (None, Value::Arg(index)) => printer.number_within("%", index, ""),
            _ => printer.value(value),
        })
    }

    /// An operand of the body after its type, such as `i32 %3`.
    pub fn typed_value(&self, value: impl Into<Value>) -> impl Display {
        let value = value.into();
        self.display(move |printer| printer.typed(value))
    }

    /// An instruction. Its function attributes are spelled out, and listed nodes are named by their ids.
    pub fn inst(&self, inst: Inst) -> impl Display {
        self.display(move |printer| printer.inst(inst))
    }

    /// A debug record.
    pub fn record(&self, record: DebugRecord) -> impl Display {
        self.display(move |printer| printer.record(&record))
    }
}
