//! The switches that choose the rules, read and written.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use morris_board::{
    Blocked, DoubleMill, FullBoard, Rules, RulesError, Switches, TakeFromMill, Variant,
};

use crate::failure::{Failure, Result};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Rules (with none of these, a folder keeps its own)")]
pub struct RuleSwitches {
    /// A named game, which the other switches change [default: nine]
    #[arg(long, value_parser = choice::<Variant>(Variant::NAMES))]
    variant: Option<Variant>,
    /// The board: 3 rings and 24 points, or 2 and 16 [default: the variant's]
    #[arg(long, value_name = "N")]
    rings: Option<u8>,
    /// The four diagonals are lines, and can hold mills
    #[arg(long)]
    diagonals: bool,
    /// Stones a side, from 3 to 12; or White's and Black's, as in 9-8 [default: the variant's]
    #[arg(long, value_name = "N", value_parser = hands)]
    stones: Option<(u8, u8)>,
    /// Also cover every start with smaller hands, equal or not
    #[arg(long)]
    all_hands: bool,
    /// A side with stones in hand may move one on the board instead
    #[arg(long)]
    move_while_placing: bool,
    /// A side with three stones slides like any other
    #[arg(long, overrides_with = "flying")]
    no_flying: bool,
    /// A side with three stones may move to any empty point [default: the variant's]
    #[arg(long, overrides_with = "no_flying")]
    flying: bool,
    /// A side flies with N stones or fewer, board and hand together: 3 or 4 [default: 3]
    #[arg(long, value_name = "N")]
    fly_at: Option<u8>,
    /// A side flies only once its hand is empty
    #[arg(long)]
    fly_with_empty_hand: bool,
    /// When a stone in a mill can be taken [default: when-forced]
    #[arg(long, value_name = "WHEN", value_parser = choice::<TakeFromMill>(TakeFromMill::NAMES))]
    take_from_mill: Option<TakeFromMill>,
    /// How many stones a move takes when it closes two mills [default: one]
    #[arg(long, value_name = "TAKES", value_parser = choice::<DoubleMill>(DoubleMill::NAMES))]
    double_mill: Option<DoubleMill>,
    /// The result for a side that has no move [default: loses]
    #[arg(long, value_name = "RESULT", value_parser = choice::<Blocked>(Blocked::NAMES))]
    blocked: Option<Blocked>,
    /// The result for the side to move on a full board [default: the variant's]
    #[arg(long, value_name = "RESULT", value_parser = choice::<FullBoard>(FullBoard::NAMES))]
    full_board: Option<FullBoard>,
    /// The game is drawn after N plies without a capture or a placement, from 1 to 255
    #[arg(long, value_name = "N")]
    draw_after: Option<u32>,
    /// A lower limit while either side has three stones on the board
    #[arg(long, value_name = "N", requires = "draw_after")]
    draw_after_three: Option<u32>,
}

fn choice<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = RulesError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn hands(text: &str) -> std::result::Result<(u8, u8), &'static str> {
    let (white, black) = text.split_once('-').unwrap_or((text, text));
    white
        .parse()
        .ok()
        .zip(black.parse().ok())
        .ok_or("expected a number from 3 to 12, or two as in 9-8")
}

impl RuleSwitches {
    /// With no switch at all, they are those of the folder, if it has any.
    pub fn rules(&self, of_folder: impl FnOnce() -> Option<Rules>) -> Result<Rules> {
        if *self == RuleSwitches::default() {
            return Ok(of_folder().unwrap_or_default());
        }
        let mut own = self.variant.unwrap_or(Variant::Nine).switches();
        own.rings = self.rings.unwrap_or(own.rings);
        own.diagonals |= self.diagonals;
        own.hands = self.stones.map_or(own.hands, Into::into);
        own.all_hands = self.all_hands;
        own.move_while_placing |= self.move_while_placing;
        own.flying = !self.no_flying && (own.flying || self.flying || self.fly_at.is_some());
        own.fly_at = self.fly_at.unwrap_or(own.fly_at);
        own.fly_with_empty_hand = self.fly_with_empty_hand;
        own.take_from_mill = self.take_from_mill.unwrap_or(own.take_from_mill);
        own.double_mill = self.double_mill.unwrap_or(own.double_mill);
        own.blocked = self.blocked.unwrap_or(own.blocked);
        own.full_board = self.full_board.unwrap_or(own.full_board);
        let limited = |rules: Rules| {
            self.draw_after
                .map_or(Ok(rules), |plies| rules.with_limit(plies, self.draw_after_three))
        };
        Rules::try_from(own).and_then(limited).map_err(|error| match error {
            RulesError::Crowded(..) => {
                Failure::bad_input(error).hint("give fewer --stones, or try --variant six")
            }
            _ => Failure::bad_input(error),
        })
    }
}

/// The switches that choose these rules, each with a space before it.
pub fn of(rules: Rules) -> String {
    let settings = |own: Switches| {
        let flag =
            |name: &str, is_on: bool| if is_on { format!(" --{name}") } else { String::new() };
        let limit = |name, plies: Option<u8>| {
            plies.map_or(String::new(), |plies| format!(" --{name} {plies}"))
        };
        [
            format!(" --stones {}", own.hands_text()),
            flag("all-hands", own.all_hands),
            flag("move-while-placing", own.move_while_placing),
            flag(if own.flying { "flying" } else { "no-flying" }, true),
            format!(" --fly-at {}", own.fly_at),
            flag("fly-with-empty-hand", own.fly_with_empty_hand),
            format!(" --take-from-mill {}", own.take_from_mill),
            format!(" --double-mill {}", own.double_mill),
            format!(" --blocked {}", own.blocked),
            format!(" --full-board {}", own.full_board),
            limit("draw-after", own.draw_after),
            limit("draw-after-three", own.draw_after_three),
        ]
    };
    // The nearest name always has the right board.
    let variant = rules.switches().nearest();
    let usual = settings(variant.switches());
    let own = settings(rules.switches());
    let name = (variant != Variant::Nine).then(|| format!(" --variant {variant}"));
    name.into_iter().chain(own.into_iter().filter(|switch| !usual.contains(switch))).collect()
}

#[test]
fn the_switches_of_any_rules_choose_them_again() {
    #[derive(clap::Parser)]
    struct Line {
        #[command(flatten)]
        switches: RuleSwitches,
    }
    let read = |line: &str| {
        let line = <Line as clap::Parser>::parse_from(format!("solve{line}").split(' '));
        line.switches.rules(|| None).ok()
    };
    let mut random = fastrand::Rng::with_seed(1);
    let mut games = std::collections::HashSet::new();
    let some = "rings 2,diagonals,all-hands,move-while-placing,no-flying,fly-at 4,fly-with-empty-hand,blocked draws,draw-after 9";
    for _ in 0..500 {
        let stones = random.choice(["3", "5", "8", "9-7", "12"]);
        let result = random.choice(FullBoard::ALL);
        let mut line = format!(" --stones {} --full-board {}", stones.unwrap(), result.unwrap());
        line.extend(some.split(',').filter(|_| random.bool()).map(|switch| format!(" --{switch}")));
        if let Some(rules) = read(&line) {
            assert_eq!(read(&of(rules)), Some(rules), "{line}");
            games.insert((rules, rules.to_string()));
        }
    }
    let names: std::collections::HashSet<&String> = games.iter().map(|game| &game.1).collect();
    assert!(games.len() > 150 && names.len() == games.len());
}
