//! A fixpoint solver for interprocedural facts about LLVM IR, and its attributes.
