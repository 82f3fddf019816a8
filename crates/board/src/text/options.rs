//! Sanmill's names for the rules, as its engine options and its files' headers give them.

use std::collections::BTreeMap;

use crate::{Blocked, DoubleMill, FullBoard, Rules, Switches, TakeFromMill};

/// Why no rules here are those that are asked for.
type Lack = &'static str;

/// One option: its name, whether it is a switch, the value that given rules have, what a value
/// does to them, and whether it can make a difference to their game.
struct RuleOption {
    name: &'static str,
    is_switch: bool,
    ours: fn(Switches) -> u8,
    set: fn(&mut Switches, u8) -> Result<(), Lack>,
    matters: fn(Switches) -> bool,
}

const fn number(
    name: &'static str,
    ours: fn(Switches) -> u8,
    set: fn(&mut Switches, u8) -> Result<(), Lack>,
) -> RuleOption {
    RuleOption { name, is_switch: false, ours, set, matters: |_| true }
}

const fn switch(
    name: &'static str,
    ours: fn(Switches) -> u8,
    set: fn(&mut Switches, u8) -> Result<(), Lack>,
) -> RuleOption {
    RuleOption { is_switch: true, ..number(name, ours, set) }
}

impl RuleOption {
    const fn only_if(self, matters: fn(Switches) -> bool) -> RuleOption {
        RuleOption { matters, ..self }
    }

    fn text(&self, value: u8) -> String {
        if self.is_switch { (value != 0).to_string() } else { value.to_string() }
    }

    fn apply(&self, switches: &mut Switches, text: &str) -> Result<(), Lack> {
        let value = RuleOptions::value(text).filter(|&value| !self.is_switch || value < 2);
        match value {
            _ if !(self.matters)(*switches) => Ok(()),
            Some(value) => (self.set)(switches, value),
            None => Err("that is none of the option's values"),
        }
    }
}

fn put<T>(switch: &mut T, value: T) -> Result<(), Lack> {
    *switch = value;
    Ok(())
}

fn only(is_ours: bool, lack: Lack) -> Result<(), Lack> {
    if is_ours { Ok(()) } else { Err(lack) }
}

/// With three stones, the first mill ends the game.
const fn outlasts_a_mill(switches: Switches) -> bool {
    switches.stones() > 3
}

/// The value of `StalemateAction` and of `BoardFullAction` for a draw. With 0, the game is lost.
const DRAWS: u8 = 4;
const HISTORY: Lack =
    "a rule that depends on a game's history has no place in a table of positions";
const BY_SIDE_TO_MOVE: Lack =
    "here a full board is judged by the side to move, which need not be the first player";
const CAPTURES: Lack = "here only a mill takes a stone, from the board and at once";

