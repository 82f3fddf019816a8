//! What titles and tags say about the rules: by a `Variant`, by Sanmill's options, or in plain words.

use std::collections::BTreeMap;

use super::fault::excerpt;
use super::{RecordError, RecordFault, variants};
use crate::{Blocked, Dialect, DoubleMill, RuleOptions, Rules, Switches, TakeFromMill, Wanted};

const VARIANT: &str = "Variant";

/// What some words do to the switches, given the next word.
type Rule = fn(&mut Switches, &str) -> Option<()>;

type Flag = fn(&mut Switches) -> &mut bool;

fn put<T>(switch: &mut T, value: Option<T>) -> Option<()> {
    value.map(|value| *switch = value)
}

/// Our own names for the rules that are on or off, and for those that take a value.
const FLAGS: [(&str, Flag); 4] = [
    ("flying", |own| &mut own.flying),
    ("diagonals", |own| &mut own.diagonals),
    ("move while placing", |own| &mut own.move_while_placing),
    ("moving while placing", |own| &mut own.move_while_placing),
];
const RULES: [(&str, Rule); 12] = [
    ("stones", |own, value| put(&mut own.hands, value.parse().ok().map(|hand| [hand; 2]))),
    ("rings", |own, value| put(&mut own.rings, value.parse().ok())),
    ("fly at", |own, value| put(&mut own.fly_at, value.parse().ok())),
    ("take from mill", |own, value| put(&mut own.take_from_mill, value.parse().ok())),
    ("double mill", |own, value| put(&mut own.double_mill, value.parse().ok())),
    ("blocked", |own, value| put(&mut own.blocked, value.parse().ok())),
    ("full board", |own, value| put(&mut own.full_board, value.parse().ok())),
    ("four stones fly", |own, _| put(&mut own.fly_at, Some(4))),
    ("mills never protect", |own, _| put(&mut own.take_from_mill, Some(TakeFromMill::Always))),
    ("mills always protect", |own, _| put(&mut own.take_from_mill, Some(TakeFromMill::Never))),
    ("double mill takes two", |own, _| put(&mut own.double_mill, Some(DoubleMill::Two))),
    ("blockade draws", |own, _| put(&mut own.blocked, Some(Blocked::Draws))),
];

/// A value, and the line that gives it.
#[derive(Clone)]
struct Said {
    value: String,
    line: usize,
    text: String,
}

#[derive(Clone, Default)]
pub struct Stated {
    /// By the name of a Sanmill option, or [`VARIANT`].
    options: BTreeMap<&'static str, Said>,
    /// By our name of a rule. The name of a game comes first, under an empty one.
    words: BTreeMap<&'static str, Said>,
    /// A `Variant` tag that is not the reader's, which no later one may hide.
    other_variant: Option<RecordError>,
}

impl Stated {
    pub fn read_tag(&mut self, name: &str, value: &str, line: usize, dialect: Dialect) {
        let is_among = |names: &[&str]| names.iter().any(|own| own.eq_ignore_ascii_case(name));
        if is_among(&[VARIANT, "Rules", "RuleSet"]) {
            self.options.insert(VARIANT, said(value, line, value));
            self.other_variant = self.other_variant.take().or(self.variant_fault(dialect));
        } else if let Some(option) = RuleOptions::name(name) {
            self.options.insert(option, said(value, line, value));
        } else if !is_among(&["White", "Black", "Annotator", "FEN"]) {
            self.read_plain_words(&format!("{name} {value}"), line);
        }
    }

    /// Reads a title, which may have settings such as `PiecesCount = 12` or `Variant: Lasker`.
    pub fn read_words(&mut self, title: &str, line: usize) {
        let is_mark = |c: char| !c.is_alphanumeric();
        let mut rest = title.trim_start_matches(is_mark);
        while !rest.is_empty() {
            // An option's name may be several words.
            let mut ends = rest.match_indices(is_mark).map(|(at, _)| at).chain([rest.len()]);
            let end = ends.clone().take(7).find(|&end| RuleOptions::name(&rest[..end]).is_some());
            let (name, after) = rest.split_at(end.or(ends.next()).unwrap_or(rest.len()));
            rest = after.trim_start_matches(is_mark);
            let is_assigned =
                after[..after.len() - rest.len()].contains([':', '=', '"', '\t', ',', ';']);
            let value = rest.split(is_mark).find(|word| !["", "value"].contains(word));
            let value = value.filter(|value| is_assigned || RuleOptions::value(value).is_some());
            if let Some((option, value)) = RuleOptions::name(name).zip(value) {
                self.options.insert(option, said(value, line, title));
            } else if name.eq_ignore_ascii_case(VARIANT) && is_assigned {
                let value = rest.split(['"', '\t', ';', '=']).next().unwrap_or_default();
                self.options.insert(VARIANT, said(value.trim_end_matches(','), line, title));
                return;
            }
        }
        self.read_plain_words(title, line);
    }

