//! Random programs. Each seed gives a few functions and variables, and `main` prints what they compute.
//!
//! Every object has 32 bytes, and every pointer that is handed around has 16 bytes after it. Loops are counted, and a
//! call that may close a cycle costs fuel, so each program ends.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Behavior {
    /// The program may be run.
    Defined,
    /// It also has `undef`, poison, null and dead ends.
    Any,
}

const FUNCTIONS: usize = 6;
const VARIABLES: usize = 4;
const MAX_DEPTH: u32 = 2;
const PARAMS: &str = "i32 %a, i32 %b, ptr %p, ptr %q";

const DECLARATIONS: &str = r#"
@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" nounwind
declare void @free(ptr allocptr captures(none)) allockind("free") "alloc-family"="malloc" nounwind
declare void @abort() noreturn
declare i32 @__gcc_personality_v0(...)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
"#;

/// A module with one program for each seed. Each line that it prints starts with the seed.
pub fn module(seeds: &[u64], behavior: Behavior) -> String {
    let programs: String = seeds.iter().map(|&seed| Writer::new(seed, behavior).program()).collect();
    let calls: String = seeds.iter().map(|seed| format!("  call void @s{seed}.main()\n")).collect();
    format!("{DECLARATIONS}{programs}define i32 @main() norecurse {{\n{calls}  ret i32 0\n}}\n")
}

/// The values that may be used at a point.
#[derive(Clone, Default)]
struct Scope {
    numbers: Vec<String>,
    pointers: Vec<String>,
    /// The pointers that stay valid after the function returns.
    lasting: Vec<String>,
}

struct Writer {
    seed: u64,
    random: Rng,
    behavior: Behavior,
    text: String,
    results: Vec<&'static str>,
    function: usize,
    block: String,
    names: u32,
    scope: Scope,
}

impl Writer {
    fn new(seed: u64, behavior: Behavior) -> Self {
        let mut random = Rng::with_seed(seed);
        let results = (0..FUNCTIONS).map(|_| ["i32", "i32", "ptr", "void"][random.usize(..4)]).collect();
        let (text, block, scope) = Default::default();
        Self { seed, random, behavior, text, results, function: 0, block, names: 0, scope }
    }

    fn program(mut self) -> String {
        let seed = self.seed;
        for variable in 0..VARIABLES {
            let (linkage, first) = (self.pick(&["internal", "internal", "internal", ""]), self.random.u8(..2));
            let fields = vec![format!("i32 {first}"); 8].join(", ");
            self.line(format!("@s{seed}.v{variable} = {linkage} global [8 x i32] [{fields}], align 16"));
        }
        let held = self.variable();
        self.line(format!("@s{seed}.cell = internal global ptr {held}\n@s{seed}.fuel = internal global i32 6"));
        (0..FUNCTIONS).for_each(|function| self.function(function));
        self.line(format!("define void @s{seed}.main() personality ptr @__gcc_personality_v0 {{"));
        self.scope = Scope::default();
        self.start("entry".to_owned());
        for callee in [0, 1, 0, self.random.usize(..FUNCTIONS)] {
            self.call(format!("@s{seed}.f{callee}"), self.results[callee]);
        }
        (0..4).for_each(|_| self.load());
        self.scope.numbers.clone().into_iter().for_each(|number| self.print(&number));
        self.line("ret void\n}");
        self.text
    }

