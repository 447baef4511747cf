//! The bridge from surmise to LLVM's bitcode and back ends.
