//! Turns frames into the fewest bytes that a terminal needs, in the colours and characters that it has.
//!
//! ratatui's own backend writes every colour in 256-colour form, which a 16-colour terminal does not know.

use std::fmt::{self, Write};

use anstyle::{Ansi256Color, AnsiColor, Effects, RgbColor};
use crossterm::cursor::{MoveRight, MoveTo};
use crossterm::terminal::{Clear, ClearType};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::{Colours, Config};
use crate::text::printable;

/// Remembers what is on the screen, so that a frame costs only its differences.
#[derive(Debug, Default)]
pub struct Painter {
    shown: Option<Buffer>,
}

impl Painter {
    /// Makes the next frame a whole one.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// The escape sequences and text that turn the last frame into this one. Empty if they are the same.
    pub fn paint(&mut self, frame: Buffer, config: &Config) -> String {
        let mut out = String::new();
        // Writing to a string cannot fail.
        let _ = self.write_changes(&mut out, &frame, config);
        self.shown = Some(frame);
        out
    }

    fn write_changes(&mut self, out: &mut String, frame: &Buffer, config: &Config) -> fmt::Result {
        let shown = match self.shown.take() {
            Some(shown) if shown.area == frame.area => shown,
            _ => {
                write!(out, "{}", Clear(ClearType::All))?;
                Buffer::empty(frame.area)
            }
        };

        let mut pen = anstyle::Style::new();
        let mut cursor = None;
        for (x, y, cell) in shown.diff_iter(frame) {
            move_cursor(out, cursor, Position { x, y })?;

            let style = style_of(cell, config.colours);
            if style != pen {
                // With `#`, a style prints what undoes it.
                write!(out, "{pen:#}{style}")?;
                pen = style;
            }

            let symbol = printable(cell.symbol());
            let width = cell.symbol().width();
            match symbol.chars().next() {
                Some(first) if config.ascii && !symbol.is_ascii() => {
                    out.extend(std::iter::repeat_n(in_ascii(first), width))
                }
                _ => out.push_str(&symbol),
            }

            // Terminals disagree on the width of rarer characters, so after one the cursor's place is unknown.
            let is_plain = width == 1 && symbol.chars().count() == 1;
            cursor = is_plain.then_some(Position { x: x + 1, y });
        }
        write!(out, "{pen:#}")
    }
}

fn move_cursor(out: &mut String, from: Option<Position>, to: Position) -> fmt::Result {
    match from {
        Some(from) if from == to => Ok(()),
        Some(from) if from.y == to.y && from.x < to.x => write!(out, "{}", MoveRight(to.x - from.x)),
        _ => write!(out, "{}", MoveTo(to.x, to.y)),
    }
}

fn style_of(cell: &Cell, colours: Colours) -> anstyle::Style {
    const EFFECTS: [(Modifier, Effects); 5] = [
        (Modifier::BOLD, Effects::BOLD),
        (Modifier::DIM, Effects::DIMMED),
        (Modifier::ITALIC, Effects::ITALIC),
        (Modifier::UNDERLINED, Effects::UNDERLINE),
        (Modifier::REVERSED, Effects::INVERT),
    ];

    let mut style =
        anstyle::Style::new().fg_color(nearest_colour(cell.fg, colours)).bg_color(nearest_colour(cell.bg, colours));
    for (modifier, effect) in EFFECTS {
        if cell.modifier.contains(modifier) {
            style |= effect;
        }
    }
    style
}

/// The nearest colour that the terminal has. `None` is the terminal's own default.
fn nearest_colour(colour: Color, colours: Colours) -> Option<anstyle::Color> {
    let wanted = exact_colour(colour)?;
    match (colours, wanted) {
        (Colours::None, _) => None,
        (Colours::Basic, _) => Some(anstyle_lossy::color_to_ansi(wanted, Default::default()).into()),
        (Colours::Indexed, anstyle::Color::Rgb(rgb)) => Some(anstyle_lossy::rgb_to_xterm(rgb).into()),
        _ => Some(wanted),
    }
}

fn exact_colour(colour: Color) -> Option<anstyle::Color> {
    let named = match colour {
        Color::Reset => return None,
        Color::Rgb(red, green, blue) => return Some(RgbColor(red, green, blue).into()),
        Color::Indexed(index) => return Some(Ansi256Color(index).into()),
        Color::Black => AnsiColor::Black,
        Color::Red => AnsiColor::Red,
        Color::Green => AnsiColor::Green,
        Color::Yellow => AnsiColor::Yellow,
        Color::Blue => AnsiColor::Blue,
        Color::Magenta => AnsiColor::Magenta,
        Color::Cyan => AnsiColor::Cyan,
        Color::Gray => AnsiColor::White,
        Color::DarkGray => AnsiColor::BrightBlack,
        Color::LightRed => AnsiColor::BrightRed,
        Color::LightGreen => AnsiColor::BrightGreen,
        Color::LightYellow => AnsiColor::BrightYellow,
        Color::LightBlue => AnsiColor::BrightBlue,
        Color::LightMagenta => AnsiColor::BrightMagenta,
        Color::LightCyan => AnsiColor::BrightCyan,
        Color::White => AnsiColor::BrightWhite,
    };
    Some(named.into())
}

/// The nearest sign in ASCII. The ranges are those of box lines, blocks and Braille dots.
fn in_ascii(symbol: char) -> char {
    match symbol {
        '─' | '−' | '–' | '·' => '-',
        '━' | '═' => '=',
        '┄' => '.',
        '│' | '╷' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '▁'..='▃' => '_',
        '▀' | '▘' | '▝' => '"',
        '▄' | '▖' | '▗' => '.',
        '▌' | '▐' => '|',
        '\u{2580}'..='\u{259f}' => '#',
        '\u{2800}' => ' ',
        '\u{2801}'..='\u{28ff}' | '●' | '•' | '×' => '*',
        '▸' | '►' | '↱' | '›' | '→' | '≥' => '>',
        '‹' | '◄' | '←' | '≤' => '<',
        '↑' | '▴' => '^',
        '↓' | '▾' => 'v',
        '…' => '~',
        '±' => 's',
        '√' => 'V',
        'λ' => 'l',
        'κ' => 'k',
        _ => '?',
    }
}
