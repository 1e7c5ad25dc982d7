//! Themes: TOML patches over `themes/default.toml`.

use ratatui::style::{Color, Modifier, Style};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::alphabet::Alphabet;
use crate::plot::Role;
use crate::{Error, Result};

/// A theme that comes with the program.
pub struct BuiltIn {
    pub name: &'static str,
    pub toml: &'static str,
}

/// The theme that states every style.
pub const DEFAULT: BuiltIn = BuiltIn { name: "default", toml: include_str!("../../themes/default.toml") };

pub const BUILT_IN: [BuiltIn; 5] = [
    DEFAULT,
    BuiltIn { name: "dark", toml: include_str!("../../themes/dark.toml") },
    BuiltIn { name: "light", toml: include_str!("../../themes/light.toml") },
    BuiltIn { name: "high-contrast", toml: include_str!("../../themes/high-contrast.toml") },
    BuiltIn { name: "colour-blind", toml: include_str!("../../themes/colour-blind.toml") },
];

/// The colours that the terminal can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumIter)]
pub enum Colours {
    /// No colour, only bold, dim and reversed text.
    #[strum(to_string = "none")]
    None,
    /// The 16 named colours.
    #[strum(to_string = "16")]
    Basic,
    /// The 256 numbered colours of xterm.
    #[strum(to_string = "256")]
    Indexed,
    /// Any colour, by its red, green and blue.
    #[strum(to_string = "true")]
    True,
}

impl Colours {
    /// Judges by the environment alone: asking the terminal would cost a round trip, and some never answer.
    pub fn from_environment() -> Self {
        const SIGNS_OF_256: [&str; 7] = ["256", "direct", "kitty", "alacritty", "ghostty", "wezterm", "foot"];

        let variable = |name| std::env::var(name).unwrap_or_default();
        let term = variable("TERM");
        if !variable("NO_COLOR").is_empty() || term == "dumb" || term.starts_with("vt") {
            Self::None
        } else if matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit") {
            Self::True
        } else if SIGNS_OF_256.iter().any(|sign| term.contains(sign)) {
            Self::Indexed
        } else {
            Self::Basic
        }
    }
}

/// The style of each thing on the screen.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    /// Ordinary text, and the background of the whole screen.
    #[serde(deserialize_with = "style")]
    pub text: Style,
    /// Labels, units and other text of less weight.
    #[serde(deserialize_with = "style")]
    pub quiet: Style,
    /// The border of a pane without the focus.
    #[serde(deserialize_with = "style")]
    pub border: Style,
    /// The border of the pane that takes the keys.
    #[serde(deserialize_with = "style")]
    pub focus: Style,
    /// Titles and the heads of columns.
    #[serde(deserialize_with = "style")]
    pub heading: Style,
    /// The selected row or cell.
    #[serde(deserialize_with = "style")]
    pub selection: Style,
    /// The name of a key.
    #[serde(deserialize_with = "style")]
    pub key: Style,
    /// A success or a gain.
    #[serde(deserialize_with = "style")]
    pub good: Style,
    /// Something that deserves a second look.
    #[serde(deserialize_with = "style")]
    pub warning: Style,
    /// A failure or invalid input.
    #[serde(deserialize_with = "style")]
    pub error: Style,
    /// In a plot: the result, a second series, what chance gives, and a marker.
    #[serde(deserialize_with = "styles")]
    pub plot: [Style; 4],
    /// Letters, by [`Alphabet::family`].
    #[serde(deserialize_with = "styles")]
    pub letters: [Style; 5],
    /// The heat map, from far below chance to far above.
    #[serde(deserialize_with = "styles")]
    pub heat: [Style; 7],
    /// A heat-map cell that scores minus infinity.
    #[serde(deserialize_with = "style")]
    pub impossible: Style,
}

/// Without colour, weight and reversal carry what colour did.
const COLOURLESS: &str = r#"
text = ""
quiet = "dim"
border = "dim"
selection = "reversed"
error = "bold reversed"
plot = ["bold", "", "dim", ""]
letters = ["reversed", "reversed", "reversed", "reversed", "reversed"]
heat = ["dim", "dim", "", "", "", "bold", "bold"]
impossible = "dim"
"#;

impl Theme {
    /// The style of a plot's series. The terminal shows one motif at a time, so strands need no colours of their own.
    pub(crate) fn of_role(&self, role: Role) -> Style {
        let [main, second, reference, marker] = self.plot;
        match role {
            Role::Main | Role::PlusStrand => main,
            Role::Second | Role::MinusStrand => second,
            Role::Reference => reference,
            Role::Marker => marker,
        }
    }

    /// The default theme with `patch` over it, adapted to the terminal's colours.
    pub fn new(patch: &str, colours: Colours) -> Result<Self> {
        let mut styles = toml::Table::new();
        let mut basic_styles = toml::Table::new();
        for text in [DEFAULT.toml, patch] {
            let mut layer = parse_table(text)?;
            if let Some(toml::Value::Table(basic)) = layer.remove("basic") {
                basic_styles.extend(basic);
            }
            styles.extend(layer);
        }

        // A mistake is reported even on a terminal where its style would be replaced.
        Self::from_table(styles.clone())?;
        match colours {
            Colours::None => styles.extend(parse_table(COLOURLESS)?),
            Colours::Basic => styles.extend(basic_styles),
            Colours::Indexed | Colours::True => {}
        }
        Self::from_table(styles)
    }

    fn from_table(styles: toml::Table) -> Result<Self> {
        Self::deserialize(styles).map_err(|error| Error::new(error.to_string().trim()))
    }

    /// The style of a letter in a logo or a word.
    pub fn letter(&self, alphabet: Alphabet, letter: char) -> Style {
        self.letters[alphabet.family(letter as u8)]
    }

    /// The style of a heat-map cell. Log-odds fall much further than they rise, so the scale is from −4 to 2 bits.
    pub fn heat(&self, bits: f64) -> Style {
        if bits == f64::NEG_INFINITY {
            return self.impossible;
        }
        let end_of_scale = if bits < 0.0 { 4.0 } else { 2.0 };
        let level = (bits / end_of_scale).clamp(-1.0, 1.0);
        let middle = (self.heat.len() / 2) as f64;
        self.heat[((level + 1.0) * middle).round() as usize]
    }
}

fn parse_table(text: &str) -> Result<toml::Table> {
    text.parse::<toml::Table>().map_err(|error| Error::from_toml(text, error.span(), error.message()))
}

/// Reads words such as `231 on blue bold`.
fn parse_style(text: &str) -> Result<Style, String> {
    let colour =
        |word: &str| word.parse::<Color>().map_err(|_| format!("`{word}` is neither a colour nor a text style"));
    let mut style = Style::new();
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        style = match Modifier::from_name(&word.to_uppercase()) {
            Some(modifier) => style.add_modifier(modifier),
            None if word == "on" => style.bg(colour(words.next().unwrap_or(word))?),
            None => style.fg(colour(word)?),
        };
    }
    Ok(style)
}

fn style<'de, D: Deserializer<'de>>(source: D) -> Result<Style, D::Error> {
    parse_style(&String::deserialize(source)?).map_err(D::Error::custom)
}

fn styles<'de, D: Deserializer<'de>, const N: usize>(source: D) -> Result<[Style; N], D::Error> {
    let mut styles = Vec::new();
    for text in Vec::<String>::deserialize(source)? {
        styles.push(parse_style(&text).map_err(D::Error::custom)?);
    }
    styles.try_into().map_err(|_| D::Error::custom(format!("this list needs {N} styles")))
}
