//! File access for the server and the client: reading text in any usual encoding, writing atomically,
//! locking a file that several processes change, and caching files in a folder.

mod atomic_write;
mod cache_folder;
mod free_space;
mod locked_file;
mod text;

pub use atomic_write::{Draft, write_atomically};
pub use cache_folder::CacheFolder;
pub use free_space::has_space_to_spare;
pub use locked_file::LockedFile;
pub use text::read_text;
