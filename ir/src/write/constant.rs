//! The spelling of constants.

use super::printer::Printer;
use crate::{ConstExpr, Constant, FloatKind, InlineAsm, Op, Type, TypeKind, sign_extend};

impl Printer<'_> {
    pub(super) fn typed_constant(&mut self, constant: &Constant) {
        self.ty(constant.ty());
        self.str(" ");
        self.constant(constant);
    }

    pub(super) fn constant(&mut self, constant: &Constant) {
        let module = self.module;
        match *constant {
            Constant::Int(Type::I1, bit) => self.str(if bit == 0 { "false" } else { "true" }),
            Constant::Int(ty, bits) => {
                self.out.signed(sign_extend(bits, module.int_bits(ty).expect("an integer has an integer type")));
            }
            Constant::WideInt(_, ref number) => self.str(&number.to_string()),
            Constant::Float(ty, bits) => {
                let TypeKind::Float(kind) = module[ty] else { panic!("a float has a floating-point type") };
                self.float(kind, bits);
            }
            Constant::Null(Type::TOKEN) => self.str("none"),
            Constant::Null(_) => self.str("null"),
            Constant::Zero(_) => self.str("zeroinitializer"),
            Constant::Undef(_) => self.str("undef"),
            Constant::Poison(_) => self.str("poison"),
            Constant::Bytes(_, ref bytes) => {
                self.str("c");
                self.out.quoted(bytes);
            }
            Constant::Aggregate(ty, ref members) => match module.struct_body(ty) {
                Some(body) => self.braced(body.packed, members, Self::typed),
                None => {
                    let is_vector = matches!(module[ty], TypeKind::Vector { .. });
                    self.str(if is_vector { "<" } else { "[" });
                    self.typed_list(members);
                    self.str(if is_vector { ">" } else { "]" });
                }
            },
            Constant::Splat(_, lane) => {
                self.str("splat (");
                self.typed(lane);
                self.str(")");
            }
            Constant::Expr(ref expr) => self.constant_expr(expr),
            Constant::BlockAddress(_, func, block) => {
                let body = module[func].body.as_ref().filter(|body| body.has_block(block));
                self.dangling |= body.is_none();
                self.str("blockaddress(");
                self.global(func.into());
                self.str(", %");
                let name = body.map_or(&[][..], |body| body.name(block));
                self.name_or_number(name, |printer| printer.numbers.block(module, func, block));
                self.str(")");
            }
            Constant::DsoLocalEquivalent(_, global) => {
                self.str("dso_local_equivalent ");
                self.global(global);
            }
            Constant::NoCfi(_, global) => {
                self.str("no_cfi ");
                self.global(global);
            }
            Constant::PtrAuth(_, ref operands) => {
                self.str("ptrauth (");
                self.typed_list(operands);
                self.str(")");
            }
            Constant::Asm(ref asm) => self.inline_asm(asm),
        }
    }

    fn constant_expr(&mut self, expr: &ConstExpr) {
        self.str(expr.op.keyword());
        self.flags(expr.flags);
        if let Some((start, end)) = expr.in_range {
            self.str(" inrange");
            self.offset_range(start, end);
        }
        self.str(" (");
        if let Op::Gep(source) = expr.op {
            self.ty(source);
            self.str(", ");
        }
        self.typed_list(&expr.operands);
        if let Op::Cast(_) = expr.op {
            self.str(" to ");
            self.ty(expr.ty);
        }
        self.str(")");
    }

    /// `(start, end)`
    pub(super) fn offset_range(&mut self, start: i64, end: i64) {
        self.str("(");
        self.list([start, end], |printer, offset| printer.out.signed(offset));
        self.str(")");
    }

    fn inline_asm(&mut self, asm: &InlineAsm) {
        let words = [
            (true, "asm"),
            (asm.side_effect, "sideeffect"),
            (asm.align_stack, "alignstack"),
            (asm.intel_dialect, "inteldialect"),
            (asm.unwind, "unwind"),
        ];
        words.iter().filter(|(present, _)| *present).for_each(|(_, word)| self.out.word(word));
        self.list([asm.text, asm.constraints], Self::quoted);
    }

    fn float(&mut self, kind: FloatKind, bits: u128) {
        let (low, high) = (bits as u64, (bits >> 64) as u64);
        let (prefix, parts) = match kind {
            FloatKind::Float => return self.double(widen(low as u32)),
            FloatKind::Double => return self.double(low),
            FloatKind::Half => ("0xH", [(low, 4), (0, 0)]),
            FloatKind::BFloat => ("0xR", [(low, 4), (0, 0)]),
            FloatKind::X86Fp80 => ("0xK", [(high, 4), (low, 16)]),
            FloatKind::Fp128 => ("0xL", [(low, 16), (high, 16)]),
            FloatKind::PpcFp128 => ("0xM", [(low, 16), (high, 16)]),
        };
        self.str(prefix);
        parts.into_iter().for_each(|(part, digits)| self.out.hex(part, digits));
    }

    /// Decimal where six digits give back the same bits, and else the bits themselves.
    fn double(&mut self, bits: u64) {
        let number = f64::from_bits(bits);
        let decimal = format!("{number:.5e}");
        if let Some((digits, exponent)) = decimal.split_once('e')
            && decimal.parse().map(f64::to_bits) == Ok(bits)
        {
            let (sign, size) = exponent.strip_prefix('-').map_or(("0e+", exponent), |size| ("0e-", size));
            self.join("", [digits, sign, if size.len() < 2 { "0" } else { "" }, size]);
        } else {
            self.str("0x");
            self.out.hex(bits, 16 - bits.leading_zeros() / 4);
        }
    }
}

/// The bits of the `double` that IR text writes for a `float`. A cast could change a NaN.
fn widen(bits: u32) -> u64 {
    let number = f32::from_bits(bits);
    if !number.is_nan() {
        return f64::from(number).to_bits();
    }
    u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29
}
