import json
import re
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from linreg_ui.lab.experiment import run_experiment
from linreg_ui.lab.results import closed_form_parameters, closed_form_scores, descent_parameters, intervals
from linreg_ui.lessons import book, reading
from linreg_ui.lessons import facts as fact_table
from linreg_ui.lessons.conditions import fill_in, holds
from linreg_ui.lessons.facts import facts
from linreg_ui.lessons.guide import begin, staging
from linreg_ui.lessons.progress import progress
from linreg_ui.panels.controls import CONTROLS
from linreg_ui.state import links
from linreg_ui.visit import Visit
from tests.page.opening import change, gesture, give, visit_of
from tests.references import ROOT, SHARED_DATA

LESSONS, FAULTS = book.library()
STEPS = [(name, page) for name, lesson in LESSONS.items() for page in range(1, len(lesson.steps) + 1)]
TASKS = [(name, page) for name, page in STEPS if name != "lecture" and LESSONS[name].steps[page - 1].task]
OLD = ROOT / "tests" / "samples" / "lessons-v1"
MANUAL = (ROOT / "docs" / "writing-lessons.md").read_text(encoding="utf-8")
SMALL = """v = 2
title = "Mine"
[[steps]]
settings = "noise=3"
question = "Which?"
choices = ["a", "b"]
answer = 1
task = "Do it."
check = ["noise == 0"]
solution = "noise=0"
result = "It is {best_mse}."
"""


def now(visit):
    return progress(visit.state, visit.shown)


def at_the_task(name, page, more=""):
    visit = visit_of(f"lesson={name}&page={page}&{more}")
    gesture(visit, guess=0)
    return visit


