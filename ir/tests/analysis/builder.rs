//! The builder makes valid code, or says why it cannot.

use surmise_ir::{Builder, CastOp, IntPredicate, Linkage, Module, Ordering, RmwOp, Type, TypeError, Value};

use crate::support::{assert_valid, code, one_line};

#[test]
fn a_loop_is_closed_after_its_body() -> Result<(), TypeError> {
    let mut module = Module::new();
    let mut b = Builder::new(&mut module);
    let (zero, one) = (b.int(Type::I32, 0), b.int(Type::I32, 1));
    let total = b.define_variable("total", Linkage::Internal, zero);
    b.define_function("f", b.function_type(Type::VOID, &[Type::I32]));
    let (entry, again, done) = (b.block(), b.append_block("loop"), b.append_block("loop"));
    b.br(again);
    b.position_at_end(again);
    let i = b.phi(Type::I32, &[(zero, entry)])?;
    b.named(i, "i");
    b.atomic_rmw(RmwOp::Add, total.into(), i, Ordering::Monotonic)?;
    let next = b.add(i, one)?;
    b.add_incoming(i, &[(next, again)])?;
    let more = b.icmp(IntPredicate::Ne, next, Value::Arg(0))?;
    b.cond_br(more, again, done)?;
    b.position_at_end(done);
    b.ret_void()?;
    assert_valid(&module);
    let expected = "entry: br label %loop
        loop: %i = phi i32 [ 0, %entry ], [ %2, %loop ]
          %1 = atomicrmw add ptr @total, i32 %i monotonic, align 4
          %2 = add i32 %i, 1  %3 = icmp ne i32 %2, %0  br i1 %3, label %loop, label %loop.3
        loop.3: ret void";
    assert_eq!(code(&module), one_line(expected));
    Ok(())
}

#[test]
fn a_declaration_becomes_the_definition() {
    let mut module = Module::new();
    let mut b = Builder::new(&mut module);
    let ty = b.function_type(Type::VOID, &[]);
    let declared = b.declare_function("f", ty);
    assert_eq!(b.define_function("f", ty), declared);
    assert_ne!(b.define_function("f", ty), declared);
}

#[test]
fn a_mistake_adds_nothing() {
    let mut module = Module::new();
    let mut b = Builder::new(&mut module);
    let f = b.define_function("f", b.function_type(Type::I32, &[Type::I32, Type::PTR]));
    let (number, pointer, entry) = (Value::Arg(0), Value::Arg(1), b.block());
    let mistakes = [
        b.add(number, pointer),
        b.load(Type::I32, number),
        b.store(number, number),
        b.alloca(Type::VOID),
        b.cast(CastOp::ZExt, number, Type::I8),
        b.call(f, &[number]),
        b.call(f, &[pointer, number]),
        b.phi(Type::I8, &[(number, entry)]),
        b.cond_br(number, entry, entry),
        b.ret(pointer),
        b.ret_void(),
    ];
    assert!(mistakes.iter().all(Result::is_err), "{mistakes:?}");
    assert_eq!(b.body().insts().count(), 0);
}