    fn read_plain_words(&mut self, text: &str, line: usize) {
        let plain = text.to_lowercase();
        let words: Vec<&str> =
            plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let word = |at: Option<usize>| at.and_then(|at| words.get(at)).copied().unwrap_or_default();
        for at in 0..words.len() {
            let before = word(at.checked_sub(1));
            let after = |name: &str| {
                let is_here = (at..).zip(name.split(' ')).all(|(at, own)| word(Some(at)) == own);
                is_here.then(|| word(Some(at + name.split(' ').count())))
            };
            for (name, _) in FLAGS {
                self.words.extend(
                    after(name).map(|next| (name, said(on_or_off(before, next), line, text))),
                );
            }
            for (name, rule) in RULES {
                // `5 stones each` and `Morris (5 stones)` have the number first. Any other may be an endgame's.
                let is_first = after("stones each").or(after("stones a side")).is_some()
                    || word(at.checked_sub(2)) == "morris";
                let value = after(name)
                    .map(|next| if name == "stones" && is_first { before } else { next });
                let value =
                    value.filter(|value| rule(&mut Rules::default().switches(), value).is_some());
                self.words.extend(value.map(|value| (name, said(value, line, text))));
            }
            self.words.extend(game_at(&words, at).map(|name| ("", said(&name, line, text))));
        }
    }

    /// The fault of a game with these titles and those tags, if they ask for other rules.
    pub fn conflict(&self, tagged: &Stated, dialect: Dialect) -> Option<RecordError> {
        let mut all = self.clone();
        all.options.extend(tagged.options.clone());
        all.words.extend(tagged.words.clone());
        let mut options = RuleOptions::new(dialect.rules);
        for (name, said) in &all.options {
            options.set(name, &said.value);
        }
        let option = options.conflicts().next().map(|conflict| RecordError {
            line: all.options[conflict.name].line,
            fault: RecordFault::OtherRules(conflict),
        });
        let words = || all.words_fault(dialect.rules).filter(|_| !dialect.any_variant);
        option.or(tagged.other_variant.clone()).or(all.variant_fault(dialect)).or_else(words)
    }

    fn variant_fault(&self, dialect: Dialect) -> Option<RecordError> {
        let said = self.options.get(VARIANT)?;
        let fault = variants::fault(&said.value, dialect.rules)?;
        (!dialect.any_variant || !fault.is_waivable())
            .then_some(RecordError { line: said.line, fault })
    }

    /// Applies each statement to the rules. The first that changes them is named, with the game of all.
    fn words_fault(&self, rules: Rules) -> Option<RecordError> {
        let ours = rules.switches();
        let mut own = ours;
        let mut first: Option<&Said> = None;
        for (&name, said) in &self.words {
            let error = |fault| Some(RecordError { line: said.line, fault });
            if let Some((_, flag)) = FLAGS.iter().find(|(flag, _)| *flag == name) {
                let Ok(is_on) = said.value.parse() else {
                    return error(RecordFault::UnclearRule(said.text.clone(), name));
                };
                *flag(&mut own) = is_on;
            } else if let Some((_, rule)) = RULES.iter().find(|(rule, _)| *rule == name) {
                rule(&mut own, &said.value);
            } else {
                match variants::game(&said.value)? {
                    (lacking, None) => {
                        return error(RecordFault::StatedRules(said.text.clone(), lacking));
                    }
                    (_, Some(variant)) if variant != ours.nearest() => own = variant.switches(),
                    _ => {}
                }
            }
            first = first.or(Some(said).filter(|_| own != ours));
        }
        let wanted = Rules::try_from(own)
            .map_or_else(|error| Wanted::Lacking(error.to_string()), Wanted::Rules);
        let said = first.filter(|_| wanted != Wanted::Rules(rules))?;
        Some(RecordError {
            line: said.line,
            fault: RecordFault::StatedRules(said.text.clone(), wanted),
        })
    }
}

fn said(value: &str, line: usize, text: &str) -> Said {
    Said { value: value.trim().chars().take(400).collect(), line, text: excerpt(text) }
}

/// `true` or `false` if the words around a rule's name say so, and otherwise nothing.
fn on_or_off(before: &str, after: &str) -> &'static str {
    match (before, after) {
        (_, "no" | "off" | "false" | "0" | "not" | "forbidden" | "disabled") => "false",
        ("no" | "without" | "non", _) => "false",
        (_, "yes" | "on" | "true" | "1" | "allowed" | "enabled") | ("with", _) => "true",
        _ => "",
    }
}

/// The name of a game that starts at a word. One that is also an ordinary word needs its "Morris",
/// unless it stands alone.
fn game_at(words: &[&str], at: usize) -> Option<String> {
    const ORDINARY: [&str; 9] =
        ["nine", "ten", "twelve", "six", "five", "lasker", "standard", "normal", "mill"];
    let name = |len| words.get(at..at + len).map(<[&str]>::concat);
    let is_plain = |name: &str| {
        ORDINARY.iter().any(|word| name.starts_with(word)) || name.starts_with(char::is_numeric)
    };
    let is_clear = |name: &String| {
        words.len() == 1 || name.ends_with("morris") || name.ends_with("mm") || !is_plain(name)
    };
    (1..=4).rev().filter_map(name).filter(is_clear).find(|name| variants::game(name).is_some())
}