/// Each comes after those that decide whether it matters.
static OPTIONS: [RuleOption; 18] = [
    number("PiecesCount", Switches::stones, |own, stones| {
        let hands = if stones == own.stones() { own.hands } else { [stones; 2] };
        put(&mut own.hands, hands)
    }),
    switch(
        "HasDiagonalLines",
        |own| own.diagonals.into(),
        |own, on| put(&mut own.diagonals, on == 1),
    ),
    switch(
        "MayMoveInPlacingPhase",
        |own| own.move_while_placing.into(),
        |own, on| {
            // In Sanmill no side flies while it has stones in hand.
            own.fly_with_empty_hand = true;
            put(&mut own.move_while_placing, on == 1)
        },
    ),
    // Two mills through one point take five stones, and three take seven.
    switch(
        "MayRemoveMultiple",
        |own| (own.double_mill == DoubleMill::Two).into(),
        |own, on| {
            own.double_mill = DoubleMill::ALL[usize::from(on)];
            only(
                on == 0 || !own.diagonals || own.stones() < 7,
                "here three mills at once take at most two stones",
            )
        },
    )
    .only_if(|own| own.stones() >= 5),
    switch(
        "MayRemoveFromMillsAlways",
        |own| (own.take_from_mill == TakeFromMill::Always).into(),
        |own, on| put(&mut own.take_from_mill, TakeFromMill::ALL[usize::from(on)]),
    )
    .only_if(outlasts_a_mill),
    switch("MayFly", |own| own.flying.into(), |own, on| put(&mut own.flying, on == 1)),
    number(
        "flyPieceCount",
        |own| if own.flying { own.fly_at } else { 0 },
        |own, stones| match stones {
            ..3 => put(&mut own.flying, false),
            3 | 4 => put(&mut own.fly_at, stones),
            _ => Err("here a side flies at 3 or 4 stones"),
        },
    )
    .only_if(|own| own.flying),
    number(
        "PiecesAtLeastCount",
        |_| 3,
        |_, least| only(least == 3, "here a side loses with under three stones"),
    ),
    number("MillFormationActionInPlacingPhase", |_| 0, |_, action| only(action == 0, CAPTURES)),
    number(
        "StalemateAction",
        |own| DRAWS * u8::from(own.blocked == Blocked::Draws),
        |own, action| {
            own.blocked = if action == DRAWS { Blocked::Draws } else { Blocked::Loses };
            only(matches!(action, 0 | DRAWS), "here a blockade ends the game")
        },
    )
    .only_if(|own| !own.flying || own.stones() > own.fly_at),
    number(
        "BoardFullAction",
        |own| DRAWS * u8::from(own.can_fill_board() && own.full_board == FullBoard::Draws),
        |own, action| {
            own.full_board = if action == DRAWS { FullBoard::Draws } else { FullBoard::Loses };
            only(matches!(action, 0 | DRAWS), "here a full board ends the game")?;
            only(action == DRAWS || !own.move_while_placing, BY_SIDE_TO_MOVE)
        },
    )
    .only_if(Switches::can_fill_board),
    switch("IsDefenderMoveFirst", |_| 0, |_, on| only(on == 0, "here the sides always take turns")),
    switch("RestrictRepeatedMillsFormation", |_| 0, |_, on| only(on == 0, HISTORY))
        .only_if(outlasts_a_mill),
    switch("OneTimeUseMill", |_| 0, |_, on| only(on == 0, HISTORY)).only_if(outlasts_a_mill),
    switch(
        "StopPlacingWhenTwoEmptySquares",
        |_| 0,
        |_, on| only(on == 0, "here every stone is placed"),
    )
    .only_if(Switches::can_fill_board),
    switch("CustodianCaptureEnabled", |_| 0, |_, on| only(on == 0, CAPTURES)),
    switch("InterventionCaptureEnabled", |_| 0, |_, on| only(on == 0, CAPTURES)),
    switch("LeapCaptureEnabled", |_| 0, |_, on| only(on == 0, CAPTURES)),
];

/// The game that some options or a name ask for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// One that can be solved.
    Rules(Rules),
    /// One that cannot: the rule that is lacking, and why.
    Lacking(String),
}

impl std::fmt::Display for Wanted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Wanted::Rules(rules) => write!(f, "which is {rules}"),
            Wanted::Lacking(lack) => write!(f, "which cannot be solved: {lack}"),
        }
    }
}

/// An option that is set to another game than the one in hand.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} is {value}, {wanted}")]
#[non_exhaustive]
pub struct OptionConflict {
    /// The option.
    pub name: &'static str,
    /// What it was set to.
    pub value: String,
    /// The game of all the options together.
    pub wanted: Wanted,
}

