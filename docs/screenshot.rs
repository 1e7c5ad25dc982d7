//! Draws the program's own screen as SVG. For the README:
//!
//!     cargo build && cargo run --example screenshot > docs/screenshot.svg
//!
//! Any other screen: `cargo run --example screenshot -- COLUMNS ROWS KEYS ARGUMENT...`

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/app/pty.rs"]
mod pty;

use std::path::Path;

use svg::Document;
use svg::node::element::{Circle, Group, Rectangle, Text};

const CELL: (f64, f64) = (8.0, 16.0);
/// The bits of a block's index are its quarters, row by row.
const QUADRANTS: &str = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█";
const PAPER: &str = "#16181d";
const INK: &str = "#d8dee9";

fn main() {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.is_empty() {
        let session = concat!(env!("CARGO_MANIFEST_DIR"), "/sample_sessions/lambda_repressor.toml");
        arguments = ["130", "38", "---jj", session].map(String::from).to_vec();
    }
    let size = (arguments[0].parse().expect("columns"), arguments[1].parse().expect("rows"));
    let (program, home) = (std::env::current_exe().unwrap(), tempfile::tempdir().unwrap());
    let program = program.parent().and_then(Path::parent).unwrap().join("motifdeck");
    let rest: Vec<&str> = arguments[3..].iter().map(String::as_str).collect();
    let mut terminal = pty::Terminal::start(&program, home.path(), size, &rest);
    terminal.wait_for("motifdeck");
    for key in arguments[2].chars() {
        terminal.wait_for_quiet();
        terminal.send(&key.to_string());
    }
    terminal.wait_for_quiet();
    println!("{}", picture(&terminal.screen()));
    terminal.hang_up();
}

fn colour(colour: vt100::Color) -> Option<String> {
    let anstyle::RgbColor(red, green, blue) = match colour {
        vt100::Color::Default => return None,
        vt100::Color::Idx(index) => anstyle_lossy::xterm_to_rgb(index.into(), Default::default()),
        vt100::Color::Rgb(red, green, blue) => (red, green, blue).into(),
    };
    Some(format!("#{red:02x}{green:02x}{blue:02x}"))
}

fn block(x: f64, y: f64, width: f64, height: f64, fill: &str) -> Rectangle {
    Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height).set("fill", fill)
}

fn picture(screen: &vt100::Screen) -> Document {
    let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
    let (width, height) = (f64::from(columns + 2) * CELL.0, f64::from(rows + 1) * CELL.1);
    let mut shapes = Group::new().set("shape-rendering", "crispEdges");
    let mut letters =
        Group::new().set("font-family", "DejaVu Sans Mono, Menlo, Consolas, monospace").set("font-size", 13);
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let cell = screen.cell(row, column).unwrap();
        let (x, y) = (f64::from(column + 1) * CELL.0, (f64::from(row) + 0.5) * CELL.1);
        let (mut ink, mut paper) =
            (colour(cell.fgcolor()).unwrap_or(INK.into()), colour(cell.bgcolor()).unwrap_or(PAPER.into()));
        if cell.inverse() {
            std::mem::swap(&mut ink, &mut paper);
        }
        if paper != PAPER {
            shapes = shapes.add(block(x, y, CELL.0, CELL.1, &paper));
        }
        // Blocks, rules and Braille are drawn as shapes, because fonts leave gaps around them or lack them.
        match cell.contents().chars().next().unwrap_or(' ') {
            ' ' => {}
            symbol @ '▁'..='█' => {
                let filled = f64::from(symbol as u32 - 0x2580) / 8.0 * CELL.1;
                shapes = shapes.add(block(x, y + CELL.1 - filled, CELL.0, filled, &ink));
            }
            symbol if let Some(quarters) = QUADRANTS.chars().position(|quadrant| quadrant == symbol) => {
                let (half_width, half_height) = (CELL.0 / 2.0, CELL.1 / 2.0);
                for quarter in (0..4u8).filter(|quarter| quarters >> quarter & 1 == 1) {
                    let left = x + half_width * f64::from(quarter % 2);
                    let top = y + half_height * f64::from(quarter / 2);
                    shapes = shapes.add(block(left, top, half_width, half_height, &ink));
                }
            }
            symbol if "─│╭╮╰╯├┤┐┘".contains(symbol) => {
                let (half, middle) = ((CELL.0 / 2.0, CELL.1 / 2.0), (x + CELL.0 / 2.0, y + CELL.1 / 2.0));
                let arms = [
                    ("─╮╯┤┐┘", (x, middle.1, half.0, 1.0)),
                    ("─╭╰├", (middle.0, middle.1, half.0, 1.0)),
                    ("│╰╯├┤┘", (middle.0, y, 1.0, half.1)),
                    ("│╭╮├┤┐", (middle.0, middle.1, 1.0, half.1)),
                ];
                let own = arms.into_iter().filter(|arm| arm.0.contains(symbol));
                shapes =
                    own.fold(shapes, |shapes, (_, (x, y, width, height))| shapes.add(block(x, y, width, height, &ink)));
            }
            symbol @ '\u{2800}'..='\u{28ff}' => {
                let dots = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)].into_iter().enumerate();
                for (_, (across, down)) in dots.filter(|(bit, _)| symbol as u32 >> bit & 1 == 1) {
                    let dot = Circle::new()
                        .set("cx", x + 2.0 + 4.0 * f64::from(across))
                        .set("cy", y + 2.0 + 4.0 * f64::from(down));
                    letters = letters.add(dot.set("r", 1.2).set("fill", &*ink));
                }
            }
            _ => {
                let text = Text::new(cell.contents()).set("x", x).set("y", y + 12.5).set("fill", ink);
                letters = letters.add(if cell.bold() { text.set("font-weight", "bold") } else { text });
            }
        }
    }
    let document = Document::new().set("viewBox", (0.0, 0.0, width, height)).set("width", width);
    document.add(block(0.0, 0.0, width, height, PAPER).set("rx", 6)).add(shapes).add(letters)
}