    fn function(&mut self, function: usize) {
        let linkage = self.pick(&["internal", "internal", "internal", "internal", "", "", "weak"]);
        let attrs = self.pick(&["", "", "", "", "", "", "mustprogress", "mustprogress", "noinline optnone"]);
        let (seed, result) = (self.seed, self.results[function]);
        self.line(format!(
            "define {linkage} {result} @s{seed}.f{function}({PARAMS}) {attrs} personality ptr @__gcc_personality_v0 {{"
        ));
        let [numbers, pointers] = [["%a", "%b"], ["%p", "%q"]].map(|names| names.map(str::to_owned).to_vec());
        (self.function, self.scope) = (function, Scope { numbers, lasting: pointers.clone(), pointers });
        self.start("entry".to_owned());
        let heap = self.one_in(6).then(|| self.value("call ptr @malloc(i64 32)"));
        let slot = self.one_in(2).then(|| self.value("alloca [32 x i8], align 16"));
        for object in heap.iter().chain(&slot) {
            if !self.goes_wrong() {
                let fill = self.pick(&[0, 0, 1]);
                self.line(format!("call void @llvm.memset.p0.i64(ptr {object}, i8 {fill}, i64 32, i1 false)"));
            }
            let half = self.value(format!("getelementptr inbounds i8, ptr {object}, i64 16"));
            self.scope.pointers.extend([object.clone(), half]);
        }
        self.statements(0);
        heap.into_iter().for_each(|heap| self.line(format!("call void @free(ptr {heap})")));
        self.leave();
        self.line("}");
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.u32(..7 - 2 * depth) {
            match self.random.u32(..if depth < MAX_DEPTH { 24 } else { 18 }) {
                0..=2 => self.arithmetic(),
                3..=5 => self.load(),
                6..=8 => self.store(),
                9 => self.copy(),
                10 | 11 => self.choose_pointer(),
                12 => self.use_cell(),
                13 => {
                    let number = self.number();
                    self.print(&number);
                }
                14..=17 => self.some_call(),
                18..=21 => self.branch(depth),
                22 => self.repeat(depth),
                _ => self.recur(),
            }
        }
    }

    fn arithmetic(&mut self) {
        let (left, right) = (self.number(), self.number());
        let operation = match self.pick(&["add", "sub", "mul", "and", "or", "xor", "select", "freeze", "zext"]) {
            "select" => format!("select i1 {}, i32 {left}, i32 {right}", self.condition()),
            "freeze" => format!("freeze i32 {left}"),
            "zext" => format!("zext i1 {} to i32", self.condition()),
            binary => format!("{binary} i32 {left}, {right}"),
        };
        let number = self.value(operation);
        self.scope.numbers.push(number);
    }

    fn load(&mut self) {
        let address = self.address();
        let operation = match self.random.u32(..16) {
            0 => format!("load volatile i32, ptr {address}"),
            1 => format!("load atomic i32, ptr {address} monotonic, align 4"),
            2 => format!("atomicrmw add ptr {address}, i32 1 monotonic"),
            3 => format!("zext i8 {} to i32", self.value(format!("load i8, ptr {address}"))),
            _ => format!("load i32, ptr {address}"),
        };
        let number = self.value(operation);
        self.scope.numbers.push(number);
    }

    fn store(&mut self) {
        let (address, number) = (self.address(), self.number());
        let store = match self.random.u32(..12) {
            0 => format!("store i8 1, ptr {address}"),
            1 => format!("store i64 4294967296, ptr {address}, align 4"),
            2 => format!("store atomic i32 {number}, ptr {address} monotonic, align 4"),
            _ => format!("store i32 {number}, ptr {address}"),
        };
        self.line(store);
    }

    fn copy(&mut self) {
        let (to, from, len) = (self.address(), self.address(), self.pick(&[0, 3, 4, 8]));
        let call = match self.random.bool() {
            true => format!("call void @llvm.memset.p0.i64(ptr {to}, i8 0, i64 {len}, i1 false)"),
            false => format!("call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {from}, i64 {len}, i1 false)"),
        };
        self.line(call);
    }

    fn choose_pointer(&mut self) {
        let (condition, left, right) = (self.condition(), self.pointer(), self.pointer());
        let operation = match self.one_in(6) {
            true => format!("inttoptr i64 {} to ptr", self.value(format!("ptrtoint ptr {left} to i64"))),
            false => format!("select i1 {condition}, ptr {left}, ptr {right}"),
        };
        let pointer = self.value(operation);
        self.scope.pointers.push(pointer);
    }

    fn use_cell(&mut self) {
        let (seed, variable) = (self.seed, self.variable());
        if self.one_in(3) {
            return self.line(format!("store ptr {variable}, ptr @s{seed}.cell"));
        }
        let pointer = self.value(format!("load ptr, ptr @s{seed}.cell"));
        self.scope.lasting.push(pointer.clone());
        self.scope.pointers.push(pointer);
    }

