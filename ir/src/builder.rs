//! Making IR from Rust.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashSet;

use crate::metadata::{Md, MdKind};
use crate::typing::ensure;
use crate::{
    Access, Align, BinaryOp, Block, Body, Call, CastOp, Flags, FloatPredicate, Func, Function, Header, Inst,
    IntPredicate, Linkage, Module, Op, Ordering, RmwOp, Symbol, Type, TypeError, TypeKind, UnnamedAddr, Value, Var,
    Variable,
};

/// A new instruction's result, or the typing rule that its operands break. After an error nothing has been added.
pub type Built = Result<Value, TypeError>;

/// A cursor in a module that adds globals, blocks and instructions.
///
/// It works out result types and alignments, and dereferences to its [`Module`] for types and constants.
/// A method that adds an instruction panics until the builder has a position.
///
/// ```
/// use surmise_ir::{BinaryOp, Builder, Flags, IntPredicate, Module, Type, Value};
///
/// let mut module = Module::new();
/// let mut b = Builder::new(&mut module);
/// b.define_function("distance", b.function_type(Type::I32, &[Type::I32, Type::I32]));
/// let (x, y) = (b.named(Value::Arg(0), "x"), b.named(Value::Arg(1), "y"));
/// let (flip, done) = (b.append_block("flip"), b.append_block("done"));
///
/// let entry = b.block();
/// let up = b.binary(BinaryOp::Sub, Flags::NSW, y, x)?;
/// let ordered = b.icmp(IntPredicate::Sle, x, y)?;
/// b.cond_br(ordered, done, flip)?;
///
/// b.position_at_end(flip);
/// let down = b.sub(b.int(Type::I32, 0), up)?;
/// b.br(done);
///
/// b.position_at_end(done);
/// let result = b.phi(Type::I32, &[(up, entry), (down, flip)])?;
/// b.ret(result)?;
///
/// println!("{module}");
/// assert!(module.to_string().contains("%3 = phi i32 [ %0, %entry ], [ %2, %flip ]"));
/// # Ok::<(), surmise_ir::TypeError>(())
/// ```
pub struct Builder<'m> {
    module: &'m mut Module,
    func: Option<Func>,
    position: Option<Position>,
    location: Option<Md>,
    /// The names in the current function, gathered when the first one is asked for.
    names: Option<FxHashSet<Vec<u8>>>,
}

#[derive(Clone, Copy)]
enum Position {
    End(Block),
    Before(Inst),
}

impl Deref for Builder<'_> {
    type Target = Module;
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

/// Globals. A name that is taken gets a numeric suffix.
impl<'m> Builder<'m> {
    /// A builder with no position yet.
    pub fn new(module: &'m mut Module) -> Self {
        Self { module, func: None, position: None, location: None, names: None }
    }

    /// Declares a function of the function type `ty`. One of that name and type that is already there is reused.
    pub fn declare_function(&mut self, name: &str, ty: Type) -> Func {
        let existing = self.module.func(name).filter(|&func| self[func].header.value_type == ty);
        existing.unwrap_or_else(|| self.new_function(name, ty))
    }

    /// Defines a function of the function type `ty`, and moves to the end of its block `entry`.
    /// A declaration of that name and type becomes the definition.
    pub fn define_function(&mut self, name: &str, ty: Type) -> Func {
        let mut func = self.declare_function(name, ty);
        if self[func].body.is_some() {
            func = self.new_function(name, ty);
        }
        self[func].body = Some(Body::new(&self.signature(ty).params));
        self.enter(func);
        let entry = self.append_block("entry");
        self.position_at_end(entry);
        func
    }

    /// Declares a variable that another module defines.
    pub fn declare_variable(&mut self, name: &str, ty: Type) -> Var {
        let mut header = self.header(name, ty, self.data_layout.globals_address_space());
        header.align = Some(self.data_layout.abi_align(self, ty));
        self.add_variable(Variable::new(header, None))
    }

