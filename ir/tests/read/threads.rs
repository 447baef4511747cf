//! A text that is cut into many batches reads the same on any number of threads.

use crate::{refusal, respelled};

const FUNCTIONS: usize = 1200;

/// Each function names its neighbour, a block of a distant one, a node and an undeclared intrinsic.
fn large() -> String {
    let function = |this: usize| {
        let (next, far, bits) = ((this + 1) % FUNCTIONS, (this + FUNCTIONS / 2) % FUNCTIONS, this % 7 + 2);
        format!(
            "define void @f{this}(ptr %p) {{
  call void @f{next}(ptr dereferenceable({bits}) blockaddress(@f{far}, %b{far})), !note !{next}
  br label %b{this}
b{this}:
  %n = call i{bits} @llvm.ctpop(i{bits} 1), !kind{bits} !{{i32 {this}}}
  ret void
}}
!{this} = !{{!\"{this}\", !{far}}}
"
        )
    };
    (0..FUNCTIONS).map(function).collect()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn the_module_is_the_same() {
    let text = large();
    let alone = on_threads(1, || respelled(&text));
    assert!(alone.contains("call void @f1(ptr dereferenceable(2) blockaddress(@f600, %b600))"));
    for threads in [2, 7] {
        assert!(on_threads(threads, || respelled(&text)) == alone);
    }
}

#[test]
fn the_first_error_is_reported() {
    let text = large().replace("00\n", "00 ?\n");
    for threads in [1, 2, 7] {
        assert_eq!(Some(on_threads(threads, || refusal(&text)).offset), text.find('?'));
    }
}
