"""The loop of batch gradient descent."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import cs229lib
from autograder.checking.exercise import Case, Exercise, Function, Mistake
from autograder.exercises.cases import regression
from cs229lib import gradient
from cs229lib.types import Array

Arguments = tuple[Array, Array, Array, float, int]


def problem(rng: Generator, m: int, n: int, n_iters: int, share: float) -> Arguments:
    """α is about `share` of the largest stable rate."""
    theta0, X, y = regression(rng, m, n)
    return X, y, theta0, float(f"{share * cs229lib.max_stable_learning_rate(X):.1g}"), n_iters


def run(label: str, m: int, n: int, n_iters: int, share: float, edge: str = "") -> Case:
    return Case(label, lambda rng: problem(rng, m, n, n_iters, share), edge=edge)


def already_there(rng: Generator) -> Arguments:
    X, _, theta0, alpha, n_iters = problem(rng, 3, 1, 4, share=0.3)
    return X, X @ theta0, theta0, alpha, n_iters


def stepping(step: Callable[..., Array]) -> Function:
    """The right loop around a wrong `step(theta, X, y, alpha, theta0)`."""

    def descend(X: Array, y: Array, theta0: Array, alpha: float, n_iters: int) -> Array:
        path = [theta0]
        for _ in range(n_iters):
            path.append(step(path[-1], X, y, alpha, theta0))
        return np.array(path)

    return descend


def recording(record: Callable[[Array], object]) -> Function:
    """The right steps, of which `record(path)` is returned."""
    return lambda *arguments: record(cs229lib.gradient_descent(*arguments))


def at_rate(rate: Callable[[float, int], float]) -> Function:
    """The right loop with `rate(alpha, m)` in the place of α."""
    return stepping(lambda t, X, y, alpha, _: t - rate(alpha, len(y)) * gradient(t, X, y))


def one_by_one(theta: Array, X: Array, y: Array, alpha: float, _: Array) -> Array:
    theta = theta.copy()
    for j in range(len(theta)):
        theta[j] -= alpha * gradient(theta, X, y)[j]
    return theta


def row_by_row(theta: Array, X: Array, y: Array, alpha: float, _: Array) -> Array:
    for x, target in zip(X, y, strict=True):
        theta = theta - alpha * (x @ theta - target) * x
    return theta


def stopping_early(rows: int) -> Function:
    return recording(lambda path: path[:rows] if np.allclose(path, path[0]) else path)


def costs_on_the_way(X: Array, y: Array, *rest: object) -> list[float]:
    return [cs229lib.cost(theta, X, y) for theta in recording(list)(X, y, *rest)]


gradient_descent = Exercise(
    cs229lib.gradient_descent,
    points=3,
    cases=[
        run("one step", 3, 1, 1, share=0.3),
        run("two steps", 3, 1, 2, share=0.3),
        run("four steps, two features", 5, 2, 4, share=0.5),
        run("five steps, three features", 8, 3, 5, share=0.2),
        run("a rate that is too large", 4, 1, 3, share=2.5),
        run("twelve steps", 4, 1, 12, share=0.05),
        Case("starting at the minimum", already_there, edge="Take every step, even a step of 0."),
        run("no steps", 3, 1, 0, share=0.3, edge="With no steps, the path is one row: the start."),
    ],
    hints=(
        "Keep a list that starts with `theta0`, and add one new θ to it in each pass of a loop.",
        "Each pass takes the gradient at the latest θ. Write `theta = theta - ...`, which makes "
        "a new array; `theta -= ...` would change the one that is already in your list.",
        "In `for _ in range(n_iters):`, subtract `alpha * gradient(theta, X, y)` from theta and "
        "append the result. After the loop, `np.array` turns the list into the path.",
    ),
    explanation="The whole gradient is computed before θ changes, so the update is simultaneous. "
    "Each subtraction makes a new array, so the earlier rows of the path stay as they were.",
    mistakes=[
        Mistake(
            "uphill",
            "Your steps go along the gradient, which is uphill. To descend, go against it.",
            at_rate(lambda alpha, m: -alpha),
        ),
        Mistake(
            "divided_by_m",
            "Your steps are divided by m, as in courses with a mean cost. Here the step is α "
            "times the whole gradient.",
            at_rate(lambda alpha, m: alpha / m),
            at_rate(lambda alpha, m: 2 * alpha / m),
            at_rate(lambda alpha, m: alpha / 2 / m),
        ),
        Mistake(
            "stray_two",
            "Your steps are out by a factor of 2. The ½ in J and the 2 from the square cancel.",
            at_rate(lambda alpha, m: 2 * alpha),
            at_rate(lambda alpha, m: alpha / 2),
        ),
        Mistake(
            "fixed_rate",
            "The size of your steps does not follow the `alpha` that is passed in.",
            at_rate(lambda alpha, m: 1.0),
            at_rate(lambda alpha, m: 0.1),
            at_rate(lambda alpha, m: 0.01),
        ),
        Mistake(
            "not_simultaneous",
            "You change θ₀ and then use the new θ₀ in the derivative for θ₁. Take the whole "
            "gradient at the old θ before any entry changes.",
            stepping(one_by_one),
        ),
        Mistake(
            "step_for_each_example",
            "You move θ after every example, which is lesson 03's method. A batch step adds up "
            "all the examples first, and moves once.",
            stepping(row_by_row),
        ),
        Mistake(
            "stale_gradient",
            "Every step uses the gradient at the start. Take it afresh at each new θ.",
            stepping(lambda t, X, y, alpha, start: t - alpha * gradient(start, X, y)),
        ),
        Mistake(
            "steps_from_the_start",
            "Every step sets out from `theta0` again. Each should begin where the last ended.",
            stepping(lambda t, X, y, alpha, start: start - alpha * gradient(start, X, y)),
            stepping(lambda t, X, y, alpha, start: start - alpha * gradient(t, X, y)),
        ),
        Mistake(
            "step_replaces_theta",
            "θ is replaced by the step. The step should be subtracted from it.",
            stepping(lambda t, X, y, alpha, _: -alpha * gradient(t, X, y)),
            stepping(lambda t, X, y, alpha, _: alpha * gradient(t, X, y)),
        ),
        Mistake(
            "subtracted_backwards",
            "You subtract θ from the step. It is the step that is subtracted from θ.",
            stepping(lambda t, X, y, alpha, _: alpha * gradient(t, X, y) - t),
        ),
        Mistake(
            "cost_for_gradient",
            "Your step is α times the cost. The cost says how high you are; it is the gradient "
            "that says which way to go.",
            stepping(lambda t, X, y, alpha, _: t - alpha * cs229lib.cost(t, X, y)),
        ),
        Mistake(
            "gradient_shapes",
            "A product in your gradient lines up m things with n + 1 things. If you call "
            "`gradient`, mind the order: unlike this function, it takes θ first, then X and y.",
            stepping(lambda t, X, y, alpha, _: t - alpha * gradient(X, y, t)),
        ),
        Mistake(
            "one_array_in_every_row",
            "Earlier rows of your path hold the final θ. `-=` changes an array in place, and a "
            "list keeps the array itself, not a copy. Make a new array at each step.",
            recording(lambda path: [path[-1]] * len(path)),
            recording(lambda path: [path[0]] + [path[-1]] * (len(path) - 1)),
            recording(lambda path: [path[-1]] * (len(path) - 1)),
            recording(lambda path: [path[-1], *path[1:]]),
        ),
        Mistake(
            "rows_overwritten",
            "Each row holds the θ that belongs in the next one. Does `-=` change the array that "
            "you have just stored? Make a new array at each step.",
            recording(lambda path: [*path[1:], path[-1]]),
        ),
        Mistake(
            "never_moves",
            "Every row is `theta0`. Is the new θ stored, and is it the new one that you append?",
            recording(lambda path: [path[0]] * len(path)),
        ),
        Mistake(
            "start_missing",
            "Your steps are right, but row 0 of the path should be `theta0` itself.",
            recording(lambda path: list(path[1:])),
            recording(lambda path: [0 * path[0], *path[1:]]),
            lambda X, y, t, alpha, k: cs229lib.gradient_descent(X, y, t, alpha, k + 1)[1:],
        ),
        Mistake(
            "last_step_missing",
            "The θ after the last step is missing. `n_iters` steps make `n_iters + 1` rows.",
            recording(lambda path: list(path[:-1])),
            recording(lambda path: [*path[:-1], 0 * path[0]]),
        ),
        Mistake(
            "start_twice",
            "`theta0` is in your path twice and the last θ is missing. Record θ after each step, "
            "not before it.",
            recording(lambda path: [path[0], *path[:-1]]),
        ),
        Mistake(
            "one_step_too_many",
            "You take `n_iters + 1` steps. The extra row of the path is the start, not a step.",
            lambda X, y, t, alpha, k: cs229lib.gradient_descent(X, y, t, alpha, k + 1),
        ),
        Mistake(
            "only_the_end",
            "The final θ is right, but the path should hold every θ on the way, one to a row.",
            recording(lambda path: path[-1]),
            recording(lambda path: path[[0, -1]]),
            recording(lambda path: path[-1:]),
        ),
        Mistake(
            "stops_after_one_step",
            "You stop after the first step. Is `return` inside the loop?",
            recording(lambda path: path[:2]),
        ),
        Mistake(
            "stops_early",
            "You stop once θ no longer moves. That is sensible, and lesson 03 does it, but this "
            "path always has `n_iters + 1` rows.",
            stopping_early(rows=1),
            stopping_early(rows=2),
            stopping_early(rows=3),
        ),
        Mistake(
            "starts_from_zero",
            "Your path starts from θ = 0. It should start from the `theta0` that is passed in.",
            lambda X, y, t, alpha, k: cs229lib.gradient_descent(X, y, 0 * t, alpha, k),
        ),
        Mistake(
            "returns_costs",
            "You return the cost at each step. The path holds θ itself.",
            costs_on_the_way,
            lambda *arguments: costs_on_the_way(*arguments)[1:],
        ),
    ],
)