    /// Defines a mutable variable.
    pub fn define_variable(&mut self, name: &str, linkage: Linkage, initializer: Value) -> Var {
        let var = self.declare_variable(name, self.constant_type(initializer));
        (self[var].header.linkage, self[var].initializer) = (linkage, Some(initializer));
        var
    }

    /// Defines a private constant whose address does not matter, such as a string from [`Pool::bytes`](crate::Pool::bytes).
    pub fn define_constant(&mut self, name: &str, value: Value) -> Var {
        let var = self.define_variable(name, Linkage::Private, value);
        (self[var].header.unnamed_addr, self[var].constant) = (Some(UnnamedAddr::Global), true);
        var
    }

    fn new_function(&mut self, name: &str, ty: Type) -> Func {
        let header = self.header(name, ty, self.data_layout.program_address_space());
        self.add_function(Function::new(header))
    }

    fn header(&self, name: &str, ty: Type, space: u32) -> Header {
        Header { address_type: self.ptr_type(space), ..Header::new(self.symbol(name), ty) }
    }
}

/// The cursor.
impl Builder<'_> {
    /// Turns to a defined function, with no position in it and no debug location.
    pub fn enter(&mut self, func: Func) {
        (self.func, self.position, self.location, self.names) = (Some(func), None, None, None);
    }

    /// The body of the current function.
    pub fn body(&self) -> &Body {
        self[self.current()].body.as_ref().expect("a builder enters only defined functions")
    }

    /// The body of the current function, for edits that the builder does not offer.
    pub fn body_mut(&mut self) -> &mut Body {
        let func = self.current();
        self[func].body.as_mut().expect("a builder enters only defined functions")
    }

    /// Adds an empty block at the end of the current function. The position stays.
    pub fn append_block(&mut self, name: &str) -> Block {
        let block = self.body_mut().append_block();
        self.named(block, name)
    }

    /// Makes instructions go at the end of a block of the current function.
    pub fn position_at_end(&mut self, block: Block) {
        self.position = Some(Position::End(block));
    }

    /// Makes instructions go before one of the current function, with its debug location.
    pub fn position_before(&mut self, inst: Inst) {
        self.position = Some(Position::Before(inst));
        self.location = self.body().metadata.location(inst);
    }

    /// The block that instructions go into.
    pub fn block(&self) -> Block {
        match self.position.expect("the builder has a position") {
            Position::End(block) => block,
            Position::Before(inst) => self.body().block_of(inst),
        }
    }

    /// Sets the `!dbg` of the instructions to come.
    pub fn set_location(&mut self, location: Option<Md>) {
        self.location = location;
    }

    /// Names an argument, block or result, and hands it back. A name that is taken gets a numeric suffix.
    pub fn named<V: Into<Value> + Copy>(&mut self, value: V, name: &str) -> V {
        if name.is_empty() || self.ty_of(value.into()) == Type::VOID {
            return value;
        }
        let mut names = self.names.take().unwrap_or_else(|| {
            let body = self.body();
            let args = (0..body.arg_types().len() as u32).map(Value::Arg);
            let values = args.chain(body.blocks().map(Value::Block)).chain(body.insts().map(Value::Inst));
            values.map(|value| body.name(value).to_vec()).collect()
        });
        let mut unique = name.as_bytes().to_vec();
        // Suffixes start from the set's size, so that many copies of one name do not retry each other's.
        for suffix in names.len().. {
            if !names.contains(&unique) {
                break;
            }
            unique = format!("{name}.{suffix}").into_bytes();
        }
        self.body_mut().set_name(value, &unique);
        names.insert(unique);
        self.names = Some(names);
        value
    }

    /// Adds any instruction, unchecked.
    pub fn insert(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Inst {
        let (position, location) = (self.position.expect("the builder has a position"), self.location);
        let body = self.body_mut();
        let inst = body.make_inst(op, flags, ty, operands);
        match position {
            Position::End(block) => body.append_inst(inst, block),
            Position::Before(next) => body.insert_inst_before(inst, next),
        }
        if let Some(location) = location {
            body.metadata.set_attachment(inst, MdKind::DBG, location);
        }
        inst
    }

    /// Adds any instruction whose type follows from its operands.
    pub fn build(&mut self, op: Op, flags: Flags, operands: &[Value]) -> Built {
        let ty = self.result_type(self.body(), &op, operands)?.ok_or(TypeError("the operation needs a stated type"))?;
        Ok(self.insert(op, flags, ty, operands).into())
    }

    fn current(&self) -> Func {
        self.func.expect("the builder has entered a function")
    }

    fn ty_of(&self, value: Value) -> Type {
        self.type_of(self.body(), value)
    }

    fn plain(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.insert(op, Flags::empty(), ty, operands).into()
    }

    fn require(&self, value: Value, ty: Type, rule: &'static str) -> Result<(), TypeError> {
        ensure(self.ty_of(value) == ty, rule)
    }
}

