//! Writes the prepared data of each `.glb` on the command line beside it, as `NAME.prepared`. `make assets`
//! runs it on the built-in maps.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use sortie_map::Map;

fn main() -> Result<(), Box<dyn Error>> {
    for path in env::args_os().skip(1).map(PathBuf::from) {
        let (prepared, report) = sortie_map_import::prepare(&fs::read(&path)?)?;
        for warning in report.warnings {
            eprintln!("{}: warning: {warning}", path.display());
        }
        let bytes = prepared.encode();
        let map = Map::new(prepared)?;
        fs::write(path.with_extension("prepared"), &bytes)?;
        println!(
            "{}: {} navmesh polygons, {} bytes",
            path.display(),
            map.navmesh.polygons().len(),
            bytes.len()
        );
    }
    Ok(())
}
