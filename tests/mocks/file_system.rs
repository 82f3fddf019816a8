//! Stands in for the locks and flushes of a network's file system. A test builds it as a shared
//! library and loads it before the C library. The variable `FILE_SYSTEM` says what it imitates.

use std::ffi::{c_int, c_long};

unsafe extern "C" {
    fn __errno_location() -> *mut c_int;
    fn fcntl(file: c_int, command: c_int, ...) -> c_int;
    fn syscall(number: c_long, ...) -> c_long;
}

const EBADF: c_int = 9;
const ENOLCK: c_int = 37;
const ENOSYS: c_int = 38;
const ENOTSUP: c_int = 95;
const F_GETFL: c_int = 3;
const LOCK_EX: c_int = 2;
const SYS_FLOCK: c_long = if cfg!(target_arch = "x86_64") { 73 } else { 32 };

fn fail(error: c_int) -> c_int {
    // SAFETY: the C library gives each thread such a number.
    unsafe { *__errno_location() = error };
    -1
}

fn imitated() -> String {
    std::env::var("FILE_SYSTEM").unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn flock(file: c_int, operation: c_int) -> c_int {
    // SAFETY: this only reads the descriptor's flags.
    let is_read_only = unsafe { fcntl(file, F_GETFL) } & 3 == 0;
    match imitated().as_str() {
        "lustre" => fail(ENOSYS),
        "nfs-without-locks" => fail(ENOLCK),
        "nfs" if operation & LOCK_EX != 0 && is_read_only => fail(EBADF),
        // SAFETY: this is what the C library's own function does.
        _ => unsafe { syscall(SYS_FLOCK, file, operation) as c_int },
    }
}

#[unsafe(no_mangle)]
extern "C" fn fsync(_file: c_int) -> c_int {
    if imitated() == "smb" { fail(ENOTSUP) } else { 0 }
}
