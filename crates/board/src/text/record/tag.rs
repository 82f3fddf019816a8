//! PGN tags, as programs write them and as people type them.

use super::line;
use crate::text::notation::find_position;

/// The tags that PGN asks of every game, in their order.
pub const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

fn is_name(name: &str) -> bool {
    let fits = |c: char| c.is_alphanumeric() || "_- ".contains(c);
    name.len() <= 255 && name.trim() == name && !name.is_empty() && name.chars().all(fits)
}

/// The name, the value and the length of the tag that starts `text`.
pub fn read(text: &str) -> Option<(String, String, usize)> {
    let inside = text.strip_prefix('[')?;
    let stop = inside.find(|c| QUOTES.contains(&c) || "[]".contains(c))?;
    let (name, rest) = inside.split_at(stop);
    let (name, value, after) = if let Some(after) = rest.strip_prefix(']') {
        // Without quotes, as in `[Round 3]`.
        let (name, value) = name.trim().split_once(char::is_whitespace)?;
        (name, value.trim().trim_matches('\'').to_owned(), after)
    } else {
        let quoted = rest.strip_prefix(QUOTES)?;
        // A tag that has lost its end must not take the next one into its value.
        let own = &quoted[..next_tag(quoted)];
        let (value, len) = escaped(own).or_else(|| literal(own))?;
        (name.trim(), value, &quoted[len..])
    };
    (is_name(name) && !line::has_moves(name))
        .then(|| (name.to_owned(), value, text.len() - after.len()))
}

/// The name and the value of a line such as `White: Anna`, or of a tag as a spreadsheet saves it:
/// in quotes, with those inside doubled.
pub fn read_line(text: &str) -> Option<(String, String)> {
    let cell = text.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c));
    if let Some(tag) = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
        let tag = tag.replace("\"\"", "\"");
        let (name, value, len) = read(&tag)?;
        return (len == tag.len()).then_some((name, value));
    }
    let (name, value) = cell.split_once(':')?;
    let name = ROSTER[..6].iter().find(|own| own.eq_ignore_ascii_case(name.trim()))?;
    let is_value = !value.contains(": ") && !line::has_moves(cell) && find_position(cell).is_none();
    is_value.then(|| ((*name).to_owned(), value.trim().to_owned()))
}

/// Where something like `[Name "` begins, or else the text ends.
fn next_tag(text: &str) -> usize {
    let starts_tag = |&at: &usize| {
        let mut rest = text[at + 1..].chars().take(64);
        let stop = rest.find(|&c| !c.is_alphanumeric() && !"_- ".contains(c));
        let is_closing = rest.find(|c| !c.is_whitespace()) == Some(']');
        stop.is_some_and(|stop| QUOTES.contains(&stop)) && !is_closing
    };
    text.match_indices('[').map(|(at, _)| at).find(starts_tag).unwrap_or(text.len())
}

/// The length of a closing bracket with any space before it.
fn bracket(text: &str) -> Option<usize> {
    Some(text.len() - text.trim_start().strip_prefix(']')?.len())
}

/// A value with PGN's escapes, and its length up to the end of the tag.
fn escaped(quoted: &str) -> Option<(String, usize)> {
    let mut value = String::new();
    let mut characters = quoted.chars();
    loop {
        match (characters.next()?, characters.as_str()) {
            ('\\', rest) if rest.starts_with(['\\', '"']) => value.extend(characters.next()),
            ('"', rest) if let Some(len) = bracket(rest) => {
                return Some((value, quoted.len() - rest.len() + len));
            }
            (other, _) => value.push(other),
        }
    }
}

/// A value that ends in a backslash or in a curly quote, whose writer knew of no escapes.
fn literal(quoted: &str) -> Option<(String, usize)> {
    quoted.match_indices(QUOTES).find_map(|(at, quote)| {
        let end = at + quote.len();
        Some((quoted[..at].to_owned(), end + bracket(&quoted[end..])?))
    })
}

/// A tag as PGN has it, which allows fewer names than are read.
pub fn write(name: &str, value: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let lead = if name.starts_with(|c: char| c.is_ascii_alphanumeric()) { "" } else { "X" };
    let value = value.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"");
    // Sanmill takes this tag, letter for letter, as a sign that the points are numbers.
    let space = if (&*name, &*value) == ("Site", "PlayOK") { "  " } else { " " };
    format!("[{lead}{name}{space}\"{value}\"]")
}
