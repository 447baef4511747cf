//! The support that checked programs run: IR text, which is copied into each module.
//!
//! A tag is 64 bits: five flags, a bit for each watcher, and the low 16 bits of the end of the pointer's object.

mod import;

use surmise_ir::{Func, Module};

const TEXT: [&str; 5] = [
    include_str!("calls.ll"),
    include_str!("memory.ll"),
    include_str!("report.ll"),
    include_str!("tags.ll"),
    include_str!("watchers.ll"),
];

/// Starts the name of all that the runtime defines.
pub const PREFIX: &str = "check_facts.";

/// Defines numbers that the IR text knows by the same names.
macro_rules! shared {
    ($($(#[$doc:meta])* $visibility:vis $name:ident = $value:expr;)*) => {
        $($(#[$doc])* $visibility const $name: u64 = $value;)*
        const SHARED: &[(&str, u64)] = &[$((stringify!($name), $name)),*];
    };
}

shared! {
    /// How many of a call's arguments take their tags along. The runtime's `assign` relies on this number.
    pub SLOTS = 16;

    /// Tag: the pointer may also be based on any watcher that has escaped.
    pub LOST = 1;
    /// Tag: it came from memory. Without this or `GLOBAL`, it is to an object made since its watchers started.
    pub LOADED = 2;
    /// Tag: it is to a global.
    pub GLOBAL = 4;
    /// Tag: it may be to a constant.
    pub CONSTANT = 8;
    /// Tag: the top 16 bits are the low ones of the object's end.
    SIZED = 16;
    FIRST_WATCHER = 32;
    WATCHER_BITS = 43;
    NOT_WATCHERS = !(((1 << WATCHER_BITS) - 1) * FIRST_WATCHER);
    GLOBAL_OR_LOADED = GLOBAL | LOADED;
    LOST_AND_LOADED = LOST | LOADED;

    /// Rule: no read through the watched pointers.
    pub NO_READ = 1;
    /// Rule: no write through them.
    pub NO_WRITE = 1 << 1;
    /// Rule: they are not freed.
    pub NO_FREE = 1 << 2;
    /// Rule: no read of other memory that is older than the call.
    pub NO_OTHER_READ = 1 << 3;
    /// Rule: no write to it.
    pub NO_OTHER_WRITE = 1 << 4;
    /// Rule: it is not freed.
    pub NO_OTHER_FREE = 1 << 5;
    /// Rule: `noalias`.
    pub NO_ALIAS = 1 << 6;
    /// Rule: some bytes are still to be written.
    pub INITIALIZES = 1 << 7;
    /// The watcher stands for a call's attributes, and not an argument's.
    pub WHOLE_CALL = 1 << 8;
    /// A watched pointer has gone where its tag did not follow.
    pub ESCAPED = 1 << 9;
    /// A pointer to memory that the rules do not count has, so a loaded pointer may be that one.
    LEAKED = 1 << 10;
    /// Rule: some memory may be read only once it has been written, so writes are to be recorded.
    pub READS_BACK = 1 << 11;
}

macro_rules! entry_points {
    ($($name:ident)*) => {
        /// The functions that checks call. The IR text describes each.
        #[derive(Clone, Copy)]
        pub struct Runtime {
            $(pub $name: Func,)*
        }

        impl Runtime {
            fn find(mut func: impl FnMut(&str) -> Func) -> Self {
                Self { $($name: func(stringify!($name)),)* }
            }
        }
    };
}

entry_points! {
    level pass set_slot slot enter leave result_of come_back recover forget
    read write read_pointer write_pointer free
    forbid returned unwound dereferenceable
    object escape clobber lose_track
    watch expect_writes abandon finish mute unmute move_horizon
}

impl Runtime {
    /// Whether the module has been given checks already.
    pub fn is_in(module: &Module) -> bool {
        module.func(format!("{PREFIX}enter")).is_some()
    }

    /// Copies the runtime into a module.
    pub fn add_to(module: &mut Module) -> Result<Self, String> {
        let source = surmise_ir::read(text().as_bytes()).expect("the runtime is valid IR");
        let copies = import::copy(&source, module)?;
        Ok(Self::find(|name| {
            let copy = source.global(name).and_then(|global| copies[&global].as_func());
            copy.expect("the runtime defines each entry point")
        }))
    }
}

/// The IR, with each shared name replaced by its number.
fn text() -> String {
    let is_boundary = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let mut text = String::new();
    for piece in TEXT.iter().flat_map(|file| file.split_inclusive(is_boundary)) {
        let word = piece.trim_end_matches(is_boundary);
        match SHARED.iter().find(|(name, _)| *name == word) {
            Some((_, number)) => text += &format!("{}{}", number.cast_signed(), &piece[word.len()..]),
            None => text += piece,
        }
    }
    text
}
