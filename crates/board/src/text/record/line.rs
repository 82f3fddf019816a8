//! The one rule for words in a game file: they are passed over only where nothing beside them looks
//! like a move, a move number, a tag or a position, or where their place makes them a remark.

use super::lexer::{self, Lexeme};
use super::token::{Kind, Naming, Token};
use crate::text::notation::names_a_point;

/// The tokens of a line that are outside its brackets and comments.
fn outermost(line: &[Token]) -> Vec<&Token> {
    let mut depth = 0;
    let outside = line.iter().filter(|token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth == 0 && !matches!(token.kind, Kind::Close | Kind::Comment(_) | Kind::Nothing)
    });
    outside.collect()
}

fn is_prose(token: &Token) -> bool {
    let word = token.word();
    token.kind == Kind::Word
        && (lexer::is_prose(word) || matches!(lexer::first(word).0, Lexeme::Date | Lexeme::Address))
        && !looks_like_play(token)
}

fn is_point(token: &Token) -> bool {
    matches!(token.kind, Kind::Digits(0..=24))
}

/// Whether a token looks like a move, a tag or a position, wherever it stands.
fn looks_like_play(token: &Token) -> bool {
    match (&token.kind, token.word()) {
        (Kind::Word, word) if lexer::first(word).0 == Lexeme::Address => {
            word.contains("moves=") || word.contains("fen=")
        }
        (Kind::Word, word) => names_a_point(word),
        (kind, _) => {
            matches!(kind, Kind::Move(..) | Kind::Tag(..) | Kind::Position(_) | Kind::Broken(_))
        }
    }
}

fn is_dotted(token: &Token) -> bool {
    matches!(token.kind, Kind::Number { value: Some(_), .. }) && !token.word().ends_with(':')
}

/// Words before a number that make it a point, and words that make it something else.
const OF_PLAY: &str = "point place places placed put puts move moves moved slide slides to from take \
                       takes capture captures remove removes w b";
const OF_TITLES: &str = "round game match board table level part day week no nr number puzzle problem \
                         runde spiel partie ronde";

