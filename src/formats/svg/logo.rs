//! A sequence logo as a panel.

use svg::node::element::{Group, Path};

use super::panel::{self, Extent, short};
use crate::alphabet::Alphabet;
use crate::motif::{Model, Stage};
use crate::plot::{Axis, Tick, motif_label};

const COLUMN_WIDTH: f64 = 30.0;
/// A letter no taller than this could not be seen, and is left out.
const LOWEST_LETTER: f64 = 0.1;
/// By [`Alphabet::family`].
const COLOURS: [&str; 5] = ["#109648", "#255c99", "#f7a800", "#d62839", "#444444"];

fn title(model: &Model, stage: Stage) -> String {
    let label = motif_label(model.motif());
    if stage.logo_has_pseudocount() {
        format!("{label}, with pseudocount {}", model.prepared.pseudocount)
    } else {
        label
    }
}

pub fn extent(model: &Model, stage: Stage) -> Extent {
    let height = if model.alphabet().is_protein() { 200.0 } else { 140.0 };
    let extent = Extent::new(&title(model, stage), COLUMN_WIDTH * model.width() as f64, height);
    // The label of the axis is wider than the narrowest logos.
    Extent { reach: extent.reach.max(extent.width / 2.0 + 50.0), ..extent }
}

pub fn draw(model: &Model, stage: Stage) -> Group {
    let alphabet = model.alphabet();
    let extent = extent(model, stage);
    let x_axis = Axis::new("position in the motif", 0.5, model.width() as f64 + 0.5);
    let y_axis = Axis::new("information (bits)", 0.0, libm::log2(alphabet.size() as f64));
    let ticks = (1..=model.width()).map(|position| Tick { value: position as f64, label: position.to_string() });
    let mut group = panel::frame(&title(model, stage), extent, &x_axis, ticks.collect(), &y_axis);

    let Some(logo) = model.logo_heights(stage) else { return group };
    for (position, bits) in logo.columns().enumerate() {
        let heights: Vec<f64> = bits.iter().map(|&bits| y_axis.share(bits) * extent.height).collect();
        let mut codes: Vec<usize> = (0..heights.len()).filter(|&code| heights[code] > LOWEST_LETTER).collect();
        codes.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));

        // The stack stands on the axis line, with its tallest letter on top.
        let mut top = extent.height - 0.5;
        for code in codes {
            top -= heights[code];
            group = group.add(stretched_letter(alphabet, code, position, top, heights[code]));
        }
    }
    group
}

/// A letter that fills its place in a stack, but for a thin gap to its neighbours.
fn stretched_letter(alphabet: Alphabet, code: usize, position: usize, top: f64, height: f64) -> Path {
    let letter = alphabet.letter(code);
    let left = position as f64 * COLUMN_WIDTH + 1.5;
    Path::new()
        .set("d", outline(letter))
        .set("fill", COLOURS[alphabet.family(letter as u8)])
        .set("fill-rule", "evenodd")
        .set("transform", format!("translate({left} {}) scale(0.28 {:.4})", short(top), height / 101.0))
}

/// Each letter fills a square of 100.
fn outline(letter: char) -> &'static str {
    match letter {
        'A' => "M0 100L39 0H61L100 100H78L69 75H31L22 100ZM37 59H63L50 22Z",
        'C' => {
            "M99 30C92 10 76 0 53 0C20 0 0 20 0 50S20 100 53 100C76 100 93 89 100 67L79 62C75 77 66 84 52 84C32 84 22 72 22 50S32 16 53 16C66 16 75 22 79 34Z"
        }
        'D' => "M0 0H44C82 0 100 18 100 50S82 100 44 100H0ZM22 16V84H42C68 84 77 73 77 50S68 16 42 16Z",
        'E' => "M0 0H98V16H23V41H92V57H23V84H100V100H0Z",
        'F' => "M0 0H100V16H24V42H90V58H24V100H0Z",
        'G' => {
            "M98 29C92 10 76 0 53 0C20 0 0 20 0 50S20 100 54 100C72 100 89 94 100 85V47H54V63H79V76C72 81 63 84 53 84C33 84 21 72 21 50S33 16 53 16C66 16 74 22 78 33Z"
        }
        'H' => "M0 0H23V40H77V0H100V100H77V57H23V100H0Z",
        'I' => "M12 0H88V15H62V85H88V100H12V85H38V15H12Z",
        'K' => "M0 0H22V44L68 0H97L54 39L100 100H72L39 53L22 69V100H0Z",
        'L' => "M0 0H24V84H100V100H0Z",
        'M' => "M0 0H30L50 68L70 0H100V100H81V22L60 100H40L19 22V100H0Z",
        'N' => "M0 0H23L78 67V0H100V100H77L22 34V100H0Z",
        'P' => "M0 0H52C86 0 100 11 100 31S86 62 52 62H24V100H0ZM24 16V46H50C69 46 76 41 76 31S69 16 50 16Z",
        'Q' => {
            "M47 0C17 0 0 19 0 47S17 93 47 93C55 93 62 92 68 89L91 100L100 87L82 79C90 71 94 60 94 47C94 19 77 0 47 0ZM47 15C64 15 73 26 73 47C73 57 71 65 66 70L50 62L42 73L51 78C32 80 21 69 21 47C21 26 30 15 47 15Z"
        }
        'R' => {
            "M0 0H48C79 0 91 10 91 28C91 43 81 53 63 56L100 100H73L40 58H22V100H0ZM22 16V43H46C62 43 68 39 68 29S62 16 46 16Z"
        }
        'S' => {
            "M96 29C94 10 78 0 49 0C20 0 4 12 4 28C4 64 76 50 76 71C76 80 66 84 52 84C35 84 25 78 23 65L0 67C3 89 20 100 51 100S100 89 100 70C100 32 27 45 27 26C27 19 35 16 49 16S70 20 72 30Z"
        }
        'T' => "M0 0H100V17H61V100H39V17H0Z",
        'U' => "M0 0H23V58C23 77 32 84 50 84S77 77 77 58V0H100V58C100 87 83 100 50 100S0 87 0 58Z",
        'V' => "M0 0H23L50 75L77 0H100L61 100H39Z",
        'W' => "M0 0H17L29 69L41 0H59L71 69L83 0H100L80 100H63L50 26L37 100H20Z",
        _ => "M0 0H25L50 40L75 0H100L61 58V100H39V58Z",
    }
}
