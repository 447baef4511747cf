//! The one way to change a function's signature: parameters are replaced or removed, and the result is dropped.
//!
//! The function keeps its id, name and blocks, and each call its id, so a `blockaddress` and a bundle stay right.

mod attrs;
mod metadata;

use std::collections::BTreeMap;

use surmise_attributor::Cx;
use surmise_attributor::attributes::Rewritable;
use surmise_attributor::cache::Site;
use surmise_ir::metadata::MdKind;
use surmise_ir::{Body, Flags, Func, Inst, Module, Op, Type, Value};

use super::Session;

/// What takes the place of one parameter.
///
/// The body may reach no memory of its callers that it did not reach before, but through the new parameters.
pub trait Replacement: Send + Sync {
    /// The types of the new parameters.
    fn types(&self) -> Vec<Type>;

    /// The new operands of a call that passed `old`. Instructions that they need go before `call`.
    fn pass(&self, module: &Module, caller: &mut Body, call: Inst, old: Value) -> Vec<Value>;

    /// What stands for the parameter `old` in the body. Instructions that it needs go at the top of the entry block.
    fn receive(&self, module: &Module, callee: &mut Body, old: Value, new: &[Value]) -> Value;
}

enum Fate {
    Kept,
    Removed,
    Replaced(Box<dyn Replacement>),
}

/// A change to one function and all of its calls, for [`Session::change_signatures`].
///
/// ```
/// use surmise_ipo::{Context, Session, SignatureChange};
///
/// let mut module = surmise_ir::read(b"
///     define internal i8 @second(i8 %a, i8 %b) { ret i8 %b }
///     define i8 @main() { %r = call i8 @second(i8 1, i8 2) ret i8 %r }")?;
/// let (second, mut cx) = (module.func("second").unwrap(), Context::default());
/// let mut session = Session::new(&mut module, &mut cx, &Default::default());
/// let mut change = session.ask(|solver| solver.ask(|cx| SignatureChange::new(cx, second)))?.unwrap();
/// change.remove_param(0);
/// session.change_signatures(&[change]);
/// assert!(session.module.to_string().contains("call i8 @second(i8 2)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SignatureChange {
    pub(super) func: Func,
    sites: Vec<Site>,
    params: Vec<Fate>,
    drops_result: bool,
}

impl SignatureChange {
    /// A change that so far keeps everything, if the function is [`Rewritable`].
    pub fn new(cx: &Cx<'_>, func: Func) -> Option<Self> {
        cx.get::<Rewritable>(func).then(|| Self {
            func,
            sites: cx.symbols().sites(func).to_vec(),
            params: cx.module.signature_of(func).params.iter().map(|_| Fate::Kept).collect(),
            drops_result: false,
        })
    }

    /// Takes out a parameter. Its uses become poison.
    pub fn remove_param(&mut self, index: u32) {
        self.params[index as usize] = Fate::Removed;
    }

    /// Puts any number of parameters in the place of one.
    pub fn replace_param(&mut self, index: u32, replacement: impl Replacement + 'static) {
        self.params[index as usize] = Fate::Replaced(Box::new(replacement));
    }

    /// Makes the function return `void`. Uses of its result become poison.
    pub fn drop_result(&mut self) {
        self.drops_result = true;
    }

    fn describe(&self) -> String {
        let params = self.params.iter().enumerate().filter_map(|(index, fate)| match fate {
            Fate::Kept => None,
            Fate::Removed => Some(format!("argument {index} is removed")),
            Fate::Replaced(new) => Some(format!("argument {index} becomes {} others", new.types().len())),
        });
        params.chain(self.drops_result.then(|| "the result is removed".to_owned())).collect::<Vec<_>>().join(", ")
    }

    /// The functions whose bodies it edits. One may repeat.
    pub fn bodies(&self) -> impl Iterator<Item = Func> {
        self.sites.iter().map(|site| site.caller).chain([self.func])
    }
}

/// A change, with the signature that it leads to.
struct Shape<'a> {
    change: &'a SignatureChange,
    ty: Type,
    /// The new place of each parameter that is kept.
    places: Vec<Option<u32>>,
    gains_pointers: bool,
}

impl<'a> Shape<'a> {
    fn new(module: &Module, change: &'a SignatureChange) -> Self {
        let old = module.signature_of(change.func);
        let (mut types, mut places, mut gains_pointers) = (Vec::new(), Vec::new(), false);
        for (fate, &ty) in change.params.iter().zip(&old.params) {
            places.push(matches!(fate, Fate::Kept).then_some(types.len() as u32));
            match fate {
                Fate::Kept => types.push(ty),
                Fate::Removed => {}
                Fate::Replaced(replacement) => {
                    gains_pointers |= replacement.types().iter().any(|&ty| module.is_ptr_like(ty));
                    types.extend(replacement.types());
                }
            }
        }
        let ty = module.function_type(if change.drops_result { Type::VOID } else { old.ret }, &types);
        Self { change, ty, places, gains_pointers }
    }

