"""Made-up classes in the plane, with a boundary that no straight line can follow."""

import numpy as np

from cs229lib.logistic import sigmoid
from cs229lib.types import Array


def curved_classes(m: int, shape: str, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Return m points in the square from −2 to 2, their labels, and their true P(y = 1).

    shape is "island" or "wave". Each call places, turns and sizes it afresh.
    """
    features = rng.uniform(-2, 2, (m, 2))
    angle = rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    along, across = ((features - rng.uniform(-0.3, 0.3, 2)) @ turn).T
    if shape == "island":
        height = rng.uniform(1.3, 1.5) - np.hypot(0.85 * along, 1.15 * across)
    elif shape == "wave":
        height = across - rng.uniform(1.1, 1.3) * np.cos(rng.uniform(1.7, 2.0) * along)
    else:
        raise ValueError(f'shape must be "island" or "wave", not {shape!r}.')
    chance = sigmoid(rng.choice([-7, 7]) * height)
    return features, (rng.random(m) < chance).astype(float), chance
