//! The ways in which a route's moves spread over the three rings.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use morris_board::{Rules, Switches};

use super::crossings::CORNERS;
use super::route::{INNER, MIDDLE, Mills, Motion, OUTER, Route};
use super::steps::{Edit, Part, Role, Setting, Steps};
use crate::parallel::locked;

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
    type Listed = HashMap<(Route, bool, u8), &'static [Kind]>;
    static LISTED: LazyLock<Mutex<Listed>> = LazyLock::new(Mutex::default);
    let Switches { diagonals, rings, .. } = rules.switches();
    locked(&LISTED).entry((route, diagonals, rings)).or_insert_with(|| {
        let conditions = [(route.mills, false), (route.mills_if_shielded, true)];
        let conditions = conditions.into_iter().filter(|&(mills, _)| mills != Mills::NEVER);
        let kinds = |(mills, if_shielded)| list(route, mills, if_shielded, rules);
        Vec::leak(conditions.flat_map(kinds).collect())
    })
}

fn list(route: Route, mills: Mills, if_shielded: bool, rules: Rules) -> Vec<Kind> {
    let (mut kinds, Switches { diagonals, rings, .. }) = (Vec::new(), rules.switches());
    let rings = &[OUTER, INNER, MIDDLE][..rings.into()];
    for (line_kind, on_lines) in
        [!CORNERS, CORNERS].into_iter().take(1 + diagonals as usize).enumerate()
    {
        // Without diagonals a corner is on no line, so it may go with the spokes.
        let places = if diagonals { on_lines } else { !0 };
        let part = |edit, role, places| Part { edit, role, places };
        let [support, aside] = [Role::Support, Role::Aside].map(|role| part(Edit::Stay, role, !0));
        let focus = |edit| part(edit, Role::Focus(mills), places);
        let passage = |edit, mills| part(edit, Role::Passage(mills), on_lines);

        let (within, between) = match route.motion {
            Motion::Skip => (Edit::Stay, None),
            Motion::Place => (Edit::Drop, None),
            Motion::Take => (Edit::Lift, None),
            Motion::Slide => (
                Edit::Slide,
                Some([passage(Edit::Drop, mills), passage(Edit::Lift, Mills::ANY), aside]),
            ),
            Motion::Fly => (
                Edit::Jump,
                Some([focus(Edit::Drop), part(Edit::Lift, Role::Support, !0), support]),
            ),
        };
        let mut add = |order: [usize; 3], parts: [Part; 3]| {
            let setting = Setting { by_opponent: route.is_by_opponent(), line_kind };
            let part_of = |ring| parts[order.iter().take_while(|&&other| other != ring).count()];
            let rings = std::array::from_fn(|ring| Steps::new(ring, part_of(ring), setting));
            kinds.push(Kind { rings, order, if_shielded });
        };
        for &ring in if within == Edit::Stay { &[MIDDLE] } else { rings } {
            add([ring, (ring + 1) % 3, (ring + 2) % 3], [focus(within), support, support]);
        }
        for (to, from) in (0..3).flat_map(|to| (0..3).map(move |from| (to, from))) {
            let are_neighbours = from == MIDDLE || to == MIDDLE || rings.len() == 2;
            let is_way = rings.contains(&to)
                && rings.contains(&from)
                && (are_neighbours || route.motion == Motion::Fly);
            if let Some(parts) = between.filter(|_| from != to && is_way) {
                add([to, from, 3 - to - from], parts);
            }
        }
    }
    kinds
}
