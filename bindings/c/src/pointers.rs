//! From C's pointers to references. What can be checked is, and each is named if it fails.
//!
//! For each function here, a pointer that passes those checks must be valid for as long as its
//! reference is used, and no output may overlap anything else.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::Failure;

#[inline]
fn check<T>(name: &str, pointer: *const T, count: usize) -> Result<(), Failure> {
    if pointer.is_null() {
        Err(Failure::bad_argument(name, "is NULL"))
    } else if !pointer.is_aligned() {
        Err(Failure::bad_argument(name, "is misaligned"))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(Failure::bad_argument(name, "is said to be longer than any array"))
    } else {
        Ok(())
    }
}

#[inline]
pub unsafe fn input<'a, T>(name: &str, pointer: *const T) -> Result<&'a T, Failure> {
    // SAFETY: the caller's promise.
    Ok(&unsafe { inputs(name, pointer, 1) }?[0])
}

#[inline]
pub unsafe fn inputs<'a, T>(
    name: &str,
    pointer: *const T,
    count: usize,
) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    check(name, pointer, count)?;
    // SAFETY: the check, and the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

#[inline]
pub unsafe fn output<'a, T>(
    name: &str,
    pointer: *mut T,
) -> Result<&'a mut MaybeUninit<T>, Failure> {
    // SAFETY: the caller's promise.
    Ok(&mut unsafe { outputs(name, pointer, 1) }?[0])
}

#[inline]
pub unsafe fn outputs<'a, T>(
    name: &str,
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>], Failure> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(name, pointer, count)?;
    // SAFETY: the check, and the caller's promise. The items need not hold values yet.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), count) })
}

pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str, Failure> {
    check(name, pointer, 1)?;
    // SAFETY: the check, and the caller's promise that the text ends with a zero.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| Failure::bad_argument(name, "is not UTF-8"))
}