def show_me(visit):
    gesture(visit, lesson="solve")
    if now(visit).step.is_watched and visit.requested.step is None:  # the player reports the end of the run
        gesture(visit, set={"step": ["100000"]})


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    """Adds a teacher's files to the library, and returns its faults."""

    def add(**files):
        for name, text in files.items():
            (tmp_path / f"{name}.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        book.library.cache_clear()
        return book.library()[1]

    monkeypatch.setenv("LINREG_LESSONS", str(tmp_path))
    yield add
    book.library.cache_clear()


def test_every_lesson_loads_and_old_links_keep_their_steps():
    assert FAULTS == []
    assert next(iter(LESSONS)) == "errors"
    for old in map(book.load, OLD.glob("*.toml")):
        assert [step.solution_keys - {"hide"} for step in LESSONS[old.name].steps] == [
            step.solution_keys - {"hide"} for step in old.steps
        ]


@pytest.mark.parametrize("seed", ["", "seed=3", "seed=7"])
@pytest.mark.parametrize(("name", "page"), STEPS)
def test_each_step_starts_unsolved_and_every_claim_holds(name, page, seed):
    visit = visit_of(f"lesson={name}&page={page}&{seed}")
    step = now(visit).step
    assert (visit.screen.notices, visit.screen.trouble) == ((), None)
    assert [claim for claim in step.given if not holds(claim, now(visit).known)] == []
    assert "–" not in now(visit).say(" ".join([step.intro, step.meter, step.question, *step.choices, step.task]))
    assert staging(visit.state, visit.shown).waiting == bool(step.question)
    gesture(visit, guess=0)
    assert (now(visit).done, now(visit).strays, now(visit).reason) == (not step.task, {}, "")
    show_me(visit)
    assert (now(visit).unmet, now(visit).strays, now(visit).done) == (None, {}, True)
    assert "–" not in now(visit).say(step.result)


@pytest.mark.parametrize(("name", "page"), TASKS)
def test_no_other_control_does_the_task(name, page):
    visit = at_the_task(name, page)
    for values in ({"seed": 5}, {"test": 0.5}, {"noise": 5.0}, {"steps": 3000}, {"spread": 0.5}):
        change(visit, **values)
        assert not now(visit).done, values
        gesture(visit, undo=True)


@pytest.mark.parametrize(("name", "page"), TASKS)
def test_a_solved_step_stays_solved_in_a_shared_link(name, page):
    visit = at_the_task(name, page)
    show_me(visit)
    again = Visit(book.open_query(links.parse(visit.link("").removeprefix("?"))))
    gesture(again, guess=0)
    assert (now(again).strays, now(again).done) == ({}, True)


@pytest.mark.parametrize(
    ("name", "page", "values", "why"),
    [
        ("learning-rate", 1, {"lr": 0.01}, "At 0.01 the steps still run out"),
        ("learning-rate", 1, {"lr": 0.25}, "past the smooth zone"),
        ("learning-rate", 2, {"lr": 0.3}, "the error still falls"),
        ("learning-rate", 4, {"loss": "mae"}, "Choose the loss with 1/2n"),
        ("one-slope", 4, {"start": (3.0,)}, "positive, so go left"),
        ("the-map", 1, {"start": (5.0, 2.0)}, "You also went up"),
        ("fit-by-eye", 1, {"start": (5.0, 0.0)}, "Get it below"),
        ("fit-by-eye", 3, {"step": 2}, "not arrived yet"),
        ("scaling", 3, {"scaling": "raw"}, "Choose Standardised"),
        ("twins", 2, {"start": (0.0, 2.0, 2.0)}, "along the stripes"),
        ("overfitting", 3, {"ridge": 1000.0}, "too strong"),
        ("noise-and-momentum", 3, {"optimizer": "adam"}, "Choose Momentum"),
        ("own-code", 4, {"mine": "\n".join(f"step {k}: b={k * k}, m=1" for k in range(6))}, "Mend your loop"),
    ],
)
def test_a_wrong_try_is_told_why(name, page, values, why):
    visit = at_the_task(name, page)
    change(visit, **values)
    assert not now(visit).done
    assert why in now(visit).reason


def test_a_stray_change_is_named_and_can_be_put_back():
    visit = at_the_task("learning-rate", 1)
    change(visit, steps=5000, lr=0.15)
    assert (now(visit).unmet, now(visit).done, now(visit).strays) == (None, False, {"steps": 150})
    gesture(visit, lesson="mend")
    assert (visit.requested.lr, now(visit).done) == (0.15, True)
    change(visit, data="tips")
    assert list(now(visit).strays) == ["data"]
    gesture(visit, lesson="mend")
    assert (visit.requested.data, now(visit).strays) == ("line", {})


def test_the_task_still_ticks_after_a_new_sample():
    visit = at_the_task("learning-rate", 2)
    change(visit, seed=1)
    change(visit, lr=0.5)
    assert now(visit).done


@pytest.mark.parametrize("seed", range(4))
def test_show_me_moves_the_rightmost_point(seed):
    visit = at_the_task("outlier", 1, f"seed={seed}")
    x = visit.shown.data.dataset.columns["x"].values
    show_me(visit)
    (edit,) = visit.requested.edits
    assert (edit.row, edit.point[0]) == (x.argmax(), pytest.approx(x.max(), abs=0.01))


def test_the_task_waits_for_a_prediction_which_then_stands():
    visit = visit_of("lesson=scaling&page=2")
    gesture(visit, lesson="solve")
    assert visit.requested.scaling == "raw"
    gesture(visit, guess=9)
    gesture(visit, guess=1, at=1)
    assert now(visit).waiting
    for choice in (1, 2):
        gesture(visit, guess=choice)
        gesture(visit, lesson="again")
        assert now(visit).guess == 1


def test_back_restores_the_step_as_it_was_left():
    visit = at_the_task("fit-by-eye", 1)
    change(visit, start=(4.2, 1.4))
    left = visit.requested
    gesture(visit, lesson="next")
    gesture(visit, guess=2)
    show_me(visit)
    assert (visit.requested.start, visit.requested.hide) == ((4.2, 1.4), False)
    gesture(visit, lesson="back")
    assert visit.requested == left


def test_the_first_lessons_lead_into_one_another():
    visit = visit_of("lesson=errors&page=3")
    gesture(visit, lesson="following")
    assert (visit.requested.lesson, visit.requested.page) == ("one-slope", 1)
    gesture(visit, lesson="leave")
    assert now(visit) is None


@pytest.mark.parametrize("name", ["twins", "lecture"])
@pytest.mark.parametrize("keys", [{"seed": 7}, {"seed": 7, "noise": 2}])
def test_a_links_keys_go_on_top_of_every_step_even_after_a_reload(name, keys):
    visit = visit_of(f"lesson={name}&" + "&".join(f"{key}={value}" for key, value in keys.items()))
    for page in (1, 2, 3):
        assert replace(visit.requested, lesson=name) == replace(LESSONS[name].opening(page), **keys)
        visit = Visit(book.open_query(visit.query()))
        assert now(visit).strays == {}
        gesture(visit, lesson="next")


def test_a_link_that_sets_the_tasks_own_setting_has_done_the_task():
    visit = at_the_task("overfitting", 1, "degree=2")
    assert now(visit).done
    gesture(visit, lesson="again")
    assert (visit.requested.degree, now(visit).done) == (1, False)


@pytest.mark.parametrize("keys", ["data=tips", "data=tips&x=", "loss=mae", "optimizer=adam", "data=many&degree=2"])
@pytest.mark.parametrize("name", ["fit-by-eye", "learning-rate", "outlier"])
def test_keys_that_do_not_suit_a_lesson_still_let_it_be_clicked_through(name, keys):
    visit = visit_of(f"lesson={name}&projector=1&{keys}")
    for _ in range(16):
        assert isinstance(now(visit).reason + now(visit).say(now(visit).step.result), str)
        gesture(visit, advance=1)
    assert now(visit).page == len(LESSONS[name].steps)


def test_a_stored_link_opens_with_its_own_settings():
    settings = visit_of("v=1&data=line&seed=0&centre=5&test=0.2&lr=0.2&steps=300&lesson=scaling&page=2").requested
    assert (settings.lesson, settings.page, settings.test, settings.lr) == ("scaling", 2, 0.2, 0.2)


@pytest.mark.parametrize("query", ["lesson=nope", "lesson=twins&page=9", "lesson=twins%3Fnoise%3Dx"])
def test_an_unknown_lesson_gets_a_notice(query):
    assert "has no lesson" in visit_of(query).screen.notices[0]


@pytest.mark.parametrize("name", LESSONS)
def test_a_clicker_alone_shows_every_result_in_order(name):
    visit, steps, results = visit_of(f"lesson={name}&projector=1"), LESSONS[name].steps, []
    for _ in range(4 * len(steps)):
        results += [now(visit).page] * now(visit).done
        gesture(visit, advance=1)
        assert staging(visit.state, visit.shown).clicker
    assert list(dict.fromkeys(results)) == list(range(1, len(steps) + 1))
    for _ in steps:
        gesture(visit, advance=-1)
    assert (now(visit).page, now(visit).done) == (1, True)


@pytest.mark.parametrize(("check", "solution"), [("noise < 0", "noise=0"), ("step < 0", "step=100000")])
def test_a_check_that_cannot_pass_does_not_trap_the_clicker(teacher, check, solution):
    text = SMALL.replace("noise == 0", check).replace("noise=0", solution)
    assert teacher(mine=text + '[[steps]]\nintro = "On."') == []
    visit = visit_of("lesson=mine&projector=1")
    for _ in range(3):
        gesture(visit, advance=1)
    assert now(visit).page == 2


@pytest.mark.parametrize("path", sorted(OLD.glob("*.toml")), ids=lambda path: path.stem)
def test_files_in_format_1_keep_their_outcomes(path):
    """outcomes.json has a digit per condition, before and after the solution, from the release that shipped them."""
    lesson, recorded = book.load(path), json.loads((OLD / "outcomes.json").read_text(encoding="utf-8"))
    for page, step in enumerate(lesson.steps, 1):
        for seed, outcomes in recorded[f"{lesson.name}:{page}"].items():
            for settings, digits in zip((lesson.opening(page), lesson.solved(page)), outcomes, strict=True):
                known = facts(run_experiment(settings if seed == "own" else replace(settings, seed=int(seed))), "1")
                assert "".join(str(int(holds(claim, known))) for claim in (*step.given, *step.check)) == digits


def test_a_file_in_format_1_runs_on_the_page(teacher):
    text = (OLD / "1-fit-by-eye.toml").read_text(encoding="utf-8")
    assert teacher(old=text, plain=SMALL.replace("v = 2", 'author = "me"').replace("noise=0", "data=tips")) == []
    visit = visit_of("lesson=old")
    for page in (1, 2, 3):
        gesture(visit, guess=1)
        assert (now(visit).page, now(visit).done) == (page, False)
        show_me(visit)
        assert now(visit).done
        gesture(visit, lesson="next")
    visit = at_the_task("plain", 1)
    assert visit.shown.settings.test == 0.2
    show_me(visit)
    assert (visit.shown.settings.data, visit.shown.settings.test) == ("tips", 0.2)
    assert now(visit).reason == "“noise” must be equal to 0, and it is 1."


def test_files_sort_by_their_numbers(teacher):
    teacher(**{"10-ten": SMALL, "9-nine": SMALL, "last": SMALL})
    assert list(book.library()[0])[-3:] == ["nine", "ten", "last"]


@pytest.mark.parametrize(
    ("right", "slip", "message"),
    [
        ("question", "qestion", "in step 1, “qestion” is not a key of a step. Did you mean “question”?"),
        ("{best_mse}", "{best_mes}", "“best_mes” is not a fact. Did you mean “best_mse”?"),
        ("noise == 0", "noise==0", "with spaces between"),
        ("noise == 0", "lr > limt", "Did you mean “limit”?"),
        ("noise == 0", "status == convergd", "Did you mean “converged”?"),
        ('["noise == 0"]', '"noise == 0"', "“check” must be a list"),
        ("answer = 1", "answer = 0", "“answer” must count the 2 choices from 1"),
        ("answer = 1", 'answer = "a"', "the number of the right choice"),
        ("answer = 1", "", "“answer” is missing"),
        ("noise=3", "nois=3", "Did you mean “noise”?"),
        ("noise=0", "noise=-1", "noise=-1 must be a number from 0"),
        ("noise=3", "data=file", "carries no file"),
        ('"Do it."', '"Do it.', "line 8 is not valid TOML"),
        ('"Do it."', "3", "“task” must be text"),
        ('title = "Mine"', "", "title ="),
        ("[[steps]]", "[steps]", "[[steps]]"),
        ("v = 2", "v = 3", "“v” must be 1 or 2"),
        ("answer = 1", 'answer = 1\npanels = ["maps"]', "Did you mean “map”?"),
        ("answer = 1", 'answer = 1\ncontrols = ["lr"]', "not a setting with a control"),
        ("answer = 1", 'borrow = "scaling:9"', "has no step 9"),
        ('settings = "noise=3"', 'borrow = "fit-by-eye:2"', "borrow that one first"),
    ],
)
def test_a_slip_in_a_file_is_named(teacher, right, slip, message):
    (fault,) = teacher(mine=SMALL.replace(right, slip))
    assert fault.startswith("The lesson file mine.toml was left out: ")
    assert message in fault


def test_a_file_in_another_encoding_is_named(teacher):
    assert "UTF-8" in teacher(mine=SMALL.encode("utf-16"))[0]


def card_of(visit):
    def page(visit):
        from linreg_ui.lessons.progress import progress
        from linreg_ui.panels.header import _lesson_menu
        from linreg_ui.panels.lesson import lesson_card

        lesson_card(visit, progress(visit.state, visit.shown))
        _lesson_menu(visit)

    app = AppTest.from_function(page, args=(visit,), default_timeout=60).run()
    assert not app.exception
    return "".join(element.proto.body for element in app.get("html")), [button.label for button in app.button]


def test_a_teachers_numbers_stars_and_tags_stay_text(teacher):
    text = SMALL.replace('["a", "b"]', '[0, 1.5, "2*x*y", "<i>"]').replace('"Mine"', '"2*x*y <b>"')
    assert teacher(noise=text + 'controls = ["noise"]') == []
    visit = visit_of("lesson=noise")
    card, menu = card_of(visit)
    assert re.findall(r"guess[^>]*>([^<]*)<", card) == ["0", "1.5", "2*x*y", "&lt;i&gt;"]
    assert "2*x*y &lt;b&gt;: 1 of 1" in card
    assert re.fullmatch(r"` \d+\. 2\*x\*y <b> `", menu[-1])
    assert "Do it." not in card
    gesture(visit, guess=2)
    assert "Do it." in card_of(visit)[0]
    show_me(visit)
    assert "You predicted “1.5”. The answer is “0”." in card_of(visit)[0]


def test_loading_runs_nothing_and_facts_are_lazy(monkeypatch):
    asked = []
    for name in fact_table.RESULTS:
        monkeypatch.setitem(fact_table.RESULTS, name, lambda _, name=name: asked.append(name) or 1)
    assert book.library.__wrapped__()[1] == []
    assert fill_in("{2 * limit}", facts(visit_of().shown)) == "2"
    assert asked == ["limit"]


@pytest.mark.parametrize("query", ["data=tips&x=", "origin=1", "loss=mae", "data=many&lasso=1&batch=5", "lr=9"])
def test_every_fact_has_a_value_or_none_on_any_model(query):
    known = facts(visit_of(query).shown)
    assert {type(known[name]) for name in fact_table.RESULTS} == {str, float}


def test_the_manual_is_complete_and_its_example_loads(teacher):
    names = {*reading.KEYS, *(re.sub("_(slope|intercept)$", "", name) for name in fact_table.RESULTS)}
    assert [name for name in names if f"`{name}`" not in MANUAL] == []
    assert set(reading.CONTROLS) <= set(CONTROLS)
    assert teacher(tuesday=re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]) == []
    assert now(visit_of("lesson=tuesday")).step.check == LESSONS["learning-rate"].steps[1].check


