//! Finds the numbers in a line of text, and compares them without rounding.

use std::{ops::Range, sync::LazyLock};

use regex::bytes::Regex;

use super::tolerance::Gap;
use crate::probe::Value;

/// Hex with a prefix, a word of eight hex digits or more, a decimal, or a name for no number. A
/// word that starts with a letter is matched as well, so that the 32 of `f32` is not.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xi-u)
        [-+]? (?: 0x[0-9a-f]+ (?: (?:\.[0-9a-f]*)? p[-+]?[0-9]+ )?
                | [0-9]* \. [0-9]+ (?: e[-+]?[0-9]+ )?
                | [0-9]+ e[-+][0-9]+
                | [0-9a-f]{8,} \b
                | [0-9]+ (?: e[0-9]+ )?
                | [a-z_] \w* )";
    Regex::new(pattern).expect("the pattern is well formed")
});

const LEAST_BARE_HEX: usize = 8;
/// With fewer, a decimal was rounded or is round, whatever its type.
const LEAST_DIGITS_OF_AN_F32: usize = 7;

/// The type of float that some decimals were printed from. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Width {
    #[default]
    Unknown,
    Narrow,
    Wide,
}

pub(crate) struct Number<'a> {
    pub text: &'a str,
    pub place: Range<usize>,
}

/// The numbers of a line, from left to right.
pub(super) fn numbers(line: &[u8]) -> impl Iterator<Item = Number<'_>> {
    TOKEN.find_iter(line).filter_map(|found| {
        let mut place = found.range();
        // The dash of `step-3`, and the dot of `1..5` or `v1.2`, belong to the text.
        let follows_a_word = line[..place.start]
            .last()
            .is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'.');
        if follows_a_word && b"+-.".contains(&line[place.start]) {
            place.start += 1;
        }
        // The 1.10 of `1.10.0` or `1.10.png` is no decimal, and is not 1.1.
        let goes_on = matches!(line[place.end..], [b'.', next, ..] if next.is_ascii_alphanumeric());
        if goes_on && line[place.clone()].contains(&b'.') {
            return None;
        }
        let number = Number { text: str::from_utf8(&line[place.clone()]).ok()?, place };
        (number.is_hex() || number.text.parse::<f64>().is_ok()).then_some(number)
    })
}

