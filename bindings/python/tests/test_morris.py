import multiprocessing
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import morris
import numpy as np
import pandas as pd
import pytest

PACKAGE = Path(__file__).parents[1]
FIGURE_9 = "@*******/********/OO@O**@* b"
CODES = {"win": 1, "draw": 0, "loss": -1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("four")
    morris.solve(path, stones=4, distance=True)
    return path


@pytest.fixture
def tables(folder):
    with morris.open(folder) as opened:
        yield opened


def test_the_example_of_the_docs_runs(tmp_path):
    docs = (PACKAGE / "../../docs/library.md").read_text()
    code = re.search(r"```python\n(.*?)```", docs, re.S).group(1)
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.splitlines()[:2] == ["loss in 26 plies", "d5-a7 loss in 26 plies"]


def test_the_scoring_example_counts_critical_positions(folder):
    script = PACKAGE / "examples/score.py"
    printed = subprocess.check_output([sys.executable, script, folder], text=True)
    right, critical = map(int, re.findall(r"\d+", printed))
    assert 0 < right < critical < 5_000


def test_positions_moves_and_games(tables):
    position = morris.Position(FIGURE_9)
    assert (tables.value(position).outcome, tables.value(position).plies) == ("loss", 26)
    assert list(tables.moves(position))[0] == morris.Move("d5-a7") == tables.best_line(position)[0]
    assert set(tables.moves(position)) == set(position.moves())
    assert position.play("d5-a7").stones("black") == ["g4", "a4", "a7"]
    assert position._repr_svg_().startswith("<svg")
    limited = morris.Position(rules=morris.Rules(stones=(4, 3), draw_after=9))
    assert pickle.loads(pickle.dumps([limited, position.moves()])) == [limited, position.moves()]

    game = morris.Game(tables.position(FIGURE_9))
    for move in tables.best_line(position):
        game.push(move)
    assert game.ending == "White wins" and game.pop().takes and game.ending is None
    assert morris.read_games(game.pgn(), tables.rules)[0].moves == game.moves
    with pytest.raises(ValueError, match="d7 is occupied"):
        position.play("d5-d7")
    with pytest.raises(ValueError, match="tables.position"):
        tables.value(morris.Position(FIGURE_9, morris.Rules(flying=False)))


def test_analysis_and_reports_are_rows_for_pandas(tables):
    moves = pd.DataFrame(tables.analyze(f'[FEN "{FIGURE_9}"] 1... d5-a7 2. d7-a1'))
    assert list(moves.mistake.fillna("")) == ["", "gave-up-win"]
    report = pd.DataFrame(tables.report()).set_index(["mover", "opponent"])
    assert list(report.loc[(3, 3), ["wins", "draws", "longest_win"]]) == [140_621, 269, 25]
    with pytest.raises(ValueError, match="line 2: move 1: Black's move is missing"):
        tables.analyze("1. d6\n2. f4")


def test_arrays_agree_with_single_values(tables, tmp_path):
    sample = tables.sample(20_000, seed=3, best_moves=True)
    np.savez(tmp_path / "sample.npz", **sample)
    for positions in (sample, np.load(tmp_path / "sample.npz"), pd.DataFrame(sample)):
        outcomes = tables.outcomes(positions)
        assert outcomes.dtype == np.int8 and (outcomes == sample["outcome"]).all()
    for row in range(300):
        value = tables.value(morris.Position.from_row(sample, row, tables.rules))
        assert CODES[value.outcome] == outcomes[row]
    draws = tables.find(table="3-3", outcome="draw")
    assert len(draws["mover"]) == 269 == tables.count(table="3-3", outcome="draw")
    assert draws["mover"].dtype == np.uint32 and len(tables.find(0)["plies"]) == 0
    assert len(tables.outcomes({name: [] for name in sample})) == 0


def test_a_counter_among_the_arrays_is_heeded(tmp_path):
    tables = morris.solve(tmp_path, stones=3, draw_after=12)
    wins = tables.find(50, outcome="win", plies=(5, 9))
    assert (tables.outcomes({**wins, "counter": 12 - wins["to_capture"]}) == 1).all()
    assert (tables.outcomes({**wins, "counter": 13 - wins["to_capture"]}) == 0).all()


def test_a_win_whose_counter_has_run_out_is_a_draw(tmp_path):
    tables = morris.solve(tmp_path, stones=3, draw_after=12)
    fen = "@@******/*****@**/OO*O**** w m s 3 0 3 0 0 0 {} 1"
    assert tables.value(fen.format(11)).outcome == "win"
    assert tables.value(fen.format(12)).outcome == "draw"
    assert tables.value(tables.position(fen.format(12))).outcome == "draw"


def test_a_win_that_is_repeated_away_is_a_mistake(tables):
    rows = tables.analyze("********/**@*****/OO@O**@* w\n" + "g1-c3 f4-d5 c3-g1 d5-f4 " * 2)
    assert rows[6]["mistake"] == "gave-up-win" and rows[7]["outcome"] == "draw"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_a_solve_checks_for_room_first(tmp_path):
    limit = "resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))"
    code = f"import morris, resource; {limit}; morris.solve('t', distance=True)"
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert "not enough memory" in run.stderr and not list(tmp_path.glob("t/*.wdl"))


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"mover": [[7]]}, ValueError, "one dimension"),
        ({"mover": 7}, ValueError, "one dimension"),
        ({"mover": [7, 7]}, ValueError, "different lengths"),
        ({"mover": [7.0]}, TypeError, "integers"),
        ({"mover": ["7"]}, TypeError, "integers"),
        ({"mover": [-1]}, ValueError, "from 0 to"),
        ({"mover": np.array([2**63 + 7], np.uint64)}, ValueError, "from 0 to"),
        ({"mover": [1 << 24]}, ValueError, "from 0 to"),
        ({"mover": [14]}, ValueError, "two stones on one point"),
        ({"mover_hand": [259]}, ValueError, "from 0 to 12"),
        ({"mover_hand": [5]}, ValueError, "has no position"),
    ],
)
def test_bad_arrays_are_exceptions(tables, change, error, message):
    sound = {"mover": [7], "opponent": [56], "mover_hand": [0], "opponent_hand": [0]}
    with pytest.raises(error, match=message):
        tables.outcomes({**sound, **change})


