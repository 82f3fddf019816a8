//! The ways in which a route's moves spread over the three rings.

use morris_board::{Rules, Switches};

use super::crossings::CORNERS;
use super::route::{INNER, MIDDLE, Mills, Motion, OUTER, Route};
use super::steps::{Edit, Part, Role, Steps};
use crate::memo::Memo;

/// The moves that edit the same rings in the same way: any step of each ring, with any of the others.
pub struct Kind {
    pub rings: [Steps; 3],
    /// The rings in order: the one where the stone arrives or is taken, the one that it comes from
    /// if that is another, and last one that stays.
    pub order: [usize; 3],
    /// Whether the moves exist only in shielded cells.
    pub if_shielded: bool,
}

/// The kinds of a route. They are listed on first use, and there are few routes.
pub fn of(route: Route, rules: Rules) -> &'static [Kind] {
    static LISTED: Memo<(Route, bool, u8), Vec<Kind>> = Memo::new();
    let Switches { diagonals, rings, .. } = rules.switches();
    LISTED.get((route, diagonals, rings), || {
        let mut kinds = Vec::new();
        for if_shielded in [false, true] {
            for parity in 0..=usize::from(diagonals) {
                kinds.extend(list(route, if_shielded, parity, rules));
            }
        }
        kinds
    })
}

/// The kinds of a route's ordinary or shielded moves, on spokes or on diagonals.
fn list(route: Route, if_shielded: bool, parity: usize, rules: Rules) -> Vec<Kind> {
    let mills = if if_shielded { route.mills_if_shielded } else { route.mills };
    if mills == Mills::NEVER {
        return Vec::new();
    }
    let on_lines = if parity == 0 { !CORNERS } else { CORNERS };
    // Without diagonals a corner is on no line, so it may go with the spokes.
    let places = if rules.switches().diagonals { on_lines } else { !0 };
    let by_opponent = route.is_by_opponent();
    let part = |edit, role, places| Part { edit, role, places, by_opponent, parity };
    let support = part(Edit::Stay, Role::Support, !0);
    let focus = |edit| part(edit, Role::Focus(mills), places);
    let passage = |edit, mills| part(edit, Role::Passage(mills), on_lines);
    let within = focus(route.motion.edit_within_a_ring());
    let between = match route.motion {
        Motion::Slide => {
            let aside = part(Edit::Stay, Role::Aside, !0);
            Some([passage(Edit::Drop, mills), passage(Edit::Lift, Mills::ANY), aside])
        }
        Motion::Fly => Some([focus(Edit::Drop), part(Edit::Lift, Role::Support, !0), support]),
        _ => None,
    };

    let rings = &[OUTER, INNER, MIDDLE][..rules.switches().rings.into()];
    let mut kinds = Vec::new();
    for &ring in if route.motion == Motion::Skip { &[MIDDLE] } else { rings } {
        let order = [ring, (ring + 1) % 3, (ring + 2) % 3];
        kinds.push(Kind::new(order, [within, support, support], if_shielded));
    }
    if let Some(parts) = between {
        for order in ring_changes(rings, route.motion) {
            kinds.push(Kind::new(order, parts, if_shielded));
        }
    }
    kinds
}

/// Each way for a stone to change its ring, as a [`Kind::order`].
fn ring_changes(rings: &[usize], motion: Motion) -> Vec<[usize; 3]> {
    let mut changes = Vec::new();
    for to in (0..3).filter(|to| rings.contains(to)) {
        for from in (0..3).filter(|from| rings.contains(from) && *from != to) {
            let are_neighbours = from == MIDDLE || to == MIDDLE || rings.len() == 2;
            if are_neighbours || motion == Motion::Fly {
                changes.push([to, from, 3 - to - from]);
            }
        }
    }
    changes
}

impl Kind {
    /// The kind whose rings, in this order, play these parts.
    fn new(order: [usize; 3], parts: [Part; 3], if_shielded: bool) -> Kind {
        let part_of = |ring| parts[order.iter().take_while(|&&other| other != ring).count()];
        let rings = std::array::from_fn(|ring| Steps::new(ring, part_of(ring)));
        Kind { rings, order, if_shielded }
    }
}

impl Motion {
    const fn edit_within_a_ring(self) -> Edit {
        match self {
            Motion::Skip => Edit::Stay,
            Motion::Place => Edit::Drop,
            Motion::Take => Edit::Lift,
            Motion::Slide => Edit::Slide,
            Motion::Fly => Edit::Jump,
        }
    }
}
