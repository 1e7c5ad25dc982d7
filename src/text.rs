//! Names and numbers as people read them.

use std::borrow::Cow;

/// Replaces whatever a terminal would obey rather than show.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.contains(obeyed) {
        text.chars()
            .map(|c| {
                if c == '\t' || c == '\n' {
                    ' '
                } else if obeyed(c) {
                    '\u{fffd}'
                } else {
                    c
                }
            })
            .collect()
    } else {
        Cow::Borrowed(text)
    }
}

/// The start of `text`, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 site`, `2 sites`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Rounds to `digits` significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The shortest text that reads back as `value`.
pub fn exact(value: f64) -> String {
    match value as i32 {
        whole if f64::from(whole) == value && value.abs() < 1e9 => whole.to_string(),
        _ if (1e-3..1e9).contains(&value.abs()) => value.to_string(),
        _ => format!("{value:e}"),
    }
}

/// At most `digits` significant digits.
pub fn brief(value: f64, digits: usize) -> String {
    exact(rounded(value, digits))
}

/// Up to three of `known` that `wanted` may be a slip for, as a clause to end a message with.
pub fn suggest<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let wanted = wanted.to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&wanted, &name.to_lowercase());
    let mut near: Vec<_> = known.into_iter().map(|name| (likeness(name), name)).filter(|near| near.0 >= 0.5).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    near.dedup();
    let names: Vec<_> = near.iter().take(3).map(|near| near.1).collect();
    if names.is_empty() { String::new() } else { format!("; did you mean {}?", names.join(", ")) }
}

/// For each name that repeats an earlier one, its index and a new name (`name#2`) that nothing else has.
pub fn tell_apart<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<(usize, String)> {
    use std::hash::BuildHasher;
    // Sorted hashes settle the usual case, no repeats, in a third of the memory of a map of names.
    let mut hashes: Vec<u64> = names.clone().map(|name| rustc_hash::FxBuildHasher.hash_one(name)).collect();
    hashes.sort_unstable();
    if hashes.windows(2).all(|pair| pair[0] != pair[1]) {
        return Vec::new();
    }
    let mut uses: rustc_hash::FxHashMap<&str, usize> = names.clone().map(|name| (name, 0)).collect();
    let mut renamed = Vec::new();
    for (index, name) in names.enumerate() {
        let mut copy = uses[name] + 1;
        if copy > 1 {
            while uses.contains_key(format!("{name}#{copy}").as_str()) {
                copy += 1;
            }
            renamed.push((index, format!("{name}#{copy}")));
        }
        uses.insert(name, copy);
    }
    renamed
}

/// Reads a finite number.
pub fn number(text: &str) -> crate::Result<f64> {
    let parsed = text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    parsed.ok_or_else(|| crate::Error::new(format!("`{}` is not a finite number", excerpt(text))))
}

/// Reads one of an enum's names, listing them all if `text` is none of them.
pub fn choice<T: strum::IntoEnumIterator + std::fmt::Display>(text: &str) -> crate::Result<T> {
    T::iter().find(|value| value.to_string().eq_ignore_ascii_case(text)).ok_or_else(|| {
        let names: Vec<_> = T::iter().map(|value| value.to_string()).collect();
        crate::Error::new(format!("`{}` is not one of {}", excerpt(text), names.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_names_avoid_names_in_use() {
        let renamed = tell_apart(["a", "a", "a#2", "b", "a"].into_iter());
        assert_eq!(renamed, [(1, "a#3".to_owned()), (4, "a#4".to_owned())]);
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!(grouped(1_234_567), "1,234,567");
        assert_eq!([brief(0.000123456, 2), brief(7.96, 2), exact(-0.0)], ["1.2e-4", "8", "0"]);
    }
}
