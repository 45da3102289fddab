//! What the fuzzer needs to know of a parser.

use std::{fs, path::Path};

/// The environment variable that tells the fuzzer which target to run.
pub const TARGET_VARIABLE: &str = "GKEFORM_FUZZ_TARGET";

/// The folder of inputs, in the fuzzer's working folder.
pub const CORPUS: &str = "corpus";

/// The dictionary's file, in the fuzzer's working folder.
pub const DICTIONARY: &str = "dictionary";

/// One parser, with the code behind it.
pub struct Target {
    /// Its name on the command line.
    pub name: &'static str,
    /// Reads an input, and panics if a property does not hold. The result tells whether the parser
    /// accepted the input.
    pub check: fn(&[u8]) -> bool,
    /// Makes the inputs to start from. The parser accepts each of them.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// The parts of the format that a fuzzer would take long to guess.
    pub words: &'static [&'static [u8]],
}

impl Target {
    /// Writes [`CORPUS`] and [`DICTIONARY`]. The inputs that earlier runs found stay there.
    ///
    /// # Panics
    /// The working folder cannot be written.
    pub fn write_seeds_and_dictionary(&self) {
        fs::create_dir_all(CORPUS).unwrap();
        for (number, seed) in (self.seeds)().iter().enumerate() {
            fs::write(Path::new(CORPUS).join(format!("seed-{number}")), seed).unwrap();
        }
        let mut dictionary = String::new();
        for word in self.words {
            let escaped: String = word.iter().map(|byte| format!("\\x{byte:02x}")).collect();
            dictionary += &format!("\"{escaped}\"\n");
        }
        fs::write(DICTIONARY, dictionary).unwrap();
    }
}
