//! Whatever is pressed, pasted or resized, nothing panics, on the main thread or on a worker.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::driver::Driver;
use crate::support::{Folder, OPERATORS, peaks};

fn event(random: &mut Random) -> Event {
    use KeyCode::*;
    let wide = format!("{}\n", "ACGTTGCA".repeat(25)).repeat(2);
    let pastes = [
        OPERATORS,
        &peaks(3),
        &wide,
        "",
        "N",
        "WRKY",
        "染色体\u{1b}[2J\u{301}\t",
        "A -1 2\nC -inf 0\nG 1 1\nT 0 3",
        ">p\nMKVLEQPFWGHIRSTAGKST\n",
        "p:1",
        "1e308",
        "q:1",
        "best:1",
        "f0_1",
        "CCACC[A/-/TTTT]GGGGGCN",
        "peak1:3:A>C",
    ];
    match random.random_range(0..100) {
        0..55 => Event::Key(Char(random.random_range(' '..='~')).into()),
        55..86 => Event::Key(
            (*[
                Enter, Enter, Esc, Esc, Esc, Tab, BackTab, Up, Down, Down, Left, Right, PageUp, PageDown, Home, End,
                Backspace, Delete,
            ]
            .choose(random)
            .unwrap())
            .into(),
        ),
        86..90 => Event::Key(KeyEvent::new(
            Char(random.random_range('a'..='z')),
            *[KeyModifiers::CONTROL, KeyModifiers::ALT].choose(random).unwrap(),
        )),
        90..94 => Event::Paste(pastes.choose(random).unwrap().to_string()),
        _ => {
            let kind = *[MouseEventKind::Down(MouseButton::Left), MouseEventKind::ScrollUp, MouseEventKind::ScrollDown]
                .choose(random)
                .unwrap();
            Event::Mouse(MouseEvent {
                kind,
                column: random.random_range(0..90),
                row: random.random_range(0..30),
                modifiers: KeyModifiers::NONE,
            })
        }
    }
}

/// `RANDOM_USE_SEEDS=1000` makes a long run of it.
#[test]
fn random_keys_pastes_and_resizes() {
    let folder = Folder::new();
    folder.write("few.fa", &peaks(6));
    for seed in 0..std::env::var("RANDOM_USE_SEEDS").map_or(16, |seeds| seeds.parse().unwrap()) {
        let (mut random, mut driver) = (Random::seed_from_u64(seed), Driver::on(&folder, "jaspar:CTCF", "few.fa"));
        let mut screen = String::new();
        for _ in 0..400 {
            if random.random_ratio(1, 12) {
                driver.size = *[
                    (0, 0),
                    (1, 1),
                    (80, 24),
                    (80, 24),
                    (200, 60),
                    (random.random_range(0..90), random.random_range(0..26)),
                ]
                .choose(&mut random)
                .unwrap();
            }
            // A picker that names a file gets no further, so that nothing outside the test's folder is touched.
            let event =
                if screen.contains("Type a path") { Event::Key(KeyCode::Esc.into()) } else { event(&mut random) };
            driver.workbench.handle(event);
            if random.random_ratio(1, 4) && !screen.contains("library") && !screen.contains("Discover") {
                driver.workbench.settle();
            }
            driver.workbench.advance();
            driver.workbench.draw(driver.size.0, driver.size.1);
            screen = driver.workbench.draw(90, 30).content.iter().map(|cell| cell.symbol()).collect();
            assert!(
                !screen.contains("internal error") && !screen.contains("NaN") && !screen.contains(char::is_control),
                "seed {seed}: {screen}"
            );
        }
    }
}

#[test]
fn every_view_and_overlay_draws_at_every_small_size_and_stays_as_it_was() {
    let mut driver = Driver::sample("motifsampler");
    for keys in [
        "",
        "]",
        "]",
        "Ldiatoms<enter>",
        "~",
        "E",
        "H",
        "+c",
        "]",
        "]",
        "H<enter>",
        "<esc>?",
        "<esc>f",
        "<esc>t",
        "<esc>/",
        "<esc>q",
        "<esc>1",
        "2",
        "3",
    ] {
        let before = driver.keys(keys).screen();
        for (width, height) in (0..26).chain([71, 72]).flat_map(|width| (0..22).map(move |height| (width, height))) {
            driver.workbench.draw(width, height);
        }
        assert_eq!(driver.screen(), before, "drawing changed the state after `{keys}`");
    }
}
