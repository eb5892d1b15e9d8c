"""The card above the stage during a lesson: read, predict, try, see."""

from html import escape

import streamlit as st

from linreg_ui.lessons.guide import following
from linreg_ui.lessons.progress import Progress
from linreg_ui.panels.controls import control
from linreg_ui.panels.markup import action, defined, show
from linreg_ui.text.numbers import listed
from linreg_ui.visit import Visit

# Settings whose link key is not what the page calls them.
SPOKEN = {
    "lr": "learning rate", "rows": "number of points", "steps": "number of steps", "edits": "points",
    "batch": "rows per step", "pin": "pinned runs", "x": "features", "y": "target", "origin": "intercept",
    "slope": "true slope", "intercept": "true intercept", "scales": "features' sizes", "duplicate": "copied feature",
    "ridge": "ridge penalty", "lasso": "lasso penalty", "logx": "logarithm", "logy": "logarithm",
}  # fmt: skip


def lesson_card(visit: Visit, now: Progress) -> None:
    with st.container(key="lesson", border=True):
        show(_top(now))
        with st.container(key="lesson-body"):
            show(f'<div class="lr-lesson-text">{_introduction(now)}{_work(now)}</div>')
            if now.step.controls and not now.waiting:
                with st.container(key="lesson-controls"):
                    for name in dict.fromkeys(now.step.controls):
                        control(visit, name, "card")


def _button(now: Progress, label: str, deed: str, invites: bool = False) -> str:
    return action(label, {"lesson": deed, "at": now.page}, style="lr-action" + " lr-primary" * invites)


def _top(now: Progress) -> str:
    lesson, last = now.lesson, now.page == len(now.lesson.steps)
    heading = f" <span>{escape(now.step.heading)}</span>" * bool(now.step.heading)
    # Back and Next keep their places from step to step, so that a second tap never lands on Leave.
    buttons = []
    if now.step.task and now.done:
        buttons.append(_button(now, "Try again", "again"))
    elif not (now.done or now.waiting or now.step.button):
        buttons.append(_button(now, "Show me", "solve"))
    buttons.append(_button(now, "Leave", "leave"))
    buttons.append(_button(now, "Back", "back") if now.page > 1 else '<button class="lr-action" disabled>Back</button>')
    onwards = ("Next lesson", "following") if following(now) else ("Finish", "leave")
    buttons.append(_button(now, *(onwards if last else ("Next", "next")), now.done))
    title = f"<b>{escape(lesson.title)}: {now.page} of {len(lesson.steps)}</b>{heading}"
    return f'<div class="lr-lesson-top"><p>{title}</p><nav aria-label="Lesson">{"".join(buttons)}</nav></div>'


def _introduction(now: Progress) -> str:
    step = now.step
    text = f"<p>{defined(now.say(step.intro))}</p>" * bool(step.intro)
    formula = f'<p class="lr-formula">{escape(now.say(step.formula))}</p>' * bool(step.formula)
    meter = f'<p class="lr-meter">{escape(now.say(step.meter))}</p>' * bool(step.meter)
    if not step.intro and step.question and not now.waiting:  # the result needs something to be the answer to
        text = f"<p>{defined(_asked(now, step.question))}</p>"
    return f'<div class="lr-intro">{text}{formula}{meter}</div>' * bool(text or formula or meter)


def _asked(now: Progress, text: str) -> str:
    """In format 1, braces in a question or a choice are only braces."""
    return text if now.step.version == "1" else now.say(text)


def _work(now: Progress) -> str:
    step, choices = now.step, [_asked(now, choice) for choice in now.step.choices]
    if now.waiting:
        buttons = "".join(action(text, {"guess": place, "at": now.page}) for place, text in enumerate(choices, 1))
        return _box(
            "asking",
            f"<p><b>Predict:</b> {defined(_asked(now, step.question))}</p>"
            f'<div class="lr-choices" role="group" aria-label="Your prediction">{buttons}</div>',
        )
    mine = f"You predicted “{choices[now.guess - 1]}”." if now.guess and step.question else ""
    if now.done:
        mark = f"The answer is “{choices[step.answer - 1]}”." if step.question else ""
        if mine:
            mark = "You predicted it." if now.guess == step.answer else f"Task done. {mine} {mark}"
        text = f"<p><b>✓ {escape(mark)}</b> {defined(now.say(step.result))}</p>"
        return _box("success", text) * bool(mark or step.result)
    task = f"<p><b>Try it:</b> {defined(now.say(step.task))}</p>"
    if step.button:
        task += f'<div class="lr-choices">{_button(now, step.button, "solve", True)}</div>'
    if now.strays:
        changed = listed([SPOKEN.get(name, name) for name in now.strays])
        why = escape(f"Something changed that this task keeps fixed: the {changed}. ")
        return _box("info", f'{task}<p class="lr-why"><b>Not yet.</b> {why}{_button(now, "Put it back", "mend")}</p>')
    if now.reason:
        return _box("info", f'{task}<p class="lr-why"><b>Not yet.</b> {defined(now.reason)}</p>')
    return _box("info", task + f'<p class="lr-mine">{escape(mine)}</p>' * bool(mine))


def _box(tone: str, content: str) -> str:
    return f'<div class="lr-work lr-{tone}" role="status">{content}</div>'
