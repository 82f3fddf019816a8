//! The two places where a line can be read in two ways, and the next line's number decides.

use super::movetext::Movetext;
use super::token::{Kind, Naming, Token};

/// The rest of a line, held back. Either it starts with a semicolon, which may separate moves or
/// put them in a comment; or it starts a game with digits, which may be the point 1 or the number
/// of a table's first row.
pub struct Doubt {
    pub tokens: Vec<Token>,
}

fn without_semicolons(line: &[Token]) -> Vec<&Kind> {
    let kinds = line.iter().map(|token| &token.kind);
    kinds.filter(|kind| !matches!(kind, Kind::Semicolon { .. } | Kind::Comment(_))).collect()
}

impl Doubt {
    /// The doubt that `rest` raises, after the tokens `before` it on its line.
    pub fn at(before: &[Token], rest: &[Token], game: Option<&Movetext>) -> Option<Doubt> {
        let has_moves = game.is_some_and(|game| game.has_moves);
        let is_doubtful = match rest[0].kind {
            // After a number alone, or between empty cells, a semicolon is a spreadsheet's.
            Kind::Semicolon { .. } => {
                has_moves
                    && before
                        .iter()
                        .rev()
                        .all(|token| !matches!(token.kind, Kind::Semicolon { .. }))
                    && !matches!(
                        before,
                        [Token { kind: Kind::Digits(_) | Kind::Number { .. }, .. }]
                    )
                    && !without_semicolons(rest).is_empty()
            }
            Kind::Digits(1) if before.is_empty() && !has_moves => {
                matches!(without_semicolons(rest)[..], [_] | [_, Kind::Digits(_), Kind::Digits(_)])
            }
            _ => false,
        };
        is_doubtful.then(|| Doubt { tokens: rest.to_vec() })
    }

    /// Whether the game is sure to go on to the next line, however the tokens are read.
    pub fn can_wait(&self) -> bool {
        self.tokens.iter().all(|token| match token.kind {
            Kind::Number { value, is_blacks, .. } => value != Some(1) || is_blacks,
            Kind::Result(_) | Kind::Farewell(_) | Kind::Tag(..) | Kind::Broken(_) | Kind::Open => {
                false
            }
            _ => true,
        })
    }

    /// The tokens as one comment, if that is what they are.
    pub fn as_comment(&self, next_line: &[Token], game: Option<&Movetext>) -> Option<Token> {
        let (Kind::Semicolon { is_spaced }, Some(game)) = (&self.tokens[0].kind, game) else {
            return None;
        };
        let next_number = next_line.first().and_then(|first| {
            match first.clone().numbered_if(false, &next_line[1..]).kind {
                Kind::Number { value: Some(value), is_blacks, .. } if value > 1 || is_blacks => {
                    Some((value, is_blacks))
                }
                _ => None,
            }
        });
        let cells = self.tokens.iter().filter(|token| matches!(token.kind, Kind::Semicolon { .. }));
        let is_comment = match (next_number, without_semicolons(&self.tokens).first()) {
            (Some((value, is_blacks)), _) if game.is_numbered() => game.expects(value, is_blacks),
            (_, Some(&&Kind::Number { value: Some(value), is_blacks, .. })) => {
                *is_spaced || (value > 1 && !game.expects(value, is_blacks))
            }
            (_, Some(Kind::Result(_))) => *is_spaced,
            _ => (*is_spaced && cells.count() == 1) || game.is_row_full(),
        };
        let inside = |text: String| Kind::Comment(text.chars().skip(1).collect());
        is_comment.then(|| Token::joined(&self.tokens, inside))
    }

    /// Whether the digits at the start are the number of a row.
    pub fn starts_rows(&self, next_line: &[Token]) -> bool {
        matches!(
            (&without_semicolons(&self.tokens)[..], next_line.first().map(|token| &token.kind)),
            ([Kind::Digits(1)], Some(Kind::Move(_, Naming::Letters)))
                | ([Kind::Digits(1), _, _], Some(Kind::Digits(2)))
        )
    }
}

impl Token {
    /// Digits as a move number, if they are known to be one or a move such as `d6` follows them.
    pub fn numbered_if(self, is_number: bool, after: &[Token]) -> Token {
        let next = || after.iter().find(|token| !matches!(token.kind, Kind::Semicolon { .. }));
        match self.kind {
            Kind::Digits(value)
                if is_number
                    || next().is_some_and(|next| {
                        matches!(next.kind, Kind::Move(_, Naming::Letters))
                    }) =>
            {
                Token {
                    kind: Kind::Number { value: Some(value), is_blacks: false, is_bare: true },
                    ..self
                }
            }
            _ => self,
        }
    }
}
