#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| morris_fuzz::pack(input));
