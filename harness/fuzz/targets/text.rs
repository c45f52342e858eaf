//! Runs [`crdmatrix_fuzz::fuzz_text`] under libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    crdmatrix_fuzz::fuzz_text(bytes);
});