def test_bad_requests_and_closed_or_damaged_tables_are_exceptions(folder, tmp_path):
    tables = morris.open(shutil.copytree(folder, tmp_path / "copy"))
    sample = tables.sample(10, table="3-3")
    for call, error in [
        (lambda: tables.outcomes({}), KeyError),
        (lambda: tables.outcomes(None), TypeError),
        (lambda: tables.value(7), TypeError),
        (lambda: tables.sample(10**12), ValueError),
        (lambda: tables.find(zugswang=True), TypeError),
        (lambda: tables.count(table="9-9"), ValueError),
        (lambda: morris.solve(tmp_path / "new", stone=4), TypeError),
        (lambda: morris.solve(folder, stones=5), ValueError),
        (lambda: morris.open(tmp_path / "nowhere"), morris.TableError),
    ]:
        with pytest.raises(error):
            call()
    tables.outcomes(sample)
    (tmp_path / "copy/3-3.wdl").write_bytes(b"")
    with pytest.raises(morris.TableError, match="3-3.wdl is cut short"):
        tables.outcomes(sample)
    tables.close()
    with pytest.raises(ValueError, match="closed"):
        tables.value(FIGURE_9)


def test_ctrl_c_stops_a_solve_and_loses_no_finished_table(tmp_path):
    def interrupt(table, share):
        if table == "5-5":
            os.kill(os.getpid(), signal.SIGINT)

    # A process that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        morris.solve(tmp_path, progress=interrupt)
    kept = {path.stem for path in tmp_path.glob("*.wdl")}
    assert {"3-3", "5-4"} <= kept and "9-9" not in kept
    again = []
    tables = morris.solve(tmp_path, up_to="5-5", progress=lambda table, _: again.append(table))
    assert set(again) <= {"5-5"} and tables.value(FIGURE_9).outcome == "loss"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_can_ask(tables):
    sample = tables.sample(100)
    if (child := os.fork()) == 0:
        signal.alarm(30)
        os._exit(int((tables.outcomes(sample) != sample["outcome"]).any()))
    assert os.waitpid(child, 0)[1] == 0


def test_a_pack_opens_as_its_folder_does():
    data = PACKAGE.parents[1] / "crates/db/tests/data"
    pack, folder = morris.open(data / "format-3/three.pack"), morris.open(data / "format-2")
    sample = folder.sample(500, seed=1)
    assert (pack.outcomes(sample) == sample["outcome"]).all()
    assert pack.moves(pack.position(FIGURE_9)) == folder.moves(folder.position(FIGURE_9))


