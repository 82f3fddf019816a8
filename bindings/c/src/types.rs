//! The structs of `morris.h`, field for field.

use std::ffi::{CStr, c_char};

use morris_board::{Outcome, Plies, Point, Side, Stones};
use morris_db::RankedMove;

use crate::status::Failure;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Position {
    pub mover: u32,
    pub opponent: u32,
    pub mover_hand: u8,
    pub opponent_hand: u8,
    pub counter: u16,
}

impl Position {
    /// The position, if its stones can stand on a board.
    #[inline]
    pub(crate) fn possible(&self) -> Option<morris_board::Position> {
        let mover = (Stones::from_bits(self.mover), self.mover_hand);
        let opponent = (Stones::from_bits(self.opponent), self.opponent_hand);
        let is_on_board = self.mover | self.opponent <= Stones::ALL.bits();
        let position = morris_board::Position::new(mover, opponent, Side::White)?;
        is_on_board.then_some(position.with_counter(self.counter))
    }

    #[inline]
    pub(crate) fn checked(&self) -> Result<morris_board::Position, Failure> {
        self.possible().ok_or_else(Failure::impossible_position)
    }
}

impl From<morris_board::Position> for Position {
    fn from(position: morris_board::Position) -> Position {
        let mover = position.turn();
        Position {
            mover: position.stones(mover).bits(),
            opponent: position.stones(mover.other()).bits(),
            mover_hand: position.hand(mover),
            opponent_hand: position.hand(mover.other()),
            counter: position.counter(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Value {
    pub outcome: i8,
    pub plies: i16,
    pub to_capture: i16,
}

impl From<morris_board::Value> for Value {
    fn from(value: morris_board::Value) -> Value {
        let number = |plies: Option<Plies>| plies.map_or(-1, |plies| plies.0 as i16);
        Value {
            outcome: value.outcome().sign(),
            plies: number(value.plies()),
            to_capture: number(value.to_capture()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Move {
    pub from: i8,
    pub to: i8,
    pub takes: [i8; 2],
    pub value: Value,
    pub next: Position,
}

impl Move {
    pub(crate) fn new(
        ranked: &RankedMove,
        position: &morris_board::Position,
        rules: morris_board::Rules,
    ) -> Move {
        let number = |point: Option<Point>| point.map_or(-1, |point| point.index() as i8);
        let turn = ranked.turn;
        Move {
            from: number(turn.from()),
            to: number(turn.to()),
            takes: [0, 1].map(|at| number(turn.takes().nth(at))),
            value: ranked.value.into(),
            next: position.after(rules, turn).into(),
        }
    }
}

#[repr(C)]
pub struct Rules {
    pub name: *const c_char,
    pub hands: [u8; 2],
    pub rings: u8,
    pub diagonals: u8,
    pub move_while_placing: u8,
    pub fly_at: u8,
    pub fly_with_empty_hand: u8,
    pub take_from_mill: u8,
    pub double_mill_takes: u8,
    pub blocked: i8,
    pub full_board: i8,
    pub draw_after: u8,
    pub draw_after_three: u8,
}

impl Rules {
    pub(crate) fn new(rules: morris_board::Rules, name: &CStr) -> Rules {
        let switches = rules.switches();
        Rules {
            name: name.as_ptr(),
            hands: switches.hands,
            rings: switches.rings,
            diagonals: switches.diagonals.into(),
            move_while_placing: switches.move_while_placing.into(),
            fly_at: if switches.flying { switches.fly_at } else { 0 },
            fly_with_empty_hand: switches.fly_with_empty_hand.into(),
            take_from_mill: switches.take_from_mill as u8,
            double_mill_takes: rules.most_takes(),
            blocked: Outcome::from(switches.blocked).sign(),
            full_board: Outcome::from(switches.full_board).sign(),
            draw_after: switches.draw_after.unwrap_or(0),
            draw_after_three: switches.draw_after_three.unwrap_or(0),
        }
    }
}
