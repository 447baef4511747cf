//! Making and changing nodes, attachments and records.

use surmise_ir::metadata::{
    BodyMetadata, DebugRecord, Field, Fields, Md, MdKind, MdOperand, Node, NodeBuffer, NodeKind, RecordKind, Vocabulary,
};
use surmise_ir::{EntityRef, Inst, Module, Value};

#[test]
fn interned_nodes_are_equal_when_they_hold_the_same() {
    let mut module = Module::new();
    let metadata = &mut module.metadata;
    let one = [MdOperand::Int(1)];
    assert_eq!(metadata.intern(Node::tuple(&one)), metadata.intern(Node::tuple(&one)));
    assert_ne!(metadata.intern(Node::tuple(&one)), metadata.intern(Node::expression(&one)));
    assert_ne!(metadata.add(Node::tuple(&one)), metadata.add(Node::tuple(&one)));
    assert_eq!(metadata.tuple(Md::EMPTY_TUPLE), Some(&[][..]));
    assert_eq!(metadata.tuple(Md::EMPTY_EXPRESSION), None);
}

#[test]
fn fields_come_in_any_order_and_have_defaults() {
    let mut fields = Fields::new(NodeKind::GlobalVariable);
    assert!(fields.set(Field::Align, MdOperand::Int(8)));
    assert!(fields.set(Field::Line, MdOperand::Int(1)));
    assert!(!fields.set(Field::Line, MdOperand::Int(2)));
    let node = fields.node();
    assert_eq!(node.operands(), [MdOperand::Int(2), MdOperand::Int(8)]);
    assert_eq!((node.given(Field::IsDefinition), node.get(Field::IsDefinition)), (None, MdOperand::Int(1)));
    assert_eq!([node.get(Field::IsLocal), node.get(Field::Scope)], [MdOperand::Int(0), MdOperand::Null]);
    assert_eq!((fields.missing(), Fields::new(NodeKind::Location).missing()), (None, Some(Field::Scope)));
}

#[test]
fn listed_nodes_may_name_later_ones_and_change() {
    let mut module = Module::new();
    let mut location = Fields::new(NodeKind::Location);
    location.set(Field::Scope, Md::new(1));
    for node in [location.node().with_distinct(true), Node::tuple(&[MdOperand::Null])] {
        let mut buffer = NodeBuffer::default();
        buffer.push(node);
        module.metadata.append(buffer);
    }
    module.metadata.set_field(Md::new(0), Field::Line, MdOperand::Int(7));
    module.metadata.operands_mut(Md::new(1))[0] = Value::TRUE.into();
    let name = module.symbol("list");
    module.metadata.named_nodes_mut(name).push(Md::new(0));
    assert_eq!(module.to_string(), "!list = !{!0}\n\n!0 = distinct !DILocation(line: 7, scope: !1)\n!1 = !{i1 true}\n");
}

#[test]
fn numbers_and_words_convert_both_ways() {
    let module = Module::new();
    for number in [0, u32::MAX.into(), 1 << 32, -1, i128::MIN] {
        assert_eq!(MdOperand::number(&module, number).as_number(&module), Some(number));
    }
    assert_eq!(Vocabulary::Tag.number(b"DW_TAG_member"), Some(13));
    assert_eq!(Vocabulary::Tag.word(13), Some("DW_TAG_member"));
    assert_eq!(Vocabulary::Encoding.number(b"DW_TAG_member"), None);
    assert_eq!(MdKind::named(&module, "llvm.loop"), MdKind::LOOP);
    assert_eq!(MdKind::named(&module, "mine").name(&module), b"mine");
}

#[test]
fn an_instruction_has_one_attachment_of_each_kind() {
    let (mut metadata, [a, b], md) = (BodyMetadata::default(), [5, 2].map(Inst::new), Md::new);
    assert!(metadata.is_empty());
    for (kind, node) in [(MdKind::RANGE, 0), (MdKind::TBAA, 1), (MdKind::DBG, 2), (MdKind::RANGE, 3)] {
        metadata.set_attachment(a, kind, md(node));
    }
    assert_eq!(metadata.attachment(b, MdKind::RANGE), None);
    metadata.copy_attachments(a, b);
    metadata.remove_attachment(a, MdKind::RANGE);
    metadata.remove_attachment(a, MdKind::DBG);
    assert!(metadata.attachments(a).eq([(MdKind::TBAA, md(1))]));
    assert!(metadata.attachments(b).eq([(MdKind::DBG, md(2)), (MdKind::RANGE, md(3)), (MdKind::TBAA, md(1))]));
}

fn record(variable: usize, value: MdOperand) -> DebugRecord {
    DebugRecord::new(RecordKind::Value, value, Md::new(variable), Md::EMPTY_EXPRESSION, Md::new(0))
}

#[test]
fn moved_records_go_ahead_of_those_that_are_there() {
    let (mut metadata, [a, b, c]) = (BodyMetadata::default(), [0, 1, 2].map(Inst::new));
    let variables =
        |metadata: &BodyMetadata, inst| metadata.records(inst).map(|r| r.variable.index()).collect::<Vec<_>>();
    for (variable, inst) in [a, b, a, b].into_iter().enumerate() {
        metadata.push_record(inst, record(variable, MdOperand::Null));
    }
    for (from, to) in [(a, b), (a, b), (b, b), (b, c)] {
        metadata.move_records(from, to);
    }
    assert_eq!([a, b, c].map(|inst| variables(&metadata, inst)), [vec![], vec![], vec![0, 2, 1, 3]]);
    metadata.retain_records(c, |record| record.variable.index() % 3 != 0);
    assert_eq!(variables(&metadata, c), [2, 1]);
}

#[test]
fn mapping_reaches_records_lists_and_operands() {
    let (mut metadata, inst) = (BodyMetadata::default(), Inst::new(0));
    metadata.push_record(inst, record(0, Value::Arg(0).into()));
    let list = metadata.add_arg_list(&[Value::Arg(0), Value::Arg(1)]);
    let arg = metadata.add_arg(Value::Arg(0).into());
    metadata.map_values(|value| if value == Value::Arg(0) { Value::TRUE } else { value });
    assert_eq!(metadata.records(inst).next().unwrap().value, Value::TRUE.into());
    assert_eq!(metadata.arg_list(list), [Value::TRUE, Value::Arg(1)]);
    assert_eq!(metadata.arg(arg), Value::TRUE.into());
}
