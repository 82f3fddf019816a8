//! The positions of other programs: Sanmill FEN, MFEN and Malom's clipboard format.

use super::draft::{Draft, Parsed, count, refuse};
use crate::{Point, Rules, Side, Stones};

impl Draft {
    /// Fills the board from rings of eight cells with slashes between them.
    fn read_board(
        &mut self,
        board: &str,
        [white, black, empty]: [&str; 3],
        point: impl Fn(u8, u8) -> Point,
    ) -> Parsed<()> {
        let rings: Vec<&str> = board.split('/').collect();
        if rings.len() != 3 || rings.iter().any(|ring| ring.chars().count() != 8) {
            return refuse(
                "a board is three rings of eight points, such as ********/@@******/OO*****O",
            );
        }
        for (ring, cells) in (0..).zip(rings) {
            for (place, cell) in (0..).zip(cells.chars()) {
                if let Some(side) = [white, black].iter().position(|marks| marks.contains(cell)) {
                    self.stones[side] = self.stones[side].with(point(ring, place));
                } else if "Xxwb".contains(cell) {
                    return refuse(format!(
                        "{cell:?} marks a point under rules that are not solved here"
                    ));
                } else if !empty.contains(cell) {
                    return refuse(format!("{cell:?} is neither a stone nor an empty point"));
                }
            }
        }
        Ok(())
    }

    fn check_counts(&self, claimed: [u8; 2]) -> Parsed<()> {
        let found = self.stones.map(Stones::len);
        if found == claimed {
            return Ok(());
        }
        refuse(format!(
            "the board has {} white and {} black stones, but the counts say {} and {}",
            found[0], found[1], claimed[0], claimed[1]
        ))
    }
}

fn read_side(field: &str) -> Parsed<Side> {
    match field {
        "w" | "W" => Ok(Side::White),
        "b" | "B" => Ok(Side::Black),
        _ => refuse(format!("the side to move is w or b, not {field:?}")),
    }
}

fn stone_count(field: &str) -> Parsed<u8> {
    count(field, "a count of stones", Rules::MAX_STONES)
}

fn letter(field: &str, what: &str, allowed: &str) -> Parsed<char> {
    match field.to_ascii_lowercase().parse::<char>() {
        Ok(letter) if allowed.contains(letter) => Ok(letter),
        _ => refuse(format!("the {what} is one of the letters {allowed}, not {field:?}")),
    }
}

pub fn sanmill(fields: &[&str]) -> Parsed<Draft> {
    let mut draft = Draft::default();
    draft.read_board(fields[0], ["Oo", "@", "*"], Point::on_ring)?;
    let Some(side) = fields.get(1) else {
        return refuse("the side to move, w or b, must follow the board");
    };
    let side = read_side(side)?;
    draft.side = Some(side);
    let [phase, action, white, white_hand, black, black_hand, rest @ ..] = &fields[2..] else {
        return match fields.len() {
            2 => Ok(draft),
            _ => refuse("a FEN has the board and side alone, or at least eight fields"),
        };
    };
    draft.over = letter(phase, "phase", "prnmo")? == 'o';
    let action = letter(action, "action", "psr?")?;
    draft.check_counts([stone_count(white)?, stone_count(black)?])?;
    draft.hands = [stone_count(white_hand)?, stone_count(black_hand)?];
    // The counter follows the mask, which the forms with 11 or 12 fields lack.
    let numbers = rest.iter().take_while(|field| !field.contains(':')).count();
    draft.counter = match numbers {
        3 | 4 => Some(rest[numbers - 2].into()),
        8.. => Some(rest[7].into()),
        _ => None,
    };
    // The form with eleven fields has one count of pending captures; later ones have two.
    let owed = &rest[..rest.len().min(if rest.len() > 3 { 2 } else { 1 })];
    if owed.iter().any(|field| field.starts_with('-')) {
        return refuse("a negative count of captures belongs to rules that are not solved here");
    }
    let owed = owed.iter().map(|field| count(field, "a count of pending captures", 3));
    let owed = owed.collect::<Parsed<Vec<u8>>>()?;
    if action == 'r' && !draft.over {
        draft.pending_takes =
            owed.get(side as usize).or(owed.first()).map_or(1, |&n| n.clamp(1, 2));
    }
    Ok(draft)
}

pub fn mfen(fields: &[&str]) -> Parsed<Draft> {
    let [_, _, board, side, phase, action, hands, rest @ ..] = fields else {
        return refuse("an MFEN needs a profile, the board, side, phase, action and hands");
    };
    let mut draft = Draft::default();
    let point = |ring, place| Point::on_ring(2 - ring, place + 7);
    draft.read_board(board, ["W", "B", "."], point)?;
    draft.side = if *side == "-" { None } else { Some(read_side(side)?) };
    let phase = letter(phase, "phase", "prnmo")?;
    let action = letter(action, "action", "pmro")?;
    draft.over = draft.side.is_none() || phase == 'o' || action == 'o';
    let Some((white, black)) = hands.split_once(',') else {
        return refuse(format!("the stones in hand are written white,black, not {hands:?}"));
    };
    draft.hands = [stone_count(white)?, stone_count(black)?];
    draft.counter = rest.get(1).map(|&field| field.into());
    if action == 'r' && !draft.over {
        // The count is the only lone digit of the field that describes the captures.
        let mut parts = rest.first().into_iter().flat_map(|field| field.split([':', ',']));
        draft.pending_takes = if parts.any(|part| part == "2") { 2 } else { 1 };
    }
    Ok(draft)
}

pub fn malom(text: &str, rules: Rules) -> Parsed<Draft> {
    let fields: Vec<&str> = text.split(',').map(str::trim).collect();
    let Some((cells, [side, _, _, _, placed @ .., white, black, pending])) =
        fields.get(..33).map(|fields| fields.split_at(24))
    else {
        return refuse("Malom's text has 24 points and at least nine more fields");
    };
    let mut draft = Draft::default();
    for (index, cell) in (0..).zip(cells) {
        if *cell != "-1" {
            let side = usize::from(count(cell, "an occupied point", 1)?);
            draft.stones[side] = draft.stones[side].with(Point::on_ring(2 - index / 8, index + 6));
        }
    }
    draft.side = Some(Side::BOTH[usize::from(count(side, "the side to move", 1)?)]);
    for (side, placed) in Side::BOTH.into_iter().zip(placed) {
        let hand = rules.hand(side);
        draft.hands[side as usize] = hand - count(placed, "a count of placed stones", hand)?;
    }
    draft.check_counts([stone_count(white)?, stone_count(black)?])?;
    draft.pending_takes = match pending.to_ascii_lowercase().as_str() {
        "true" => 1,
        "false" => 0,
        _ => return refuse(format!("a pending capture is True or False, not {pending:?}")),
    };
    Ok(draft)
}