macro_rules! binary_methods {
    ($($name:ident $op:ident,)*) => {$(
        #[doc = concat!("`", stringify!($name), "`, with no flags.")]
        pub fn $name(&mut self, left: Value, right: Value) -> Built {
            self.binary(BinaryOp::$op, Flags::empty(), left, right)
        }
    )*};
}

/// Computations.
impl Builder<'_> {
    /// An operation on two numbers.
    pub fn binary(&mut self, op: BinaryOp, flags: Flags, left: Value, right: Value) -> Built {
        self.build(Op::Binary(op), flags, &[left, right])
    }

    binary_methods! {
        add Add, sub Sub, mul Mul, udiv UDiv, sdiv SDiv, urem URem, srem SRem, shl Shl, lshr LShr, ashr AShr,
        and And, or Or, xor Xor, fadd FAdd, fsub FSub, fmul FMul, fdiv FDiv, frem FRem,
    }

    /// `fneg`
    pub fn fneg(&mut self, value: Value) -> Built {
        self.build(Op::FNeg, Flags::empty(), &[value])
    }

    /// `icmp`
    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Built {
        self.build(Op::ICmp(predicate), Flags::empty(), &[left, right])
    }

    /// `fcmp`
    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Built {
        self.build(Op::FCmp(predicate), Flags::empty(), &[left, right])
    }

    /// A conversion to the type `to`.
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Built {
        self.check_cast(op, self.ty_of(value), to)?;
        Ok(self.plain(Op::Cast(op), to, &[value]))
    }

    /// `select`
    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Built {
        self.build(Op::Select, Flags::empty(), &[condition, then, otherwise])
    }

    /// `freeze`
    pub fn freeze(&mut self, value: Value) -> Built {
        self.build(Op::Freeze, Flags::empty(), &[value])
    }

    /// `extractvalue`
    pub fn extract_value(&mut self, aggregate: Value, path: &[u32]) -> Built {
        self.build(Op::ExtractValue(self.indices(path)), Flags::empty(), &[aggregate])
    }

    /// `insertvalue`
    pub fn insert_value(&mut self, aggregate: Value, value: Value, path: &[u32]) -> Built {
        self.build(Op::InsertValue(self.indices(path)), Flags::empty(), &[aggregate, value])
    }

    /// `extractelement`
    pub fn extract_element(&mut self, vector: Value, index: Value) -> Built {
        self.build(Op::ExtractElement, Flags::empty(), &[vector, index])
    }

    /// `insertelement`
    pub fn insert_element(&mut self, vector: Value, value: Value, index: Value) -> Built {
        self.build(Op::InsertElement, Flags::empty(), &[vector, value, index])
    }

    /// `shufflevector`
    pub fn shuffle_vector(&mut self, left: Value, right: Value, mask: Value) -> Built {
        self.build(Op::ShuffleVector, Flags::empty(), &[left, right, mask])
    }

    /// A `phi`. [`Builder::add_incoming`] adds the entries whose values come later.
    pub fn phi(&mut self, ty: Type, incoming: &[(Value, Block)]) -> Built {
        let operands = self.labelled(&[], ty, incoming)?;
        Ok(self.plain(Op::Phi, ty, &operands))
    }

    /// Adds entries to a `phi`. Each call copies those that it has.
    pub fn add_incoming(&mut self, phi: Value, incoming: &[(Value, Block)]) -> Result<(), TypeError> {
        let body = self.body();
        let phi = phi.as_inst().filter(|&inst| body[inst].op == Op::Phi).ok_or(TypeError("only a phi has entries"))?;
        let operands = self.labelled(body.operands(phi), body[phi].ty, incoming)?;
        self.body_mut().set_operands(phi, &operands);
        Ok(())
    }

    fn labelled(&self, before: &[Value], ty: Type, pairs: &[(Value, Block)]) -> Result<Vec<Value>, TypeError> {
        pairs.iter().try_for_each(|&(value, _)| self.require(value, ty, "all entries must have the same type"))?;
        Ok(before.iter().copied().chain(pairs.iter().flat_map(|&(value, block)| [value, block.into()])).collect())
    }
}