def exercise(title):
    page = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
    visit = visit_of(re.search(rf"\[{re.escape(title)}\]\(\S+?\?(\S+)\)", page)[1])
    if visit.screen.needs_file:
        if not (path := SHARED_DATA / "tables" / visit.requested.file).exists():
            pytest.skip("The course's own file is not shipped with the project.")
        give(visit, path.read_bytes(), path.name)
    assert (visit.screen.notices, visit.screen.trouble) == ((), None)
    return visit.shown


@pytest.mark.parametrize(
    ("title", "optimum", "within"),
    [
        ("Andrew Ng's first exercise", [-3.89578, 1.19303], 5e-6),
        ("One parameter", [0.143732], 5e-7),
        ("One parameter, absolute error", [0.149589], 5e-7),
        ("The constant model", [2.99828], 5e-6),
        ("The constant model, absolute error", [2.9], 5e-7),
        ("ISLR's advertising", [2.9389, 0.0458, 0.1885, -0.0010], 5e-5),
        ("Advertising with an interaction", [6.75022, 0.01910, 0.02886, 0.00109], 5e-6),
    ],
)
def test_each_exercise_has_its_courses_optimum(title, optimum, within):
    assert closed_form_parameters(exercise(title)) == pytest.approx(optimum, abs=within)


