//! The seven bytes of a header that hold the rules.

use morris_board::{Blocked, DoubleMill, FullBoard, Rules, Switches, TakeFromMill, Variant};

/// What the first byte stands for, up to version 2: diagonals, moving while placing, and the
/// result of a full board. From [`SPELT_OUT`] on it has only the last, and the third byte the rest.
const EARLY_GAMES: [(bool, bool, FullBoard); 4] = [
    (false, false, FullBoard::Draws),
    (false, true, FullBoard::Draws),
    (true, false, FullBoard::Draws),
    (true, false, FullBoard::Loses),
];
const SPELT_OUT: u8 = EARLY_GAMES.len() as u8;
/// In place of Black's hand.
const ALL_HANDS: u8 = 15;

/// The first format version that can hold the rules.
pub fn version(rules: Rules) -> u32 {
    match to_bytes(rules) {
        [0..=2, 0..=15, .., 0, 0] => 1,
        [game, ..] if game >= SPELT_OUT => 4,
        _ => 2,
    }
}

/// The bytes that a header has for some rules. No later release changes them.
pub fn to_bytes(rules: Rules) -> [u8; 7] {
    let own = rules.switches();
    let later =
        [own.fly_at == 4, own.fly_with_empty_hand, own.blocked == Blocked::Draws, own.rings == 2];
    let game = (own.diagonals, own.move_while_placing, own.full_board);
    let early = EARLY_GAMES.iter().position(|&early| early == game && !later.contains(&true));
    let flags = [own.flying, own.diagonals, own.move_while_placing].into_iter().chain(later);
    let flags = flags.rfold(0, |flags, flag| flags << 1 | u8::from(flag));
    let [white, black] = own.hands;
    let black = if own.all_hands { ALL_HANDS } else { black * u8::from(black != white) };
    [
        early.map_or(SPELT_OUT + own.full_board as u8, |game| game as u8),
        white | black << 4,
        if early.is_some() { flags & 1 } else { flags },
        own.take_from_mill as u8,
        own.double_mill as u8,
        own.draw_after.unwrap_or(0),
        own.draw_after_three.unwrap_or(0),
    ]
}

/// The rules of some bytes, unless this release would write none so.
pub fn parse(bytes: &[u8]) -> Option<Rules> {
    let &[game, hands, flags, take_from_mill, double_mill, limit, with_three] = bytes else {
        return None;
    };
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let mut own: Switches = Variant::Nine.switches();
    (own.diagonals, own.move_while_placing, own.full_board) = match game.checked_sub(SPELT_OUT) {
        None => EARLY_GAMES[usize::from(game)],
        Some(full_board) => (flag(1), flag(2), *FullBoard::ALL.get(usize::from(full_board))?),
    };
    own.flying = flag(0);
    own.fly_at = 3 + u8::from(flag(3));
    own.fly_with_empty_hand = flag(4);
    own.blocked = Blocked::ALL[usize::from(flag(5))];
    own.rings = 3 - u8::from(flag(6));
    own.all_hands = hands >> 4 == ALL_HANDS;
    own.hands = [hands & 15, if own.all_hands || hands < 16 { hands & 15 } else { hands >> 4 }];
    own.take_from_mill = *TakeFromMill::ALL.get(usize::from(take_from_mill))?;
    own.double_mill = *DoubleMill::ALL.get(usize::from(double_mill))?;
    own.draw_after = (limit > 0).then_some(limit);
    own.draw_after_three = (with_three > 0).then_some(with_three);
    Rules::try_from(own).ok().filter(|&rules| to_bytes(rules) == bytes)
}

#[test]
fn the_rules_of_earlier_versions_keep_their_bytes_and_all_others_take_version_4() {
    let five = |variant| Rules::new(variant).with_stones(5).unwrap();
    for (rules, bytes, first) in [
        (Rules::default(), [0, 9, 1, 0, 0, 0, 0], 1),
        (Rules::new(Variant::Lasker).with_flying(false), [1, 10, 0, 0, 0, 0, 0], 1),
        (five(Variant::Morabaraba).with_double_mill(DoubleMill::Two), [2, 5, 1, 0, 1, 0, 0], 1),
        (five(Variant::Twelve), [3, 5, 1, 0, 0, 0, 0], 2),
        (Rules::default().with_hands(9, 8).unwrap(), [0, 0x89, 1, 0, 0, 0, 0], 2),
        (Rules::default().with_limit(40, Some(10)).unwrap(), [0, 9, 1, 0, 0, 40, 10], 2),
        (Rules::new(Variant::Six), [4, 6, 64, 0, 0, 0, 0], 4),
    ] {
        assert_eq!((to_bytes(rules), version(rules), parse(&bytes)), (bytes, first, Some(rules)));
    }
    // On two rings with eight stones, every switch but the diagonals can have an effect.
    let all = (0..=255)
        .flat_map(|flags| (4..8).filter_map(move |game| parse(&[game, 8, flags, 0, 0, 0, 0])));
    let two_rings = all.filter(|rules| rules.switches().rings == 2);
    let two_rings: std::collections::HashSet<Rules> = two_rings.collect();
    assert_eq!(two_rings.len(), (2 + 2 + 4) * 2 * 3);
}