/// Sanmill's rule options, held against a set of rules. Those on draws are not among them.
///
/// ```
/// use morris_board::{RuleOptions, Rules};
///
/// let mut options = RuleOptions::new(Rules::default());
/// options.set("BoardFullAction", "2"); // Nine stones a side never fill the board.
/// options.set("mayfly", "off");
/// let conflicts: Vec<_> = options.conflicts().map(|conflict| conflict.to_string()).collect();
/// assert_eq!(conflicts, ["MayFly is off, which is Nine Men's Morris (no flying)"]);
/// ```
#[derive(Clone, Debug)]
pub struct RuleOptions {
    rules: Rules,
    values: BTreeMap<&'static str, String>,
}

impl RuleOptions {
    /// Every option as the rules have it.
    pub fn new(rules: Rules) -> RuleOptions {
        RuleOptions { rules, values: BTreeMap::new() }
    }

    /// The name of each option, and its value under the rules: a number, `true` or `false`.
    pub fn defaults(&self) -> impl Iterator<Item = (&'static str, String)> {
        OPTIONS
            .iter()
            .map(|option| (option.name, option.text((option.ours)(self.rules.switches()))))
    }

    /// Sets an option, however its name is spelt, and returns the name if it is a rule's.
    pub fn set(&mut self, name: &str, value: &str) -> Option<&'static str> {
        let name = RuleOptions::name(name)?;
        self.values.insert(name, value.trim().chars().take(40).collect());
        Some(name)
    }

    /// The options that change the game, with any that cannot be solved first. One that cannot matter
    /// under the rules is not among them.
    pub fn conflicts(&self) -> impl Iterator<Item = OptionConflict> {
        let wanted = self.wanted(|_| true);
        let own = Wanted::Rules(self.rules);
        let alone = |name| self.wanted(|other| other == name);
        let mut set: Vec<_> =
            OPTIONS.iter().filter_map(|option| self.values.get_key_value(option.name)).collect();
        set.retain(|&(&name, _)| wanted != own && alone(name) != own);
        set.sort_by_key(|&(&name, _)| matches!(alone(name), Wanted::Rules(_)));
        set.into_iter().map(move |(&name, value)| OptionConflict {
            name,
            value: value.clone(),
            wanted: wanted.clone(),
        })
    }

    /// The game if only some of the options were set.
    pub(crate) fn wanted(&self, is_heeded: impl Fn(&str) -> bool) -> Wanted {
        let mut switches = self.rules.switches();
        if !switches.can_fill_board() {
            // That is Sanmill's default, which comes into play with more stones.
            switches.full_board = FullBoard::Loses;
        }
        for option in OPTIONS.iter().filter(|option| is_heeded(option.name)) {
            let Some(value) = self.values.get(option.name) else { continue };
            if let Err(lack) = option.apply(&mut switches, value) {
                return Wanted::Lacking(format!("it changes {}, but {lack}", option.name));
            }
        }
        if !switches.can_fill_board() {
            switches.full_board = self.rules.switches().full_board;
        } else if switches != self.rules.switches()
            && switches.move_while_placing
            && switches.full_board == FullBoard::Loses
        {
            return Wanted::Lacking(format!(
                "it keeps BoardFullAction at 0, but {BY_SIDE_TO_MOVE}"
            ));
        }
        Rules::try_from(switches)
            .map_or_else(|error| Wanted::Lacking(error.to_string()), Wanted::Rules)
    }

    /// A number, or for a switch 1 if it is `true`, `on` or `yes` and 0 if it is the opposite.
    pub fn value(text: &str) -> Option<u8> {
        match text.to_ascii_lowercase().as_str() {
            "true" | "on" | "yes" => Some(1),
            "false" | "off" | "no" => Some(0),
            number => number.parse().ok(),
        }
    }

    pub(crate) fn name(name: &str) -> Option<&'static str> {
        // Sanmill also takes each name with spaces between its words, and this one without its s.
        let name = name.replace(' ', "");
        let name = if name.eq_ignore_ascii_case("PieceCount") { "PiecesCount" } else { &name };
        OPTIONS.iter().map(|option| option.name).find(|own| own.eq_ignore_ascii_case(name))
    }
}
