//! An interprocedural optimizer for LLVM 22 IR.
