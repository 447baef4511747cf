//! Pieces of IR as text.

use surmise_ir::metadata::MdKind;
use surmise_ir::{Type, Value};

use crate::{function, read};

#[test]
fn pieces_read_as_they_do_in_the_module() {
    let module = read(
        "%0 = type { i8 }\n@0 = global [2 x %0] zeroinitializer
         declare i8 @\"g h\"(ptr)
         define i8 @f(i8, ptr align 4 noundef %p) {
           %2 = call i8 @\"g h\"(ptr nonnull @0) nounwind, !range !0
           ret i8 %2
         }
         !0 = !{i8 0, i8 2}",
    );
    let (func, insts) = function(&module);
    let (var, callee) = (module.vars().next().unwrap(), module.func("g h").unwrap());
    let range = module[func].body.as_ref().unwrap().metadata.attachment(insts[0], MdKind::RANGE).unwrap();
    assert_eq!(module.display_type(module[var].header.value_type).to_string(), "[2 x %0]");
    assert_eq!(module.display_constant(module.int(Type::I8, 255)).to_string(), "i8 -1");
    assert_eq!(module.display_global(var).to_string(), "@0");
    assert_eq!(module.display_global(callee).to_string(), "@\"g h\"");
    assert_eq!(module.display_attrs(module[module[func].attrs].params[1]).to_string(), "noundef align 4");
    assert_eq!(module.display_node(range).to_string(), "!{i8 0, i8 2}");
    assert_eq!(module.display_value(func, Value::Arg(1)).to_string(), "%p");
    assert_eq!(module.display_value(callee, Value::Arg(0)).to_string(), "%0");
    assert_eq!(
        module.display_inst(func, insts[0]).to_string(),
        "%2 = call i8 @\"g h\"(ptr nonnull @0) nounwind, !range !0"
    );
    assert_eq!(format!("{:>7}|", module.function_text(func).typed_value(insts[0])), "  i8 %2|");
}
