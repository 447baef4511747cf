//! Integer and floating-point literals.

use num_bigint::{BigInt, BigUint, Sign};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::cursor::Cursor;
use super::fault::{Result, fail, require};
use crate::FloatKind;

/// An integer as it is written.
pub(super) enum Integer {
    Small(i64),
    Big(BigInt),
}

impl Integer {
    pub fn into_big(self) -> BigInt {
        match self {
            Self::Small(value) => value.into(),
            Self::Big(value) => value,
        }
    }
}

impl<'a> Cursor<'a> {
    #[inline]
    pub(super) fn at_integer(&self) -> bool {
        match self.peek() {
            b'0'..=b'9' | b'-' => true,
            b'u' | b's' => self.rest()[1..].starts_with(b"0x"),
            _ => false,
        }
    }

    /// Takes a decimal, `u0x` or `s0x` integer.
    #[inline(always)]
    pub(super) fn integer(&mut self) -> Result<Integer> {
        const DIGITS_THAT_FIT: usize = 18;
        let negative = self.peek() == b'-';
        let start = self.at + usize::from(negative);
        let (mut end, mut value) = (start, 0i64);
        while let digit @ b'0'..=b'9' = self.byte(end) {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            end += 1;
        }
        if !(1..=DIGITS_THAT_FIT).contains(&(end - start)) || matches!(self.byte(end), b'.' | b'x') {
            return self.unusual_integer(start, end).map(Integer::Big);
        }
        self.move_to(end);
        Ok(Integer::Small(if negative { -value } else { value }))
    }

    fn unusual_integer(&mut self, start: usize, end: usize) -> Result<BigInt> {
        if let [kind @ (b'u' | b's'), b'0', b'x', digits @ ..] = self.word()
            && digits.iter().all(u8::is_ascii_hexdigit)
            && let Some(value) = BigInt::parse_bytes(digits, 16)
        {
            self.skip(3 + digits.len());
            // The highest bit that is set is the sign.
            let is_negative = *kind == b's' && value.bits() > 0;
            return Ok(if is_negative { &value - (BigInt::from(1) << value.bits()) } else { value });
        }
        let digits = &self.text[start..end];
        let is_float = self.byte(end) == b'.' || digits == b"0" && self.byte(end) == b'x' && self.byte(end + 1) > b' ';
        if digits.is_empty() || is_float {
            return Err(self.expected("an integer"));
        }
        // The widest type has 2^23 bits.
        require!(digits.len() <= 2_600_000, start, "this number is too large for any integer type");
        let sign = if start > self.at { Sign::Minus } else { Sign::Plus };
        self.move_to(end);
        Ok(BigInt::from_biguint(sign, decimal(digits)))
    }

