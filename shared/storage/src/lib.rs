//! File access for the server and the client: reading text in any usual encoding, writing atomically, and
//! locking a file that several processes change.

mod atomic_write;
mod locked_file;
mod text;

pub use atomic_write::{Draft, write_atomically};
pub use locked_file::LockedFile;
pub use text::read_text;
