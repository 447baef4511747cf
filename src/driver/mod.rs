//! Takes a module from its input to its output, and times each phase.

mod stages;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::codegen::{self, Compile, Job, Llvm, Output, Run, Worker};
use crate::ipo::Context;
use crate::ir::{self, DataLayout, Module};
use crate::{Destination, Diagnostic, Error, Source};

/// A form of LLVM IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.ll`
    Text,
    /// `.bc`
    Bitcode,
}

impl Format {
    /// Bitcode if the path ends in `.bc`, and else text.
    pub fn of_path(path: &Path) -> Self {
        if path.extension().is_some_and(|extension| extension == "bc") { Self::Bitcode } else { Self::Text }
    }
}

/// Loads, optimizes, compiles and saves modules. Parallel work runs on the current `rayon` pool.
#[derive(Debug, Default)]
pub struct Driver {
    /// How to reach libLLVM, for bitcode and machine code.
    pub llvm: Llvm,
    /// The context of the passes. Its statistics get a row for each phase.
    pub cx: Context,
    /// Warnings from LLVM, and whatever else it has printed.
    pub log: String,
}

impl Driver {
    /// Reads and verifies a file. Text and bitcode are told apart by content.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Module, Error> {
        let source = self.cx.phase("input", |_| Source::file(path))?;
        self.load_source(source)
    }

    /// Reads and verifies text or bitcode, which messages call `name`.
    pub fn load_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<Module, Error> {
        self.load_source(Source::new(name, bytes))
    }

    /// Reads and verifies text or bitcode, and frees it.
    pub fn load_source(&mut self, source: Source<'_>) -> Result<Module, Error> {
        let source = self.disassemble(source)?;
        let module = self.read(&source)?;
        self.verify(module, &source)
    }

    /// Like [`load_source`](Self::load_source), for a module that is to be compiled with `options`: it gets the
    /// target's triple and data layout, so that passes see the sizes and offsets that the back end will use.
    /// One that was made for another architecture or system is refused.
    pub fn load_for_target(&mut self, source: Source<'_>, options: &Compile) -> Result<Module, Error> {
        let source = self.disassemble(source)?;
        let mut module = self.read(&source)?;
        codegen::check_triple(&module.triple, &options.triple)?;
        let triple = if options.triple.is_empty() { &module.triple } else { &options.triple }.clone();
        if !module.triple.is_empty() && !module.data_layout.text().is_empty() {
            module.triple = triple;
            return self.verify(module, &source);
        }
        let target = self.cx.phase("find target", |_| self.llvm.target(&Compile { triple, ..options.clone() }))?;
        module = self.verify(module, &source)?;
        if module.data_layout.text().is_empty() {
            // Alignments that the text leaves out are filled in while reading, from the layout.
            drop(module);
            let header = format!("target datalayout = \"{}\" ", target.data_layout);
            module = self.read(&Source::new(source.name, [header.as_bytes(), &source.bytes].concat()))?;
        }
        let unusable = |error| codegen::Error::Failed(format!("its data layout for {}: {error}", target.triple));
        module.data_layout = DataLayout::parse(&target.data_layout).map_err(unusable)?;
        module.triple = target.triple;
        Ok(module)
    }

    /// Links modules, each text or bitcode, into the text of one. A single module is given back as it is.
    pub fn link<'a>(&mut self, mut sources: Vec<Source<'a>>) -> Result<Source<'a>, Error> {
        if sources.len() <= 1 {
            return Ok(sources.pop().unwrap_or_else(|| Source::new("<no input>", Vec::new())));
        }
        let mut worker = self.llvm.start(&Job::Run(Run::default()))?;
        let linked = self.cx.phase("link", |_| {
            for (index, source) in sources.iter().enumerate() {
                if index > 0 {
                    worker.next_input();
                }
                worker.feed(&source.bytes);
            }
            worker.finish()
        });
        match linked {
            Ok(output) => Ok(Source::new("<linked module>", self.keep_log(output))),
            Err(error @ (codegen::Error::Failed(_) | codegen::Error::BadBitcode(_))) => {
                // If an input is at fault, reading it alone gives its name and the place.
                sources.into_iter().try_for_each(|source| self.load_source(source).map(drop))?;
                Err(error.into())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Moves the [log](Self::log) to the standard error.
    pub fn print_log(&mut self) {
        io::stderr().write_all(std::mem::take(&mut self.log).as_bytes()).ok();
    }

    /// Writes bitcode if the path ends in `.bc`, and else text.
    pub fn save(&mut self, module: &Module, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        self.write(module, Format::of_path(path), &Destination::Path(path.to_owned()))
    }

    /// Writes text or bitcode.
    pub fn write(&mut self, module: &Module, format: Format, to: &Destination) -> Result<(), Error> {
        match format {
            Format::Text => self.cx.phase("write", |_| to.write(|out| ir::write(module, out))),
            Format::Bitcode => {
                let bitcode = self.convert(module, self.llvm.start(&Job::Assemble)?, "assemble")?;
                self.cx.phase("output", |_| to.write(|out| out.write_all(&bitcode)))
            }
        }
    }

    /// Makes assembly or an object, after LLVM's own pipeline for the level. [`run_to`](Self::run_to) takes any.
    pub fn compile(&mut self, module: &Module, options: &Compile) -> Result<Vec<u8>, Error> {
        self.convert(module, self.llvm.start(&Job::Compile(options.clone()))?, "codegen")
    }

    /// Hands the module to a worker that was started ahead of time, and waits for its result as the phase `phase`.
    pub fn convert(&mut self, module: &Module, mut worker: Worker, phase: &str) -> Result<Vec<u8>, Error> {
        let sent = self.cx.phase("write", |_| {
            let mut out = BufWriter::new(&mut worker);
            ir::write(module, &mut out).and_then(|()| out.flush())
        });
        sent.map_err(|cause| Error::Write { name: "to the LLVM worker".to_owned(), cause })?;
        let output = self.cx.phase(phase, |_| worker.finish())?;
        Ok(self.keep_log(output))
    }

    /// The source as text.
    fn disassemble<'a>(&mut self, source: Source<'a>) -> Result<Source<'a>, Error> {
        if !codegen::is_bitcode(&source.bytes) {
            return Ok(source);
        }
        match self.cx.phase("disassemble", |_| self.llvm.run(&Job::Disassemble, &source.bytes)) {
            Ok(output) => Ok(Source::new(format!("{} (as text)", source.name), self.keep_log(output))),
            Err(codegen::Error::BadBitcode(message)) => Err(Error::Bitcode { name: source.name, message }),
            Err(error) => Err(error.into()),
        }
    }

    fn read(&mut self, Source { name, bytes }: &Source<'_>) -> Result<Module, Error> {
        let module = self.cx.phase("read", |_| ir::read(bytes));
        module.map_err(|error| Diagnostic::new(name, bytes, error.offset, error.message).into())
    }

    fn verify(&mut self, module: Module, Source { name, bytes }: &Source<'_>) -> Result<Module, Error> {
        match self.cx.phase("verify input", |_| ir::verify(&module)) {
            Ok(()) => Ok(module),
            Err(error) => {
                let offset = ir::locate(bytes, error.place).unwrap_or(0);
                Err(Diagnostic::new(name, bytes, offset, error.message).into())
            }
        }
    }

    fn keep_log(&mut self, output: Output) -> Vec<u8> {
        self.log += &output.log;
        output.bytes
    }
}
