//! Carries a user's comments over from a session file to its next version.

use rustc_hash::{FxHashMap, FxHashSet};
use toml_edit::{DocumentMut, Item, Table};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// `new` as text. Each comment of `old` stays by its key or table, or goes to the end if that is gone.
pub(super) fn carried_over(old: &str, mut new: DocumentMut) -> String {
    let Ok(parsed) = old.parse::<DocumentMut>() else { return new.to_string() };
    copy(&parsed, &mut new);
    let text = new.to_string();
    let kept: FxHashSet<&str> = comments(&text).collect();
    let orphans: String =
        comments(old).filter(|comment| !kept.contains(comment)).map(|comment| format!("{comment}\n")).collect();
    if orphans.is_empty() { text } else { format!("{text}\n{orphans}") }
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| &text[token.span().start()..token.span().end()])
}

fn copy(old: &Table, new: &mut Table) {
    *new.decor_mut() = old.decor().clone();
    for (mut key, item) in new.iter_mut() {
        match (old.get_key_value(key.get()), item) {
            (Some((old_key, Item::Value(old))), Item::Value(new)) => {
                *key.leaf_decor_mut() = old_key.leaf_decor().clone();
                *new.decor_mut() = old.decor().clone();
            }
            (Some((_, Item::Table(old))), Item::Table(new)) => copy(old, new),
            (Some((_, Item::ArrayOfTables(old))), Item::ArrayOfTables(new)) => {
                let mut by_identity: FxHashMap<_, _> = old.iter().map(|table| (identity(table), table)).collect();
                new.iter_mut().for_each(|table| {
                    by_identity.remove(&identity(table)).into_iter().for_each(|old| copy(old, table))
                });
            }
            _ => {}
        }
    }
}

/// What tells a motif, an input or a mark from the others of its list.
fn identity(table: &Table) -> ([Option<String>; 4], Option<i64>) {
    let text = |key| table.get(key).and_then(Item::as_str).map(str::to_owned);
    (["id", "path", "sequence", "strand"].map(text), table.get("start").and_then(Item::as_integer))
}
