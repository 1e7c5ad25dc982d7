//! The user's own preferences: `config.toml` and `themes/` in the config folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::keys::Keymap;
use super::theme::{BUILT_IN, Colours, Theme};
use crate::formats::files;
use crate::{Error, Result};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    theme: Option<String>,
    ascii: bool,
    mouse: Option<bool>,
    keys: BTreeMap<String, String>,
}

/// How the workbench looks and listens, and where it keeps its autosaves.
#[derive(Debug, Clone)]
pub struct Config {
    pub ascii: bool,
    pub mouse: bool,
    /// `None` turns autosave off.
    pub state_folder: Option<PathBuf>,
    pub(super) colours: Colours,
    pub(super) keymap: Keymap,
    pub(super) theme: Theme,
    pub(super) theme_name: String,
    /// Each theme's name and, unless it is built in, its file.
    themes: BTreeMap<String, Option<PathBuf>>,
}

impl Config {
    /// The defaults, with no files read or written.
    pub fn new(colours: Colours) -> Result<Self> {
        let themes = BUILT_IN.iter().map(|theme| (theme.0.to_owned(), None)).collect();
        let (theme, theme_name) = (Theme::new("", colours)?, BUILT_IN[0].0.to_owned());
        Ok(Self {
            ascii: false,
            mouse: true,
            state_folder: None,
            colours,
            keymap: Keymap::default(),
            theme,
            theme_name,
            themes,
        })
    }

    /// The preferences in the user's folders.
    pub fn of_user(colours: Colours) -> Result<Self> {
        let Some(folders) = directories::ProjectDirs::from("", "", "motifdeck") else { return Self::new(colours) };
        let state_folder = Some(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned());
        Ok(Self { state_folder, ..Self::from_folder(folders.config_dir(), colours)? })
    }

    pub fn from_folder(folder: &Path, colours: Colours) -> Result<Self> {
        let mut config = Self::new(colours)?;
        for path in std::fs::read_dir(folder.join("themes")).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".toml")) {
                config.themes.insert(name.to_owned(), Some(path.clone()));
            }
        }
        let path = folder.join("config.toml");
        let text = if path.exists() { files::read_text(&path, files::MAX_TEXT)? } else { String::new() };
        let apply = || {
            let file: File =
                toml::from_str(&text).map_err(|error| Error::from_toml(&text, error.span(), error.message()))?;
            config.set_theme(file.theme.as_deref().unwrap_or(BUILT_IN[0].0))?;
            Ok(Self {
                ascii: file.ascii,
                mouse: file.mouse.unwrap_or(true),
                keymap: Keymap::with(&file.keys)?,
                ..config
            })
        };
        apply().map_err(|error: Error| error.in_file(path.display()))
    }

    pub fn set_theme(&mut self, name: &str) -> Result<()> {
        self.theme = match (self.themes.get(name), BUILT_IN.iter().find(|theme| theme.0 == name)) {
            (Some(Some(path)), _) => Theme::new(&files::read_text(path, files::MAX_TEXT)?, self.colours)
                .map_err(|error| error.in_file(path.display()))?,
            (_, Some((_, patch))) => Theme::new(patch, self.colours)?,
            _ => {
                return Err(Error::new(format!(
                    "there is no theme `{name}`; choose from {}",
                    self.theme_names().join(", ")
                )));
            }
        };
        self.theme_name = name.to_owned();
        Ok(())
    }

    fn theme_names(&self) -> Vec<String> {
        self.themes.keys().cloned().collect()
    }

    /// A theme that cannot be read is reported once, and passed over the next time.
    pub(super) fn next_theme(&mut self) -> Result<()> {
        self.theme_name = crate::session::cycled(&self.theme_names(), &self.theme_name, true);
        self.set_theme(&self.theme_name.clone())
    }
}
