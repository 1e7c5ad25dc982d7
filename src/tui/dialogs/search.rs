//! Finds the items of a menu by the words that a person types.

/// A shorter word is too easily mistaken for another to be forgiven a slip.
const SHORTEST_WITH_A_SLIP: usize = 5;

/// The words of an item, in lower case.
pub struct Searchable {
    /// Those in its row.
    pub shown: String,
    /// Its description, and other words that people have for it.
    pub related: String,
}

/// How an item has a word, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Shown,
    Related,
    InsideAWord,
    WithASlip,
}

impl Searchable {
    fn fit(&self, word: &str) -> Option<Fit> {
        if starts_a_word(&self.shown, word) {
            Some(Fit::Shown)
        } else if starts_a_word(&self.related, word) {
            Some(Fit::Related)
        } else if self.shown.contains(word) {
            Some(Fit::InsideAWord)
        } else {
            let mut own_words = [&self.shown, &self.related].into_iter().flat_map(|text| words_of(text));
            own_words.any(|own| is_slip_for(word, own)).then_some(Fit::WithASlip)
        }
    }
}

/// The indices of the items that have every word of `typed`, the best first. Slips count only if nothing else does.
pub fn search<'a>(items: impl Iterator<Item = &'a Searchable>, typed: &str) -> Vec<usize> {
    let typed = typed.to_lowercase();
    let mut found = Vec::new();
    for (index, item) in items.enumerate() {
        let fits: Option<Vec<Fit>> = typed.split_whitespace().map(|word| item.fit(word)).collect();
        if let Some(fits) = fits {
            found.push((fits.into_iter().max().unwrap_or(Fit::Shown), index));
        }
    }
    if found.iter().any(|&(fit, _)| fit != Fit::WithASlip) {
        found.retain(|&(fit, _)| fit != Fit::WithASlip);
    }
    found.sort();
    found.into_iter().map(|(_, index)| index).collect()
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
}

fn starts_a_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| !text[..start].ends_with(char::is_alphanumeric))
}

/// Whether `typed` is the start of `word` with one wrong key, or `word` with an ending such as `s` or `ing`.
fn is_slip_for(typed: &str, word: &str) -> bool {
    let length = typed.chars().count();
    if length < SHORTEST_WITH_A_SLIP {
        return false;
    }
    let is_near = |letters: usize| strsim::osa_distance(typed, &word.chars().take(letters).collect::<String>()) <= 1;
    let has_ending = typed.strip_prefix(word).is_some_and(|ending| ["es", "ed", "ing"].contains(&ending));
    has_ending || (length - 1..=length + 1).any(is_near)
}
