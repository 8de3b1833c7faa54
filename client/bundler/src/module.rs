//! Makes the module that rustc built into one that a page can load.
//!
//! Binaryen's `wasm-opt -Os` is left out. It shrinks the module by a tenth, but the gzip of it grows by a twentieth.

use std::path::Path;

use anyhow::Context;
use wasm_bindgen_cli_support::Bindgen;

const NAME: &str = "sortie";
/// What wasm-bindgen calls the module. The script that loads it is `sortie.js`.
pub(crate) const FILE: &str = "sortie_bg.wasm";

/// Writes the module and its JavaScript bindings into `folder`.
pub(crate) fn bind(built: &Path, folder: &Path, keeps_names: bool) -> anyhow::Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(built).out_name(NAME).web(true)?.omit_default_module_path(false);
    bindgen.remove_name_section(!keeps_names).remove_producers_section(true);
    bindgen.generate(folder).with_context(|| format!("cannot make bindings for {}", built.display()))
}