    /// Takes an integer that must fit in `T`.
    #[inline]
    pub(super) fn number<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let start = self.at;
        let value = match self.integer()? {
            Integer::Small(value) => Some(value.into()),
            Integer::Big(value) => i128::try_from(value).ok(),
        };
        match value.and_then(|value| T::try_from(value).ok()) {
            Some(value) => Ok(value),
            None => fail!(start, "this number is out of range for {}", std::any::type_name::<T>()),
        }
    }

    /// Takes `(number)`.
    pub(super) fn number_in_parens<T: TryFrom<i128>>(&mut self) -> Result<T> {
        self.expect(b'(')?;
        let number = self.number()?;
        self.expect(b')')?;
        Ok(number)
    }

    /// Takes a floating-point number, which `kind` must hold exactly, and gives its bits.
    pub(super) fn float(&mut self, kind: FloatKind) -> Result<u128> {
        let start = self.at;
        let (written, bits) = match self.word() {
            [b'0', b'x', digits @ ..] => self.hex_float(digits)?,
            _ => (FloatKind::Double, self.decimal_float()?.to_bits().into()),
        };
        let converted = match (written, kind) {
            _ if written == kind => Some(bits),
            (FloatKind::Double, FloatKind::Float) => narrow::<Single>(bits),
            (FloatKind::Double, FloatKind::Half) => narrow::<Half>(bits),
            (FloatKind::Double, FloatKind::BFloat) => narrow::<BFloat>(bits),
            _ => fail!(start, "this constant has type '{written}', but '{kind}' is expected"),
        };
        match converted {
            Some(bits) => Ok(bits),
            None => fail!(start, "'{kind}' cannot hold this number exactly"),
        }
    }

    fn hex_float(&mut self, written: &[u8]) -> Result<(FloatKind, u128)> {
        let (kind, digits) = match written {
            [b'H', digits @ ..] => (FloatKind::Half, digits),
            [b'R', digits @ ..] => (FloatKind::BFloat, digits),
            [b'K', digits @ ..] => (FloatKind::X86Fp80, digits),
            [b'L', digits @ ..] => (FloatKind::Fp128, digits),
            [b'M', digits @ ..] => (FloatKind::PpcFp128, digits),
            _ => (FloatKind::Double, written),
        };
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_hexdigit) {
            return Err(self.expected("a floating-point number"));
        }
        let value = |digits: &[u8]| {
            digits
                .iter()
                .filter_map(|&digit| (digit as char).to_digit(16))
                .try_fold(0u64, |value, digit| value.checked_mul(16).map(|shifted| shifted | u64::from(digit)))
        };
        let halves = |first: usize| {
            let (first, second) = digits.split_at(first);
            Some((u128::from(value(first)?), u128::from(value(second)?)))
        };
        let bits = match kind {
            FloatKind::X86Fp80 => halves(digits.len().min(4)).map(|(high, low)| high << 64 | low),
            // These two are written with the low half first.
            FloatKind::Fp128 | FloatKind::PpcFp128 => {
                halves(if digits.len() < 16 { 0 } else { 16 }).map(|(low, high)| high << 64 | low)
            }
            _ => value(digits).map(u128::from).filter(|bits| bits >> kind.bits() == 0),
        };
        let Some(bits) = bits else { fail!(self.at, "this constant has more bits than '{kind}'") };
        self.skip(2 + written.len());
        Ok((kind, bits))
    }

    fn decimal_float(&mut self) -> Result<f64> {
        let sign = |at: usize| at + usize::from(matches!(self.byte(at), b'-' | b'+'));
        let digits = |at: usize| at + self.text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let point = digits(sign(self.at));
        if point == sign(self.at) || self.byte(point) != b'.' {
            return Err(self.expected("a floating-point number"));
        }
        let mut end = digits(point + 1);
        if matches!(self.byte(end), b'e' | b'E') && self.byte(sign(end + 1)).is_ascii_digit() {
            end = digits(sign(end + 1));
        }
        let text = str::from_utf8(&self.text[self.at..end]).ok();
        let value = text.and_then(|text| text.parse().ok()).ok_or_else(|| self.expected("a floating-point number"))?;
        self.move_to(end);
        Ok(value)
    }
}

/// Converts by halves, since converting digit by digit takes quadratic time.
fn decimal(digits: &[u8]) -> BigUint {
    if digits.len() <= 1000 {
        return BigUint::parse_bytes(digits, 10).expect("the text is all digits");
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    decimal(high) * BigUint::from(10u8).pow(low.len() as u32) + decimal(low)
}

/// The bits of a `double` in a smaller format, if nothing is lost.
fn narrow<F: Float>(bits: u128) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    let double = Double::from_bits(bits);
    if double.is_nan() {
        // A conversion would make a signalling NaN quiet.
        let dropped = Double::PRECISION - F::PRECISION;
        let payload = bits & ((1 << (Double::PRECISION - 1)) - 1);
        let sign = bits >> (Double::BITS - 1) << (F::BITS - 1);
        return (payload.trailing_zeros() as usize >= dropped)
            .then(|| sign | F::INFINITY.to_bits() | payload >> dropped);
    }
    let mut is_lossy = false;
    let narrowed: F = double.convert(&mut is_lossy).value;
    (!is_lossy).then(|| narrowed.to_bits())
}