def test_every_switch_is_a_keyword_and_two_rings_are_solved(tmp_path):
    rules = morris.Rules(
        variant="five", fly_at=4, move_while_placing=True, fly_with_empty_hand=True, blocked="draws"
    )
    assert pickle.loads(pickle.dumps(rules)) == rules and rules.variant == "five"
    assert morris.Rules(rings=2, stones=6, flying=False) == morris.Rules(variant="six")
    assert morris.Rules(stones=12, diagonals=True, full_board="loses") == morris.Rules(
        variant="twelve"
    )
    with pytest.raises(ValueError, match="three rings"):
        morris.Rules(variant="six", diagonals=True)
    morris.solve(tmp_path, variant="five")
    tables = morris.open(tmp_path)
    assert len(tables.moves(morris.Position(rules=tables.rules))) == 16


def test_tables_keep_working_when_the_working_folder_changes(folder, monkeypatch, tmp_path):
    monkeypatch.chdir(folder.parent)
    with morris.open(folder.name) as tables:
        monkeypatch.chdir(tmp_path)
        assert tables.value(FIGURE_9).plies == 26
        assert pickle.loads(pickle.dumps(tables)).value(FIGURE_9).plies == 26


def test_mapped_tables_give_the_same_outcomes_and_stay_mapped_when_pickled(folder, tables):
    sample = tables.sample(20_000)
    mapped = morris.open(folder, mapped=True)
    assert (mapped.outcomes(sample) == sample["outcome"]).all()
    assert mapped.value(FIGURE_9).plies == 26
    assert pickle.loads(pickle.dumps(mapped)).__getnewargs__()[1] is True


def test_values_games_and_tables_go_to_other_processes(tables):
    text = '[White "Anna"]\n1. a7 {a comment} d6 (1... d5) 2. d7 b4 3. g7'
    (game,) = morris.read_games(text, tables.rules)
    copy = pickle.loads(pickle.dumps(game))
    assert (copy.pgn(), copy.tags, copy.position) == (game.pgn(), game.tags, game.position)
    assert pickle.loads(pickle.dumps(morris.Game())).moves == []
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        values = pool.starmap(morris.Tables.value, [(tables, FIGURE_9), (tables, game)])
    assert set(values) == {morris.Value("loss", 26), tables.value(game)}
    with pytest.raises(ValueError, match="no win has such plies"):
        morris.Value("win", 26)


def test_a_game_is_answered_with_its_repetitions(tables, tmp_path):
    game = morris.Game(tables.position("********/**@*****/OO@O**@* w"))
    for move in "g1-c3 f4-d5 c3-g1 d5-f4 g1-c3 f4-d5 c3-g1".split():
        game.push(move)
    assert tables.value(game.position).outcome == "loss"
    assert tables.value(game) == tables.moves(game)[morris.Move("d5-f4")] == morris.Value("draw")
    # Without distances, nothing shows that this long win avoids the repetition.
    game = morris.Game(tables.position(FIGURE_9))
    for move in ["d5-a7", "g1-c3", "a7-d5", "c3-g1"]:
        game.push(move)
    assert tables.value(game).proved
    assert not morris.solve(tmp_path, stones=4).value(game).proved


def test_a_count_that_lacks_tables_is_an_error(tmp_path):
    part = morris.solve(tmp_path, stones=4, up_to="3-3")
    with pytest.raises(morris.TableError, match="missing"):
        part.count()


def test_samples_have_every_move_and_splits_that_do_not_leak(tables):
    train = tables.sample(3000, split="train", from_games=True, all_moves=True)
    test = tables.sample(3000, split="test", from_games=True, seed=1)
    assert train["class"].dtype == np.uint64 and not set(train["class"]) & set(test["class"])
    for row in range(50):
        moves = tables.moves(morris.Position.from_row(train, row, tables.rules))
        own = slice(*train["move_start"][row : row + 2])
        assert list(train["move_outcome"][own]) == [CODES[v.outcome] for v in moves.values()]
    labelled = tables.label(train)
    assert labelled.keys() == train.keys()
    assert all((labelled[name] == train[name]).all() for name in train)


def test_terms_filter_and_group(tables):
    rows = pd.DataFrame(tables.breakdown("mills", table="4-4"))
    with_mill = rows[rows.mills == 1][["wins", "draws", "losses"]].sum().sum()
    assert with_mill == tables.count(table="4-4", where=["mills>=1", "mills<2"]) > 0
    assert 0 < tables.count(table="4-4", pattern="mover a7 d7 g7") < with_mill
    assert [row["moves"] for row in tables.openings(1)] == ["a1", "a4", "b2", "b4"]
    with pytest.raises(ValueError, match="those are table, plies"):
        tables.breakdown("mils")
