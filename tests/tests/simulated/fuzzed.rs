//! Runs each fuzz target without a fuzzer, on its seeds and on the inputs that once made it fail.

use std::fs;
use std::path::Path;

use sortie_tests::fuzz::TARGETS;

#[test]
fn every_target_takes_its_seeds_whole_and_cut_short() {
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert!(!seeds.is_empty(), "{}", target.name);
        for seed in seeds {
            for length in [0, seed.len() / 2, seed.len()] {
                (target.run)(&seed[..length]);
            }
        }
    }
}

#[test]
fn no_find_comes_back() {
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/finds")).unwrap() {
        let folder = folder.unwrap();
        let target = TARGETS.iter().find(|target| target.name == folder.file_name()).unwrap();
        for find in fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()) {
            println!("{}", find.display());
            (target.run)(&fs::read(find).unwrap());
        }
    }
}
