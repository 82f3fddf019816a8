//! What stands before a game's moves: titles, tags and a position. They say where it starts, and
//! may say under what rules it was played.

use std::collections::BTreeMap;

use super::movetext::Movetext;
use super::token::{Kind, Token};
use super::{RecordFault, variants};
use crate::{Dialect, Game, Position, RuleOptions};

/// What a text has said about its rules: by the name of each setting, its value and its line.
#[derive(Clone, Default)]
pub struct Settings(BTreeMap<&'static str, (String, usize)>);

const VARIANT: &str = "Variant";

impl Settings {
    /// Reads settings such as `PiecesCount = 12` or `Variant: Lasker` from a line of words.
    pub fn read_title(&mut self, title: &str, line: usize) {
        let is_mark = |c: char| !c.is_alphanumeric();
        let mut rest = title.trim_start_matches(is_mark);
        while !rest.is_empty() {
            // An option's name may be several words.
            let ends = rest.match_indices(is_mark).map(|(at, _)| at).chain([rest.len()]);
            let is_name = |&end: &usize| RuleOptions::name(&rest[..end]).is_some();
            let end = ends.clone().take(7).find(is_name).or(ends.clone().next());
            let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
            rest = after.trim_start_matches(is_mark);
            let is_assigned =
                after[..after.len() - rest.len()].contains([':', '=', '"', '\t', ',', ';']);
            let mut words = rest.split(is_mark).filter(|word| !["", "value"].contains(word));
            if let Some(option) = RuleOptions::name(name) {
                let is_value = |word: &&str| is_assigned || RuleOptions::value(word).is_some();
                self.0.extend(
                    words.next().filter(is_value).map(|value| (option, (value.to_owned(), line))),
                );
            } else if name.eq_ignore_ascii_case(VARIANT) && is_assigned {
                let value = rest.split(['"', '\t', ',', ';']).next().unwrap_or_default();
                self.0.insert(VARIANT, (value.trim().to_owned(), line));
            }
        }
    }

    /// Takes a tag's value if the tag is about the rules, and says whether it is.
    fn read_tag(&mut self, name: &str, value: &str, line: usize) -> bool {
        let is_variant =
            [VARIANT, "Rules", "RuleSet"].iter().any(|own| own.eq_ignore_ascii_case(name));
        let name = RuleOptions::name(name).or(is_variant.then_some(VARIANT));
        self.0.extend(name.map(|name| (name, (value.to_owned(), line))));
        name.is_some()
    }

    /// The line and the fault of a setting that asks for another game.
    fn conflict(
        &self,
        Dialect { rules, any_variant, .. }: Dialect,
    ) -> Option<(usize, RecordFault)> {
        let mut options = RuleOptions::new(rules);
        for (name, (value, _)) in &self.0 {
            options.set(name, value);
        }
        let option =
            options.conflicts().next().map(|c| (self.0[c.name].1, RecordFault::OtherRules(c)));
        option.or_else(|| {
            let (name, line) = self.0.get(VARIANT)?;
            Some((
                *line,
                variants::fault(name, rules)
                    .filter(|fault| !(any_variant && fault.is_waivable()))?,
            ))
        })
    }
}

/// The game that a header begins. `settings` are those that lines of words have made so far.
pub fn begin(header: Vec<Token>, dialect: Dialect, settings: &Settings) -> Movetext {
    let rules = dialect.rules;
    let mut game = Movetext::new(Game::new(rules, Position::start(rules)), dialect.numbering());
    let mut own = settings.clone();
    let mut conflict = None;
    for token in &header {
        // Two tags that name different variants must not hide each other.
        if matches!(&token.kind, Kind::Tag(name, value) if own.read_tag(name, value, token.line)) {
            conflict = conflict.or(own.conflict(dialect).filter(|(line, _)| *line == token.line));
        }
    }
    // The options make one game together, so the last word on them is the right one.
    if let Some((line, fault)) = own.conflict(dialect).or(conflict) {
        game.fail(line, fault);
    }

    for token in &header {
        let text = match &token.kind {
            Kind::Tag(name, text)
                if name.eq_ignore_ascii_case("FEN") && !text.trim().is_empty() =>
            {
                text
            }
            Kind::Position(text) => text,
            Kind::Broken(fault) => {
                game.fail(token.line, fault.clone());
                continue;
            }
            _ => continue,
        };
        match Position::parse(text, dialect).map(|start| Game::new(rules, start)) {
            Ok(start) if game.has_position && start != game.record.game => {
                game.fail(token.line, RecordFault::TwoStarts)
            }
            Ok(start) => game.start_at(start),
            Err(error) => game.fail(token.line, RecordFault::Start(error)),
        }
        (game.has_position, game.line) = (true, token.line);
    }
    header.into_iter().for_each(|token| game.read(token));
    game
}
