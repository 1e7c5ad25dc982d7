//! Logos in real frames and files, whose colours and heights the snapshots of text cannot show.

use motifdeck::tui::Start;
use ratatui::buffer::Buffer;
use ratatui::style::Color;

use crate::driver::Driver;
use crate::support::Folder;

const CONSENSUS: &str = "TATCACCGCCAGTGGTA";
/// The default theme's colour for each base.
const COLOURS: [(char, Color); 4] =
    [('A', Color::Indexed(71)), ('C', Color::Indexed(26)), ('G', Color::Indexed(214)), ('T', Color::Indexed(160))];

/// The top of one position's stack.
struct Peak {
    base: char,
    /// Its height as a share of the logo's.
    height: f64,
}

fn peaks(driver: &mut Driver) -> Vec<Peak> {
    let screen = driver.screen();
    let frame: Buffer = driver.workbench.draw(driver.size.0, driver.size.1);
    let (ruler, text) = screen.lines().enumerate().find(|(_, line)| line.contains(" 17 A")).unwrap();
    let ruler = ruler as u16;
    let first_row = 2;

    let peak = |(position, consensus): (usize, char)| {
        let label = format!("{position:>2} {consensus}");
        let x = text[..text.find(&label).unwrap()].chars().count() as u16 + 2;
        let base_at = |y: u16| {
            // Where two letters share a cell, the upper one is its background.
            let colours = [frame[(x, y)].bg, frame[(x, y)].fg];
            let of_colour = |colour: Color| COLOURS.iter().find(|known| known.1 == colour);
            let base = colours.into_iter().find_map(of_colour)?.0;
            Some(Peak { base, height: f64::from(ruler - y) / f64::from(ruler - first_row) })
        };
        (first_row..ruler).find_map(base_at).unwrap()
    };
    (1..).zip(CONSENSUS.chars()).map(peak).collect()
}

#[test]
fn the_demo_has_its_consensus_on_top_and_a_conserved_base_at_full_height() {
    for size in [(120, 24), (120, 40), (170, 44), (200, 55)] {
        let mut driver = Driver::new(Start::demo());
        driver.size = size;
        let peaks = peaks(&mut driver);
        assert_eq!(peaks.iter().map(|peak| peak.base).collect::<String>(), CONSENSUS, "{size:?}");
        // All six sites have A here.
        assert_eq!(peaks[1].height, 1.0, "{size:?}");
    }
}

#[test]
fn the_pseudocount_lowers_only_the_logo_that_says_so() {
    let mut driver = Driver::new(Start::demo());
    driver.size = (200, 55);
    driver.keys("++").shows("Logo of counts: 24.3 bits");
    assert_eq!(peaks(&mut driver)[1].height, 1.0);

    // With √6 spread evenly, A has (6 + 0.61) / (6 + 2.45) = 78%, and the position 0.90 of its 2 bits.
    driver.keys("--v").shows("Logo with pseudocount: 10.8 bits; 24.3 without");
    assert!((peaks(&mut driver)[1].height - 0.45).abs() < 0.1);
}

#[test]
fn an_exported_logo_has_the_pseudocount_only_on_request_and_then_says_so() {
    let folder = Folder::new();
    folder.write("sites.txt", "ACGT\nACGT\nACGT\nACGA\n");
    let logo = |flags: &str| folder.output(&format!("matrix sites.txt --format svg {flags}"));
    assert_eq!(logo(""), logo("--pseudocount none"));
    assert_eq!(logo("").matches("<path").count(), 5);
    assert!(!logo("").contains("pseudocount"));

    let softened = logo("--show probabilities");
    assert_eq!(softened.matches("<path").count(), 16);
    assert!(softened.contains("with pseudocount sqrt"));
}
