//! Reads maps for the unit tests that are run by hand. It is outside `src`, which may touch no file.

use std::sync::Arc;

use sortie_map::Map;
use sortie_map_import::PackedModel;

/// The self-contained maps that the variable `MAPS` lists, with their paths. Spaces part them, and a path may end
/// in `@` and a scale.
pub(crate) fn chosen_maps() -> Vec<(String, Arc<Map>)> {
    let import = |choice: &str| {
        let (path, scale) = choice.split_once('@').unwrap_or((choice, "1"));
        let no_sidecars = &mut |_: &str| Err("only a self-contained file is read".into());
        let model = PackedModel::new(&std::fs::read(path).unwrap(), scale.parse().unwrap(), no_sidecars);
        (path.to_owned(), model.unwrap().import(&|_| ()).unwrap().file.map.clone())
    };
    std::env::var("MAPS").unwrap().split_whitespace().map(import).collect()
}
