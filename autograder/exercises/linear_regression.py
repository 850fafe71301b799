"""The exercises of lesson 01."""

import numpy as np

import cs229lib
from autograder.checking.exercise import Exercise, Mistake
from autograder.exercises.cases import by_size, regression

predict = Exercise(
    cs229lib.predict,
    points=1,
    cases=by_size(lambda rng, m, n: regression(rng, m, n)[:2]),
    hints=(
        "One prediction is the dot product of θ with one row of X.",
        "A matrix times a vector takes that dot product for every row at once.",
        "X is (m, n+1) and theta is (n+1,). Only one order of `@` makes the sizes fit.",
    ),
    explanation="Entry i of Xθ is row i of X dotted with θ, which is h(xⁱ).",
    mistakes=[
        Mistake(
            "elementwise_product",
            "You have each θⱼxⱼ, but a prediction adds them up: `*` does not.",
            lambda theta, X: X * theta,
        ),
    ],
)

cost = Exercise(
    cs229lib.cost,
    points=2,
    cases=by_size(regression),
    hints=(
        "Start with the m errors: each prediction less its target.",
        "Square each error first, and add them up afterwards.",
        "J is half of that sum. Nothing is divided by m.",
    ),
    explanation="The errors form one vector, which is squared entry by entry and added up.",
    mistakes=[
        Mistake(
            "missing_half",
            "Your cost is exactly twice J: the ½ is missing.",
            lambda theta, X, y: np.sum((X @ theta - y) ** 2),
        ),
    ],
)
