import pytest

from linreg_ui.lab.experiment import run_experiment
from linreg_ui.lessons import book
from linreg_ui.lessons.facts import facts, fill_in, holds
from tests.page.opening import visit_of

LESSONS, FAULTS = book.library()
STEPS = [(name, page) for name, lesson in LESSONS.items() for page in range(1, len(lesson.steps) + 1)]


def test_every_lesson_loads():
    assert FAULTS == []
    assert len(LESSONS) >= 8


@pytest.mark.parametrize(("name", "page"), STEPS)
def test_each_step_starts_unsolved_and_every_claim_holds(name, page):
    step, visit = LESSONS[name].steps[page - 1], visit_of(f"lesson={name}&page={page}")
    before, after = facts(visit.shown), facts(run_experiment(LESSONS[name].solved(page)))
    assert (visit.notices, visit.trouble) == ([], None)
    assert [claim for claim in step.given if not holds(claim, before)] == []
    assert not all(holds(claim, before) for claim in step.check)
    assert [claim for claim in step.check if not holds(claim, after)] == []
    assert "–" not in fill_in(step.result, after)


def test_a_teacher_adds_a_lesson_with_a_file_and_is_told_of_a_slip(tmp_path, monkeypatch):
    text = (book.TEXTS / "4-scaling.toml").read_text(encoding="utf-8")
    (tmp_path / "9-mine.toml").write_text(text, encoding="utf-8")
    (tmp_path / "slip.toml").write_text(text.replace("{limit}", "{limt}"), encoding="utf-8")
    monkeypatch.setenv("LINREG_LESSONS", str(tmp_path))
    lessons, faults = book.library.__wrapped__()
    assert list(lessons)[-1] == "mine"
    assert "slip.toml" in faults[0]
    assert "limt" in faults[0]


def test_an_unknown_lesson_gets_a_notice():
    assert "no lesson “nope”" in visit_of("lesson=nope").notices[0]
