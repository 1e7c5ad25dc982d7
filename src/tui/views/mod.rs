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

use crate::session_file::Session;

/// Every view, as `session` left it, in the order of their tabs.
pub fn all(session: &Session) -> Vec<Box<dyn View>> {
    vec![
        Box::new(hits::HitsView::new(session)),
        Box::new(changes::ChangesView::new(session)),
        Box::new(scores::ScoresView::default()),
        Box::new(map::MapView::new(session)),
        Box::new(locus::LocusView::new(session)),
        Box::new(variants::VariantsView::new(session)),
        Box::new(sequences::SequencesView::new(session)),
        Box::new(evaluate::EvaluateView::default()),
        Box::new(sweep::SweepView::new(session)),
        Box::new(library::LibraryView::new(session)),
        Box::new(similar::SimilarView::new(session)),
        Box::new(spacing::SpacingView::new(session)),
        Box::new(discover::DiscoverView::new(session)),
    ]
}