/// For each number of a line that could be a point, the word before it.
fn words_before_points(line: &[Token]) -> Vec<String> {
    let mut tokens = outermost(line);
    tokens.retain(|token| token.word().contains(char::is_alphanumeric));
    let points = tokens.iter().enumerate().filter(|(_, token)| is_point(token));
    let before = |at: usize| at.checked_sub(1).map(|at| tokens[at].word().to_lowercase());
    points.map(|(at, _)| before(at).unwrap_or_default()).collect()
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

/// One token for a line of words.
pub fn title(line: &[Token]) -> Token {
    let has_point = words_before_points(line).iter().any(|word| !is_among(word, OF_TITLES));
    Token::joined(line, |text| Kind::Title { text, has_point })
}

/// Whether a line is a sentence that mentions a move, and no list of moves.
pub fn is_sentence(line: &[Token]) -> bool {
    let is_listed = |two: &[Token]| {
        (looks_like_play(&two[0]) || is_dotted(&two[0])) && looks_like_play(&two[1])
    };
    line.iter().filter(|token| is_prose(token)).count() >= 2
        && !line.windows(2).any(is_listed)
        && !line.iter().any(|token| matches!(token.kind, Kind::Tag(..) | Kind::Position(_)))
}

pub fn is_title(line: &[Token], has_moves: bool) -> bool {
    let tokens = outermost(line);
    let Some(first) = tokens.first() else { return false };
    // Where points are numbers, only their company tells them from the number in `Round 3`.
    let has_numbered_moves =
        tokens.windows(2).any(|two| {
            is_point(two[1]) && (is_dotted(two[0]) || (two[0].word() == ":" && names_moves(first)))
        }) || tokens.windows(3).any(|three| three.iter().all(|token| is_point(token)))
            || words_before_points(line).iter().any(|word| is_among(word, OF_PLAY));
    let goes_on = has_moves
        && (is_point(first) || matches!(first.kind, Kind::Number { .. } | Kind::Result(_)));
    let is_decoration = tokens.iter().all(|token| !token.word().contains(char::is_numeric))
        && tokens.iter().any(|token| token.kind == Kind::Word)
        && !(tokens.len() == 1
            && first.word().len() == 1
            && first.word().contains(char::is_alphabetic));
    !(tokens.iter().any(|token| looks_like_play(token)) || has_numbered_moves || goes_on)
        && (is_decoration || tokens.iter().any(|token| is_prose(token)))
}

fn names_moves(token: &Token) -> bool {
    ["moves", "white", "black"].iter().any(|name| token.word().eq_ignore_ascii_case(name))
}

/// In a line of moves, finds the words that are no fault, and the numbers that lack their dots.
pub fn find_remarks(line: &mut Vec<Token>) {
    let rest = line.split_off(label_len(line));
    *line = Vec::from_iter((!line.is_empty()).then(|| title(line)));
    line.extend(rest);

    if let Some(start) = remarks_column(line) {
        let remark = Token::joined(&line.split_off(start), Kind::Comment);
        line.push(remark);
    } else if let Some(start) = closing_words(line) {
        let follows_tag = matches!(line[start - 1].kind, Kind::Tag(..));
        let follows_result = matches!(line[start - 1].kind, Kind::Result(_));
        let result = line.pop_if(|last| matches!(last.kind, Kind::Result(_)));
        let kind = if follows_tag {
            Kind::Aside
        } else if follows_result || result.is_some() {
            Kind::Comment
        } else {
            Kind::Farewell
        };
        let words = Token::joined(&line.split_off(start), kind);
        line.extend([words].into_iter().chain(result));
    }
}

/// A label such as `Moves:` or `Game 2:` may stand before the moves.
fn label_len(line: &[Token]) -> usize {
    let ends_label =
        |token: &Token| token.word().ends_with(':') || token.word().eq_ignore_ascii_case("moves");
    let before_play = line.iter().take_while(|token| {
        matches!(token.kind, Kind::Word | Kind::Digits(_) | Kind::Number { .. })
            && !looks_like_play(token)
            && !is_dotted(token)
    });
    let Some((last, _)) = before_play.enumerate().filter(|(_, token)| ends_label(token)).last()
    else {
        return 0;
    };
    let is_named =
        |name: &str| line[..=last].iter().any(|token| token.word().eq_ignore_ascii_case(name));
    let announces_moves =
        is_named("moves") || is_named("game") || line.get(last + 1).is_some_and(is_dotted);
    if is_prose(&line[0]) && announces_moves { last + 1 } else { 0 }
}

/// In a table's row of a number and two moves, where words in the fourth column start.
fn remarks_column(line: &[Token]) -> Option<usize> {
    line.first().filter(|first| matches!(first.kind, Kind::Digits(_) | Kind::Number { .. }))?;
    let mut column = 0;
    let start = 1 + line[1..].iter().position(|token| {
        column += token.text[..token.gap].matches(['\t', ',', '|']).count();
        column >= 3
    })?;
    let is_flat =
        outermost(&line[..start]).len() <= 3 && line.iter().all(|token| token.kind != Kind::Open);
    let cell = line[start + 1..]
        .iter()
        .take_while(|token| !token.text[..token.gap].contains(['\t', ',', '|']));
    (is_flat && cell.chain([&line[start]]).any(is_prose)).then_some(start)
}

/// Where the words start that close a line: those after a tag or a result, or a resignation.
fn closing_words(line: &[Token]) -> Option<usize> {
    let end = line.len() - usize::from(matches!(line.last()?.kind, Kind::Result(_)));
    let start =
        line[..end].iter().rposition(|token| token.kind != Kind::Word || looks_like_play(token))?
            + 1;
    let resigns = |token: &Token| {
        ["resign", "forfeit"].iter().any(|stem| token.word().to_lowercase().starts_with(stem))
    };
    let follows_end = matches!(line[start - 1].kind, Kind::Result(_) | Kind::Tag(..));
    let words = &line[start..end];
    (words.iter().any(is_prose) && (follows_end || words.iter().any(resigns))).then_some(start)
}

/// Whether a line is what is left of a tag: it has a closing square bracket alone, and no move.
pub fn is_end_of_tag(line: &[Token]) -> bool {
    line.iter().any(|token| token.kind == Kind::Word && token.word() == "]")
        && !line.iter().any(|token| matches!(token.kind, Kind::Move(..) | Kind::Tag(..)))
}

/// Whether what stands between round brackets is a variation, and not a remark such as `(oops)`.
pub fn is_variation(inside: &[Token], naming: Option<Naming>) -> bool {
    let is_numbered = naming != Some(Naming::Letters);
    let mut tokens =
        inside.iter().filter(|token| !matches!(token.kind, Kind::Comment(_) | Kind::Aside(_)));
    let is_move = |token: &Token| match token.kind {
        Kind::Move(_, own) => own == Naming::Letters || is_numbered,
        _ => looks_like_play(token) || (is_point(token) && is_numbered),
    };
    match tokens.next() {
        Some(first) if matches!(first.kind, Kind::Number { .. }) => tokens.any(is_move),
        first => first.is_some_and(is_move),
    }
}

/// Within a variation, words are remarks.
pub fn words_as_comments(tokens: &[Token]) -> Vec<Token> {
    let is_remark = |token: &Token| token.kind == Kind::Word && !looks_like_play(token);
    let runs = tokens.chunk_by(|a, b| is_remark(a) && is_remark(b));
    runs.flat_map(|run| match run.iter().any(is_prose) {
        true => vec![Token::joined(run, Kind::Comment)],
        false => run.to_vec(),
    })
    .collect()
}
