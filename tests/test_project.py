"""The docs' examples and links."""

import re

import pytest

from linreg_ui.lab.experiment import run_experiment
from linreg_ui.lessons import book
from linreg_ui.lessons.facts import facts, holds
from linreg_ui.state.settings import SPELLINGS
from tests.page.opening import visit_of
from tests.references import ROOT

PAGES = {path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


@pytest.mark.parametrize("page", sorted(page for page in PAGES if blocks(page, "python")))
def test_python_examples_hold(page):
    source = "\n".join(blocks(page, "python"))
    assert "assert " in source
    exec(source, {})


def test_every_link_in_the_lecture_plan_opens():
    queries = re.findall(r"localhost:8501/\?([^)]+)", PAGES["teaching.md"])
    assert len(queries) > 10
    assert [query for query in queries if (screen := visit_of(query).screen).notices or screen.trouble] == []


def test_the_example_lesson_works(tmp_path):
    (tmp_path / "9-noise.toml").write_text(blocks("teaching.md", "toml")[0], encoding="utf-8")
    lesson = book.load(tmp_path / "9-noise.toml")
    assert all(holds(claim, facts(run_experiment(lesson.opening(1)))) for claim in lesson.steps[0].given)
    assert all(holds(claim, facts(run_experiment(lesson.solved(1)))) for claim in lesson.steps[0].check)


def test_every_link_key_is_documented():
    assert [key for key in SPELLINGS if f"`{key}`" not in PAGES["links.md"]] == []