    /// Calls a later function, which closes no cycle.
    fn some_call(&mut self) {
        let later = self.function + 1..FUNCTIONS;
        if later.is_empty() {
            return;
        }
        let (seed, first, second) = (self.seed, self.random.usize(later.clone()), self.random.usize(later));
        let mut callee = format!("@s{seed}.f{first}");
        if self.results[first] == self.results[second] && self.one_in(4) {
            let condition = self.condition();
            callee = self.value(format!("select i1 {condition}, ptr {callee}, ptr @s{seed}.f{second}"));
        }
        self.call(callee, self.results[first]);
    }

    fn recur(&mut self) {
        let (seed, callee, outer) = (self.seed, self.random.usize(..FUNCTIONS), self.scope.clone());
        let fuel = self.value(format!("load i32, ptr @s{seed}.fuel"));
        let (has_fuel, spend, join) = (self.value(format!("icmp sgt i32 {fuel}, 0")), self.name(), self.name());
        self.line(format!("br i1 {has_fuel}, label %{spend}, label %{join}"));
        self.start(spend);
        let rest = self.value(format!("sub i32 {fuel}, 1"));
        self.line(format!("store i32 {rest}, ptr @s{seed}.fuel"));
        self.call(format!("@s{seed}.f{callee}"), self.results[callee]);
        self.line(format!("br label %{join}"));
        self.start(join);
        self.scope = outer;
    }

    fn call(&mut self, callee: String, result: &str) {
        let (a, b, p, q) = (self.number(), self.number(), self.pointer(), self.pointer());
        let (name, call) = (self.name(), format!("{result} {callee}(i32 {a}, i32 {b}, ptr {p}, ptr {q})"));
        let assign = if result == "void" { String::new() } else { format!("%{name} = ") };
        if self.one_in(5) {
            let (normal, pad) = (self.name(), self.name());
            self.line(format!("{assign}invoke {call} to label %{normal} unwind label %{pad}"));
            self.start(pad);
            let exception = self.value("landingpad { ptr, i32 } cleanup");
            self.store();
            self.line(format!("resume {{ ptr, i32 }} {exception}"));
            self.start(normal);
        } else {
            self.line(format!("{assign}call {call}"));
        }
        match result {
            "i32" => self.scope.numbers.push(format!("%{name}")),
            "ptr" => self.scope.pointers.push(format!("%{name}")),
            _ => {}
        }
    }

    fn branch(&mut self, depth: u32) {
        let (first, second, join) = (self.name(), self.name(), self.name());
        let terminator = match self.one_in(4) {
            true => format!(
                "switch i32 {}, label %{first} [ i32 0, label %{second} i32 1, label %{second} ]",
                self.number()
            ),
            false => format!("br i1 {}, label %{first}, label %{second}", self.condition()),
        };
        self.line(terminator);
        let (outer, mut numbers, mut pointers) = (self.scope.clone(), Vec::new(), Vec::new());
        for (arm, may_leave) in [(first, true), (second, false)] {
            self.start(arm);
            self.statements(depth + 1);
            if may_leave && self.one_in(4) {
                self.leave();
            } else {
                numbers.push(format!("[ {}, %{} ]", self.number(), self.block));
                pointers.push(format!("[ {}, %{} ]", self.pointer(), self.block));
                self.line(format!("br label %{join}"));
            }
            self.scope = outer.clone();
        }
        self.start(join);
        let number = self.value(format!("phi i32 {}", numbers.join(", ")));
        let pointer = self.value(format!("phi ptr {}", pointers.join(", ")));
        self.scope.numbers.push(number);
        self.scope.pointers.push(pointer);
    }

