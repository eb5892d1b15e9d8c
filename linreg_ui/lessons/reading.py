"""Read a lesson file. Any slip is named here, in a teacher's words, and does not show first in front of a class."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from linreg_ui.lessons.conditions import CONDITION, PLACEHOLDER, is_number
from linreg_ui.lessons.facts import NAMES
from linreg_ui.lessons.steps import Lesson, Step
from linreg_ui.player.payload import PANELS
from linreg_ui.state import links
from linreg_ui.state.settings import SPELLINGS, Settings

MOST_STEPS = int(SPELLINGS["page"].bounds[1])
TEXTS = (
    "heading",
    "settings",
    "intro",
    "formula",
    "meter",
    "question",
    "task",
    "button",
    "solution",
    "result",
    "borrow",
)
LISTS = ("panels", "given", "choices", "controls", "allow", "check")
KEYS = (*TEXTS, *LISTS, "answer", "on_the_data")
NEEDS = {"question": ("choices", "answer"), "choices": ("question",), "task": ("check", "solution", "result")}
WORDS = {"status": ("converged", "unfinished", "hovering", "diverged")}
# Facts that are text, and so are compared with a word.
TEXT_FACTS = {"status", "cause", "closed", "descent", "true", "first", "next"} | {
    name for name, spelling in SPELLINGS.items() if spelling.options or spelling.expects.startswith("text")
}
# The settings that have a control for the card.
CONTROLS = (
    "data", "rows", "noise", "features", "correlation", "scales", "duplicate", "slope", "intercept", "centre", "spread",
    "outliers", "curve", "uneven", "seed", "scaling", "degree", "ridge", "test", "logx", "logy", "origin",
    "optimizer", "momentum", "batch", "decay", "steps", "loss", "lasso", "delta", "interactions", "samples",
)  # fmt: skip


def load(path: Path, earlier: Mapping[str, Lesson] | None = None) -> Lesson:
    """The file's name, less any leading number, is the lesson's name in links. It may borrow from `earlier`."""
    content = _content(path)
    version, tables = str(content.get("v", 1)), content.get("steps")
    if version not in ("1", links.VERSION):
        raise ValueError(f"“v” must be 1 or {links.VERSION}")
    if "title" not in content:
        raise ValueError('it needs a first line such as title = "My lesson"')
    if not (isinstance(tables, list) and tables and all(isinstance(table, dict) for table in tables)):
        raise ValueError("it needs at least one step, under a line [[steps]]")
    if len(tables) > MOST_STEPS:
        raise ValueError(f"it has {len(tables)} steps, and the limit is {MOST_STEPS}")
    for key in content if version != "1" else ():
        _require(key, ("v", "title", "group", "steps"), "a key above the first step")
    steps: list[Step] = []
    for page, table in enumerate(tables, 1):
        try:
            steps.append(_step(table, version, earlier or {}, tables[page - 2] if page > 1 else {}))
        except ValueError as error:
            raise ValueError(f"in step {page}, {error}") from None
    return Lesson(re.sub(r"^\d+-", "", path.stem), str(content["title"]), tuple(steps), str(content.get("group", "")))


def _content(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("it must be saved as UTF-8") from None
    except OSError:
        raise ValueError("it could not be opened") from None
    except tomllib.TOMLDecodeError as error:
        place = found[0] if (found := re.search(r"line \d+", str(error))) else "its end"
        raise ValueError(
            f"{place} is not valid TOML. Look there for a missing quote, comma or bracket, or a repeated key"
        ) from None


def _require(name: str, known: Collection[str], kind: str) -> None:
    if name not in known:
        close = get_close_matches(name, known, 1)
        hint = f". Did you mean “{close[0]}”?" if close else f". Use one of: {', '.join(known)}" * (len(known) < 20)
        raise ValueError(f"“{name[:60]}” is not {kind}{hint}")


def _typed(key: str, value: Any) -> Any:
    _require(key, KEYS, "a key of a step")
    if key in LISTS:
        if not isinstance(value, list) or any(isinstance(item, list | dict) for item in value):
            raise ValueError(f'“{key}” must be a list, such as ["one", "two"]')
        return tuple(str(item).lower() if isinstance(item, bool) else str(item) for item in value)
    if key in TEXTS and not isinstance(value, str):
        raise ValueError(f"“{key}” must be text in quotes")
    if key == "answer" and not isinstance(value, int):
        raise ValueError("“answer” must be the number of the right choice, without quotes")
    return value


def _step(table: dict[str, Any], version: str, earlier: Mapping[str, Lesson], before: dict[str, Any]) -> Step:
    values = {key: _typed(key, value) for key, value in table.items()}
    if "check" in values:
        parts = [entry.partition(": ") for entry in values["check"]]
        values["check"] = tuple(condition for condition, _, _ in parts)
        values["reasons"] = {condition: reason for condition, _, reason in parts if reason}
    if "borrow" in values:
        step = replace(_borrowed(values.pop("borrow"), earlier, before.get("borrow"), "settings" in values), **values)
    else:
        for key, others in NEEDS.items():
            if values.get(key) and (missing := [other for other in others if other not in values]):
                raise ValueError(f"“{missing[0]}” is missing, which a step with “{key}” needs")
        step = Step(version, **values)
    _verify(step)
    return step


def _borrowed(source: str, earlier: Mapping[str, Lesson], before: str | None, has_settings: bool) -> Step:
    name, _, page = source.rpartition(":")
    if not name or not page.isdecimal():
        raise ValueError('“borrow” must be a lesson and a step, such as "scaling:2"')
    _require(name, earlier, "a lesson earlier in the menu")
    if not 1 <= int(page) <= len(earlier[name].steps):
        raise ValueError(f"the lesson “{name}” has no step {page}")
    if earlier[name].goes_on(int(page)) and not has_settings and before != f"{name}:{int(page) - 1}":
        raise ValueError(f"“{source}” goes on from the step before it, so borrow that one first")
    step = earlier[name].steps[int(page) - 1]
    return replace(step, settings="") if int(page) == 1 and step.settings is None else step


def _verify(step: Step) -> None:
    if not (step.intro or step.question or step.task):
        raise ValueError("there is nothing to show. Give it an “intro”, a “question” or a “task”")
    if step.question and not 1 <= step.answer <= len(step.choices):
        raise ValueError(f"“answer” must count the {len(step.choices)} choices from 1")
    for names, known, kind in (
        (step.panels, PANELS, "a panel"),
        (step.controls, CONTROLS, "a setting with a control"),
        (step.allow, SPELLINGS, "a setting"),
    ):
        for name in names:
            _require(name, known, kind)
    texts = [step.intro, step.formula, step.meter, step.task, step.solution, step.result, *step.reasons.values()]
    for text in texts + [step.question, *step.choices] * (step.version != "1"):
        for _, name in PLACEHOLDER.findall(text):
            _require_fact(name)
    for condition in (*step.given, *step.check):
        _verify_condition(condition, step.version)
    _verify_query(step.settings or "")
    _verify_query(PLACEHOLDER.sub("1", step.solution))


def _require_fact(name: str) -> None:
    _require(name.removeprefix("was_"), NAMES, "a fact")


def _verify_condition(condition: str, version: str) -> None:
    if not (parts := CONDITION.fullmatch(condition)) or not is_number(parts[3] or "1"):
        raise ValueError(f"“{condition}” must be a fact, a comparison and a value with spaces between, as in “lr > 1”")
    name, other = parts[1].removeprefix("was_"), parts[4]
    _require_fact(name)
    if name not in TEXT_FACTS:
        if not is_number(other):
            _require_fact(other)
    elif version != "1" and (words := SPELLINGS[name].options if name in SPELLINGS else WORDS.get(name)):
        _require(other, words, f"a value of “{name}”")


def _verify_query(query: str) -> None:
    for name, texts in links.parse(query).items():
        if links.read_values({name: texts})[1]:
            _require(name, SPELLINGS, "a setting")
            raise ValueError(f"{name}={texts[-1][:40]} must be {SPELLINGS[name].expects}")
    if links.read_values(links.parse(query))[0].get("data", Settings.data) == "file":
        raise ValueError("data=file cannot be used, because a lesson carries no file")
