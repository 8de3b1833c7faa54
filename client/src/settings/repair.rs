//! Repairs a file that is not valid TOML, by commenting out its bad lines.

/// A file with more bad lines than this is taken to be some other kind of file, and is not repaired.
const MAX_BAD_LINES: usize = 10;
/// Repair parses the file again for each line, so it is not tried on a longer file.
const MAX_LINES: usize = 500;
const MAX_LINES_IN_A_VALUE: usize = 20;

/// Makes `text` valid TOML by turning its bad lines into comments. Returns that text and the bad lines
/// with their numbers, or nothing if the file is beyond repair.
pub(super) fn comment_out_bad_lines(text: &str) -> Option<(String, Vec<(usize, &str)>)> {
    let is_valid = |text: &str| text.parse::<toml::Table>().is_ok();
    if is_valid(text) {
        return Some((text.to_owned(), Vec::new()));
    }
    let lines: Vec<&str> = text.lines().collect();
    if lines.len() > MAX_LINES {
        return None;
    }
    let mut valid = String::new();
    let mut bad_lines = Vec::new();
    let mut next = 0;
    while next < lines.len() && bad_lines.len() <= MAX_BAD_LINES {
        let rest = &lines[next..];
        let extended_by = |count: usize| format!("{valid}{}\n", rest[..count].join("\n"));
        let mut counts = 1..=rest.len().min(MAX_LINES_IN_A_VALUE);
        if let Some(count) = counts.find(|&count| is_valid(&extended_by(count))) {
            valid = extended_by(count);
            next += count;
            continue;
        }
        bad_lines.push((next + 1, rest[0].trim()));
        // Without their heading, a table's keys would be taken for those of the table before it.
        let body = rest[1..].iter().take_while(|line| is_heading(rest[0]) && !is_heading(line));
        for line in &rest[..=body.count()] {
            valid += &format!("# {line}\n");
            next += 1;
        }
    }
    // Not even a comment may hold a control character.
    (bad_lines.len() <= MAX_BAD_LINES && is_valid(&valid)).then_some((valid, bad_lines))
}

fn is_heading(line: &str) -> bool {
    line.trim_start().starts_with('[')
}
