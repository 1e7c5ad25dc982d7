//! What the fourth pane can show. Each view owns its results, selection, keys, drawing and exports.

mod changes;
mod cursor;
mod discover;
mod empty;
mod evaluate;
mod finding;
mod folding;
mod hits;
mod library;
mod library_table;
mod locus;
mod map;
mod motif_names;
mod open_motifs;
mod scores;
mod sequences;
mod similar;
mod spacing;
mod study_lane;
mod sweep;
mod variants;
mod view;

pub use view::{Placement, View};

use super::actions::{GENE, PEAKS, QUALITY, Question, SITES};
use crate::session_file::Session;

/// A view with the question that it helps to answer.
pub struct Tab {
    pub question: Question,
    pub view: Box<dyn View>,
}

fn tab(question: Question, view: impl View) -> Tab {
    Tab { question, view: Box::new(view) }
}

/// Every view, as `session` left it, in the order of their tabs.
pub fn all(session: &Session) -> Vec<Tab> {
    vec![
        tab(SITES, hits::HitsView::new(session)),
        tab(SITES, changes::ChangesView::new(session)),
        tab(SITES, scores::ScoresView::default()),
        tab(SITES, map::MapView::new(session)),
        tab(GENE, locus::LocusView::new(session)),
        tab(GENE, variants::VariantsView::new(session)),
        tab(PEAKS, library::LibraryView::new(session)),
        tab(PEAKS, discover::DiscoverView::new(session)),
        tab(PEAKS, spacing::SpacingView::new(session)),
        tab(PEAKS, sequences::SequencesView::new(session)),
        tab(QUALITY, evaluate::EvaluateView::default()),
        tab(QUALITY, sweep::SweepView::new(session)),
        tab(QUALITY, similar::SimilarView::new(session)),
    ]
}
