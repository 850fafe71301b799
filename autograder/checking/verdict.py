"""A verdict, and how it reads as plain text and as HTML."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

PARTIAL_CREDIT = 0.5

Status = Literal["right", "wrong", "not attempted"]


class CheckerFault(Exception):
    """The checker itself went wrong."""


@contextmanager
def our_fault(name: str) -> Iterator[None]:
    try:
        yield
    except CheckerFault:
        raise
    except Exception as error:
        raise CheckerFault(
            f"The checker failed on `{name}` ({error!r}). This says nothing about your answer. "
            "Restart the kernel; if it happens again, please report it."
        ) from error


@dataclass(frozen=True)
class Verdict:
    """`score` is from 0 to 1, `mistake` a short name, and `evidence` (label, text) rows."""

    name: str
    status: Status
    score: float = 0.0
    mistake: str | None = None
    reason: str = ""
    evidence: tuple[tuple[str, str], ...] = ()
    note: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "right"

    @property
    def look(self) -> tuple[str, str, str]:
        """A sign, a headline and a colour."""
        if self.passed:
            return "✓", "is right", GREEN
        if self.status == "not attempted":
            return "○", "is not attempted", GREY
        if self.score:
            return "◐", f"is nearly right, and earns {self.score:.0%} of its points", ORANGE
        return "✗", "is not right yet", RED

    @property
    def message(self) -> str:
        width = max((len(label) for label, _ in self.evidence), default=0)
        rows = [
            f"  {label:<{width}}  " + text.replace("\n", "\n" + " " * (width + 4))
            for label, text in self.evidence
        ]
        lines = [f"{self.name} {self.look[1]}.", self.reason, *rows, self.note]
        return "\n".join(filter(None, lines))

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        sign, headline, colour = self.look
        rows = "".join(
            f'<div style="display:flex;gap:1em;margin-top:2px">'
            f'<span style="flex:0 0 8.5em;opacity:.75">{html.escape(label)}</span>'
            f'<pre style="{PLAIN};margin:0;min-width:0;overflow-x:auto;white-space:pre-wrap">'
            f"{html.escape(text)}</pre></div>"
            for label, text in self.evidence
        )
        title = f"{sign} `{self.name}` {headline}"
        return card(colour, title, paragraph(self.reason) + rows + paragraph(self.note))


# Okabe-Ito colours, only ever as a border and a tint: the text keeps the theme's own colour.
GREEN, ORANGE, RED, BLUE, GREY = "#009e73", "#e69f00", "#d55e00", "#0072b2", "#888888"
PLAIN = "background:none;color:inherit;padding:0;border:0"


def card(colour: str, title: str, body: str) -> str:
    return (
        f'<div class="cs229-card" style="border-left:4px solid {colour};background:{colour}1a;'
        f'padding:.5em .9em;max-width:56em;line-height:1.45"><b>{with_code(title)}</b>{body}</div>'
    )


def paragraph(text: str) -> str:
    return f'<div style="margin:.35em 0">{with_code(text)}</div>' if text else ""


def with_code(text: str) -> str:
    return re.sub(r"`([^`]+)`", rf'<code style="{PLAIN}">\1</code>', html.escape(text))


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """Names as code, in a sentence: `a`, `b` and `c`."""
    *others, last = [f"`{name}`" for name in names]
    return f"{', '.join(others)} {conjunction} {last}" if others else last