impl Number<'_> {
    fn unsigned(&self) -> &str {
        self.text.trim_start_matches(['+', '-'])
    }

    fn prefixed_hex(&self) -> Option<&str> {
        self.unsigned().strip_prefix("0x").or_else(|| self.unsigned().strip_prefix("0X"))
    }

    /// `40490fdb` and `00000001` are; `40000000` is only beside one that is.
    fn is_hex(&self) -> bool {
        let digits = self.unsigned();
        let is_bare =
            digits.len() >= LEAST_BARE_HEX && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        self.prefixed_hex().is_some() || (is_bare && (digits.starts_with('0') || !self.is_index()))
    }

    /// Whether it is written as a count is, and so may be what tells its line from others.
    pub fn is_index(&self) -> bool {
        self.unsigned().bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn differs_from(&self, other: &Number) -> bool {
        self.text != other.text && self.canonical() != other.canonical()
    }

    /// The same text for numbers of exactly the same value, however many digits they have.
    pub fn canonical(&self) -> String {
        let sign = if self.text.starts_with('-') { "-" } else { "" };
        let digits = self.unsigned().to_ascii_lowercase();
        match (digits.as_str(), digits.strip_prefix("0x")) {
            ("nan", _) => digits,
            ("inf" | "infinity", _) => format!("{sign}inf"),
            (_, Some(hex)) => format!("{sign}0x{}", hex.trim_start_matches('0')),
            // Such as `0e12` or `007`: more likely a short hash or a name than a quantity.
            _ if self.is_hex()
                || (digits.len() > 1
                    && digits.starts_with('0')
                    && digits.bytes().all(|byte| byte.is_ascii_hexdigit())) =>
            {
                format!("{sign}'{digits}")
            }
            _ => {
                format!("{sign}{}", exact_decimal(&digits).unwrap_or_else(|| format!("'{digits}")))
            }
        }
    }

    /// A decimal, or a hex float, as the nearest f64.
    pub fn float(&self) -> Option<f64> {
        let Some(hex) = self.prefixed_hex() else {
            return self.text.parse().ok().filter(|_| !self.is_hex());
        };
        let (digits, power) = hex.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
        let power =
            power.parse::<i32>().ok()?.checked_sub(i32::try_from(4 * fraction.len()).ok()?)?;
        let size = libm::scalbn(mantissa as f64, power);
        Some(if self.text.starts_with('-') { -size } else { size })
    }

    /// The digits of both, if they are to be read as patterns of bits.
    fn patterns(pair: [&Self; 2]) -> Option<[String; 2]> {
        let digits = |number: &Self| {
            let digits = number
                .prefixed_hex()
                .or((number.unsigned().len() >= LEAST_BARE_HEX).then(|| number.unsigned()))?;
            let is_pattern = !number.text.starts_with('-')
                && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
            is_pattern.then(|| digits.to_ascii_lowercase())
        };
        Some([digits(pair[0])?, digits(pair[1])?])
            .filter(|_| pair.iter().any(|number| number.is_hex()))
    }

    /// What it says of the type that it was printed from. A whole number says nothing.
    pub fn width(&self) -> Width {
        let Some(x) = self.float().filter(|x| x.is_finite() && !self.is_index()) else {
            return Width::Unknown;
        };
        let narrow = x as f32;
        // An f32 is printed at its shortest, with nine digits, or as the f64 that it widens to.
        let reads = |text: String| text.parse() == Ok(x);
        if !(f64::from(narrow) == x
            || reads(format!("{narrow:e}"))
            || reads(format!("{narrow:.8e}")))
        {
            return Width::Wide;
        }
        let shortest = format!("{x:e}");
        let digits = shortest.bytes().take_while(|&it| it != b'e').filter(u8::is_ascii_digit);
        if digits.count() >= LEAST_DIGITS_OF_AN_F32 { Width::Narrow } else { Width::Unknown }
    }

    fn value(&self, width: Width) -> Option<Value> {
        self.float().map(|x| if width == Width::Narrow { Value::F32(x as f32) } else { x.into() })
    }

    /// Hex as it is written, and a decimal as its float.
    pub fn bits(pair: [&Self; 2], width: Width) -> [String; 2] {
        let of_float =
            |number: &Self| number.value(width).map(|x| x.hex().to_string()).unwrap_or_default();
        Number::patterns(pair).unwrap_or_else(|| pair.map(of_float))
    }

    /// Hex of 8 or 16 digits counts as a float's bits, and other hex as an integer.
    pub fn ulps(pair: [&Self; 2], width: Width) -> Option<u64> {
        let Some(patterns) = Number::patterns(pair) else {
            return super::ulps(pair[0].value(width)?, pair[1].value(width)?);
        };
        let [a, b] = patterns.each_ref().map(|digits| u64::from_str_radix(digits, 16).ok());
        match floats_of(&patterns) {
            Some([a, b]) => super::ulps(a, b),
            None => Some(a?.abs_diff(b?)),
        }
    }

    /// For a tolerance. Hex may be a digest, so it has no size, and integers have no last place.
    pub(super) fn gap(pair: [&Self; 2], width: Width) -> Gap {
        if let Some(patterns) = Number::patterns(pair) {
            let ulps = floats_of(&patterns).and_then(|[a, b]| Gap::between(a, b).ulps);
            return Gap { ulps, sizes: None };
        }
        let Some((a, b)) = pair[0].float().zip(pair[1].float()) else { return Gap::default() };
        let Some((change, larger)) = Gap::between(a.into(), b.into()).sizes else {
            return Gap::default();
        };
        // Beyond an f64's digits, two numbers may be as far apart as its last place.
        let change = if a == b && a != 0.0 { larger.next_up() - larger } else { change };
        match pair.map(|number| number.is_index().then(|| number.text.parse::<i128>())) {
            [Some(Ok(a)), Some(Ok(b))] => {
                Gap { ulps: None, sizes: Some((a.abs_diff(b) as f64, larger)) }
            }
            [Some(_), Some(_)] => Gap { ulps: None, sizes: Some((change, larger)) },
            _ => Gap {
                ulps: Number::ulps(pair, width).map(|it| it.max(1)),
                sizes: Some((change, larger)),
            },
        }
    }
}

/// The floats that have these bits.
fn floats_of(patterns: &[String; 2]) -> Option<[Value; 2]> {
    let [a, b] = patterns.each_ref().map(|digits| u64::from_str_radix(digits, 16).ok());
    match patterns.each_ref().map(String::len) {
        [8, 8] => Some([a?, b?].map(|bits| f32::from_bits(bits as u32).into())),
        [16, 16] => Some([a?, b?].map(|bits| f64::from_bits(bits).into())),
        _ => None,
    }
}

