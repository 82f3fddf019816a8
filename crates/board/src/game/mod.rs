//! The game itself: points, rules, positions, moves, values, and a game with its history.

mod history;
mod lines;
mod material;
mod movegen;
mod moves;
mod point;
mod position;
mod referee;
mod rules;
mod side;
mod stones;
mod switches;
mod value;

pub use history::{Ending, Game, Repetition};
pub use lines::Board;
pub use material::{Material, ParseMaterialError, Transition};
pub use moves::Move;
pub use point::Point;
pub use position::Position;
pub use referee::IllegalMove;
pub use rules::Rules;
pub use side::Side;
pub use stones::Stones;
pub use switches::{Blocked, DoubleMill, FullBoard, RulesError, Switches, TakeFromMill, Variant};
pub use value::{Outcome, Plies, Value};
