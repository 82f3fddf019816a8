//! Decompressing a block, with the C library or in plain Rust.

use std::cell::RefCell;

/// Whether `compressed` decodes to exactly as many bytes as `packed` holds.
#[cfg(feature = "zstd")]
pub fn decompress(compressed: &[u8], packed: &mut [u8]) -> bool {
    use zstd::zstd_safe::DCtx;

    thread_local!(static CONTEXT: RefCell<DCtx<'static>> = RefCell::new(DCtx::create()));
    CONTEXT.with_borrow_mut(|context| context.decompress(packed, compressed)) == Ok(packed.len())
}

/// Whether `compressed` decodes to exactly as many bytes as `packed` holds.
#[cfg(not(feature = "zstd"))]
pub fn decompress(compressed: &[u8], packed: &mut [u8]) -> bool {
    use ruzstd::decoding::FrameDecoder;

    thread_local!(static DECODER: RefCell<FrameDecoder> = RefCell::new(FrameDecoder::new()));
    let len = DECODER.with_borrow_mut(|decoder| decoder.decode_all(compressed, packed));
    len.is_ok_and(|len| len == packed.len())
}
