"""HTML and Markdown in which every piece of text stays text."""

import re
from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st


def literal(text: str) -> str:
    """For a widget's label, which is always Markdown: a code span, in which nothing is interpreted."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def paragraph(text: str, style: str = "note") -> str:
    return f'<p class="lr-{style}">{escape(text)}</p>' if text else ""


def bullets(items: Iterable[str]) -> str:
    return f'<ul class="lr-list">{"".join(f"<li>{escape(item)}</li>" for item in items)}</ul>'


def notice(text: str, tone: str = "warning") -> str:
    role = "alert" if tone != "info" else "status"
    return f'<p class="lr-notice lr-{tone}" role="{role}">{escape(text)}</p>'


def table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first cell of each row is its heading."""
    top = "".join(f'<th scope="col">{escape(cell)}</th>' if cell else "<td></td>" for cell in head)
    body = "".join(
        f'<tr><th scope="row">{escape(first)}</th>{"".join(f"<td>{escape(cell)}</td>" for cell in rest)}</tr>'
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