/// Memory. Plain accesses get the ABI alignment of their type, and atomic ones its size.
impl Builder<'_> {
    /// A stack slot for one value.
    pub fn alloca(&mut self, ty: Type) -> Built {
        ensure(self.data_layout.is_sized(self, ty), "an alloca needs a sized type")?;
        let op = Op::Alloca { ty, align: self.data_layout.preferred_align(self, ty) };
        Ok(self.plain(op, self.ptr_type(self.data_layout.alloca_address_space()), &[self.int(Type::I32, 1)]))
    }

    /// `load`
    pub fn load(&mut self, ty: Type, pointer: Value) -> Built {
        Ok(self.plain(Op::Load(self.access(ty, pointer)?), ty, &[pointer]))
    }

    /// `store`
    pub fn store(&mut self, value: Value, pointer: Value) -> Built {
        self.build(Op::Store(self.access(self.ty_of(value), pointer)?), Flags::empty(), &[value, pointer])
    }

    /// `atomicrmw`
    pub fn atomic_rmw(&mut self, op: RmwOp, pointer: Value, value: Value, ordering: Ordering) -> Built {
        self.build(Op::AtomicRmw(self.atomic(value, pointer, ordering)?, op), Flags::empty(), &[pointer, value])
    }

    /// `cmpxchg`, with the orderings on success and on failure.
    pub fn cmpxchg(&mut self, pointer: Value, expected: Value, new: Value, orderings: [Ordering; 2]) -> Built {
        let op = Op::CmpXchg(self.atomic(expected, pointer, orderings[0])?, orderings[1]);
        self.build(op, Flags::empty(), &[pointer, expected, new])
    }

    /// `fence`
    pub fn fence(&mut self, ordering: Ordering) -> Value {
        self.plain(Op::Fence { ordering, scope: Symbol::EMPTY }, Type::VOID, &[])
    }

    /// `getelementptr`
    pub fn gep(&mut self, flags: Flags, source: Type, base: Value, indices: &[Value]) -> Built {
        ensure(self.data_layout.is_sized(self, source), "a getelementptr needs a sized type")?;
        self.build(Op::Gep(source), flags, &[&[base], indices].concat())
    }

    /// The address of one field of the struct that `base` points to.
    pub fn field_address(&mut self, ty: Type, base: Value, field: u32) -> Built {
        let indices = [self.int(Type::I32, 0), self.int(Type::I32, field.into())];
        self.gep(Flags::INBOUNDS | Flags::NUW, ty, base, &indices)
    }

    fn access(&self, ty: Type, pointer: Value) -> Result<Access, TypeError> {
        ensure(self.is_ptr(self.ty_of(pointer)), "an address must be a pointer")?;
        ensure(self.data_layout.is_sized(self, ty), "only a sized type can be loaded or stored")?;
        Ok(Access::plain(self.data_layout.abi_align(self, ty)))
    }

    fn atomic(&self, value: Value, pointer: Value, ordering: Ordering) -> Result<Access, TypeError> {
        let ty = self.ty_of(value);
        let size = self.data_layout.store_size(self, ty).and_then(Align::new);
        let align = size.ok_or(TypeError("the size of an atomic access must be a power of two"))?;
        Ok(Access { align, ordering: Some(ordering), ..self.access(ty, pointer)? })
    }
}

