//! Finding a position in a line, whatever stands around it.

use super::lists;

/// What ends a position that is wrapped in quotes or a tag, or is one cell of a row.
const CLOSERS: [char; 8] = ['"', '“', '”', '\'', '’', '`', ']', ';'];

/// Whether a word is laid out as a board, rightly or not: rings between slashes, or 24 marks.
fn is_board(word: &str) -> bool {
    let marks = |marks: &str| word.chars().filter(|&c| marks.contains(c)).count();
    let is_rings = word.contains('/') && marks("*@") > 0 && marks("*@Oo") >= 12;
    let cells = word.split('|').next().unwrap_or_default().replace('/', "");
    let is_cells = (23..=25).contains(&cells.len())
        && cells.chars().all(|c| "WBwbOoXx@*._-012".contains(c))
        && cells.contains(|c| "WBwbOo@12".contains(c));
    is_rings || is_cells
}

/// Whether a text starts with Malom's cells.
pub(super) fn is_malom(text: &str) -> bool {
    let cells: Vec<_> = text.split(',').take(24).map(str::trim).collect();
    let is_cell = |cell: &&&str| ["0", "1"].contains(&cell.trim_start_matches(['-', '−', '–']));
    // Only a full board has no -1.
    let is_full = text.contains("True") || text.contains("False");
    cells.iter().filter(is_cell).count() >= 20
        && (is_full || cells.iter().any(|cell| cell.len() > 1))
}

/// Whether a text has a number for each point between square brackets, as programs print an array.
pub(super) fn is_bare_list(text: &str) -> bool {
    text.split('[').filter_map(|list| list.split_once(']')).any(|(list, _)| {
        let cells = list.split([',', ' ']).filter(|cell| !cell.is_empty());
        cells.clone().count() == 24 && cells.clone().all(|cell| cell.parse::<i8>().is_ok())
    })
}

/// The label before what looks like a position, that position, and the rest of the line.
pub fn find_position(line: &str) -> Option<(&str, &str, &str)> {
    let is_break =
        |c: char| c.is_whitespace() || CLOSERS.contains(&c) || ",:=‘({\u{feff}".contains(c);
    let mut start = 0;
    // A label is short, and a search of a long line of moves would take long.
    for word in line[..line.floor_char_boundary(256)].split(is_break) {
        let (label, rest) = line.split_at(start);
        let is_mfen = word.get(..5).is_some_and(|name| name.eq_ignore_ascii_case("MFEN/"));
        let is_malom =
            !word.is_empty() && word.len() <= 4 && is_malom(&rest[..rest.floor_char_boundary(256)]);
        if is_mfen || is_malom || is_board(word) {
            let (position, after) = rest.split_at(extent(rest, is_mfen || is_malom));
            return Some((label, position, after));
        }
        start += word.len() + rest[word.len()..].chars().next().map_or(0, char::len_utf8);
    }
    let start = lists::start(line)?;
    let (position, after) =
        line[start..].split_at(line[start..].find(['"', ']']).unwrap_or(line.len() - start));
    Some((&line[..start], position, after))
}

/// The length of the position that starts a text. Its last fields vary between programs, so it
/// ends only where something else starts: moves, a comment, the next cell or another position.
fn extent(text: &str, has_commas: bool) -> usize {
    let closes = |c: char| CLOSERS.contains(&c) || c == '{' || (c == ',' && !has_commas);
    let text = &text[..text.find(closes).unwrap_or(text.len())];
    let mut end = 0;
    let mut is_complete = false;
    let mut boards = 0;
    for piece in text.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        boards += usize::from(is_board(word));
        let starts_moves = word.eq_ignore_ascii_case("moves")
            || (end > 0 && is_move_number(word))
            || (is_complete && is_numbered_point(word))
            || (names_a_point(head(word)) && !is_board(word));
        if starts_moves || boards > 1 {
            break;
        }
        is_complete |= word.starts_with("ids:");
        end += piece.len();
    }
    text[..end].trim_end().len()
}

/// A word up to its first punctuation mark.
fn head(word: &str) -> &str {
    const MARKS: &str = "\u{feff}\u{200b}\u{1a}\0,，/|*.:…；!?$+#()（）}[";
    word.split(|c| MARKS.contains(c)).next().unwrap_or_default()
}

/// The number that a word starts with, and what follows it.
fn split_number(word: &str) -> (&str, &str) {
    word.split_at(word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len()))
}

/// Whether a word starts as `12.` or `...` does. A date has numbers after two of its dots.
fn is_move_number(word: &str) -> bool {
    let (number, rest) = split_number(word);
    let numbers = word.split('.').take(3).filter(|part| part.starts_with(char::is_numeric));
    let is_date = number.len() == 4 || numbers.count() == 3;
    !is_date && rest.starts_with(if number.is_empty() { ".." } else { "." })
}

/// Whether a word starts with a number that may be a point's. A date, or the result of a drawn
/// game, has two slashes.
fn is_numbered_point(word: &str) -> bool {
    let (number, rest) = split_number(word);
    (1..=3).contains(&number.len())
        && number == head(word)
        && !rest.starts_with(['.', ':', '…'])
        && rest.matches('/').count() < 2
}

/// Whether a text has a point's name in it, or one that a slip of the finger has spoiled: `dd7`,
/// `d77`, `b9` and `d6f4` do, and `Game1` does not.
pub fn names_a_point(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.split(|c: char| !c.is_alphanumeric() || c == 'x').any(|part| {
        let digits = part.trim_start_matches(|c| ('a'..='g').contains(&c));
        let letters = part.len() - digits.len();
        let (number, rest) = split_number(digits);
        match (letters, number.len()) {
            (0, 1..=3) => rest.len() == 2 && crate::Point::from_name(rest).is_some(),
            (1, 1..=2) => part.len() <= 12,
            (2 | 3, 1) => rest.len() <= 2,
            _ => false,
        }
    })
}