    fn repeat(&mut self, depth: u32) {
        let (before, head, exit) = (self.block.clone(), self.name(), self.name());
        let (first_number, first_pointer) = (self.number(), self.pointer());
        self.line(format!("br label %{head}"));
        self.start(head.clone());
        let mut phi = |ty, first: &str, next| {
            self.value(format!("phi {ty} [ {first}, %{before} ], [ %{head}.{next}, %{head}.latch ]"))
        };
        let (count, number, pointer) =
            (phi("i32", "0", "count"), phi("i32", &first_number, "number"), phi("ptr", &first_pointer, "pointer"));
        self.scope.numbers.extend([count.clone(), number]);
        self.scope.pointers.push(pointer);
        self.statements(depth + 1);
        let (number, pointer, rounds) = (self.number(), self.pointer(), self.random.u32(1..4));
        self.line(format!("br label %{head}.latch"));
        self.start(format!("{head}.latch"));
        self.line(format!(
            "%{head}.number = bitcast i32 {number} to i32\n%{head}.pointer = bitcast ptr {pointer} to ptr"
        ));
        self.line(format!("%{head}.count = add i32 {count}, 1"));
        let again = self.value(format!("icmp ult i32 %{head}.count, {rounds}"));
        self.line(format!("br i1 {again}, label %{head}, label %{exit}"));
        self.start(exit);
    }

    fn leave(&mut self) {
        let result = self.results[self.function];
        let end = match result {
            _ if self.goes_wrong() => self.pick(&["unreachable", "call void @abort()\nunreachable"]).to_owned(),
            "i32" => format!("ret i32 {}", self.number()),
            "ptr" if self.one_in(3) => format!("ret ptr {}", self.variable()),
            "ptr" => format!("ret ptr {}", self.random.choice(&self.scope.lasting).unwrap()),
            _ => "ret void".to_owned(),
        };
        self.line(end);
    }

    fn print(&mut self, number: &str) {
        self.line(format!("call i32 (ptr, ...) @printf(ptr @format, i32 {}, i32 {number})", self.seed));
    }

    fn condition(&mut self) -> String {
        let comparison = match self.pick(&["eq", "ne", "ult", "sgt", "pointers"]) {
            "pointers" if self.random.bool() => format!("icmp eq ptr {}, null", self.pointer()),
            "pointers" => format!("icmp eq ptr {}, {}", self.pointer(), self.pointer()),
            predicate => format!("icmp {predicate} i32 {}, {}", self.number(), self.number()),
        };
        self.value(comparison)
    }

    fn number(&mut self) -> String {
        match self.random.choice(&self.scope.numbers).cloned() {
            _ if self.goes_wrong() => self.pick(&["undef", "undef", "poison"]).to_owned(),
            Some(number) if !self.one_in(3) => number,
            _ => self.pick(&[0, 0, 1, 1, 2, -1]).to_string(),
        }
    }

    fn pointer(&mut self) -> String {
        match self.random.choice(&self.scope.pointers).cloned() {
            _ if self.goes_wrong() => self.pick(&["null", "null", "undef", "poison"]).to_owned(),
            Some(pointer) if !self.one_in(5) => pointer,
            _ => self.variable(),
        }
    }

    fn variable(&mut self) -> String {
        let variable = format!("@s{}.v{}", self.seed, self.random.usize(..VARIABLES));
        match self.pick(&[0, 0, 0, 4, 16]) {
            0 => variable,
            offset => format!("getelementptr inbounds (i8, ptr {variable}, i64 {offset})"),
        }
    }

    /// A place that has 8 bytes after it.
    fn address(&mut self) -> String {
        let (pointer, flag) = (self.pointer(), self.pick(&["inbounds", ""]));
        let offset = match self.random.u32(..8) {
            0..=3 => return pointer,
            4 => {
                let number = self.number();
                self.value(format!("and i32 {number}, 4"))
            }
            _ => self.pick(&["0", "4", "8"]).to_owned(),
        };
        self.value(format!("getelementptr {flag} i8, ptr {pointer}, i32 {offset}"))
    }

    fn goes_wrong(&mut self) -> bool {
        self.behavior == Behavior::Any && self.one_in(12)
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn value(&mut self, operation: impl AsRef<str>) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {}", operation.as_ref()));
        name
    }

    fn start(&mut self, block: String) {
        self.line(format!("{block}:"));
        self.block = block;
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }
}
