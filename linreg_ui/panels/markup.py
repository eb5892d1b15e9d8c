"""HTML and Markdown in which every piece of text stays text."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape

import streamlit as st

from linreg_ui.text.glossary import with_definitions


class Html(str):
    """Markup that was built here, which a table's cell may hold as it is."""


def defined(text: str) -> str:
    """Escaped, with a tap-to-define on each glossary word."""
    return "".join(
        f'<button class="lp-term" data-define="{escape(meaning)}">{escape(piece)}</button>'
        if meaning
        else escape(piece)
        for piece, meaning in with_definitions(text)
    )


def action(label: str, gesture: Mapping[str, object], name: str = "", style: str = "lr-action") -> Html:
    """A button that the player reports as a gesture. It is far lighter than a Streamlit widget."""
    named = f' aria-label="{escape(name)}"' * bool(name)
    return Html(f'<button class="{style}" data-gesture="{escape(json.dumps(gesture))}"{named}>{escape(label)}</button>')


def switch(title: str, name: str, labels: Mapping[str, str], chosen: str) -> str:
    """A row of buttons, of which the one for the setting's present value is pressed."""
    buttons = "".join(
        action(label, {"set": {name: [value]}}).replace(
            "<button", f'<button aria-pressed="{str(value == chosen).lower()}"'
        )
        for value, label in labels.items()
    )
    return f'<div class="lr-switch" role="group" aria-label="{escape(title)}">{buttons}</div>'


def copyable(text: str, what: str) -> str:
    """Streamlit's own copy button does nothing on plain http, which is how a classroom reaches the page."""
    button = f'<button class="lr-action" data-copy aria-label="Copy {escape(what)}">Copy</button>'
    return f'<div class="lr-copy"><code tabindex="0">{escape(text)}</code>{button}</div>'


def literal(text: str) -> str:
    """For a widget's label, which is always Markdown: a code span, in which nothing is interpreted."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def paragraph(text: str, style: str = "note") -> str:
    return f'<p class="lr-{style}">{defined(text)}</p>' if text else ""


def bullets(items: Iterable[str]) -> str:
    return f'<ul class="lr-list">{"".join(f"<li>{escape(item)}</li>" for item in items)}</ul>'


def notice(text: str, tone: str = "warning") -> str:
    role = "alert" if tone != "info" else "status"
    return f'<p class="lr-notice lr-{tone}" role="{role}">{escape(text)}</p>'


def _cell(text: str) -> str:
    return text if isinstance(text, Html) else escape(text)


def table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first cell of each row is its heading."""
    top = "".join(f'<th scope="col">{_cell(cell)}</th>' if cell else "<td></td>" for cell in head)
    body = "".join(
        f'<tr><th scope="row">{_cell(first)}</th>{"".join(f"<td>{_cell(cell)}</td>" for cell in rest)}</tr>'
        for first, *rest in rows
    )
    return (
        f'<h2 class="lr-title">{escape(title)}</h2>'
        f'<div class="lr-table" tabindex="0" role="region" aria-label="{escape(title)}">'
        f"<table><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def show(*pieces: str) -> None:
    if any(pieces):
        st.html("".join(pieces))
