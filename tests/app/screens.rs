//! Whole screens, for every pane, view and overlay. After a wanted change: `INSTA_UPDATE=always cargo test`.

use insta::assert_snapshot;
use motifdeck::tui::{Colours, Config, Painter, Start};

use crate::driver::Driver;
use crate::support::Folder;

#[test]
fn panes() {
    for (name, keys) in [
        ("first_screen", ""),
        ("invalid_matrix", "1<enter><down>A"),
        ("settings", "2<down><down><right>"),
        ("counts_with_a_cell_changed", "3v<right><down>i"),
        ("no_pseudocount_zoomed", "rrr3z"),
        ("sorted_filtered_marked", "sstart<enter>/+ adj>12<enter>m"),
        ("nothing_reaches_the_cutoff", ":set cutoff<enter>score:30<enter>"),
        ("changes_since_a_baseline", "pPc"),
        ("score_distribution", "]]"),
        ("sweep", "w<left>"),
        ("one_record_evaluated", "e"),
    ] {
        assert_snapshot!(name, Driver::lambda().keys(keys).screen());
    }
}

#[test]
fn overlays() {
    for (name, keys) in [
        ("help", "?"),
        ("inspector", "jjjjjjj<enter>"),
        ("palette", ":palin"),
        ("motif_picker", "fctcf"),
        ("export_picker", "x"),
        ("prompt_with_a_fault", "2<enter>0.5"),
        ("notes", "t"),
        ("quit_question", "+q"),
    ] {
        assert_snapshot!(name, Driver::lambda().keys(keys).screen());
    }
    assert_snapshot!("start", Driver::new(Start::document(Default::default(), Vec::new())).screen());
}

#[test]
fn views_of_peaks() {
    let folder = Folder::new();
    for (name, keys) in [
        ("map", ":set upstream<enter>60<enter>M"),
        ("by_sequence", "W"),
        ("evaluation_beside_a_baseline", "p3XXXe"),
        ("library", "Linsects<enter>"),
        ("similar", "~"),
        ("refined", "E"),
    ] {
        assert_snapshot!(name, Driver::on(&folder, "jaspar:MA0139.2", "peaks.fa").keys(keys).screen());
    }
}

#[test]
fn other_sizes_and_protein() {
    let mut driver = Driver::lambda();
    for (name, size) in [("wide", (170, 44)), ("narrow", (44, 12))] {
        driver.size = size;
        assert_snapshot!(name, driver.screen());
    }
    assert_snapshot!("protein", Driver::sample("walker_a_protein").screen());
    assert_snapshot!("protein_inspector", Driver::sample("walker_a_protein").keys("<enter>").screen());
}

/// The bytes that draw a few busy screens.
fn painted(config: Config) -> String {
    let (mut driver, mut painter) = (Driver::with(Start::demo(), config), Painter::default());
    let mut paint = |keys: &&str| painter.paint(driver.keys(keys).workbench.draw(80, 24), driver.workbench.config());
    ["", "rrrm", "<enter>", "<esc>]]", "W", "w", "?"].iter().map(&mut paint).collect()
}

#[test]
fn every_theme_keeps_to_the_colours_that_the_terminal_has() {
    for theme in ["default", "dark", "light", "high-contrast", "colour-blind"] {
        let bytes = |colours| {
            let mut config = Config::new(colours).unwrap();
            config.set_theme(theme).unwrap();
            painted(config)
        };
        let (indexed, basic, none) = (bytes(Colours::Indexed), bytes(Colours::Basic), bytes(Colours::None));
        assert!(indexed.contains("[38;5;") && !indexed.contains("8;2;"), "{theme}");
        assert!(basic.contains("\x1b[4") && !basic.contains("8;5;"), "{theme}");
        let styles =
            none.split("\x1b[").filter_map(|code| code.split_once('m')).filter_map(|(code, _)| code.parse::<u8>().ok());
        assert!(styles.clone().all(|code| code < 8) && styles.clone().any(|code| code == 7), "{theme}");
    }
}

#[test]
fn ascii_needs_no_unicode_and_loses_no_sign() {
    let mut config = Config::new(Colours::Basic).unwrap();
    config.ascii = true;
    let bytes = painted(config);
    assert!(bytes.is_ascii() && bytes.contains("-inf") && !bytes.contains("??"));
}

#[test]
fn a_users_theme_and_keys_extend_the_built_in_ones() {
    let folder = Folder::new();
    folder.write(
        "config.toml",
        "theme = \"mine\"\n[keys]\nf5 = \"more-pseudocount\"\nZ = \"less-pseudocount\"\n\"-\" = \"none\"\n",
    );
    folder.write("themes/mine.toml", "focus = \"201 bold\"\n");
    let config = Config::from_folder(folder.path(), Colours::Indexed).unwrap();
    assert!(painted(config.clone()).contains("[38;5;201m"));
    Driver::with(Start::demo(), config).shows("F5/Z pseudocount").keys("-ZZ").shows("sqrt:0.5");
    for (file, text, cause) in [
        ("themes/mine.toml", "focus = \"mauve\"", "mine.toml: `mauve` is neither"),
        ("config.toml", "[keys]\nx = \"exprot\"", "did you mean export"),
        ("config.toml", "\nmouse = 3", "config.toml, line 2"),
    ] {
        folder.write(file, text);
        let error = Config::from_folder(folder.path(), Colours::Indexed).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
