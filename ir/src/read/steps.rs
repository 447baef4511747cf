//! The steps from items to a module.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Name, Source};
use super::directives::directive;
use super::fault::{Fault, Result, require};
use super::globals::{Definition, Head};
use super::parser::{Missing, Parser, Scope, Scratch};
use super::scan::{Item, Items, Kind};
use super::types::{check_alias, check_structs};
use super::undeclared::Undeclared;
use crate::metadata::{Md, NamedMetadata, NodeBuffer};
use crate::upgrade::upgrade;
use crate::{DataLayout, EntityRef, Func, Global, Module, Place};

/// About how many bytes of text one task parses.
const BATCH_BYTES: usize = 48 << 10;

/// Neighbouring items of one kind, by their positions among that kind.
type Batch = (Kind, Range<usize>);

/// What a batch defines.
#[derive(Default)]
struct Parsed<'a> {
    globals: Vec<(Global, Definition)>,
    nodes: NodeBuffer,
    named: Vec<NamedMetadata>,
    missing: Missing<'a>,
}

/// A module that is being read.
pub(super) struct Reader<'a> {
    source: &'a Source<'a>,
    items: Items,
    module: Module,
    scope: Scope<'a>,
    /// For each item of [`Kind::Global`].
    heads: Vec<(Global, Head<'a>)>,
    idle: Mutex<Vec<Scratch<'a>>>,
}

impl<'a> Reader<'a> {
    /// Reads all `items`.
    pub fn read(source: &'a Source<'a>, items: Items) -> Result<Self> {
        let (module, scope, heads, idle) = Default::default();
        let mut reader = Self { source, items, module, scope, heads, idle };
        reader.read_directives()?;
        let mut scratch = Scratch::default();
        reader.read_types(&mut scratch)?;
        reader.read_attr_groups(&mut scratch)?;
        reader.idle = Mutex::new(vec![scratch]);
        reader.read_comdats()?;
        reader.number_nodes()?;
        reader.read_heads()?;
        reader.read_definitions()?;
        Ok(reader)
    }

    /// Gives old forms their meaning of today.
    pub fn finish(self) -> Result<Module> {
        let mut module = self.module;
        upgrade(&mut module);
        self.scope.undeclared.check(&module).map(|()| module)
    }

    fn parse<T>(
        &self,
        item: &Item,
        scratch: &mut Scratch<'a>,
        parse: impl FnOnce(&mut Parser<'a, '_>) -> Result<T>,
    ) -> Result<T> {
        Parser::whole(Cursor::new(self.source, item.clone()), &self.module, &self.scope, scratch, parse)
    }

    /// Lends `task` the buffers and caches that no other thread is using. After an error they are not in order.
    fn with_scratch<T>(&self, task: impl FnOnce(&mut Scratch<'a>) -> Result<T>) -> Result<(T, Missing<'a>)> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut scratch = spare.unwrap_or_default();
        let done = task(&mut scratch)?;
        let missing = std::mem::take(&mut scratch.missing);
        idle().push(scratch);
        Ok((done, missing))
    }

    /// Cuts the items of one kind into batches, where each counts for at most `counted_bytes`.
    fn batches(&self, kind: Kind, counted_bytes: usize) -> Vec<Batch> {
        let (items, mut batches) = (self.items.of(kind), Vec::new());
        let (mut first, mut bytes) = (0, 0);
        for (index, item) in items.iter().enumerate() {
            bytes += item.len().min(counted_bytes);
            if bytes >= BATCH_BYTES || index + 1 == items.len() {
                batches.push((kind, first..index + 1));
                (first, bytes) = (index + 1, 0);
            }
        }
        batches
    }

    /// Parses the start of each item of one kind, in parallel.
    fn parse_starts<T: Send>(
        &self,
        kind: Kind,
        parse: fn(&mut Parser<'a, '_>) -> Result<T>,
    ) -> Result<impl Iterator<Item = T> + use<T>> {
        const TYPICAL_HEAD_BYTES: usize = 400;
        let parsed = in_parallel(&self.batches(kind, TYPICAL_HEAD_BYTES), |(_, range)| {
            let (parsed, _) = self.with_scratch(|scratch| {
                let mut parsed = Vec::with_capacity(range.len());
                for item in &self.items.of(kind)[range.clone()] {
                    parsed.push(self.parse(item, scratch, parse)?);
                }
                Ok(parsed)
            })?;
            Ok(parsed)
        })?;
        Ok(parsed.into_iter().flatten())
    }

    fn read_directives(&mut self) -> Result<()> {
        let mut has_layout = false;
        for item in self.items.of(Kind::Directive) {
            has_layout |= directive(&mut Cursor::new(self.source, item.clone()), &mut self.module)?;
        }
        if !has_layout {
            self.module.data_layout = DataLayout::implied_by(&self.module.triple);
        }
        Ok(())
    }

