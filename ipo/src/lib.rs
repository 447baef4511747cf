//! Interprocedural passes over LLVM IR, and pipelines of them.
