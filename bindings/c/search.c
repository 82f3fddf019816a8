/* An alpha-beta search of the placing phase, with its own moves, that ends in the tables.
 *
 *     cc -O2 search.c -L. -lmorris -o search
 *     LD_LIBRARY_PATH=. ./search FOLDER
 *
 * It knows the standard rules, with any number of stones.
 */

#include <stdio.h>
#include <stdlib.h>

#include "morris.h"

enum { POINTS = 24, DEPTH = 6 };

static morris_tables_t *tables;

static void check(morris_status_t status) {
  if (status != MORRIS_OK) {
    fprintf(stderr, "search: %s\n", morris_last_error());
    exit(EXIT_FAILURE);
  }
}

/* Those of some stones that stand in a mill. */
static uint32_t in_mills(uint32_t stones) {
  static const uint32_t sides[4] = {0x83, 0x0E, 0x38, 0xE0};
  uint32_t found = 0;
  for (int side = 0; side < 4; side++) {
    const uint32_t spoke = 0x010101u << 2 * side;
    const uint32_t lines[4] = {sides[side], sides[side] << 8, sides[side] << 16, spoke};
    for (int line = 0; line < 4; line++) {
      if ((stones & lines[line]) == lines[line]) found |= lines[line];
    }
  }
  return found;
}

/* Every position after a placement and its capture. Returns their number. */
static int placements(morris_position_t from, morris_position_t *next) {
  const uint32_t unprotected = from.opponent & ~in_mills(from.opponent);
  const uint32_t targets = unprotected ? unprotected : from.opponent;
  int count = 0;
  for (uint32_t point = 1; point < 1u << POINTS; point <<= 1) {
    if ((from.mover | from.opponent) & point) continue;
    const uint8_t hand = (uint8_t)(from.mover_hand - 1);
    const morris_position_t placed = {from.opponent, from.mover | point, from.opponent_hand, hand, 0};
    if (!(in_mills(placed.opponent) & point) || !targets) {
      next[count++] = placed;
      continue;
    }
    for (uint32_t target = 1; target < 1u << POINTS; target <<= 1) {
      if (!(targets & target)) continue;
      next[count] = placed;
      next[count++].mover &= ~target;
    }
  }
  return count;
}

static int stones_of_mover(morris_position_t position) {
  int stones = position.mover_hand;
  for (uint32_t rest = position.mover; rest; rest &= rest - 1) stones++;
  return stones;
}

static int search(morris_position_t position, int depth, int alpha, int beta) {
  if (depth == 0 || position.mover_hand == 0 || stones_of_mover(position) < 3) {
    int8_t outcome;
    check(morris_outcome(tables, &position, &outcome));
    return outcome;
  }
  morris_position_t next[POINTS * 12];
  const int count = placements(position, next);
  for (int at = 0; at < count && alpha < beta; at++) {
    const int outcome = -search(next[at], depth - 1, -beta, -alpha);
    if (outcome > alpha) alpha = outcome;
  }
  return alpha;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: search FOLDER\n", stderr);
    return EXIT_FAILURE;
  }
  morris_rules_t rules;
  check(morris_open(argv[1], MORRIS_MAPPED, &tables));
  check(morris_rules(tables, &rules));
  const morris_position_t start = {0, 0, rules.hands[0], rules.hands[1], 0};

  /* The search must find the outcome that the library gives each first move. */
  morris_move_t moves[POINTS];
  size_t count;
  size_t agreed = 0;
  check(morris_moves(tables, &start, moves, POINTS, &count));
  for (size_t at = 0; at < count; at++) {
    const int outcome = -search(moves[at].next, DEPTH - 1, -1, 1);
    printf("point %d: %d\n", moves[at].to, outcome);
    agreed += outcome == moves[at].value.outcome;
  }
  printf("%s: the search and the tables agree on %d of %d moves\n", rules.name, (int)agreed, (int)count);
  morris_close(tables);
  return agreed == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
