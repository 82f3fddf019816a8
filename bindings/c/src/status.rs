//! How a call ends: a status for C, and words that its thread can ask for.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use morris_db::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    Ok,
    BadArgument,
    BadPosition,
    Missing,
    Damaged,
    TooNew,
    Io,
    NoRoom,
    Internal,
}

pub struct Failure {
    status: Status,
    words: String,
}

impl Failure {
    pub const fn new(status: Status, words: String) -> Failure {
        Failure { status, words }
    }

    #[cold]
    pub fn bad_argument(name: &str, fault: &str) -> Failure {
        Failure::new(Status::BadArgument, format!("`{name}` {fault}"))
    }

    #[cold]
    pub fn impossible_position() -> Failure {
        let words = "no game has this position: a mask has 24 bits, no point has two stones, and \
                     no side has more than 12";
        Failure::new(Status::BadPosition, words.into())
    }

    /// The same failure, as that of one position among many.
    pub fn of_position(self, at: usize) -> Failure {
        Failure::new(self.status, format!("position {at}: {}", self.words))
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Failure {
        let status = match error {
            _ if error.is_bad_position() => Status::BadPosition,
            Error::NoTables { .. } | Error::Missing { .. } => Status::Missing,
            Error::Damaged { .. } | Error::DamagedPack { .. } | Error::OtherRules { .. } => {
                Status::Damaged
            }
            Error::TooNew { .. } => Status::TooNew,
            Error::Io { .. } => Status::Io,
            _ => Status::Internal,
        };
        Failure::new(status, format!("{error}; {}", error.remedy()))
    }
}

thread_local!(static LAST_WORDS: RefCell<CString> = RefCell::default());

/// Makes a call, from which no panic gets out.
#[inline]
pub fn guarded(call: impl FnOnce() -> Result<(), Failure>) -> Status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(failure)) => note(failure),
        Err(_) => {
            note(Failure::new(Status::Internal, "libmorris has failed; please report it".into()))
        }
    }
}

#[cold]
fn note(failure: Failure) -> Status {
    let words = CString::new(failure.words).unwrap_or_default();
    // A thread that is ending may no longer have a place for words.
    let _ = LAST_WORDS.try_with(|last| last.replace(words));
    failure.status
}

pub fn last_words() -> *const c_char {
    LAST_WORDS.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(guarded(|| panic!("on purpose")), Status::Internal);
    assert!(LAST_WORDS.with_borrow(|words| words.to_string_lossy().contains("report")));
}
