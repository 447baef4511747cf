//! Tests of layouts, typing, the local analyses, and making and editing code.

mod builder;
mod data_layout;
mod edges;
mod edit;
mod flow;
mod fold;
mod fp_class;
mod library;
mod promote;
mod range;
mod support;
mod termination;
mod typing;
