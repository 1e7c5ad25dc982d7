//! The dialogs of the locus view: which factors, in which order, along which sequence.

use strum::IntoEnumIterator;

use super::LocusView;
use crate::Result;
use crate::error::bail;
use crate::study::{Part, SiteOrder};
use crate::text::counted;
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context};
use crate::tui::dialogs::{Item, Picker};
use crate::tui::state::LOCUS_VIEW;

/// A picker of more would take longer to fill than a frame may.
const MOST_LISTED: usize = 100_000;

pub fn sort_picker(present: SiteOrder) -> Picker {
    let item = |order: SiteOrder| {
        Item::new(order.to_string(), if order == present { "again to reverse" } else { "" }, sort_by(order))
    };
    Picker::new("Sort sites by", SiteOrder::iter().map(item))
}

/// Choosing the present order again reverses it.
pub fn sort_by(order: SiteOrder) -> Command {
    Command::with_view(move |view: &mut LocusView, _| {
        view.options.reversed = view.options.sort == order && !view.options.reversed;
        view.options.sort = order;
        view.start_anew();
        Ok(())
    })
}

pub fn ask_for_sequence(context: &mut Context<'_>) -> Result<()> {
    let Some(data) = context.results.data.done().filter(|data| data.has_letters()) else {
        bail!("there are no sequences yet; {} opens some", context.key_for(Action::Open))
    };
    let sequences = data.sequences.clone();
    let item = |record: usize| {
        let part = Part::new(&sequences, record, 0);
        let name = part.name(&sequences).to_owned();
        let length = counted(sequences.record_span(record).len(), "letter");
        let sequences = sequences.clone();
        let show = Command::with_view(move |view: &mut LocusView, context| {
            view.show_part(&part, &sequences);
            context.state.show(LOCUS_VIEW);
            Ok(())
        });
        Item::new(name, length, show)
    };
    context.open_dialog(Picker::new("Show which sequence?", (0..sequences.record_count().min(MOST_LISTED)).map(item)));
    Ok(())
}

/// Why there is no next sequence, and how to get another.
pub fn only_sequence(context: &Context<'_>) -> String {
    if context.state.settings().genes.is_some() {
        return format!("This is the only gene; {} finds others", context.key_for(Action::FindGene));
    }
    format!("This is the only sequence; {} adds a file of others", context.key_for(Action::AddSequences))
}
