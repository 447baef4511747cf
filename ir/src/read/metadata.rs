//! Metadata nodes, attachments and debug records. [`NodeKind::fields`] says what each kind of node takes.

use smallvec::SmallVec;

use super::cursor::{Name, excerpt};
use super::fault::{Result, fail, require};
use super::number::Integer;
use super::parser::Parser;
use crate::metadata::{
    Assignment, DebugRecord, Field, FieldForm, Fields, Md, MdKind, MdOperand, NamedMetadata, Node, NodeBuffer,
    NodeKind, RecordKind, Vocabulary,
};
use crate::{Type, Value};

impl Parser<'_, '_> {
    /// Takes `!N = node`.
    pub(super) fn node_definition(&mut self, nodes: &mut NodeBuffer) -> Result<()> {
        self.expect(b'!')?;
        self.number::<u32>()?;
        self.expect(b'=')?;
        let distinct = self.eat_word("distinct");
        self.node_literal(distinct, |node| nodes.push(node))
    }

    /// Takes `!name = !{nodes...}`.
    pub(super) fn named_metadata(&mut self) -> Result<NamedMetadata> {
        let (name, mut nodes) = (self.module.symbol(self.metadata_name()?), Vec::new());
        self.expect(b'=')?;
        self.expect(b'!')?;
        self.list(b'{', b'}', |parser| {
            let mut ahead = parser.cursor;
            let is_numbered = ahead.eat(b'!') && ahead.peek().is_ascii_digit();
            if !is_numbered && !parser.rest().starts_with(b"!DIExpression") {
                return Err(parser.expected("a numbered node such as '!0'"));
            }
            parser.node().map(|md| nodes.push(md))
        })?;
        Ok(NamedMetadata { name, nodes })
    }

    /// Takes `!kind node`.
    #[inline]
    pub(super) fn attachment(&mut self) -> Result<(MdKind, Md)> {
        let kind = MdKind::named(self.module, self.metadata_name()?);
        Ok((kind, self.node()?))
    }

    #[inline]
    fn at_node_number(&self) -> bool {
        self.peek() == b'!' && self.byte(self.at + 1).is_ascii_digit()
    }

    /// Takes `!N` or a node that is written in place.
    #[inline]
    fn node(&mut self) -> Result<Md> {
        if self.at_node_number() { self.node_number(self.at + 1) } else { self.inline_node() }
    }

    #[inline]
    fn node_number(&mut self, digits: usize) -> Result<Md> {
        let (start, number) = (self.at, self.id_at(digits)?);
        Ok(self.scope.nodes.get(Name::Number(number as usize)).unwrap_or_else(|| {
            self.undefined(start, format_args!("!{number}"));
            Md::EMPTY_TUPLE
        }))
    }

    fn inline_node(&mut self) -> Result<Md> {
        const EMPTY_EXPRESSION: &[u8] = b"!DIExpression()";
        if self.rest().starts_with(EMPTY_EXPRESSION) {
            self.skip(EMPTY_EXPRESSION.len());
            return Ok(Md::EMPTY_EXPRESSION);
        }
        let mut ahead = self.cursor;
        if ahead.eat(b'!') && ahead.peek().is_ascii_digit() {
            return self.node_number(ahead.at);
        }
        let metadata = &self.module.metadata;
        self.nested(|parser| parser.node_literal(false, |node| metadata.intern(node)))
    }

