//! What can stand in front of the panes and take the keys. Each is a [`Dialog`](super::context::Dialog).

mod field;
mod file_picker;
mod gene_picker;
mod gene_search;
mod help;
mod inspector;
mod list;
mod picker;
mod prompt;
mod question;
mod search;
mod text_editor;

pub use field::{looks_like_a_path, one_line, text_area, typed_path};
pub use file_picker::FilePicker;
pub use gene_picker::GenePicker;
pub use help::{Help, close_and_perform};
pub use inspector::Inspector;
pub use picker::{Item, Picker};
pub use prompt::{Prompt, Typing};
pub use question::Question;
pub use text_editor::TextEditor;
