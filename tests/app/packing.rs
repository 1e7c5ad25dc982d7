//! A packed session must give, alone in an empty folder, what the original gives beside its inputs.

use std::path::Path;

use motifdeck::tui::{Colours, Config, Start};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::driver::Driver;
use crate::support::{CTCF_SITE, Folder, peaks, sample};

/// Packs `s.toml`, and returns a folder with the result under that name. Each of `views` prints the same in both.
fn sent(folder: &Folder, views: &[&str]) -> Folder {
    folder.output("pack s.toml -o packed.toml");
    let show = |folder: &Folder, view: &str| folder.output(&format!("run s.toml --show {view}"));
    let expected: Vec<String> = views.iter().map(|view| show(folder, view)).collect();

    let elsewhere = Folder::new();
    for place in [&elsewhere, folder] {
        let entries = std::fs::read_dir(place.path()).unwrap().map(|entry| entry.unwrap().path());
        for path in entries.filter(|path| path.is_file() && !path.ends_with("packed.toml")) {
            std::fs::remove_file(path).unwrap();
        }
    }
    std::fs::rename(folder.join("packed.toml"), elsewhere.join("s.toml")).unwrap();
    assert!(elsewhere.output("run s.toml --check").starts_with("ok"));
    for (view, expected) in views.iter().zip(expected) {
        assert!(expected.lines().count() > 1, "{view} is empty");
        assert_eq!(show(&elsewhere, view), expected, "{view}");
    }
    elsewhere
}

fn digest(folder: &Folder) -> String {
    folder.read("s.toml").split_once("[result]").unwrap().1.lines().take(3).collect()
}

/// A genome that is too large to go in whole, with a gene and a CTCF site every 4,000 letters of `chr1`.
fn with_genome() -> Folder {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut letters: Vec<u8> = (0..400_000).map(|_| b"AACGTT"[random.random_range(0..6)]).collect();
    let mut genes = String::new();
    let mut regions = String::new();
    for gene in 1..100 {
        let start = 4000 * gene;
        letters[start - 100..][..CTCF_SITE.len()].copy_from_slice(CTCF_SITE.as_bytes());
        letters[start - 60..start - 20].make_ascii_lowercase();
        let (span, strand) =
            if gene % 2 == 0 { ([start, start + 900], '+') } else { ([start - 1100, start - 200], '-') };
        genes += &format!("1\t.\tgene\t{}\t{}\t.\t{strand}\t.\tID=g{gene};Name=G{gene}\n", span[0], span[1]);
        if gene <= 12 {
            regions += &format!("chr1\t{}\t{}\tpeak{gene}\t0\t{strand}\n", start - 190, start + gene);
        }
    }

    let folder = Folder::new();
    let chromosome = String::from_utf8(letters).unwrap();
    folder.write("genome.fa", &format!(">chr1\n{chromosome}\n>chr2\n{}\n", "N".repeat(15_000_000)));
    // Over a megabyte, an annotation is cut down to its genes.
    folder.write("genes.gff3", &(genes + &"# a remark\n".repeat(100_000)));
    folder.write("peaks.bed", &(regions + "chr1\t3900\t4100\toverlap\t0\t+\nchr1\t399900\t400100\tclipped\t0\t-\n"));
    folder
}

fn size(folder: &Folder) -> usize {
    folder.read("s.toml").len()
}

#[test]
fn whole_files_go_in_whatever_their_role() {
    let folder = Folder::new();
    folder.write("other/peaks.fa", &peaks(90).replace("GGG", "GAG"));
    folder.output("background lambda.fa.gz --order 1 -o model.bg");
    folder.output("scan jaspar:MA0139.2 peaks.fa --control other/peaks.fa --background model.bg --save-session s.toml");
    folder.write("s.toml", &format!("# for Ada\n{}", folder.read("s.toml")));
    let before = digest(&folder);
    let elsewhere = sent(&folder, &["scan", "evaluate"]);
    assert_eq!(digest(&elsewhere), before);
    assert!(elsewhere.read("s.toml").starts_with("# for Ada\nformat = 3"));
}

#[test]
fn every_sample_and_every_earlier_format_can_be_packed() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/app");
    let samples = std::fs::read_dir(sample("")).unwrap().map(|entry| entry.unwrap().path());
    let earlier = ["format1", "format2", "format3"].map(|format| tests.join(format).join("session.toml"));
    let folder = Folder::new();
    for path in samples.filter(|path| path.extension().is_some_and(|end| end == "toml")).chain(earlier) {
        folder.output(&format!("run {} --check", path.display()));
        folder.output(&format!("pack {} -o s.toml", path.display()));
        folder.output("run s.toml --check");
        assert!(!folder.read("s.toml").contains("\"../"), "{}", path.display());
    }
}