    /// Takes `!{...}` or `!Kind(...)`, and gives the node to `store`.
    fn node_literal<T>(&mut self, distinct: bool, store: impl FnOnce(Node<'_>) -> T) -> Result<T> {
        let (start, base) = (self.at, self.scratch.members.len());
        let kind = if self.at_metadata_name() {
            let name = self.metadata_name()?;
            require!(name != b"DIArgList", start, "'!DIArgList' stands only as an operand within a function");
            let Some(kind) = NodeKind::from_keyword(name) else {
                fail!(start, "'!{}' is no kind of node", excerpt(name))
            };
            kind
        } else if self.eat(b'!') {
            NodeKind::Tuple
        } else {
            return Err(self.expected("a metadata node"));
        };
        let node = match kind {
            NodeKind::Tuple => {
                self.tuple_members()?;
                Node::tuple(&self.scratch.members[base..])
            }
            NodeKind::Expression => {
                self.expression_members()?;
                Node::expression(&self.scratch.members[base..])
            }
            _ => {
                let mut fields = Fields::new(kind);
                self.list(b'(', b')', |parser| parser.field(kind, &mut fields))?;
                if let Some(field) = fields.missing() {
                    fail!(start, "'!{kind}' needs the field '{field}'");
                }
                let node = fields.node().with_distinct(distinct);
                return check_fields(node, self, start).map(|()| store(node));
            }
        };
        let stored = store(node.with_distinct(distinct));
        self.scratch.members.truncate(base);
        Ok(stored)
    }

    /// Takes `{members...}` onto the member stack.
    fn tuple_members(&mut self) -> Result<()> {
        self.list(b'{', b'}', |parser| {
            let member = parser.member_or_null()?;
            parser.scratch.members.push(member);
            Ok(())
        })
    }

    /// Takes the `(...)` of a `!DIExpression` onto the member stack.
    fn expression_members(&mut self) -> Result<()> {
        self.list(b'(', b')', |parser| {
            let member = if parser.at_integer() {
                parser.bounded(0, u64::MAX)?
            } else {
                let lookup = |word| Vocabulary::Operation.number(word).or_else(|| Vocabulary::Encoding.number(word));
                MdOperand::Int(parser.keyword("a DWARF operation or a number", lookup)?)
            };
            parser.scratch.members.push(member);
            Ok(())
        })
    }

    #[inline]
    fn member_or_null(&mut self) -> Result<MdOperand> {
        if self.eat_word("null") { Ok(MdOperand::Null) } else { self.metadata(Self::constant) }
    }

    /// Takes a node, a `!"string"`, or a type and what `value` takes.
    #[inline]
    fn metadata(&mut self, value: fn(&mut Self, Type) -> Result<Value>) -> Result<MdOperand> {
        if self.at_node_number() {
            return self.node().map(MdOperand::Node);
        }
        let mut ahead = self.cursor;
        if !ahead.eat(b'!') {
            let (start, ty) = (self.at, self.ty()?);
            require!(ty != Type::METADATA, start, "metadata cannot hold a value of type 'metadata'");
            return value(self, ty).map(MdOperand::Value);
        }
        if ahead.peek() != b'"' {
            return self.inline_node().map(MdOperand::Node);
        }
        self.cursor = ahead;
        self.symbol().map(MdOperand::String)
    }

    /// Takes metadata within a body, where it may be a local value or a `!DIArgList`.
    pub(super) fn local_metadata(&mut self) -> Result<MdOperand> {
        if !self.eat_word("!DIArgList") {
            return self.metadata(Self::value);
        }
        let mut values = SmallVec::<[Value; 4]>::new();
        self.list(b'(', b')', |parser| {
            let start = parser.at;
            let Some(value) = parser.metadata(Self::value)?.as_value() else { fail!(start, "expected a typed value") };
            values.push(value);
            Ok(())
        })?;
        Ok(MdOperand::ArgList(self.scratch.locals.body.metadata.add_arg_list(&values)))
    }

    #[inline]
    fn field(&mut self, kind: NodeKind, fields: &mut Fields) -> Result<()> {
        let start = self.at;
        let name = self.eat_field().ok_or_else(|| self.expected("the name of a field"))?;
        let Some((field, position)) = Field::from_keyword(name).and_then(|field| Some((field, kind.position(field)?)))
        else {
            fail!(start, "'!{kind}' has no field '{}'", excerpt(name))
        };
        let value = match kind.fields()[position].form {
            FieldForm::Int(min, max) => self.bounded(min, max)?,
            FieldForm::IntOrOperand(min, max) if self.at_integer() => self.bounded(min, max)?,
            FieldForm::Operand | FieldForm::IntOrOperand(..) => self.member_or_null()?,
            FieldForm::NonNull => {
                require!(!self.at_word("null"), self.at, "'{field}' cannot be null");
                self.metadata(Self::constant)?
            }
            FieldForm::Text => MdOperand::String(self.symbol()?),
            FieldForm::Word(vocabulary) => MdOperand::Int(self.words(vocabulary, field)?),
            FieldForm::Bool => MdOperand::Int(self.keyword("'true' or 'false'", |word| match word {
                b"false" => Some(0),
                b"true" => Some(1),
                _ => None,
            })?),
            FieldForm::AnyInt => MdOperand::big_number(self.module, self.integer()?.into_big()),
            FieldForm::List => {
                let base = self.scratch.members.len();
                self.tuple_members()?;
                let md = self.module.metadata.intern(Node::tuple(&self.scratch.members[base..]));
                self.scratch.members.truncate(base);
                md.into()
            }
        };
        require!(fields.set(field, value), start, "the field '{field}' is given twice");
        Ok(())
    }

    #[inline]
    fn bounded_number(&mut self, min: i64, max: u64) -> Result<i128> {
        let start = self.at;
        let number = match self.integer()? {
            Integer::Small(number) => number.into(),
            Integer::Big(number) => i128::try_from(number).unwrap_or(i128::MAX),
        };
        require!((min.into()..=max.into()).contains(&number), start, "expected a number from {min} to {max}");
        Ok(number)
    }

    #[inline]
    fn bounded(&mut self, min: i64, max: u64) -> Result<MdOperand> {
        Ok(MdOperand::number(self.module, self.bounded_number(min, max)?))
    }

    /// Takes a word or a number, or several with `|` between them if they are flags.
    fn words(&mut self, vocabulary: Vocabulary, field: Field) -> Result<u32> {
        let mut combined = 0;
        loop {
            combined |= match self.eat_keyword(|word| vocabulary.number(word)) {
                Some(number) => number,
                None if self.at_integer() => self.bounded_number(0, vocabulary.max().into())? as u32,
                None => return Err(self.expected(&format!("a value for '{field}'"))),
            };
            if !vocabulary.is_flags() || !self.eat(b'|') {
                return Ok(combined);
            }
        }
    }

    /// Takes `#dbg_kind(...)`.
    pub(super) fn debug_record(&mut self) -> Result<DebugRecord> {
        self.expect(b'#')?;
        let kind = self.keyword("a kind of debug record such as 'dbg_value'", RecordKind::from_keyword)?;
        let next_node = |parser: &mut Self| parser.expect(b',').and_then(|()| parser.node());
        self.in_parens(|parser| {
            if kind == RecordKind::Label {
                return Ok(DebugRecord::label(parser.node()?, next_node(parser)?));
            }
            let (value, variable, expression) = (parser.local_metadata()?, next_node(parser)?, next_node(parser)?);
            let mut assignment = None;
            if kind == RecordKind::Assign {
                let id = next_node(parser)?;
                parser.expect(b',')?;
                assignment = Some(Assignment { id, address: parser.local_metadata()?, expression: next_node(parser)? });
            }
            Ok(DebugRecord { kind, value, variable, expression, location: next_node(parser)?, assignment })
        })
    }
}

/// The rules that tie one field of a node to another, or to `distinct`.
#[inline]
fn check_fields(node: Node<'_>, parser: &Parser<'_, '_>, start: usize) -> Result<()> {
    let (kind, has) = (node.kind, |field| node.given(field).is_some());
    let must_be_distinct =
        matches!(kind, NodeKind::CompileUnit | NodeKind::AssignId) || node.is_subprogram_definition();
    require!(node.distinct || !must_be_distinct, start, "this '!{kind}' must be 'distinct'");
    match kind {
        NodeKind::CompileUnit => {
            let is_named = has(Field::SourceLanguageName);
            require!(has(Field::Language) != is_named, start, "give one of 'language' and 'sourceLanguageName'");
            let is_versioned = has(Field::SourceLanguageVersion);
            require!(is_named || !is_versioned, start, "'sourceLanguageVersion' needs 'sourceLanguageName'");
        }
        NodeKind::File => {
            require!(
                has(Field::ChecksumKind) == has(Field::Checksum),
                start,
                "'checksumkind' and 'checksum' go together"
            );
        }
        NodeKind::Enumerator if node.get(Field::IsUnsigned) == MdOperand::Int(1) => {
            let is_negative = node.get(Field::Value).as_number(parser.module).is_some_and(i128::is_negative);
            require!(!is_negative, start, "an unsigned enumerator cannot be negative");
        }
        NodeKind::GlobalVariable => {
            require!(node.get(Field::Name) != MdOperand::String(crate::Symbol::EMPTY), start, "'name' cannot be empty");
        }
        _ => {}
    }
    Ok(())
}
