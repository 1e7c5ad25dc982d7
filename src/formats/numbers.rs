//! Numbers in results: six decimals for scores, six significant digits for probabilities.
//!
//! Rows can number in the billions, and `format!` would take most of the time of such a scan.

use std::io::Write;
use std::sync::LazyLock;

/// Appends `value` with six decimals. −∞ is `-inf`.
#[inline]
pub fn push_score(out: &mut Vec<u8>, value: f64) {
    if value.abs() < 1e9 {
        let millionths = (value.abs() * 1e6 + 0.5) as u64;
        if value < 0.0 && millionths > 0 {
            out.push(b'-');
        }
        push_integer(out, millionths / 1_000_000);
        out.extend_from_slice(&decimals(millionths % 1_000_000));
    } else {
        let _ = write!(out, "{value:.6}");
    }
}

/// The powers of ten up to 10³⁰⁰. They are parsed, because `powi` need not round the same way on every machine.
static POWERS_OF_TEN: LazyLock<Vec<f64>> =
    LazyLock::new(|| (0..=300).map(|power| format!("1e{power}").parse().unwrap_or(1.0)).collect());

/// Appends `value` as in `9.80377e-4`.
#[inline]
pub fn push_probability(out: &mut Vec<u8>, value: f64) {
    if value == 1.0 {
        return out.extend_from_slice(b"1.00000e0");
    }
    if !(1e-290..1.0).contains(&value) {
        // Writing to a vector cannot fail.
        let _ = if value == 0.0 { write!(out, "0") } else { write!(out, "{value:.5e}") };
        return;
    }

    // The binary exponent times log₁₀ 2 gives the decimal exponent, or a little less.
    let binary_places = 1022 - (value.to_bits() >> 52) as usize;
    let mut places = binary_places * 30_103 / 100_000;
    let six_digits = |places: usize| (value * POWERS_OF_TEN[places + 5] + 0.5) as u64;
    let mut digits = six_digits(places);
    while digits < 100_000 || value * POWERS_OF_TEN[places + 6] < 999_999.5 {
        places += 1;
        digits = six_digits(places);
    }

    // The point moves behind the first digit.
    let mut text = decimals(digits);
    text.swap(0, 1);
    out.extend_from_slice(&text);
    out.extend_from_slice(if places == 0 { b"e" } else { b"e-" });
    push_integer(out, places as u64);
}

/// Appends `value` in decimal digits.
#[inline]
pub fn push_integer(out: &mut Vec<u8>, value: u64) {
    match value {
        0..10 => out.push(b'0' + value as u8),
        10..100 => out.extend_from_slice(&[b'0' + (value / 10) as u8, b'0' + (value % 10) as u8]),
        _ => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
    }
}

/// A point and six digits.
#[inline]
fn decimals(value: u64) -> [u8; 7] {
    // Each step splits every group of digits in two, within one word: 4 and 4, then pairs, then single digits.
    let fours = (value / 10_000) | (value % 10_000) << 32;
    let upper_pairs = (fours * 10_486) >> 20 & 0x0000_007f_0000_007f;
    let pairs = upper_pairs | (fours - 100 * upper_pairs) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f_000f_000f;
    let digits = tens | (pairs - 10 * tens) << 8;
    let [_, _, a, b, c, d, e, f] = (digits | u64::from_le_bytes([b'0'; 8])).to_le_bytes();
    [b'.', a, b, c, d, e, f]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn text(push: fn(&mut Vec<u8>, f64), value: f64) -> String {
        let mut out = Vec::new();
        push(&mut out, value);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn every_six_digits_print_as_themselves() {
        for value in 0..1_000_000 {
            assert_eq!(decimals(value), format!(".{value:06}").as_bytes());
        }
    }

    #[test]
    fn edges_print_as_documented() {
        assert_eq!([-1e-9, f64::NEG_INFINITY, -0.5].map(|x| text(push_score, x)), ["0.000000", "-inf", "-0.500000"]);
        let printed = [1.0, 0.9999999, 1e-4, 9.999996e-5, 9.99999e-5, 0.0].map(|x| text(push_probability, x));
        assert_eq!(printed, ["1.00000e0", "1.00000e0", "1.00000e-4", "1.00000e-4", "9.99999e-5", "0"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_the_standard_library(score in -3000.0..3000.0, power in -305.0..0.0_f64) {
            prop_assert_eq!(text(push_score, score), format!("{score:.6}"));
            let probability = 10.0_f64.powf(power);
            prop_assert_eq!(text(push_probability, probability), format!("{probability:.5e}"));
        }
    }
}
