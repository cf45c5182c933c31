//! Numbers, which in a model file are whatever C's `strtod` reads.

use super::source::strip_keyword;

/// The value of `text`, if all of it is a number.
pub(super) fn parse(text: &str) -> Option<f64> {
    split(text).filter(|(_, rest)| rest.is_empty()).map(|(number, _)| number)
}

/// The number that `text` starts with, and the rest. One outside `f64`'s range is not a number.
pub(super) fn split(text: &str) -> Option<(f64, &str)> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let named = [("infinity", f64::INFINITY), ("inf", f64::INFINITY), ("nan", f64::NAN)];
    let (size, rest) = named
        .iter()
        .find_map(|&(name, size)| Some((size, strip_keyword(unsigned, name)?)))
        .or_else(|| finite(unsigned))?;
    Some((if text.starts_with('-') { -size } else { size }, rest))
}

fn finite(text: &str) -> Option<(f64, &str)> {
    let hexadecimal = strip_keyword(text, "0x").and_then(|digits| mantissa(digits, 16));
    let (whole, fraction, rest) = hexadecimal.or_else(|| mantissa(text, 10))?;
    let (power, rest) = exponent(rest, if hexadecimal.is_some() { "p" } else { "e" });
    let mut digits = whole.chars().chain(fraction.chars());
    let size = if hexadecimal.is_some() {
        let values = digits.clone().filter_map(|digit| digit.to_digit(16));
        let integer = values.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit));
        let power = power.parse().unwrap_or(0.0) - 4.0 * fraction.len() as f64;
        integer * 2f64.powi(power as i32)
    } else {
        text[..text.len() - rest.len()].parse().ok()?
    };
    if digits.all(|digit| digit == '0') {
        return Some((0.0, rest));
    }
    size.is_normal().then_some((size, rest))
}

/// The digits before and after the point, of which there is at least one, and the rest.
fn mantissa(text: &str, radix: u32) -> Option<(&str, &str, &str)> {
    let (whole, rest) = digits(text, radix);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| digits(rest, radix));
    (whole.len() + fraction.len() > 0).then_some((whole, fraction, rest))
}

/// The signed digits after `mark`, and the rest. A mark with no digits belongs to the rest.
fn exponent<'a>(text: &'a str, mark: &str) -> (&'a str, &'a str) {
    let Some(signed) = strip_keyword(text, mark) else { return ("", text) };
    match digits(signed.strip_prefix(['+', '-']).unwrap_or(signed), 10) {
        ("", _) => ("", text),
        (_, rest) => signed.split_at(signed.len() - rest.len()),
    }
}

fn digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.find(|letter: char| !letter.is_digit(radix)).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_those_of_strtod() {
        let texts = ["7", "+7", "-1.5", ".5", "7.", "1e3", "010", "0x10", "0x1.8p1", "0e999"];
        let values = [7.0, 7.0, -1.5, 0.5, 7.0, 1000.0, 10.0, 16.0, 3.0, 0.0];
        assert_eq!(texts.map(parse), values.map(Some));
        assert_eq!(parse("-Infinity"), Some(f64::NEG_INFINITY));
        for text in ["", ".", "-", "1e", "1e999", "1e-999", "0x", "1 ", "1_0", "--1", "info"] {
            assert_eq!(parse(text), None, "{text}");
        }
        assert_eq!(split("1else"), Some((1.0, "else")));
    }
}
