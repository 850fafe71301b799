"""What the figures of lessons 07 and 08 share."""

import numpy as np
from matplotlib.axes import Axes

from cs229lib import newton_logistic
from cs229lib.explore import drawing
from cs229lib.types import Array

NAMES = ("benign", "malignant")
RADIUS = "mean radius of the nuclei"


def maximum(X: Array, y: Array) -> Array:
    """Return the θ that maximises ℓ, for data whose classes overlap."""
    return newton_logistic(X, y, np.zeros(X.shape[1]), 12)[-1]


def on_two_levels(
    ax: Axes, x: Array, y: Array, names: tuple[str, str], offset: Array | float = 0
) -> None:
    """Plot labels against one feature, at heights 0 and 1."""
    drawing.classes(ax, x, y + offset, y, names)
    ax.set(ylim=(-0.08, 1.08), yticks=[0, 0.5, 1])
