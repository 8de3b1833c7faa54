//! Turns the client's WebAssembly and its page into the folder that a server serves. `scripts/build-web` runs it.

mod bundle;
mod module;

use std::path::PathBuf;

use bundle::Bundle;
use clap::Parser;
use libdeflater::CompressionLvl;

/// Makes the browser client's folder from the built client and its page.
#[derive(Parser)]
struct Args {
    /// The client, as cargo built it for wasm32-unknown-unknown
    module: PathBuf,
    /// The folder of index.html and of all that it loads
    #[arg(long, value_name = "DIR", default_value = "client/web")]
    page: PathBuf,
    /// The folder of the music and the ambience
    #[arg(long, value_name = "DIR", default_value = "assets/tracks")]
    tracks: PathBuf,
    /// The folder of the built-in maps
    #[arg(long, value_name = "DIR", default_value = "assets/maps")]
    maps: PathBuf,
    /// The folder to make. An earlier bundle there is replaced whole
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A typeface for the characters that the game's own lacks; may be given more than once
    #[arg(long = "font", value_name = "FILE")]
    fonts: Vec<PathBuf>,
    /// Compress quickly, and keep the functions' names for backtraces
    #[arg(long)]
    dev: bool,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    bundle::check_replaceable(&args.out)?;
    let mut bundle = Bundle::of_page(&args.page)?;
    bundle.add_tracks(&args.tracks)?;
    bundle.add_maps(&args.maps)?;
    for font in &args.fonts {
        bundle.add_font(font)?;
    }
    let bound = tempfile::tempdir()?;
    module::bind(&args.module, bound.path(), args.dev)?;
    bundle.add_folder(bound.path(), "")?;
    let compression = if args.dev { CompressionLvl::default() } else { CompressionLvl::best() };
    let sizes = bundle.write(&args.out, compression)?;
    let megabytes = |bytes: usize| bytes as f64 / 1e6;
    println!(
        "Made {}: the module is {:.1} MB, and play waits for {:.1} MB with gzip.",
        args.out.display(),
        megabytes(sizes.module),
        megabytes(sizes.download)
    );
    Ok(())
}