#[test]
fn of_a_large_genome_only_the_regions_and_their_control_go_in() {
    for settings in ["", "--mask-lowercase --flank 120 --strand +", "--control control.bed"] {
        let folder = with_genome();
        folder.write("control.bed", "chr1\t100000\t100900\nchr1\t200000\t201900\n");
        folder.output(&format!("scan jaspar:MA0139.2 genome.fa --regions peaks.bed {settings} --save-session s.toml"));
        let before = digest(&folder);
        let elsewhere = sent(&folder, &["scan", "evaluate", "map"]);
        assert_eq!(digest(&elsewhere), before);
        assert!(size(&elsewhere) < 20_000, "{}", size(&elsewhere));

        elsewhere.fails("run s.toml --flank 2000", 1, "open the genome itself");
        elsewhere.fails("run s.toml --show evaluate --control genome --seed 2", 1, "choose `shuffle`");
        elsewhere.output("pack s.toml -o again.toml");
        assert_eq!(elsewhere.read("again.toml"), elsewhere.read("s.toml"));
    }
}

#[test]
fn promoters_go_in_with_their_genes_their_background_and_their_control() {
    for genes in ["list.txt", "G7"] {
        let folder = with_genome();
        folder.write("list.txt", "G1\nG2\nG3\nG4\nG5\nG6\nG7\nG8\n");
        folder.output(&format!(
            "scan jaspar:MA0139.2 genome.fa --annotation genes.gff3 --genes {genes} --save-session s.toml"
        ));
        let one_gene = folder.output("run s.toml --genes G7");
        let elsewhere = sent(&folder, &["scan", "evaluate", "locus"]);
        // The other 90 promoters come along as the control, which is still under half of what chr1 would take.
        assert!(size(&elsewhere) < 80_000, "{}", size(&elsewhere));
        assert_eq!(elsewhere.output("run s.toml --genes G7"), one_gene);
        elsewhere.fails("run s.toml --genes G50", 1, "open the genome itself");
    }
}

#[test]
fn variants_go_in_with_the_letters_around_them() {
    for regions in ["none", "peaks.bed"] {
        let folder = with_genome();
        folder.write("v.txt", "chr1:3905:C>T\nchr1:7902:CCAC>C\nchr1:39909:G>GTT\n");
        folder.output(&format!("scan jaspar:MA0139.2 genome.fa --regions {regions} --order 1 --save-session s.toml"));
        folder.edit("s.toml", "variants = \"none\"", "variants = \"v.txt\"");
        assert!(size(&sent(&folder, &["variants"])) < 20_000);
    }
}

#[test]
fn what_is_too_large_changed_or_damaged_is_refused() {
    let folder = Folder::new();
    folder.output("scan cI.sites lambda.fa.gz --save-session s.toml");
    folder.fails("pack s.toml", 2, "-o to-send.toml");
    folder.fails("pack s.toml -o lambda.fa.gz", 1, "one of the inputs");
    folder.output("pack s.toml -o p.toml");
    folder.edit("p.toml", "gzip = '''\n", "gzip = '''\n?");
    folder.fails("run p.toml", 1, "lambda.fa.gz is damaged");

    folder.write("lambda.fa.gz", ">other\nACGT\n");
    folder.fails("pack s.toml -o p.toml", 1, "has changed since");
    std::fs::File::create(folder.join("lambda.fa.gz")).unwrap().set_len(3_000_000_000).unwrap();
    folder.fails("pack s.toml -o p.toml", 1, "the limit is 100 MB; scan fewer sequences, or choose regions");
}

#[test]
fn the_workbench_packs_and_keeps_a_packed_session_whole() {
    let folder = Folder::new();
    let mut driver = Driver::on(&folder, "cI.sites", "lambda.fa.gz");
    driver.keys("mm:pack<enter>").name(&folder, "s").shows("Wrote a session of").shows("lambda.fa.gz");
    drop(driver);
    std::fs::remove_file(folder.join("lambda.fa.gz")).unwrap();

    let config = || {
        let mut config = Config::new(Colours::Indexed).unwrap();
        config.state_folder = Some(folder.join("state"));
        config
    };
    let mut driver = Driver::with(Start::file(folder.join("s.toml")), config());
    driver.shows("29 hits").shows("2 marked").keys("rrr<c-s>").shows("Saved s.toml");
    assert!(folder.output("run s.toml --check").contains("6 hits"));

    driver.keys("O").name(&folder, "peaks.fa").keys("<c-s>").shows("peaks.fa is not inside it");
    driver.keys("u<c-s>u").workbench.close().unwrap();
    drop(driver);
    assert!(folder.output("run s.toml --check").contains("6 hits"));

    std::fs::remove_file(folder.join("s.toml")).unwrap();
    Driver::with(Start::resume(), config()).lacks("missing").shows("35591");
}