    fn read_types(&mut self, scratch: &mut Scratch<'a>) -> Result<()> {
        let mut structs = Vec::new();
        for item in self.items.of(Kind::Type) {
            let (name, is_struct) = self.parse(item, scratch, |parser| {
                let start = parser.type_name()?;
                parser.at = parser.text.len();
                Ok(start)
            })?;
            if is_struct {
                let ty = self.module.add_struct(self.module.symbol(name.text()));
                self.scope.types.define('%', name, item.start, ty)?;
                structs.push((ty, name, item.start));
            }
        }
        for item in self.items.of(Kind::Type) {
            if let Some((name, ty)) = self.parse(item, scratch, |parser| parser.type_definition())? {
                check_alias(&self.module, ty, name, item)?;
                self.scope.types.define('%', name, item.start, ty)?;
                structs.push((ty, name, item.start));
            }
        }
        check_structs(&self.module, &structs)
    }

    fn read_attr_groups(&mut self, scratch: &mut Scratch<'a>) -> Result<()> {
        for item in self.items.of(Kind::AttrGroup) {
            let (number, set) = self.parse(item, scratch, |parser| parser.attr_group())?;
            self.scope.attr_groups.insert(number, set);
        }
        Ok(())
    }

    fn read_comdats(&mut self) -> Result<()> {
        let comdats = self.parse_starts(Kind::Comdat, |parser| parser.comdat())?;
        self.scope.comdats.reserve_names(self.items.of(Kind::Comdat).len());
        for ((name, comdat), item) in comdats.zip(self.items.of(Kind::Comdat)) {
            self.scope.comdats.define('$', name, item.start, self.module.comdats.push(comdat))?;
        }
        Ok(())
    }

    fn number_nodes(&mut self) -> Result<()> {
        self.scope.nodes.reserve_numbers(self.items.of(Kind::Node).len());
        for (index, item) in self.items.of(Kind::Node).iter().enumerate() {
            let mut cursor = Cursor::new(self.source, item.start + 1..item.end);
            require!(cursor.peek().is_ascii_digit(), item.start, "expected a number or a name after '!'");
            self.scope.nodes.define(
                '!',
                Name::Number(cursor.id_at(cursor.at)? as usize),
                item.start,
                Md::new(index),
            )?;
        }
        Ok(())
    }

    fn read_heads(&mut self) -> Result<()> {
        let heads = self.parse_starts(Kind::Global, |parser| parser.head())?;
        let count = self.items.of(Kind::Global).len();
        self.heads.reserve_exact(count);
        self.scope.globals.reserve_names(count);
        self.module.names.reserve(count);
        let is_function = |item: &&Item| self.source.text[item.start] != b'@';
        let functions = self.items.of(Kind::Global).iter().filter(is_function).count();
        // Some room is left, since a single new declaration would otherwise move them all.
        self.module.functions.reserve_exact(functions + functions / 16);
        self.module.variables.reserve_exact(count - functions);
        for (head, definition) in heads {
            let global = match definition {
                Definition::Function(function) => Global::Func(self.module.add_function(*function)),
                Definition::Variable(variable) => Global::Var(self.module.add_variable(variable)),
                Definition::Alias(alias) => Global::Alias(self.module.add_alias(alias)),
            };
            let entry = (global, self.module[global].address_type);
            self.scope.globals.define_in_order('@', head.name, head.name_offset, entry)?;
            self.heads.push((global, head));
        }
        Ok(())
    }

    fn parse_global(&self, index: usize, scratch: &mut Scratch<'a>) -> Result<Definition> {
        let (global, head) = &self.heads[index];
        self.parse(&self.items.of(Kind::Global)[index], scratch, |parser| parser.rest_of(*global, head))
    }

