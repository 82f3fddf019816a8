/* Calls the library through its header, rightly and wrongly. Usage: calls FOLDER
 * The folder has the three-stone game with its distances. */

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <string.h>

#include "morris.h"

/* Gasser's figure 9: the side to move loses in 26 plies. */
static const morris_position_t FIGURE_9 = {0x440001, 0x0B0000, 0, 0, 0};

static int fails(morris_status_t status, morris_status_t expected, const char *words) {
  return status == expected && strstr(morris_last_error(), words) != NULL;
}

static void gives_values(const morris_tables_t *tables) {
  int8_t outcomes[54];
  morris_value_t value;
  assert(morris_outcome(tables, &FIGURE_9, outcomes) == MORRIS_OK && outcomes[0] == -1);
  assert(morris_value(tables, &FIGURE_9, &value) == MORRIS_OK);
  assert(value.outcome == -1 && value.plies == 26 && value.to_capture == -1);

  morris_move_t moves[54];
  morris_position_t next[54];
  size_t count = 0;
  assert(fails(morris_moves(tables, &FIGURE_9, NULL, 0, &count), MORRIS_NO_ROOM, "54 moves"));
  assert(count == 54 && morris_moves(tables, &FIGURE_9, moves, count, &count) == MORRIS_OK);
  assert(moves[0].from == 0 && moves[0].to == 23 && moves[0].takes[0] == -1);
  assert(moves[0].value.plies == 26 && moves[53].value.plies == 2);
  assert(moves[0].next.mover == 0x0B0000 && moves[0].next.opponent == 0xC40000);
  for (size_t at = 0; at < count; at++) next[at] = moves[at].next;
  assert(morris_outcomes(tables, next, count, outcomes) == MORRIS_OK);
  for (size_t at = 0; at < count; at++) assert(outcomes[at] == 1);

  /* The next position may be one that the same call writes over. */
  assert(morris_moves(tables, &moves[0].next, moves, 54, &count) == MORRIS_OK);
  assert(moves[0].value.outcome == 1 && moves[0].value.plies == 25);
}

static void gives_rules(const morris_tables_t *tables) {
  morris_rules_t rules;
  assert(morris_rules(tables, &rules) == MORRIS_OK);
  assert(strcmp(rules.name, "Nine Men's Morris (3 stones)") == 0);
  assert(rules.hands[0] == 3 && rules.hands[1] == 3 && rules.rings == 3 && rules.fly_at == 3);
  assert(rules.double_mill_takes == 1 && rules.blocked == -1 && rules.draw_after_three == 0);
}

static void refuses_bad_positions(const morris_tables_t *tables) {
  const morris_position_t bad[] = {
      {0x07, 0x0D, 0, 0, 0}, {0x1000007, 0x70, 0, 0, 0}, {0, 0, 255, 255, 0},
      {0xFFFFFF, 0, 0, 0, 0}, {0x0F, 0xF0, 0, 0, 0},     {0, 0, 0, 0, 0},
  };
  for (size_t at = 0; at < sizeof bad / sizeof *bad; at++) {
    const morris_position_t three[3] = {FIGURE_9, bad[at], FIGURE_9};
    int8_t outcomes[3] = {7, 7, 7};
    morris_value_t value;
    size_t count;
    assert(morris_outcome(tables, &bad[at], outcomes) == MORRIS_BAD_POSITION);
    assert(morris_value(tables, &bad[at], &value) == MORRIS_BAD_POSITION);
    assert(morris_moves(tables, &bad[at], NULL, 0, &count) == MORRIS_BAD_POSITION);
    assert(fails(morris_outcomes(tables, three, 3, outcomes), MORRIS_BAD_POSITION, "position 1: "));
    assert(outcomes[0] == -1 && outcomes[1] == 7 && outcomes[2] == 7);
  }
}

static void refuses_bad_arguments(const morris_tables_t *tables, const char *folder) {
  const morris_status_t bad = MORRIS_BAD_ARGUMENT;
  morris_tables_t *other = (morris_tables_t *)tables;
  int8_t outcome;
  size_t count;
  assert(fails(morris_open(NULL, 0, &other), bad, "`path` is NULL") && other == NULL);
  assert(fails(morris_open("\xFF", 0, &other), bad, "UTF-8"));
  assert(fails(morris_open(folder, 2, &other), bad, "`flags`"));
  assert(fails(morris_open(folder, 0, NULL), bad, "`tables`"));
  assert(fails(morris_open("no such folder", MORRIS_MAPPED, &other), MORRIS_MISSING, "solve the game"));
  morris_close(other);
  assert(fails(morris_outcome(NULL, &FIGURE_9, &outcome), bad, "`tables`"));
  assert(fails(morris_outcome(tables, NULL, &outcome), bad, "`position`"));
  assert(fails(morris_outcome(tables, &FIGURE_9, NULL), bad, "`outcome`"));
  assert(fails(morris_outcomes(tables, &FIGURE_9, SIZE_MAX, &outcome), bad, "longer"));
  assert(fails(morris_outcomes(tables, NULL, 1, &outcome), bad, "`positions`"));
  assert(morris_outcomes(tables, NULL, 0, NULL) == MORRIS_OK);
  assert(fails(morris_value(tables, &FIGURE_9, NULL), bad, "`value`"));
  assert(fails(morris_moves(tables, &FIGURE_9, NULL, 1, &count), bad, "`moves`"));
  assert(fails(morris_moves(tables, &FIGURE_9, NULL, 0, NULL), bad, "`count`"));
  assert(fails(morris_rules(tables, NULL), bad, "`rules`"));
}

static void *asks_again_and_again(void *tables) {
  for (int round = 0; round < 50; round++) {
    gives_values((const morris_tables_t *)tables);
    refuses_bad_positions((const morris_tables_t *)tables);
  }
  return NULL;
}

int main(int argc, char **argv) {
  assert(argc == 2 && strcmp(morris_last_error(), "") == 0);
  for (uint32_t flags = 0; flags <= MORRIS_MAPPED; flags++) {
    morris_tables_t *tables;
    pthread_t threads[8];
    assert(morris_open(argv[1], flags, &tables) == MORRIS_OK);
    for (int at = 0; at < 8; at++) assert(!pthread_create(&threads[at], NULL, asks_again_and_again, tables));
    for (int at = 0; at < 8; at++) assert(!pthread_join(threads[at], NULL));
    gives_rules(tables);
    refuses_bad_arguments(tables, argv[1]);
    morris_close(tables);
  }
  return 0;
}