/// `0.0150` as `15e-3`. `None` if the exponent is absurd.
fn exact_decimal(text: &str) -> Option<String> {
    let (mantissa, power) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let zeros_at_the_end = digits.len() - digits.trim_end_matches('0').len();
    let power =
        i64::from(power.parse::<i32>().ok()?) - fraction.len() as i64 + zeros_at_the_end as i64;
    Some(match digits.trim_matches('0') {
        "" => "0".into(),
        digits => format!("{digits}e{power}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(text: &str) -> Number<'_> {
        let mut found = numbers(text.as_bytes());
        found
            .next()
            .filter(|number| number.text == text)
            .unwrap_or_else(|| panic!("{text} is not one number"))
    }

    #[test]
    fn numbers_are_told_from_the_words_round_them() {
        let line =
            "f32 body7 step-3 x=-1.5e-3m, 0xFF deadbeef 3f800000 1..5 info -inf NaN 12ms 2.10.png";
        let found: Vec<_> = numbers(line.as_bytes()).map(|number| number.text).collect();
        assert_eq!(
            found,
            ["3", "-1.5e-3", "0xFF", "deadbeef", "3f800000", "1", "5", "-inf", "NaN", "12"]
        );
    }

    #[test]
    fn spellings_of_one_value_are_equal() {
        for (a, b) in [
            ("1.50", "1.5"),
            ("1e-3", "0.001"),
            ("+100", "1E2"),
            ("-nan", "NaN"),
            ("0x0A", "0xa"),
            ("0", "0.00"),
            ("inf", "Infinity"),
        ] {
            assert_eq!(only(a).canonical(), only(b).canonical(), "{a} and {b}");
        }
    }

    #[test]
    fn values_that_an_f64_cannot_tell_apart_still_differ() {
        for (a, b) in [
            ("0.0", "-0.0"),
            ("0.10000000000000000001", "0.10000000000000000002"),
            ("9007199254740992", "9007199254740993"),
            ("1e999", "2e999"),
            ("1e-999", "0"),
            ("1e99999999999", "1e99999999998"),
            ("0xffffffffffffffffffffffffffffffff01", "0xffffffffffffffffffffffffffffffff02"),
            ("00000e12", "00000e13"),
            ("0e12", "0e13"),
            ("0x10", "10"),
            ("0x1.8p1", "0x1.8p2"),
        ] {
            assert_ne!(only(a).canonical(), only(b).canonical(), "{a} and {b}");
        }
    }

    #[test]
    fn ulps_are_those_of_an_f64_or_of_the_float_whose_bits_are_shown() {
        for (a, b, ulps) in [
            ("0.1", "0.10000000000000002", 1),
            ("3fffffff", "40000000", 1),
            ("0x1p0", "0x1.0000000000002p+0", 2),
            ("0x10", "0x13", 3),
            ("0x00000000", "0x80000000", 1),
            ("0x0000000000000001", "0x8000000000000000", 2),
            ("-0x1p-1074", "0x1p-1074", 3),
        ] {
            assert_eq!(Number::ulps([&only(a), &only(b)], Width::Wide), Some(ulps), "{a} and {b}");
        }
    }

    #[test]
    fn a_decimal_is_an_f32_only_if_it_has_the_digits_of_one() {
        for (width, texts) in [
            (
                Width::Narrow,
                &["0.10000001", "-1.234567e-9", "0.100000001", "0.10000000149011612"][..],
            ),
            (Width::Wide, &["0.10000000000000002", "0.100000002", "1e300"]),
            (Width::Unknown, &["0.1", "1.50000000", "1.23456", "16777217", "nan", "3f800001"]),
        ] {
            texts.iter().for_each(|text| assert_eq!(only(text).width(), width, "{text}"));
        }
        let pair = [&only("0.1"), &only("0.10000001")];
        assert_eq!(Number::ulps(pair, Width::Narrow), Some(1));
        assert_eq!(Number::bits(pair, Width::Narrow), ["3dcccccd", "3dccccce"]);
    }

    #[test]
    fn a_gap_has_only_the_measures_that_mean_something() {
        let long = "1".repeat(40);
        for (a, b, ulps, sizes) in [
            ("1", "1.0000000000000002", Some(1), Some((f64::EPSILON, 1_f64.next_up()))),
            ("-0.0", "0.0", Some(1), Some((0.0, 0.0))),
            ("1.00000000000000000001", "1.0", Some(1), Some((f64::EPSILON, 1.0))),
            ("9007199254740993", "9007199254740992", None, Some((1.0, 9007199254740992.0))),
            (&long, "0", None, Some((long.parse().unwrap(), long.parse().unwrap()))),
            ("3f800000", "3f800002", Some(2), None),
            ("7f7fffff", "7f800000", None, None),
            ("0x10", "0x11", None, None),
            ("1e999", "2e999", None, None),
            ("1.5", "nan", None, None),
        ] {
            let gap = Number::gap([&only(a), &only(b)], Width::Wide);
            assert_eq!((gap.ulps, gap.sizes), (ulps, sizes), "{a} and {b}");
        }
    }
}
