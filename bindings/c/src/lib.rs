//! The reader, for C. `morris.h` says what each call does, and what its pointers must be.

#![allow(unsafe_code, reason = "C gives raw pointers")]
#![allow(missing_docs, clippy::missing_safety_doc, reason = "morris.h is the reference")]

mod pointers;
mod status;
mod types;

use std::ffi::{CString, c_char};

use morris_db::storage::Mapped;
use morris_db::{Metric, Tablebase};

use self::pointers::{input, inputs, output, outputs, text};
pub use self::status::Status;
use self::status::{Failure, guarded};
pub use self::types::{Move, Position, Rules, Value};

pub const MAPPED: u32 = 1;

pub struct Tables {
    tables: Tablebase,
    rules_name: CString,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_open(
    path: *const c_char,
    flags: u32,
    opened: *mut *mut Tables,
) -> Status {
    guarded(|| {
        // SAFETY: the caller gives pointers as morris.h asks.
        let opened = unsafe { output("tables", opened) }?.write(std::ptr::null_mut());
        // SAFETY: as above.
        let path = unsafe { text("path", path) }?;
        let tables = match flags {
            0 => Tablebase::open(path)?,
            MAPPED => Tablebase::from_storage(Mapped::new(path))?,
            _ => return Err(Failure::bad_argument("flags", "must be 0 or MORRIS_MAPPED")),
        };
        let rules_name = CString::new(tables.rules().to_string()).unwrap_or_default();
        *opened = Box::into_raw(Box::new(Tables { tables, rules_name }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_close(tables: *mut Tables) {
    guarded(|| {
        if !tables.is_null() {
            // SAFETY: the pointer is one from `morris_open` that the caller no longer uses.
            drop(unsafe { Box::from_raw(tables) });
        }
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_outcome(
    tables: *const Tables,
    position: *const Position,
    outcome: *mut i8,
) -> Status {
    guarded(|| {
        // SAFETY: the caller gives pointers as morris.h asks.
        let (tables, position, outcome) = unsafe {
            (input("tables", tables)?, input("position", position)?, output("outcome", outcome)?)
        };
        outcome.write(tables.tables.outcome(&position.checked()?)?.sign());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_outcomes(
    tables: *const Tables,
    positions: *const Position,
    count: usize,
    outcomes: *mut i8,
) -> Status {
    guarded(|| {
        // SAFETY: the caller gives pointers as morris.h asks.
        let (tables, positions, outcomes) = unsafe {
            (
                input("tables", tables)?,
                inputs("positions", positions, count)?,
                outputs("outcomes", outcomes, count)?,
            )
        };
        let possible = positions.iter().map_while(Position::possible);
        let mut values = tables.tables.values_in(possible, Metric::Outcome);
        for (at, outcome) in outcomes.iter_mut().enumerate() {
            let failure = match values.next() {
                Some(Ok(value)) => {
                    outcome.write(value.outcome().sign());
                    continue;
                }
                Some(Err(error)) => error.into(),
                None => Failure::impossible_position(),
            };
            return Err(failure.of_position(at));
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_value(
    tables: *const Tables,
    position: *const Position,
    value: *mut Value,
) -> Status {
    guarded(|| {
        // SAFETY: the caller gives pointers as morris.h asks.
        let (tables, position, value) = unsafe {
            (input("tables", tables)?, input("position", position)?, output("value", value)?)
        };
        value.write(tables.tables.value(&position.checked()?)?.into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_moves(
    tables: *const Tables,
    position: *const Position,
    moves: *mut Move,
    room: usize,
    count: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the caller gives pointers as morris.h asks. The position is copied before the
        // moves are borrowed, since it may be the `next` of one of them.
        let (tables, position, moves, count) = unsafe {
            (
                input("tables", tables)?,
                input("position", position)?.checked()?,
                outputs("moves", moves, room)?,
                output("count", count)?,
            )
        };
        let answer = tables.tables.answer(&position)?;
        let count = *count.write(answer.moves.len());
        if count > room {
            let words = format!("there are {count} moves and room for {room}: give a longer array");
            return Err(Failure::new(Status::NoRoom, words));
        }
        for (slot, ranked) in moves.iter_mut().zip(&answer.moves) {
            slot.write(Move::new(ranked, &answer.position, tables.tables.rules()));
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_rules(tables: *const Tables, rules: *mut Rules) -> Status {
    guarded(|| {
        // SAFETY: the caller gives pointers as morris.h asks.
        let (tables, rules) = unsafe { (input("tables", tables)?, output("rules", rules)?) };
        rules.write(Rules::new(tables.tables.rules(), &tables.rules_name));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn morris_last_error() -> *const c_char {
    status::last_words()
}
