"""Show something richly in a notebook, and as plain text anywhere else."""

import sys

from autograder.checking.verdict import Verdict, card, paragraph


def show(text: str, rich: dict[str, str]) -> None:
    # IPython is slow to import, and is loaded already wherever it could show anything.
    ipython = sys.modules.get("IPython")
    if ipython and (shell := ipython.get_ipython()):
        shell.display_pub.publish({"text/plain": text, **rich})
    else:
        print(text)


def show_verdict(verdict: Verdict) -> None:
    show(verdict.message, {"text/html": verdict._repr_html_()})


def say(colour: str, title: str, *lines: str) -> None:
    page = card(colour, title, "".join(map(paragraph, lines)))
    show("\n".join([f"{title}.", *lines]), {"text/html": page})
