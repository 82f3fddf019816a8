//! Products of bit matrices, which every processor of the `avx512` path has an instruction for.

use std::arch::x86_64::{_mm_gf2p8affine_epi64_epi8, _mm512_gf2p8affine_epi64_epi8};

use fearless_simd::prelude::*;
use fearless_simd::{Avx512, kernel, u8x16, u8x64};

/// Takes each word of two vectors as 8 × 8 bits, and multiplies them: bit `c` of byte `r` of the
/// result tells whether byte `r` of `left` and byte `7 - c` of `right` share an odd number of bits.
#[inline(always)]
pub fn multiply<S: Simd, V: SimdInt<S, Element = u8>>(avx512: Avx512, left: V, right: V) -> V {
    let simd = left.token();
    let left = left.as_slice();
    let right = right.as_slice();
    if V::LEN == 16 {
        V::from_slice(simd, multiply_tile(avx512, left, right).as_slice())
    } else {
        V::from_slice(simd, multiply_chunk(avx512, left, right).as_slice())
    }
}

kernel!(
    #[inline(always)]
    fn multiply_tile(avx512: Avx512, left: &[u8], right: &[u8]) -> u8x16<Avx512> {
        let left = u8x16::from_slice(avx512, left);
        let right = u8x16::from_slice(avx512, right);
        _mm_gf2p8affine_epi64_epi8::<0>(left.into(), right.into()).simd_into(avx512)
    }
);

kernel!(
    #[inline(always)]
    fn multiply_chunk(avx512: Avx512, left: &[u8], right: &[u8]) -> u8x64<Avx512> {
        let left = u8x64::from_slice(avx512, left);
        let right = u8x64::from_slice(avx512, right);
        _mm512_gf2p8affine_epi64_epi8::<0>(left.into(), right.into()).simd_into(avx512)
    }
);
