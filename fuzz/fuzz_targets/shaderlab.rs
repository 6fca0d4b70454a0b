//! Any text as a `.shader` file: loading it must not panic, and neither must showing its errors.
#![no_main]

use std::path::Path;

use shadewick::compile::ShaderLoader;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz_targets/input.shader");
    for error in ShaderLoader::new(Vec::new()).load_source(&path, text).err().unwrap_or_default() {
        assert!(!error.to_string().is_empty());
    }
});
