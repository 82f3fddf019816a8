//! The switches that choose the rules, read and written.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use morris_board::{DoubleMill, Rules, RulesError, TakeFromMill, Variant};

use crate::failure::{Failure, Result};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Rules (with none of these, a folder keeps its own)")]
pub struct RuleSwitches {
    /// The game [default: nine]
    #[arg(long, value_parser = choice::<Variant>(Variant::NAMES))]
    variant: Option<Variant>,
    /// Stones a side, from 3 to 12; or White's and Black's, as in 9-8 [default: the variant's]
    #[arg(long, value_name = "N", value_parser = hands)]
    stones: Option<(u8, u8)>,
    /// Also cover every start with smaller hands, equal or not
    #[arg(long)]
    all_hands: bool,
    /// A side with three stones slides like any other
    #[arg(long)]
    no_flying: bool,
    /// When a stone in a mill can be taken [default: when-forced]
    #[arg(long, value_name = "WHEN", value_parser = choice::<TakeFromMill>(TakeFromMill::NAMES))]
    take_from_mill: Option<TakeFromMill>,
    /// How many stones a move takes when it closes two mills [default: one]
    #[arg(long, value_name = "TAKES", value_parser = choice::<DoubleMill>(DoubleMill::NAMES))]
    double_mill: Option<DoubleMill>,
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
        let rules = Rules::new(self.variant.unwrap_or(Variant::Nine))
            .with_flying(!self.no_flying)
            .with_take_from_mill(self.take_from_mill.unwrap_or(TakeFromMill::WhenForced))
            .with_double_mill(self.double_mill.unwrap_or(DoubleMill::One));
        let rules = self
            .draw_after
            .map_or(Ok(rules), |plies| rules.with_limit(plies, self.draw_after_three));
        let rules = rules.and_then(|rules| {
            self.stones.map_or(Ok(rules), |(white, black)| rules.with_hands(white, black))
        });
        rules
            .map(|rules| if self.all_hands { rules.with_all_hands() } else { rules })
            .map_err(Failure::bad_input)
    }
}

/// The switches that choose these rules, each with a space before it.
pub fn of(rules: Rules) -> String {
    let settings = |rules: Rules| {
        [
            format!(" --stones {}", rules.hands()),
            String::from(if rules.has_all_hands() { " --all-hands" } else { "" }),
            String::from(if rules.flying() { "" } else { " --no-flying" }),
            format!(" --take-from-mill {}", rules.take_from_mill()),
            format!(" --double-mill {}", rules.double_mill()),
            String::from_iter(rules.draw_after().map(|plies| format!(" --draw-after {plies}"))),
            String::from_iter(
                rules.draw_after_three().map(|plies| format!(" --draw-after-three {plies}")),
            ),
        ]
    };
    let usual = settings(Rules::new(rules.variant()));
    let variant =
        (rules.variant() != Variant::Nine).then(|| format!(" --variant {}", rules.variant()));
    variant.into_iter().chain(settings(rules).into_iter().filter(|s| !usual.contains(s))).collect()
}
