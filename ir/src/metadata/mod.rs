//! Metadata: nodes, attachments and debug records.

use crate::entity;

entity! {
    /// A metadata node.
    Md "md";
    /// An operand of type `metadata` in one body.
    MetadataArg "metadata";
}

/// A module's nodes, kinds and named lists.
#[derive(Default)]
pub struct Metadata {}

/// The nodes attached to a global.
#[derive(Clone, Debug, Default)]
pub struct Attachments {}

/// A body's attachments, debug records and `metadata` operands.
#[derive(Clone, Debug, Default)]
pub struct BodyMetadata {}
