"""`cs229 build`"""

import click

from autograder.lessons import find_lessons


@click.command()
@click.argument("lessons", nargs=-1, metavar="[LESSON]...")
def build(lessons: tuple[str, ...]) -> None:
    """Regenerate the notebooks from solutions/source, for authors."""
    from autograder.authoring.build import build_lesson

    for lesson in find_lessons(lessons or ["all"]):
        build_lesson(lesson)
        click.echo(f"Built {lesson}")
