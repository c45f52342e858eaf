//! Runs [`crdmatrix_fuzz::fuzz_cel`] under libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    crdmatrix_fuzz::fuzz_cel(bytes);
});
