//! The ordinary move generator: one position at a time, straight from the rules.

use crate::{Move, Outcome, Point, Position, Rules, Stones, TakeFromMill};

impl Position {
    /// Calls `visit` with every legal turn, captures included. Where a capture is pending, the
    /// turns are the captures. A finished game has none.
    #[inline]
    pub fn for_each_move(&self, rules: Rules, mut visit: impl FnMut(Move)) {
        self.any_move(rules, |turn| {
            visit(turn);
            false
        });
    }

    /// Whether some legal turn passes a test. The turns after it are not tried.
    #[inline]
    pub fn any_move(&self, rules: Rules, mut test: impl FnMut(Move) -> bool) -> bool {
        if self.pending_takes > 0 {
            return self.any_capture(rules, Move::NOTHING, self.pending_takes, &mut test);
        }
        if self.material().is_lost()
            || self.passed().material().is_lost()
            || self.is_out_of_plies(rules)
        {
            return false;
        }
        let mut land = |motion: Move, to: Point, others: Stones| {
            let mills = rules.mills_through(to, others.with(to));
            match mills.min(rules.most_takes()) {
                0 => test(motion),
                owed => self.any_capture(rules, motion, owed, &mut test),
            }
        };
        let empty = self.empty(rules);
        if self.mover_hand > 0 && empty.iter().any(|to| land(Move::place(to), to, self.mover)) {
            return true;
        }
        let shifts = |from: Point| {
            let mut targets = (self.reach(rules, from) & empty).iter();
            targets.any(|to| land(Move::shift(from, to), to, self.mover.without(from)))
        };
        self.material().may_move(rules) && self.mover.iter().any(shifts)
    }

    fn any_capture(
        &self,
        rules: Rules,
        motion: Move,
        owed: u8,
        test: &mut impl FnMut(Move) -> bool,
    ) -> bool {
        let mut has_passed = false;
        self.for_each_capture(rules, motion, owed, &mut |turn| {
            has_passed = has_passed || test(turn)
        });
        has_passed
    }

    /// Every legal turn, as a list.
    pub fn moves(&self, rules: Rules) -> Vec<Move> {
        // Few positions have more, so the list seldom grows.
        let mut moves = Vec::with_capacity(32);
        self.for_each_move(rules, |turn| moves.push(turn));
        moves
    }

    /// The result for the side to move, if the game has ended.
    pub fn ending(&self, rules: Rules) -> Option<Outcome> {
        let material = self.material();
        if self.is_out_of_plies(rules) {
            Some(Outcome::Draw)
        } else if self.can_move(rules) {
            None
        } else if material.is_lost() {
            Some(Outcome::Loss)
        } else if material.swapped().is_lost() {
            Some(Outcome::Win)
        } else {
            Some(material.without_a_move(rules))
        }
    }

    /// Whether there is a move, whatever the counter.
    fn can_move(&self, rules: Rules) -> bool {
        let material = self.material();
        let empty = self.empty(rules);
        if self.pending_takes > 0 {
            return !self.takeable(rules).is_empty();
        }
        let can_shift =
            || self.mover.iter().any(|from| !(self.reach(rules, from) & empty).is_empty());
        !material.is_lost()
            && !material.swapped().is_lost()
            && ((self.mover_hand > 0 && !empty.is_empty())
                || (material.may_move(rules) && can_shift()))
    }

    /// The points, empty or not, that the mover's stone on `from` could go to.
    pub(crate) fn reach(&self, rules: Rules, from: Point) -> Stones {
        if self.material().flies(rules) { Stones::ALL } else { rules.neighbours(from) }
    }

    /// The opposing stones that a mill could take. None once the opponent has lost.
    pub(crate) fn takeable(&self, rules: Rules) -> Stones {
        if self.passed().material().is_lost() {
            return Stones::NONE;
        }
        let loose = self.opponent - rules.in_mills(self.opponent);
        match rules.switches().take_from_mill {
            TakeFromMill::Always => self.opponent,
            TakeFromMill::WhenForced if loose.is_empty() => self.opponent,
            TakeFromMill::WhenForced | TakeFromMill::Never => loose,
        }
    }

    /// Completes `motion` with one or two captures in every way, or as far as there is anything
    /// to take.
    fn for_each_capture(&self, rules: Rules, motion: Move, owed: u8, visit: &mut impl FnMut(Move)) {
        let without = |point| Position { opponent: self.opponent.without(point), ..*self };
        let firsts = self.takeable(rules);
        if firsts.is_empty() && motion != Move::NOTHING {
            visit(motion);
        }
        for first in firsts.iter() {
            let Some(one) = motion.and_take(first) else { continue };
            let seconds = if owed > 1 { without(first).takeable(rules) } else { Stones::NONE };
            if seconds.is_empty() {
                visit(one);
            }
            // Two stones that can go in either order make one move, not two.
            let repeats = |second: &Point| {
                *second < first
                    && firsts.contains(*second)
                    && without(*second).takeable(rules).contains(first)
            };
            let seconds = seconds.iter().filter(|second| !repeats(second));
            seconds.filter_map(|second| one.and_take(second)).for_each(&mut *visit);
        }
    }
}
