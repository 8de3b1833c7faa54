//! Runs libFuzzer on the target that `FUZZ_TARGET` names. `scripts/fuzz` builds and runs this program.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use sortie_tests::fuzz::{TARGETS, Target};

/// The target to fuzz. If `FUZZ_TARGET` is not set, the program lists the targets and exits.
static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let Ok(name) = env::var("FUZZ_TARGET") else {
        for target in TARGETS {
            println!("{}", target.name);
        }
        process::exit(0);
    };
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

/// Puts the seeds in the folder `FUZZ_SEEDS`, before libFuzzer reads it.
fn write_seeds() {
    let seeds = (TARGET.seeds)();
    let Some(folder) = env::var_os("FUZZ_SEEDS") else { return };
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(Path::new(&folder).join(format!("seed-{index}")), seed).expect("FUZZ_SEEDS is a folder");
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| (TARGET.run)(bytes));
