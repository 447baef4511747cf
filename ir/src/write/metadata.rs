//! The spelling of metadata nodes, attachments and debug records.

use super::printer::Printer;
use crate::metadata::{
    DebugRecord, FieldForm, Md, MdKind, MdOperand, NamedMetadata, NodeKind, Vocabulary, operation_arguments,
};
use crate::{Constant, EntityRef, Value};

/// Groups of bits in `DIFlags` that hold one number each: the accessibility and the kind of inheritance.
const FLAG_FIELDS: [u32; 2] = [3, 3 << 16];
/// `DIFlagIndirectVirtualBase`, which is spelled in place of its two bits.
const INDIRECT_VIRTUAL_BASE: u32 = 1 << 2 | 1 << 5;
/// `DW_OP_LLVM_convert`, whose second argument is an encoding.
const CONVERT: u32 = 0x1001;

impl Printer<'_> {
    /// `!N`, or the node itself if it has no number.
    #[inline]
    pub(super) fn node_ref(&mut self, md: Md) {
        let metadata = &self.module.metadata;
        let number = match self.plan {
            Some(plan) => plan.node_number(metadata, md),
            None => (!md.is_interned()).then(|| md.index() as u32),
        };
        match number {
            Some(number) => self.number_within("!", number, ""),
            None if md == Md::EMPTY_EXPRESSION => self.str("!DIExpression()"),
            None => self.nested(|printer| printer.node(md)),
        }
    }

    /// `!kind !N`
    pub(super) fn attachment(&mut self, kind: MdKind, md: Md) {
        let name = kind.name(self.module);
        self.str("!");
        if kind.is_fixed() {
            self.out.0.extend_from_slice(name)
        } else {
            self.out.metadata_name(name)
        }
        self.str(" ");
        self.node_ref(md);
    }

    pub(super) fn named_metadata(&mut self, list: &NamedMetadata) {
        self.str("!");
        self.out.metadata_name(&self.module[list.name]);
        self.str(" = !{");
        self.list(&list.nodes, |printer, &md| printer.node_ref(md));
        self.str("}\n");
    }

    /// What stands after `!N = `.
    pub(super) fn node_definition(&mut self, md: Md) {
        if self.module.metadata.node(md).distinct {
            self.str("distinct ");
        }
        self.node(md);
    }

    fn node(&mut self, md: Md) {
        let node = self.module.metadata.node(md);
        self.str("!");
        if node.kind == NodeKind::Tuple {
            return self.members(node.operands());
        }
        self.str(node.kind.keyword());
        self.str("(");
        if node.kind == NodeKind::Expression {
            self.expression(node.operands());
        }
        self.list(node.fields(), |printer, (spec, value)| {
            printer.str(spec.field.keyword());
            printer.str(": ");
            printer.field(spec.form, value);
        });
        self.str(")");
    }

    fn members(&mut self, members: &[MdOperand]) {
        self.str("{");
        self.list(members, |printer, &member| printer.node_operand(member));
        self.str("}");
    }

    #[inline]
    fn field(&mut self, form: FieldForm, value: MdOperand) {
        match (form, value) {
            (FieldForm::Bool, MdOperand::Int(bit)) => self.str(if bit == 0 { "false" } else { "true" }),
            (FieldForm::Word(words), MdOperand::Int(bits @ 1..)) if words.is_flags() => self.flag_words(words, bits),
            (FieldForm::Word(words), MdOperand::Int(number)) if !words.is_flags() => self.word(words, number),
            (FieldForm::Text, MdOperand::String(text)) => self.quoted(text),
            (FieldForm::Text, MdOperand::Null) => self.str("\"\""),
            (FieldForm::List, MdOperand::Node(list)) => self.members(self.module.metadata.node(list).operands()),
            (_, MdOperand::Int(number)) => self.out.unsigned(number),
            (_, MdOperand::Node(md)) => self.node_ref(md),
            _ => self.node_operand(value),
        }
    }

    fn word(&mut self, words: Vocabulary, number: u32) {
        match words.word(number) {
            Some(word) => self.str(word),
            None => self.out.unsigned(number),
        }
    }

    fn flag_words(&mut self, words: Vocabulary, mut bits: u32) {
        let mut unknown = 0;
        let mut separator = "";
        while bits != 0 {
            let mut part = 1 << bits.trailing_zeros();
            if words == Vocabulary::Flags {
                let virtual_base =
                    (bits & INDIRECT_VIRTUAL_BASE == INDIRECT_VIRTUAL_BASE).then_some(INDIRECT_VIRTUAL_BASE);
                part = FLAG_FIELDS
                    .into_iter()
                    .chain(virtual_base)
                    .map(|mask| bits & mask)
                    .find(|&part| part != 0)
                    .unwrap_or(part);
            }
            bits &= !part;
            match words.word(part) {
                Some(word) => self.join("", [std::mem::replace(&mut separator, " | "), word]),
                None => unknown |= part,
            }
        }
        if unknown != 0 {
            self.number_within(separator, unknown, "");
        }
    }

    fn expression(&mut self, elements: &[MdOperand]) {
        let (mut operation, mut arguments) = (0, 0);
        self.list(elements, |printer, &element| {
            let is_argument = arguments > 0;
            arguments -= usize::from(is_argument);
            match element {
                MdOperand::Int(number) if !is_argument => {
                    (operation, arguments) = (number, operation_arguments(number));
                    printer.word(Vocabulary::Operation, number);
                }
                MdOperand::Int(number) if operation == CONVERT && arguments == 0 => {
                    printer.word(Vocabulary::Encoding, number);
                }
                _ => printer.node_operand(element),
            }
        });
    }

    /// A member of a node. A value that was removed is null.
    fn node_operand(&mut self, operand: MdOperand) {
        match operand {
            MdOperand::Null => self.str("null"),
            MdOperand::Node(md) => self.node_ref(md),
            MdOperand::String(text) => {
                self.str("!");
                self.quoted(text);
            }
            MdOperand::Value(value) => {
                if !self.typed_if_present(value) {
                    self.str("null");
                }
            }
            MdOperand::Int(number) => self.out.unsigned(number),
            MdOperand::WideInt(number) => self.value(number.into()),
            MdOperand::ArgList(list) => {
                self.str("!DIArgList(");
                self.list(self.body().metadata.arg_list(list), |printer, &value| printer.body_operand(value.into()));
                self.str(")");
            }
        }
    }

    /// A member of a record, or a `metadata` operand. A value that was removed is poison.
    pub(super) fn body_operand(&mut self, operand: MdOperand) {
        match operand {
            MdOperand::Value(value) => {
                if !self.typed_if_present(value) {
                    self.typed_constant(&Constant::Poison(self.type_of(value)));
                }
            }
            _ => self.node_operand(operand),
        }
    }

    /// Writes a typed value and returns true, unless it is or mentions something that was removed.
    fn typed_if_present(&mut self, value: Value) -> bool {
        let start = self.out.len();
        self.dangling = match value {
            Value::Inst(inst) => !self.body().has_inst(inst),
            Value::Block(block) => !self.body().has_block(block),
            _ => false,
        };
        self.typed(value);
        if self.dangling {
            self.out.0.truncate(start);
        }
        !std::mem::take(&mut self.dangling)
    }

    pub(super) fn record(&mut self, record: &DebugRecord) {
        self.str("#");
        self.str(record.kind.keyword());
        self.str("(");
        self.list(&record.operands(), |printer, &operand| printer.body_operand(operand));
        self.str(")");
    }
}