    fn edit_callee(&self, module: &Module, body: &mut Body) {
        let (mut kept, mut received) = (Vec::new(), vec![None; self.places.len()]);
        for (index, fate) in (0..).zip(&self.change.params) {
            match fate {
                Fate::Kept => kept.push(index),
                Fate::Removed => {}
                Fate::Replaced(replacement) => {
                    let first = body.arg_types().len() as u32;
                    let new: Vec<_> = replacement.types().into_iter().map(|ty| body.push_arg(ty)).collect();
                    kept.extend(first..first + new.len() as u32);
                    received[index as usize] = Some(replacement.receive(module, body, Value::Arg(index), &new));
                }
            }
        }
        if received.iter().any(Option::is_some) {
            body.map_values(|value| match value {
                Value::Arg(index) => received.get(index as usize).copied().flatten().unwrap_or(value),
                _ => value,
            });
        }
        if kept.len() != self.places.len() || self.places.contains(&None) {
            body.select_args(module, &kept);
        }
        if self.change.drops_result {
            let ends = body.blocks().map(|block| body.terminator(block));
            let returns: Vec<_> = ends.filter(|&end| matches!(body[end].op, Op::Ret)).collect();
            returns.into_iter().for_each(|ret| body.set_operands(ret, &[]));
        }
    }

    fn edit_call(&self, module: &Module, body: &mut Body, inst: Inst) {
        let (old, mut operands) = (body.operands(inst).to_vec(), Vec::new());
        for (fate, &operand) in self.change.params.iter().zip(&old) {
            match fate {
                Fate::Kept => operands.push(operand),
                Fate::Removed => {}
                Fate::Replaced(replacement) => operands.extend(replacement.pass(module, body, inst, operand)),
            }
        }
        operands.extend(&old[self.places.len()..]);
        body.set_operands(inst, &operands);
        let call = body[inst].op.call_mut().expect("a site is a call");
        (call.ty, call.attrs) = (self.ty, self.attrs(module, call.attrs));
        if self.change.drops_result {
            (body[inst].ty, body[inst].flags) = (Type::VOID, Flags::empty());
            if !body.name(inst).is_empty() {
                body.set_name(inst, "");
            }
            body.metadata.retain_attachments(inst, |kind, _| !ABOUT_RESULT.contains(&kind));
        }
    }
}

const ABOUT_RESULT: [MdKind; 8] = [
    MdKind::RANGE,
    MdKind::FPMATH,
    MdKind::NONNULL,
    MdKind::NOUNDEF,
    MdKind::ALIGN,
    MdKind::DEREFERENCEABLE,
    MdKind::DEREFERENCEABLE_OR_NULL,
    MdKind::NOFREE,
];

/// What changes within one body.
#[derive(Default)]
struct Work<'a> {
    own: Option<&'a Shape<'a>>,
    calls: Vec<(Inst, &'a Shape<'a>)>,
}

impl Work<'_> {
    fn run(self, module: &Module, body: &mut Body) {
        let dropped = self.calls.iter().filter(|(_, shape)| shape.change.drops_result);
        let poisons: BTreeMap<_, _> = dropped.map(|&(call, _)| (call, module.poison(body[call].ty))).collect();
        if !poisons.is_empty() {
            body.map_values(|value| value.as_inst().and_then(|inst| poisons.get(&inst).copied()).unwrap_or(value));
        }
        // The body's own parameters come first, so that its calls see what stands for them.
        self.own.inspect(|shape| shape.edit_callee(module, body));
        self.calls.into_iter().for_each(|(call, shape)| shape.edit_call(module, body, call));
    }
}

impl Session<'_> {
    /// Makes these changes, at most one for each function. No call of those functions may have come or gone since
    /// the changes were made.
    pub fn change_signatures(&mut self, changes: &[SignatureChange]) {
        let shapes: Vec<_> = changes.iter().map(|change| Shape::new(self.module, change)).collect();
        let mut work = BTreeMap::<Func, Work<'_>>::new();
        for shape in &shapes {
            self.cx.remarks.passed(self.module, shape.change.func, "NewSignature", || shape.change.describe());
            let earlier = work.entry(shape.change.func).or_default().own.replace(shape);
            assert!(earlier.is_none(), "a signature has one rewriter");
            shape
                .change
                .sites
                .iter()
                .for_each(|site| work.entry(site.caller).or_default().calls.push((site.inst, shape)));
        }
        for (func, ()) in self.edit_bodies(work, |module, _, body, work| work.run(module, body)) {
            self.indexes.forget(func);
        }
        for shape in &shapes {
            let func = shape.change.func;
            self.module[func].attrs = shape.attrs(self.module, self.module[func].attrs);
            self.module[func].header.value_type = shape.ty;
            shape.edit_metadata(self.module);
        }
        self.count("signatures changed", changes.len());
    }
}
