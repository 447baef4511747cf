//! Tests of the local analyses.

#[path = "../support/mod.rs"]
mod support;
mod termination;
