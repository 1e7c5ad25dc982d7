//! Turns frames into the fewest bytes that a terminal needs, in the colours and characters that it has.
//!
//! ratatui's own backend writes every colour in 256-colour form, which a 16-colour terminal does not know.

use std::fmt::Write;

use anstyle::{Ansi256Color, AnsiColor, Effects, RgbColor};
use ratatui::buffer::{Buffer, Cell};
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
        let shown = self.shown.take().filter(|shown| shown.area == frame.area).unwrap_or_else(|| {
            let _ = write!(out, "{}", crossterm::terminal::Clear(crossterm::terminal::ClearType::All));
            Buffer::empty(frame.area)
        });
        let (mut pen, mut cursor) = (anstyle::Style::new(), None);
        for (x, y, cell) in shown.diff_iter(&frame) {
            let _ = match cursor {
                Some(at) if at == (x, y) => Ok(()),
                Some((column, row)) if row == y && column < x => {
                    write!(out, "{}", crossterm::cursor::MoveRight(x - column))
                }
                _ => write!(out, "{}", crossterm::cursor::MoveTo(x, y)),
            };
            let style = style_of(cell, config.colours);
            if style != pen {
                let _ = write!(out, "{pen:#}{style}");
                pen = style;
            }
            let (symbol, width) = (printable(cell.symbol()), cell.symbol().width());
            match symbol.chars().next() {
                Some(first) if config.ascii && !symbol.is_ascii() => {
                    out.extend(std::iter::repeat_n(in_ascii(first), width))
                }
                _ => out.push_str(&symbol),
            }
            // Terminals disagree on the width of rarer characters, so the next cell is placed anew.
            cursor = (width == 1 && symbol.chars().count() == 1).then_some((x + 1, y));
        }
        let _ = write!(out, "{pen:#}");
        self.shown = Some(frame);
        out
    }
}

fn style_of(cell: &Cell, colours: Colours) -> anstyle::Style {
    let effects = [
        (Modifier::BOLD, Effects::BOLD),
        (Modifier::DIM, Effects::DIMMED),
        (Modifier::ITALIC, Effects::ITALIC),
        (Modifier::UNDERLINED, Effects::UNDERLINE),
        (Modifier::REVERSED, Effects::INVERT),
    ];
    let effects = effects
        .into_iter()
        .filter(|pair| cell.modifier.contains(pair.0))
        .fold(Effects::new(), |all, pair| all | pair.1);
    anstyle::Style::new().fg_color(reduced(cell.fg, colours)).bg_color(reduced(cell.bg, colours)).effects(effects)
}

fn reduced(colour: Color, colours: Colours) -> Option<anstyle::Color> {
    use Color::*;
    const NAMED: [Color; 16] = [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        Gray,
        DarkGray,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        White,
    ];
    let wanted: anstyle::Color = match colour {
        Rgb(red, green, blue) => RgbColor(red, green, blue).into(),
        Indexed(index) => Ansi256Color(index).into(),
        named => NAMED
            .iter()
            .position(|&known| known == named)
            .and_then(|index| Ansi256Color(index as u8).into_ansi())
            .map(AnsiColor::into)?,
    };
    match (colours, wanted) {
        (Colours::None, _) => None,
        (Colours::Basic, _) => Some(anstyle_lossy::color_to_ansi(wanted, Default::default()).into()),
        (Colours::Indexed, anstyle::Color::Rgb(rgb)) => Some(anstyle_lossy::rgb_to_xterm(rgb).into()),
        _ => Some(wanted),
    }
}

fn in_ascii(symbol: char) -> char {
    match symbol {
        '─' | '−' | '–' | '·' => '-',
        '│' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '▁'..='▃' => '_',
        '\u{2580}'..='\u{259f}' => '#',
        '\u{2800}' => ' ',
        '\u{2801}'..='\u{28ff}' | '●' | '•' | '×' => '*',
        '▸' | '›' | '→' | '≥' => '>',
        '‹' | '←' | '≤' => '<',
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
