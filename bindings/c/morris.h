/* libmorris reads solved tables of Nine Men's Morris and its relatives.
 *
 * Any number of threads may use the same tables at once, until they are closed. Every call that can
 * fail returns a status, and morris_last_error() then has the words for it. No pointer may be NULL
 * unless its call says so.
 */

#ifndef MORRIS_H
#define MORRIS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t morris_status_t;
enum {
  MORRIS_OK = 0,
  /* A pointer is NULL or misaligned, a flag is unknown, or a path is not UTF-8. */
  MORRIS_BAD_ARGUMENT = 1,
  /* The position is not one of the tables' game. */
  MORRIS_BAD_POSITION = 2,
  /* The path has no tables, or lacks the one that is needed. */
  MORRIS_MISSING = 3,
  /* A file is cut or altered, or belongs to another game. */
  MORRIS_DAMAGED = 4,
  /* A later release wrote the file. */
  MORRIS_TOO_NEW = 5,
  /* The system would not read a file. */
  MORRIS_IO = 6,
  /* The array is too short for all the moves. */
  MORRIS_NO_ROOM = 7,
  /* A fault of the library itself. */
  MORRIS_INTERNAL = 8
};

/* Maps the files into memory, which is the quickest way to read them, and lets processes share
 * that memory. A file that is cut or changed while it is mapped can end the process, or give a
 * wrong value. Without this flag, that gives MORRIS_DAMAGED. */
#define MORRIS_MAPPED 1u

typedef struct morris_tables morris_tables_t;

/* A position, as the side to move sees it. Bits 0 to 7 of a mask are the inner ring, 8 to 15 the
 * middle ring, and 16 to 23 the outer ring. Each runs clockwise from the middle of its top side. */
typedef struct {
  uint32_t mover;
  uint32_t opponent;
  uint8_t mover_hand;
  uint8_t opponent_hand;
  /* The plies since the last capture or placement. Only tables with a limit heed it. */
  uint16_t counter;
} morris_position_t;

typedef struct {
  /* 1 for a win, 0 for a draw, -1 for a loss. */
  int8_t outcome;
  /* The plies to the end of the game; -1 for a draw, or if the tables have no distances. */
  int16_t plies;
  /* The plies to the next capture; -1 for a draw, or if the tables have no limit. */
  int16_t to_capture;
} morris_value_t;

/* A whole turn. A point is the number of its bit, and -1 stands for none. */
typedef struct {
  int8_t from;
  int8_t to;
  int8_t takes[2];
  /* For the side that makes the move. Its plies count the move itself. */
  morris_value_t value;
  /* The position after it, in which the other side is the mover. */
  morris_position_t next;
} morris_move_t;

typedef struct {
  /* Every rule in words. It lasts until the tables are closed. */
  const char *name;
  /* The stones that White and Black start with. */
  uint8_t hands[2];
  /* 3, or 2 for the board without the middle ring. */
  uint8_t rings;
  /* 1 if the diagonals are lines. */
  uint8_t diagonals;
  /* 1 if a side may move a stone while it has others in hand. */
  uint8_t move_while_placing;
  /* The number of stones at which a side flies, or 0 if it never does. */
  uint8_t fly_at;
  /* 1 if it flies only once its hand is empty. */
  uint8_t fly_with_empty_hand;
  /* A stone in a mill can be taken 0 when all are in mills, 1 always, 2 never. */
  uint8_t take_from_mill;
  /* The stones that a double mill takes. */
  uint8_t double_mill_takes;
  /* The outcome for a side that cannot move, and for the side to move on a full board. */
  int8_t blocked;
  int8_t full_board;
  /* The plies without a capture or a placement that draw, or 0 for no limit. */
  uint8_t draw_after;
  /* A lower limit while either side has three stones on the board, or 0. */
  uint8_t draw_after_three;
} morris_rules_t;

/* Opens a folder or a pack. The path is UTF-8, and `flags` is 0 or MORRIS_MAPPED. After a failure,
 * `*tables` is NULL. */
morris_status_t morris_open(const char *path, uint32_t flags, morris_tables_t **tables);

/* Closes tables that no thread is using any more. NULL is allowed. */
void morris_close(morris_tables_t *tables);

/* The outcome for the side to move: 1, 0 or -1. */
morris_status_t morris_outcome(const morris_tables_t *tables, const morris_position_t *position,
                               int8_t *outcome);

/* The outcomes of `count` positions, on the caller's thread. From mapped tables, they come several
 * times as fast as one by one. After a failure, only those before the one that failed are written. */
morris_status_t morris_outcomes(const morris_tables_t *tables, const morris_position_t *positions,
                                size_t count, int8_t *outcomes);

/* The outcome with whichever distance the tables have. */
morris_status_t morris_value(const morris_tables_t *tables, const morris_position_t *position,
                             morris_value_t *value);

/* Every legal move, best first, and their number. If there are more than `room`, the call writes
 * only their number, and returns MORRIS_NO_ROOM. `moves` may be NULL if `room` is 0. */
morris_status_t morris_moves(const morris_tables_t *tables, const morris_position_t *position,
                             morris_move_t *moves, size_t room, size_t *count);

/* The rules that the tables were built for. */
morris_status_t morris_rules(const morris_tables_t *tables, morris_rules_t *rules);

/* Why this thread's last failed call failed, and what to do about it. The text is UTF-8, and lasts
 * until another call fails on this thread. */
const char *morris_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
