//! The files that people type and that the programs store. Both the server and the client use it.

mod locked_file;
mod text;

pub use locked_file::LockedFile;
pub use text::read_text;
