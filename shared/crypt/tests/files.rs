//! Parsing level files: the variations that editors produce, and the errors that authors make.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sortie_crypt::{Level, LevelError, Problem, check};

const ROWS: [&str; 5] = ["#######", "#v..~W#", "#.B3.I#", "#.....D", "#######"];

fn file<T: AsRef<str>>(rows: impl IntoIterator<Item = T>) -> String {
    let grid: String = rows.into_iter().map(|row| format!("{}\n", row.as_ref())).collect();
    format!("name = \"x\"\ngrid = \"\"\"\n{grid}\"\"\"\n")
}

fn parse_error(text: &str) -> (usize, usize, Problem) {
    let LevelError { line, column, problem } = Level::parse(text).expect_err(text);
    (line, column, problem)
}

#[test]
fn line_endings_case_and_indents_do_not_change_a_level() {
    let clean = file(ROWS);
    let variants = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.to_lowercase(),
        clean.replace('v', "V"),
        clean.replace('~', " "),
        clean.replace('~', "\t"),
        clean.replace("\"\"\"", "'''"),
        clean.replace('\n', &format!("{}\t\n", " ".repeat(70))),
        clean.replace('\n', &format!("\n{}", " ".repeat(70))),
        clean.replace('\n', "\n\t"),
        clean.replace("\"\"\"\n#", "\"\"\"\n\n\n#"),
        format!("\u{feff}{}", clean.to_lowercase().replace('\n', " \r\n  ")),
    ];
    for variant in variants {
        assert_eq!(Level::parse(&variant), Ok(Level::parse(&clean).unwrap()), "{variant:?}");
    }
}

#[test]
fn spaces_beyond_the_indent_and_short_rows_are_pit() {
    let drawn = Level::parse(&file(["~~>..", "D....", "..~~~"])).unwrap();
    assert_eq!(Level::parse(&file(["      >..", "    D....", "    .."])).unwrap(), drawn);
    let bordered = Level::parse(&file(["~~~>..", "~D....", "~..~~~"])).unwrap();
    assert_eq!(check(&bordered), check(&drawn));
}

#[test]
fn a_bad_grid_gives_its_cause_and_its_place_in_the_file() {
    let wide = format!(">D{}", ".".repeat(63));
    let tall = [vec![">D"], vec!["."; 64]].concat();
    let cases = [
        (vec![">..", "D.D"], 4, 3, Problem::SecondDoor),
        (vec![">..", ".xD"], 4, 2, Problem::UnknownGlyph('x')),
        (vec![">.6D"], 3, 3, Problem::UnknownGlyph('6')),
        (vec![">\u{a0}D"], 3, 2, Problem::UnknownGlyph('\u{a0}')),
        (vec!["D.>#"], 3, 3, Problem::SwordInWall),
        (vec!["D.>I"], 3, 3, Problem::SwordInEnemy),
        (vec!["I.>D"], 3, 3, Problem::SwordInDoor),
        (vec!["D>.<"], 3, 2, Problem::SwordInHero),
        (vec!["D..", "W>."], 4, 2, Problem::BesideSkeleton),
        (vec!["^^^^^D"], 3, 5, Problem::TooManyHeroes),
        (vec![&wide], 3, 65, Problem::TooWide),
        (tall, 67, 1, Problem::TooTall),
    ];
    for (rows, line, column, problem) in cases {
        let plain = file(&rows);
        assert_eq!(parse_error(&plain), (line, column, problem.clone()));
        let awkward = format!("\u{feff}# é\n{plain}").replace('\n', "\r\n\t ");
        assert_eq!(parse_error(&awkward), (line + 1, column + 2, problem));
    }
    assert_eq!(parse_error(&file([">.."])), (2, 8, Problem::NoDoor));
    assert_eq!(parse_error(&file(["..D"])), (2, 8, Problem::NoHero));
    assert_eq!(parse_error("grid = ''"), (1, 8, Problem::NoDoor));
}

#[test]
fn escapes_do_not_shift_the_place() {
    assert_eq!(parse_error(r#"grid = ">\u002e\tD\n.?""#), (1, 22, Problem::UnknownGlyph('?')));
    assert_eq!(parse_error("grid = \"\"\"\\\n  >.\\\n  D?\"\"\""), (3, 4, Problem::UnknownGlyph('?')));
    assert_eq!(parse_error(r"grid = '>\D'"), (1, 10, Problem::UnknownGlyph('\\')));
}

#[test]
fn the_largest_grid_is_accepted() {
    let rows = [vec![format!(">D{}", ".".repeat(62))], vec![".".repeat(64); 63]].concat();
    let level = Level::parse(&file(rows)).unwrap();
    assert_eq!((level.width(), level.height()), (64, 64));
}

#[test]
fn a_bad_document_names_the_key_or_the_size() {
    let message = |text: &str| Level::parse(text).unwrap_err().to_string();
    assert_eq!(
        message("grid = '>D'\nnmae = 'x'"),
        "line 2, column 1: nmae: there is no such key; the nearest is name"
    );
    assert!(message("name = 'x'").contains("missing field `grid`"));
    assert_eq!(message("grid = ['>D']"), "line 1, column 8: the grid must be one piece of text, in quotes");
    assert_eq!(parse_error("name = 7\ngrid = '>D'"), (1, 8, Problem::NotText("name")));
    assert_eq!(parse_error("version = 'one'\ngrid = '>D'"), (1, 11, Problem::BadVersion));
    assert_eq!(parse_error("version = '2'\nlater = 1"), (1, 11, Problem::Newer));
    assert_eq!(Level::parse("version = '1'\ngrid = '>D'").unwrap(), Level::parse("grid = '>D'").unwrap());
    for dotted in ["name.first = 'x'\ngrid = '>D'", "[grid]\nrow = '>D'"] {
        assert!(matches!(parse_error(dotted), (1, _, Problem::NotText(_))), "{:?}", parse_error(dotted));
    }
    assert_eq!(parse_error(&format!("x{}", "é".repeat(40_000))).2, Problem::FileTooLong);
}

/// Stored levels rely on a tab being one cell wide.
#[test]
fn a_tab_is_one_cell_wide() {
    assert_eq!(Level::parse(&file(["\t>..", " ..D"])).unwrap(), Level::parse(&file([">..", "..D"])).unwrap());
}

#[test]
fn a_name_is_one_short_printable_line() {
    let name =
        |toml: &str| Level::parse(&format!("name = \"{toml}\"\ngrid = '>D'")).unwrap().name().to_owned();
    assert_eq!(name(r" Caf\u00e9\n\u001b[2J\u202e 墓 "), "Café [2J 墓");
    assert_eq!(name(r"\u0007"), "Untitled");
    assert_eq!(name(&"墓".repeat(500)).chars().count(), 48);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn any_grid_is_refused_at_a_glyph_or_survives_being_written_out(
        grid in r"[ .#~\n\t]{0,12}[>^]?[ .\nbWi3]{0,8}[Dd][ .\n.<é]{0,5}",
    ) {
        let text = file([grid]);
        match Level::parse(&text) {
            Ok(level) => prop_assert_eq!(Level::parse(&file([level.grid()])), Ok(level)),
            Err(LevelError { line, column, .. }) => {
                let found = text.lines().nth(line - 1).and_then(|row| row.chars().nth(column - 1));
                prop_assert!(found.is_some_and(|it| "\">^<é".contains(it)), "{:?}", found);
            }
        }
    }
}