/// Calls and terminators.
impl Builder<'_> {
    /// A call of a function, with its type and convention.
    pub fn call(&mut self, callee: Func, args: &[Value]) -> Built {
        let call = self.checked_call(self.direct(callee), args)?;
        self.build(Op::Call(call), Flags::empty(), &[args, &[callee.into()]].concat())
    }

    /// A C call through a pointer, with the function type `ty`.
    pub fn call_indirect(&mut self, ty: Type, callee: Value, args: &[Value]) -> Built {
        ensure(self.is_ptr(self.ty_of(callee)), "a callee must be a pointer")?;
        let call = self.checked_call(Call::plain(ty), args)?;
        self.build(Op::Call(call), Flags::empty(), &[args, &[callee]].concat())
    }

    /// An `invoke` of a function, with its type and convention.
    pub fn invoke(&mut self, callee: Func, args: &[Value], normal: Block, unwind: Block) -> Built {
        let call = self.checked_call(self.direct(callee), args)?;
        self.build(Op::Invoke(call), Flags::empty(), &[args, &[callee.into(), normal.into(), unwind.into()]].concat())
    }

    /// `landingpad`. The function needs a personality.
    pub fn landing_pad(&mut self, ty: Type, cleanup: bool, clauses: &[Value]) -> Value {
        self.plain(Op::LandingPad { cleanup }, ty, clauses)
    }

    /// `resume`
    pub fn resume(&mut self, exception: Value) -> Value {
        self.plain(Op::Resume, Type::VOID, &[exception])
    }

    /// `ret` with a value.
    pub fn ret(&mut self, value: Value) -> Built {
        self.require(value, self.signature_of(self.current()).ret, "ret must give the function's result type")?;
        self.build(Op::Ret, Flags::empty(), &[value])
    }

    /// `ret void`
    pub fn ret_void(&mut self) -> Built {
        ensure(self.signature_of(self.current()).ret == Type::VOID, "ret must give the function's result type")?;
        self.build(Op::Ret, Flags::empty(), &[])
    }

    /// `br` with one target.
    pub fn br(&mut self, target: Block) -> Value {
        self.plain(Op::Br, Type::VOID, &[target.into()])
    }

    /// `br` with a condition.
    pub fn cond_br(&mut self, condition: Value, then: Block, otherwise: Block) -> Built {
        self.require(condition, Type::I1, "the condition of a branch must be i1")?;
        self.build(Op::CondBr, Flags::empty(), &[condition, then.into(), otherwise.into()])
    }

    /// `switch`
    pub fn switch(&mut self, value: Value, default: Block, cases: &[(Value, Block)]) -> Built {
        ensure(self.int_bits(self.ty_of(value)).is_some(), "a switch takes an integer")?;
        let operands = self.labelled(&[value, default.into()], self.ty_of(value), cases)?;
        self.build(Op::Switch, Flags::empty(), &operands)
    }

    /// `unreachable`
    pub fn unreachable(&mut self) -> Value {
        self.plain(Op::Unreachable, Type::VOID, &[])
    }

    fn direct(&self, callee: Func) -> Call {
        Call { conv: self[callee].conv, ..Call::plain(self[callee].header.value_type) }
    }

    fn checked_call(&self, call: Call, args: &[Value]) -> Result<Call, TypeError> {
        let TypeKind::Function(signature) = &self[call.ty] else {
            return Err(TypeError("a call must have a function type"));
        };
        let fixed = signature.params.len();
        ensure(
            args.len() == fixed || signature.variadic && args.len() > fixed,
            "the call has the wrong number of arguments",
        )?;
        for (&arg, &ty) in args.iter().zip(&signature.params) {
            self.require(arg, ty, "an argument must have the type of its parameter")?;
        }
        Ok(call)
    }
}
