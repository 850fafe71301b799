"""course.toml: everything that an instructor decides, read strictly."""

from datetime import datetime

import msgspec


class Late(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Percentages of the lesson's earned score. All zero means no penalty."""

    percent: float = 0  # once, for being late at all
    percent_per_day: float = 0  # for each day or part of one, where the time is known


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    contract: int
    seed: int
    graded: bool = False
    drop: tuple[str, ...] = ()
    points: dict[str, float] = {}
    due: dict[str, datetime] = {}  # by lesson; always with a time zone
    late: Late = Late()
    extensions: dict[str, dict[str, float]] = {}  # lesson or "all" -> student -> days
