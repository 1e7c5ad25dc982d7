//! What every part of the screen is drawn with. Nothing here knows of the workbench's state.

mod areas;
mod canvas;
mod glyph;
mod landmarks;
mod logo;
mod logo_stack;
mod plot;
mod site_map;
mod text;
mod track;

pub use areas::{centred, take_bottom, take_left, take_top};
pub use canvas::{Canvas, ListCursor, page_around, scrolled};
pub use landmarks::{GridCell, Landmarks, Scroll, Target};
pub use logo::{LOGO_AXIS_WIDTH, logo, logo_axis, logo_pitch, logo_preview, motif_row, stack};
pub use plot::{plot, plots};
pub use site_map::site_map;
pub use text::{accession, chance, compact, first_that_fits, fit, fit_name, joined_to_fit, shortened, wrapped};
pub use track::{Fate, Scale, ShownArrow, arrows, sequence};
