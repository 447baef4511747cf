//! Sizes, alignments and offsets.

use surmise_ir::{DataLayout, Module, StructBody, Symbol, Type};

use crate::support::module;

const X86_64: &str = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128";

/// The store size, the size in an array and the alignment.
fn measure(layout: &str, ty: &str) -> (u64, u64, u64) {
    let module = module(&format!("target datalayout = \"{layout}\" declare void @f({ty})"));
    let (layout, ty) = (&module.data_layout, module.signature_of(module.func("f").unwrap()).params[0]);
    let sizes = [layout.store_size(&module, ty), layout.alloc_size(&module, ty)].map(Option::unwrap);
    (sizes[0], sizes[1], layout.abi_align(&module, ty).bytes())
}

#[test]
fn scalars_take_the_nearest_entry() {
    assert_eq!(measure(X86_64, "i1"), (1, 1, 1));
    assert_eq!(measure(X86_64, "i24"), (3, 4, 4));
    assert_eq!(measure(X86_64, "i200"), (25, 32, 16));
    assert_eq!(measure(X86_64, "x86_fp80"), (10, 16, 16));
    assert_eq!(measure(X86_64, "ptr addrspace(270)"), (4, 4, 4));
    assert_eq!(measure(X86_64, "ptr addrspace(7)"), (8, 8, 8));
    assert_eq!(measure("", "i64"), (8, 8, 4));
}

#[test]
fn aggregates_are_padded_and_lanes_are_not() {
    assert_eq!(measure(X86_64, "{ i8, i64, i8 }"), (24, 24, 8));
    assert_eq!(measure(X86_64, "<{ i8, i64, i8 }>"), (10, 10, 1));
    assert_eq!(measure(X86_64, "[3 x i24]"), (12, 12, 4));
    assert_eq!(measure(X86_64, "<3 x i24>"), (9, 16, 16));
    assert_eq!(measure(X86_64, "<8 x i1>"), (1, 1, 1));
    assert_eq!(measure(X86_64, "{}"), (0, 0, 1));
}

#[test]
fn fields_are_found_by_index_and_by_offset() {
    let (pool, layout) = (Module::new(), DataLayout::parse(X86_64).unwrap());
    let ty = pool.struct_type(&[Type::I8, pool.array_type(0, Type::I32), Type::I32, Type::I64]);
    let offsets: Vec<_> = (0..5).map(|index| layout.field_offset(&pool, ty, index)).collect();
    assert_eq!(offsets, [Some(0), Some(4), Some(4), Some(8), None]);
    let fields = [3, 4, 15, 16].map(|offset| layout.field_at(&pool, ty, offset));
    assert_eq!(fields, [Some((0, 0)), Some((2, 4)), Some((3, 8)), None]);
}

#[test]
fn offsets_wrap_at_the_index_width() {
    let (pool, layout) = (Module::new(), DataLayout::parse("p1:64:64:64:16").unwrap());
    let index = [pool.int(Type::I64, 0x3fff)];
    assert_eq!(layout.gep_offset(&pool, Type::I32, 0, &index), Some(0xfffc));
    assert_eq!(layout.gep_offset(&pool, Type::I32, 1, &index), Some(-4));
    assert!(layout.is_non_integral(1) && !layout.is_non_integral(2));
}

#[test]
fn a_struct_has_a_size_once_it_has_a_body() {
    let mut module = Module::new();
    let [inner, cyclic] = [(); 2].map(|()| module.add_struct(Symbol::EMPTY));
    let (layout, outer) = (&module.data_layout, module.array_type(2, inner));
    assert!(!layout.is_sized(&module, outer));
    module.set_struct_body(inner, StructBody { fields: [Type::I32].into(), packed: false });
    module.set_struct_body(cyclic, StructBody { fields: [cyclic].into(), packed: false });
    assert_eq!(layout.alloc_size(&module, outer), Some(8));
    assert!(!layout.is_sized(&module, cyclic));
}

#[test]
fn huge_and_deep_types_are_measured_safely() {
    let (pool, layout) = (Module::new(), DataLayout::default());
    assert_eq!(layout.alloc_size(&pool, pool.array_type(u64::MAX, Type::I32)), None);
    let deep = (0..50_000).fold(Type::I16, |ty, _| pool.array_type(1, ty));
    assert_eq!(layout.alloc_size(&pool, deep), Some(2));
}

#[test]
fn a_bad_entry_is_named() {
    for entry in ["x", "i8:16", "i32:24", "i32:64:32", "p:32:32:32:64", "ni:0", "m:q", "A16777216", "e1", "é"] {
        let error = DataLayout::parse(&format!("e-{entry}")).unwrap_err().to_string();
        assert!(error.contains(&format!("'{entry}'")), "{error}");
    }
}
