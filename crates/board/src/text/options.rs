//! Sanmill's names for the rules, as its engine options and its files' headers give them.

use std::collections::BTreeMap;

use crate::{DoubleMill, Rules, TakeFromMill};

/// One option: its name, whether it is a switch, the value that given rules have, and whether
/// another value would change their game.
struct RuleOption {
    name: &'static str,
    is_switch: bool,
    ours: fn(Rules) -> u8,
    matters: fn(Rules) -> bool,
}

const fn number(name: &'static str, ours: fn(Rules) -> u8) -> RuleOption {
    RuleOption { name, is_switch: false, ours, matters: |_| true }
}

const fn switch(name: &'static str, ours: fn(Rules) -> u8) -> RuleOption {
    RuleOption { is_switch: true, ..number(name, ours) }
}

impl RuleOption {
    const fn only_if(self, matters: fn(Rules) -> bool) -> RuleOption {
        RuleOption { matters, ..self }
    }

    fn text(&self, value: u8) -> String {
        if self.is_switch { (value != 0).to_string() } else { value.to_string() }
    }
}

const MAY_FLY: &str = "MayFly";
const FLY_COUNT: &str = "flyPieceCount";
/// The value of `BoardFullAction` for a draw.
const FULL_BOARD_DRAWS: u8 = 4;

const fn fills_board(rules: Rules) -> bool {
    rules.stones() == Rules::MAX_STONES
}

/// With three stones, the first mill ends the game.
const fn outlasts_a_mill(rules: Rules) -> bool {
    rules.stones() > 3
}

static OPTIONS: [RuleOption; 18] = [
    number("PiecesCount", Rules::stones),
    switch("HasDiagonalLines", |rules| rules.has_diagonals().into()),
    switch("MayMoveInPlacingPhase", |rules| rules.moves_while_placing().into()),
    // Two mills through one point take five stones.
    switch("MayRemoveMultiple", |rules| (rules.double_mill() == DoubleMill::Two).into())
        .only_if(|rules| rules.stones() >= 5),
    switch("MayRemoveFromMillsAlways", |rules| {
        (rules.take_from_mill() == TakeFromMill::Always).into()
    })
    .only_if(outlasts_a_mill),
    number(FLY_COUNT, |rules| if rules.flying() { 3 } else { 0 }).only_if(Rules::flying),
    switch(MAY_FLY, |rules| rules.flying().into()),
    number("PiecesAtLeastCount", |_| 3),
    number("MillFormationActionInPlacingPhase", |_| 0),
    number("StalemateAction", |_| 0).only_if(|rules| outlasts_a_mill(rules) || !rules.flying()),
    number("BoardFullAction", |rules| {
        if fills_board(rules) && rules.full_board_draws() { FULL_BOARD_DRAWS } else { 0 }
    })
    .only_if(fills_board),
    switch("IsDefenderMoveFirst", |_| 0),
    switch("RestrictRepeatedMillsFormation", |_| 0).only_if(outlasts_a_mill),
    switch("OneTimeUseMill", |_| 0).only_if(outlasts_a_mill),
    switch("StopPlacingWhenTwoEmptySquares", |_| 0).only_if(fills_board),
    switch("CustodianCaptureEnabled", |_| 0),
    switch("InterventionCaptureEnabled", |_| 0),
    switch("LeapCaptureEnabled", |_| 0),
];

/// An option that is set to another game than the one in hand.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} is {value}, not {expected}")]
#[non_exhaustive]
pub struct OptionConflict {
    /// The option.
    pub name: &'static str,
    /// What it was set to.
    pub value: String,
    /// What the rules in hand have.
    pub expected: String,
}

/// Sanmill's rule options, held against a set of rules. Those on draws are not among them.
///
/// ```
/// use morris_board::{RuleOptions, Rules};
///
/// let mut options = RuleOptions::new(Rules::default());
/// options.set("BoardFullAction", "2"); // Nine stones a side never fill the board.
/// options.set("mayfly", "off");
/// let conflicts = Vec::from_iter(options.conflicts().map(|conflict| conflict.to_string()));
/// assert_eq!(conflicts, ["MayFly is off, not true"]);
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
        OPTIONS.iter().map(|option| (option.name, option.text((option.ours)(self.rules))))
    }

    /// Sets an option, however its name is spelt, and returns the name if it is a rule's.
    pub fn set(&mut self, name: &str, value: &str) -> Option<&'static str> {
        let name = RuleOptions::name(name)?;
        self.values.insert(name, value.trim().chars().take(40).collect());
        Some(name)
    }

    /// The options that change the game. One that cannot matter under the rules is not among them.
    pub fn conflicts(&self) -> impl Iterator<Item = OptionConflict> {
        OPTIONS.iter().filter_map(|option| {
            let (value, ours) = (self.values.get(option.name)?, (option.ours)(self.rules));
            // No count of stones is low enough to fly with none.
            let is_grounded = option.name == MAY_FLY
                && !self.rules.flying()
                && self.values.get(FLY_COUNT).is_some_and(|count| count == "0");
            let differs = RuleOptions::value(value) != Some(ours);
            (differs && (option.matters)(self.rules) && !is_grounded).then(|| OptionConflict {
                name: option.name,
                value: value.clone(),
                expected: option.text(ours),
            })
        })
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