    fn parse_batch(&self, (kind, range): &Batch) -> Result<Parsed<'a>> {
        let (parsed, missing) = self.with_scratch(|scratch| {
            let mut parsed = Parsed::default();
            for (index, item) in range.clone().zip(&self.items.of(*kind)[range.clone()]) {
                match kind {
                    Kind::Global => parsed.globals.push((self.heads[index].0, self.parse_global(index, scratch)?)),
                    Kind::Node => self.parse(item, scratch, |parser| parser.node_definition(&mut parsed.nodes))?,
                    Kind::NamedMetadata => {
                        parsed.named.push(self.parse(item, scratch, |parser| parser.named_metadata())?)
                    }
                    _ => self.parse(item, scratch, |parser| parser.use_list_order())?,
                }
            }
            Ok(parsed)
        })?;
        Ok(Parsed { missing, ..parsed })
    }

    /// Reads bodies, initializers and metadata.
    fn read_definitions(&mut self) -> Result<()> {
        let kinds = [Kind::Global, Kind::Node, Kind::NamedMetadata, Kind::UseListOrder];
        let batches: Vec<Batch> = kinds.into_iter().flat_map(|kind| self.batches(kind, usize::MAX)).collect();
        let mut parsed = in_parallel(&batches, |batch| self.parse_batch(batch))?;
        earliest(parsed.iter_mut().filter_map(|parsed| parsed.missing.undefined.take()))?;

        // Few batches point into a function or call an undeclared intrinsic, so those are simply read again.
        let is_incomplete = |missing: &Missing<'_>| !missing.labels_of.is_empty() || !missing.intrinsics.is_empty();
        let again: Vec<usize> = (0..batches.len()).filter(|&index| is_incomplete(&parsed[index].missing)).collect();
        if !again.is_empty() {
            self.find_labels(parsed.iter().flat_map(|parsed| &parsed.missing.labels_of).copied().collect())?;
            let calls = parsed.iter().flat_map(|parsed| &parsed.missing.intrinsics).copied().collect();
            self.scope.undeclared = Undeclared::declare(&mut self.module, calls);
            for (&index, redone) in again.iter().zip(in_parallel(&again, |&index| self.parse_batch(&batches[index]))?) {
                parsed[index] = redone;
            }
        }
        self.store(parsed);
        Ok(())
    }

    fn find_labels(&mut self, mut funcs: Vec<Func>) -> Result<()> {
        funcs.sort_unstable();
        let wanted = |(index, (global, _)): (usize, &(Global, Head<'_>))| match *global {
            Global::Func(func) if funcs.binary_search(&func).is_ok() => Some((func, index)),
            _ => None,
        };
        let functions: Vec<(Func, usize)> = self.heads.iter().enumerate().filter_map(wanted).collect();
        let locals = in_parallel(&functions, |&(func, index)| {
            let (names, _) = self.with_scratch(|scratch| {
                self.parse_global(index, scratch)?;
                Ok(std::mem::take(&mut scratch.locals.names))
            })?;
            Ok((func, names))
        })?;
        self.scope.locals.extend(locals);
        Ok(())
    }

    fn store(&mut self, batches: Vec<Parsed<'a>>) {
        let module = &mut self.module;
        let mut lists = FxHashMap::default();
        for parsed in batches {
            for definition in parsed.globals {
                match definition {
                    (Global::Func(func), Definition::Function(function)) => module[func] = *function,
                    (Global::Var(var), Definition::Variable(variable)) => module[var] = variable,
                    (Global::Alias(alias), Definition::Alias(data)) => module[alias] = data,
                    _ => unreachable!("the rest of a global is of the kind that its head was"),
                }
            }
            module.metadata.append(parsed.nodes);
            // A second list of one name adds to the first.
            for list in parsed.named {
                let named = &mut module.metadata.named;
                let position = *lists.entry(list.name).or_insert(named.len());
                match named.get_mut(position) {
                    Some(earlier) => earlier.nodes.extend(list.nodes),
                    None => named.push(list),
                }
            }
        }
    }

    /// Where `place` is written.
    pub fn offset_of(&self, place: Place) -> Option<usize> {
        let position = |global| self.heads.iter().position(|&(other, _)| other == global);
        match place {
            Place::Global(global) => match position(global) {
                Some(index) => Some(self.items.of(Kind::Global)[index].start),
                None => self.scope.undeclared.first_call(global),
            },
            Place::Inst(func, inst) => {
                let (index, mut scratch) = (position(func.into())?, Scratch::default());
                scratch.locals.offsets = Some(Vec::new());
                self.parse_global(index, &mut scratch).ok()?;
                scratch
                    .locals
                    .offsets?
                    .get(inst.index())
                    .copied()
                    .or_else(|| self.offset_of(Place::Global(func.into())))
            }
            Place::Metadata(md) => self.items.of(Kind::Node).get(md.index()).map(|item| item.start),
            Place::Module => None,
        }
    }
}

/// Runs all `tasks`. Of several errors it gives the first in the text, however the threads ran.
fn in_parallel<T: Sync, R: Send>(tasks: &[T], run: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let results: Vec<Result<R>> = match tasks {
        [] | [_] => tasks.iter().map(run).collect(),
        _ => tasks.par_iter().with_max_len(1).map(&run).collect(),
    };
    let (mut done, mut faults) = (Vec::with_capacity(tasks.len()), Vec::new());
    for result in results {
        match result {
            Ok(parsed) => done.push(parsed),
            Err(fault) => faults.push(fault),
        }
    }
    earliest(faults).map(|()| done)
}

fn earliest(faults: impl IntoIterator<Item = Box<Fault>>) -> Result<()> {
    faults.into_iter().min_by_key(|fault| fault.offset).map_or(Ok(()), Err)
}
