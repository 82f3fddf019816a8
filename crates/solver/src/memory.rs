//! Large arrays that are read all over. In ordinary pages, nearly every read would first have to
//! look up its address; so these ask for huge pages.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU16, AtomicU64};

use bytemuck::Pod;
use memmap2::{MmapMut, MmapRaw};

use crate::Error;

/// Zeroed pages, which cost nothing until they are touched.
fn map(bytes: usize) -> Result<MmapMut, Error> {
    let memory = MmapMut::map_anon(bytes).map_err(Error::resources("memory"))?;
    // Only advice: without huge pages the work is slower, and as right.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// Tiles in pages of their own.
pub struct Buffer<T> {
    memory: MmapMut,
    tile: PhantomData<T>,
}

impl<T> Buffer<T> {
    pub fn new(tiles: usize) -> Result<Buffer<T>, Error> {
        Ok(Buffer { memory: map(tiles * size_of::<T>())?, tile: PhantomData })
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory)
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}

/// An atomic integer, for which zero bytes are a value.
pub trait Atomic {}
impl Atomic for AtomicU16 {}
impl Atomic for AtomicU64 {}

/// Numbers that any thread can change. They start as zero.
pub struct Atomics<A>(MmapRaw, PhantomData<A>);

impl<A: Atomic> Atomics<A> {
    pub fn new(len: usize) -> Result<Atomics<A>, Error> {
        Ok(Atomics(map(len * size_of::<A>())?.into(), PhantomData))
    }
}

impl<A: Atomic> Deref for Atomics<A> {
    type Target = [A];

    #[inline(always)]
    #[allow(unsafe_code)]
    fn deref(&self) -> &[A] {
        // SAFETY: the pages are aligned, initialised and writable, and last as long as `self`. They
        // are private, and this is the only way to them, so every access is atomic.
        unsafe {
            std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<A>())
        }
    }
}
