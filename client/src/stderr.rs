//! Messages for the terminal.

use std::fmt::Display;
use std::io::{Write, stderr};

/// Prints a line. Unlike `eprintln!`, it does not panic when stderr is closed or its disk is full.
pub(crate) fn print(line: impl Display) {
    _ = writeln!(stderr(), "{line}");
}