def test_the_two_houses_end_where_the_course_does():
    assert descent_parameters(exercise("Two houses")) == pytest.approx([100.0116, 199.9929], abs=5e-5)


def test_ngs_exercise_ends_where_the_course_does():
    shown = exercise("Andrew Ng's first exercise")
    assert descent_parameters(shown) == pytest.approx([-3.63029, 1.16636], abs=5e-6)
    assert facts(shown)["start_mse"] / 2 == pytest.approx(32.0727, abs=5e-5)
    assert facts(shown)["limit"] == pytest.approx(0.024324, abs=5e-7)


def test_advertising_has_the_books_statistics():
    found = intervals(exercise("ISLR's advertising"))
    assert found.t == pytest.approx([9.42, 32.81, 21.89, -0.18], abs=5e-3)
    assert found.p[3] == pytest.approx(0.8599, abs=5e-5)
    scores = closed_form_scores(exercise("Advertising with an interaction"))
    assert scores["training"].r_squared == pytest.approx(0.96779, abs=5e-6)


def test_leaving_a_lesson_brings_back_the_visitors_own_view():
    visit = visit_of("lr=0.05&tab=results")
    before = visit.requested
    visit.dispatch(begin("errors", visit.state))
    assert visit.screen.shown.settings.residuals != before.residuals
    assert gesture(visit, lesson="leave").shown.requested == before


def test_the_homework_step_does_not_pass_a_summed_gradient():
    rows = [(0, 0), (1.5, 3.4), (0.51, 1.14), (1.173, 2.638), (0.7383, 1.641), (1.0322, 2.3006)]
    visit = visit_of(
        "lesson=own-code&page=4", mine="\n".join(f"step {k}: b={b}, m={m}" for k, (b, m) in enumerate(rows))
    )
    assert (visit.shown.check.cause, progress(visit.state, visit.shown).done) == ("sum", False)
    change(visit, mylr=None)
    assert "Type 0.05" in progress(visit.state, visit.shown).reason
