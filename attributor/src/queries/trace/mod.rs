//! Which writes a read may see, and what they wrote.
//!
//! A search goes backwards from the read, along every live path, until a write is sure to have covered its bytes.
//! It goes into the calls that it meets, and from a function's entry on to all of its callers.
//!
//! A write is sure to hit only if its pointer has the same [base](Code::locate) as the read's, and the search never
//! passes the instruction that computes the base. So it stays within one instance of a slot or a block. Where it
//! cannot go on, it falls back on what [`Accesses`] says of all writes.

mod events;
mod search;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use events::Writers;
use rustc_hash::FxHashMap;
use search::{Held, Search};
use surmise_ir::{Func, Inst, Op, Type, Value};

use super::Code;
use crate::Cx;
use crate::attributes::{Accessed, Accesses, Accessor, Manner, Object};
use crate::lattice::Potential;

/// Answers questions about settled facts, so it is for use outside updates. It keeps an index of each object.
#[doc(alias = "AAIntraFnReachability")]
pub struct Tracer<'a> {
    cx: &'a Cx<'a>,
    objects: RefCell<FxHashMap<Object, Option<Rc<Writers>>>>,
}

/// Where the bytes of one read come from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// What may take a load's place: a constant, or a value that dominates it.
    pub value: Option<Value>,
    /// The writes that were met. Unless the list is complete, any other write of the same bytes may be seen too.
    pub writes: Vec<(Func, Inst)>,
    /// Whether no other write is seen.
    pub is_complete: bool,
    /// Whether the search ran into its limit.
    pub is_limited: bool,
}

impl<'a> Tracer<'a> {
    /// A tracer that has indexed nothing yet.
    pub fn new(cx: &'a Cx<'a>) -> Self {
        Self { cx, objects: RefCell::default() }
    }

    /// Every live access to an object, unless its address escapes.
    pub fn accessed(&self, object: Object) -> Option<Arc<Accessed>> {
        self.writers(object).map(|writers| Arc::clone(&writers.accessed))
    }

    fn writers(&self, object: Object) -> Option<Rc<Writers>> {
        let build = || Accesses::all(self.cx, object).map(|accessed| Rc::new(Writers::new(self.cx, object, accessed)));
        self.objects.borrow_mut().entry(object).or_insert_with(build).clone()
    }

    /// What a read sees.
    pub fn sources(&self, read: &Accessor) -> Sources {
        self.search(read).unwrap_or_default()
    }

    fn search(&self, read: &Accessor) -> Option<Sources> {
        let (code, size) = (self.cx.body(read.func)?, read.size.filter(|_| read.manner == Manner::Plain)?);
        let pointer = code.body.operands(read.inst)[read.operand as usize];
        let pointees = code.pointees(pointer);
        let targets = pointees.all()?.iter().map(|&(object, offset)| Some((self.writers(object)?, offset)));
        let ty: Option<Type> = matches!(code.body[read.inst].op, Op::Load(_)).then_some(code.body[read.inst].ty);
        let (held, sources) = Search::new(targets.collect::<Option<_>>()?, size, ty).run(&code, read.inst, pointer);
        let value = ty.and_then(|ty| match held {
            Held::Constant(Potential::None) => None,
            Held::Constant(constant) => constant.replacement(code.module, ty),
            Held::Local(value) => code.is_available(value, read.inst).then_some(value),
        });
        Some(Sources { value, ..sources })
    }
}

impl Code<'_> {
    fn is_available(&self, value: Value, user: Inst) -> bool {
        let Some(inst) = value.as_inst() else { return true };
        match (self.body[inst].op, self.body.operands(inst)) {
            (Op::Invoke(_), &[.., Value::Block(normal), _]) => {
                self.index.cfg.preds(normal).len() == 1
                    && self.index.dominators().dominates(normal, self.body.block_of(user))
            }
            (op, _) => !op.is_terminator() && self.index.precedes(self.body, inst, user),
        }
    }

    /// Whether all that a pointer may point to is `constant`, so that `!invariant.load` holds of a load through it.
    ///
    /// That a function only reads memory, and that nothing aliases it meanwhile, is not enough: the memory may
    /// change between calls.
    #[doc(alias = "AAInvariantLoadPointer")]
    pub fn is_invariant(&self, pointer: Value) -> bool {
        let is_constant = |object| matches!(object, Object::Var(var) if self.module[var].constant);
        self.pointees(pointer).all().is_some_and(|all| all.iter().all(|&(object, _)| is_constant(object)))
    }
}
