//! The editor's numbers, and a person's own sites: aligned, and added to.

use crate::driver::Driver;
use crate::support::{Folder, OPERATORS};

fn unequal() -> String {
    OPERATORS.replace("TATCACCGCAAGGGATA", "GGTATCACCGCAAGGGATA")
}

/// The rows of the first pane.
fn editor(driver: &mut Driver) -> Vec<String> {
    let screen = driver.screen();
    let rows =
        screen.lines().skip_while(|line| !line.contains("╭ 1 ")).skip(1).take_while(|line| line.starts_with('│'));
    rows.map(|line| line.split('│').nth(1).unwrap_or_default().trim_end().to_owned()).collect()
}

/// The text of the motif on show, as a saved session has it.
fn saved_matrix(driver: &mut Driver) -> String {
    let folder = Folder::new();
    driver.keys(":save the session under<enter>").name(&folder, "s.toml");
    motifdeck::session_file::Session::open(&folder.join("s.toml")).unwrap().document.motifs[0].matrix.clone()
}

/// The λ sample with `text` as its motif, and the six operators marked.
fn with_marked_operators(text: &str) -> Driver {
    let mut driver = Driver::lambda();
    driver.keys("mmmmmm").shows("6 marked: & adds").keys(&format!("1<enter>{}", "<c-k>".repeat(12)));
    driver.paste(text).keys("<esc>");
    driver
}

#[test]
fn a_faulty_line_stays_in_sight_wherever_the_text_is_scrolled() {
    let mut driver = Driver::lambda();
    let text = format!("{}TATCA?CGCCAGAGGTA\n{}", OPERATORS.repeat(3), OPERATORS.repeat(3));
    driver.keys("1").paste(&text).shows("line 19").shows("19!TATCA?CGCCAGAGGTA");
    driver.keys("g").shows(" 1 TATCACC").shows("19!TATCA?");
    driver.keys("G").shows("37 TATCACC").shows("19!TATCA?");
    driver.keys("<enter>");
    for _ in 0..40 {
        assert_eq!(driver.keys("<up>").screen().matches("19!TATCA?").count(), 1);
    }
}

#[test]
fn positions_are_numbered_whichever_way_they_run() {
    let mut driver = Driver::lambda();
    assert_eq!(editor(&mut driver)[..2], ["  1   5   10   15", "1 TATCACCGCCAGAGGTA"]);

    driver.paste("A 1 20 3\nC 4 5 6\nG 7 0 9\nT 13 0 7\n");
    assert_eq!(editor(&mut driver)[1..4], ["2 pos  A  C  G  T", "3   1  1  4  7 13", "4   2 20  5  0  0"]);

    let row = |letter| format!("{letter} [ {} ]\n", (101..=112).map(|count| format!("{count} ")).collect::<String>());
    driver.keys(":new motif<enter>").paste(&['A', 'C', 'G', 'T'].map(row).concat()).keys("<up>");
    assert!(editor(&mut driver)[0].starts_with("        1   2   3"), "{}", driver.screen());
    let rows = editor(driver.keys("<end>"));
    assert_eq!(rows[0].rfind("12"), rows[1].rfind("12"), "{rows:#?}");
    assert_eq!(editor(driver.keys("x"))[0].split_whitespace().find(|&number| number == "12"), Some("12"));
}

#[test]
fn unequal_sites_are_aligned_by_one_key_however_they_come() {
    let folder = Folder::new();
    folder.write("unequal.txt", &unequal());
    let fasta: String = unequal().lines().zip(1..).map(|(site, number)| format!(">O{number}\n{site}\n")).collect();
    folder.write("unequal.fa", &fasta);

    let mut driver = Driver::lambda();
    driver.paste(&unequal()).shows("line 3 has 19 letters").shows("| aligns them");
    driver.keys("|").shows("Aligned 6 sites on 17 columns").shows("ggTATCACCGCAAGGGATA").shows("29 hits");
    driver.keys("u").shows("| aligns them").keys("<enter>").shows("Esc, then | aligns them");

    Driver::lambda().keys("1").paste(&fasta).keys("|").shows(">O1").shows("29 hits");
    Driver::lambda().paste(&fasta).shows("Pasted as sequences");
    Driver::lambda().keys("o").name(&folder, "unequal.txt").shows("| aligns them").keys("|").shows("29 hits");
    Driver::lambda().keys("1o").name(&folder, "unequal.fa").keys("|").shows("Aligned 6 sites");
    Driver::lambda().keys("o").name(&folder, "unequal.fa").shows("as sequences");
}

#[test]
fn the_command_line_says_how_to_align() {
    let folder = Folder::new();
    folder.write("unequal.txt", &unequal());
    folder.fails("scan unequal.txt lambda.fa.gz", 1, "write align:unequal.txt");
    let aligned = folder.output("scan align:unequal.txt lambda.fa.gz");
    assert_eq!(aligned.replace("unequal", "cI"), folder.output("scan cI.sites lambda.fa.gz"));
    folder.fails("scan align:unequal.txt lambda.fa.gz -o unequal.txt", 1, "one of the inputs");
}

#[test]
fn marked_hits_join_a_persons_sites_in_their_own_style_and_only_once() {
    // Of the operators, these have one as it is, one on the other strand, and one without its first letters.
    let own = ["TATCACCGCCAGAGGTA", "TATCCCTTGCGGTGATA", "--ACACCGCCAGAGATA", "TTTTTTTTTTTTTTTTT"];
    for (heading, line, new_line) in [
        ("# from my gel\n", "{site}\n", "\nTATCACCGCCAGTGGTA\n"),
        ("", ">gel {number}\n{site}\n", "(-)\nTATCACCGCCAGTGGTA\n"),
        ("name\tsite\tn\n", "gel{number}\t{site}\t2\n", "\tTATCACCGCCAGTGGTA\t1\n"),
    ] {
        let write =
            |(number, site): (usize, &&str)| line.replace("{site}", site).replace("{number}", &number.to_string());
        let text = heading.to_owned() + &own.iter().enumerate().map(write).collect::<String>();
        let mut driver = with_marked_operators(&text);
        driver.keys("&").shows("Added 3 marked sites").shows("left out 3");
        let grown = saved_matrix(driver.keys("&").shows("Nothing to add"));
        let added = grown.strip_prefix(&text).unwrap();
        assert!(format!("\n{added}").replace("(-)", "").contains(&new_line.replace("(-)", "")), "{grown}");
    }
}

#[test]
fn marked_hits_are_added_to_counts_once() {
    let counts = format!("# from a paper\nA C G T\n{}", "1 2 3 4\n".repeat(17));
    let mut driver = with_marked_operators(&counts);
    driver.keys("&").shows("Added 6 marked sites to the 10").keys("&").shows("Nothing to add");
    let grown = saved_matrix(&mut driver);
    // Five operators start with T and one with C, and all six go on with A.
    let rows: Vec<Vec<&str>> = grown.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows[2..4], [["1", "3", "3", "9"], ["7", "2", "3", "4"]]);
    assert!(grown.contains("# from a paper"));

    driver.keys("B").shows("To keep the old matrix too, u and then &");
}
