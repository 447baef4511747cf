//! The numbers of unnamed values, blocks, globals and structs.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::{Block, Body, EntityRef, Func, Global, Module, Symbol, Type, TypeKind, Value};

/// The numbers within one body.
#[derive(Clone, Default)]
pub(super) struct LocalNumbers {
    args: Vec<u32>,
    insts: Vec<u32>,
    blocks: Vec<u32>,
}

impl LocalNumbers {
    const NONE: u32 = u32::MAX;

    pub(super) fn of(body: &Body) -> Self {
        let mut numbers = Self::default();
        numbers.fill(body);
        numbers
    }

    /// Numbers another body, in the same memory.
    pub(super) fn fill(&mut self, body: &Body) {
        let sizes = [body.arg_types().len(), body.inst_capacity(), body.block_capacity()];
        for (table, size) in [&mut self.args, &mut self.insts, &mut self.blocks].into_iter().zip(sizes) {
            table.clear();
            table.resize(size, Self::NONE);
        }
        let mut next = 0;
        let mut number = |value: Value, place: &mut u32| {
            if body.name(value).is_empty() {
                *place = next;
                next += 1;
            }
        };
        for (index, place) in (0..).zip(&mut self.args) {
            number(Value::Arg(index), place);
        }
        for block in body.blocks() {
            number(block.into(), &mut self.blocks[block.index()]);
            for inst in body.block_insts(block).filter(|&inst| body[inst].ty != Type::VOID) {
                number(inst.into(), &mut self.insts[inst.index()]);
            }
        }
    }

    /// The number of a value that has no name and stands in the body.
    #[inline]
    pub(super) fn get(&self, value: Value) -> Option<u32> {
        let number = match value {
            Value::Inst(inst) => self.insts.get(inst.index()),
            Value::Block(block) => self.blocks.get(block.index()),
            Value::Arg(index) => self.args.get(index as usize),
            _ => None,
        };
        number.copied().filter(|&number| number != Self::NONE)
    }
}

/// The numbers across a module. Each table is made when it is first needed, which for most modules is never.
#[derive(Default)]
pub(super) struct ModuleNumbers {
    globals: OnceLock<FxHashMap<Global, u32>>,
    structs: OnceLock<FxHashMap<Type, u32>>,
    bodies: OnceLock<Vec<OnceLock<LocalNumbers>>>,
}

impl ModuleNumbers {
    pub(super) fn global(&self, module: &Module, global: Global) -> Option<u32> {
        let unnamed = || in_text_order(module).filter(|&global| module[global].name() == Symbol::EMPTY);
        self.globals.get_or_init(|| unnamed().zip(0..).collect()).get(&global).copied()
    }

    pub(super) fn structure(&self, module: &Module, ty: Type) -> Option<u32> {
        let unnamed = || module.structs.iter().copied().filter(|&ty| is_unnamed_struct(module, ty));
        self.structs.get_or_init(|| unnamed().zip(0..).collect()).get(&ty).copied()
    }

    /// The number of a block, as a `blockaddress` anywhere in the module names it.
    pub(super) fn block(&self, module: &Module, func: Func, block: Block) -> Option<u32> {
        let bodies = self.bodies.get_or_init(|| vec![OnceLock::new(); module.functions.len()]);
        let body = module[func].body.as_ref()?;
        bodies[func.index()].get_or_init(|| LocalNumbers::of(body)).get(block.into())
    }
}

pub(super) fn is_unnamed_struct(module: &Module, ty: Type) -> bool {
    matches!(&module[ty], TypeKind::Named(named) if named.name == Symbol::EMPTY)
}

/// The variables, aliases, ifuncs and functions.
pub(super) fn in_text_order(module: &Module) -> impl Iterator<Item = Global> + '_ {
    let aliases = move |ifuncs: bool| {
        let wanted = module.aliases.iter().filter(move |(_, data)| data.is_ifunc == ifuncs && !data.header.removed);
        wanted.map(|(alias, _)| Global::Alias(alias))
    };
    module.vars().map(Global::Var).chain(aliases(false)).chain(aliases(true)).chain(module.funcs().map(Global::Func))
}
