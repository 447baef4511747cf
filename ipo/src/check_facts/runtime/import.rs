//! Copies the runtime's globals into another module. It knows only the IR that the runtime is written in.

use rustc_hash::FxHashMap;
use surmise_ir::{
    Attr, Body, Builder, ConstExpr, Constant, Func, Global, Linkage, Module, Op, Signature, Slot, ThreadLocal, Type,
    TypeKind, Value,
};

use super::PREFIX;

/// Gives the copy of each global of `source`. Definitions become internal, so that checked modules link together.
pub fn copy(source: &Module, target: &mut Module) -> Result<FxHashMap<Global, Value>, String> {
    let mut import = Import { source, target: Builder::new(target), globals: FxHashMap::default() };
    for global in source.globals() {
        let copy = import.global(global)?;
        import.globals.insert(global, copy);
    }
    for (func, body) in source.bodies() {
        let copy = import.globals[&func.into()].as_func().expect("the copy of a function is a function");
        import.target[copy].body = Some(import.body(body));
    }
    Ok(import.globals)
}

struct Import<'a> {
    source: &'a Module,
    target: Builder<'a>,
    globals: FxHashMap<Global, Value>,
}

impl Import<'_> {
    fn global(&mut self, global: Global) -> Result<Value, String> {
        let source = self.source;
        let name = String::from_utf8_lossy(source.name(global));
        let ty = self.ty(source[global].value_type);
        match global {
            Global::Var(var) => {
                let initializer = self.value(source[var].initializer.expect("the runtime defines its variables"));
                let copy = self.target.define_variable(&format!("{PREFIX}{name}"), Linkage::Internal, initializer);
                self.target[copy].constant = source[var].constant;
                self.target[copy].header.thread_local = source[global].thread_local.map(|_| ThreadLocal::InitialExec);
                Ok(copy.into())
            }
            Global::Func(func) if source[func].body.is_some() => {
                let copy = self.target.define_function(&format!("{PREFIX}{name}"), ty);
                self.target[copy].header.linkage = Linkage::Internal;
                let flags = source.func_attrs(func, Slot::Function).kinds().chain([Attr::NoUnwind]);
                let attrs = self.target[copy].attrs;
                self.target[copy].attrs =
                    self.target.change_attrs(attrs, Slot::Function, |attrs| flags.for_each(|flag| attrs.add(flag)));
                Ok(copy.into())
            }
            Global::Func(func) => self.declaration(func, &name, ty),
            Global::Alias(_) => unreachable!("the runtime has no alias"),
        }
    }

    fn declaration(&mut self, func: Func, name: &str, ty: Type) -> Result<Value, String> {
        let taken = || format!("the module defines '{name}', which the checks need from the C library");
        if self.source.intrinsic(func).is_some() {
            return self.target.declare_intrinsic(name, ty).map(Value::from).ok_or_else(taken);
        }
        match self.target.global(name) {
            Some(own) if self.target[own].linkage.is_local() => {
                let other = self.target.symbol(format!("{name}.local"));
                self.target.rename(own, other);
            }
            // A call has its own type, so the declared one does not matter.
            Some(own @ (Global::Func(_) | Global::Alias(_))) => return Ok(own.into()),
            Some(Global::Var(_)) => return Err(taken()),
            None => {}
        }
        Ok(self.target.declare_function(name, ty).into())
    }

    /// Blocks and instructions are made in the order of their ids, and so keep them.
    fn body(&self, body: &Body) -> Body {
        let mut copy = Body::new(&self.types(body.arg_types()));
        for block in body.blocks() {
            copy.append_block();
            for inst in body.block_insts(block) {
                let operands: Vec<_> = body.operands(inst).iter().map(|&operand| self.value(operand)).collect();
                let new = copy.make_inst(self.op(body[inst].op), body[inst].flags, self.ty(body[inst].ty), &operands);
                copy.append_inst(new, block);
            }
        }
        copy
    }

    fn op(&self, mut op: Op) -> Op {
        match &mut op {
            Op::Call(call) => call.ty = self.ty(call.ty),
            Op::Gep(ty) => *ty = self.ty(*ty),
            Op::ExtractValue(path) => *path = self.target.indices(&self.source[*path]),
            _ => {}
        }
        op
    }

    fn value(&self, value: Value) -> Value {
        let constant = match value {
            Value::Global(global) => return self.globals[&global],
            Value::Const(constant) => &self.source[constant],
            local => return local,
        };
        let ty = self.ty(constant.ty());
        match constant {
            &Constant::Int(_, number) => self.target.constant(Constant::Int(ty, number)),
            Constant::Null(_) | Constant::Zero(_) => self.target.zero(ty),
            Constant::Poison(_) => self.target.poison(ty),
            Constant::Bytes(_, bytes) => self.target.bytes(bytes),
            Constant::Expr(expr) => {
                let operands = expr.operands.iter().map(|&operand| self.value(operand)).collect();
                self.target.constant(Constant::Expr(Box::new(ConstExpr {
                    op: self.op(expr.op),
                    ty,
                    operands,
                    ..**expr
                })))
            }
            other => unreachable!("the runtime has no constant like {other:?}"),
        }
    }

    fn ty(&self, ty: Type) -> Type {
        if let Some(body) = self.source.struct_body(ty) {
            return self.target.struct_type(&self.types(&body.fields));
        }
        match &self.source[ty] {
            TypeKind::Void => Type::VOID,
            TypeKind::Ptr(_) => Type::PTR,
            &TypeKind::Int(bits) => self.target.int_type(bits),
            &TypeKind::Array { len, element } => self.target.array_type(len, self.ty(element)),
            &TypeKind::Vector { len, scalable, element } => {
                self.target.ty(TypeKind::Vector { len, scalable, element: self.ty(element) })
            }
            TypeKind::Function(Signature { ret, params, variadic }) => {
                let (ret, params) = (self.ty(*ret), self.types(params).into());
                self.target.ty(TypeKind::Function(Signature { ret, params, variadic: *variadic }))
            }
            other => unreachable!("the runtime has no type like {other:?}"),
        }
    }

    fn types(&self, types: &[Type]) -> Vec<Type> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }
}
