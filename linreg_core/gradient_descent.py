"""Gradient descent: look which way is downhill, take a step, repeat."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from linreg_core.data.checks import require_choice, require_count, require_number
from linreg_core.data.seeds import random_stream
from linreg_core.numerics.arrays import Array, Indices
from linreg_core.optimizers import OPTIMIZERS, Optimizer, State, Update

Gradient = Callable[[Array], Array]


def descend(
    gradient: Gradient, theta: Array, lr: float | Array, method: "Method", lasso: Array | None = None
) -> Iterator[tuple[Array, State]]:
    """θ and the optimizer's state: at the start, then after each step. A row per run carries many runs at once."""
    update = partial(method.rule.update, **method.constants)
    state = (np.zeros_like(theta),) * len(method.rule.state)
    for t in count(1):
        yield theta, state
        rate = lr / (1 + method.decay * (t - 1)) if method.decay else lr
        if lasso is None:
            direction, state = update(gradient(theta), state, t)  # for plain descent, the gradient itself
            theta = theta - rate * direction  # θ ← θ − lr × gradient
        else:
            theta, state = proximal_step(update, gradient(theta), state, t, theta, rate, lasso)


def proximal_step(
    update: Update, g: Array, state: State, t: int, theta: Array, rate: float | Array, lasso: Array
) -> tuple[Array, State]:
    """The lasso's λ|w| has slope λ above 0 and −λ below, so the step is tried with each. `lasso` is λ per parameter.

    A weight that lands on neither side stops at exactly 0. For plain descent, this is soft thresholding.
    """
    above = theta - rate * update(g + lasso, state, t)[0]
    below = theta - rate * update(g - lasso, state, t)[0]
    theta = np.maximum(above, 0) + np.minimum(below, 0)
    if state:  # the rule remembers the whole gradient, and at 0 the lasso cancels as much of it as it can
        slope = np.where(theta == 0, np.clip(-g, -lasso, lasso), lasso * np.sign(theta))
        state = update(g + slope, state, t)[1]
    return theta, state


@dataclass(frozen=True)
class Method:
    """How each step is taken, apart from the learning rate."""

    optimizer: str = "gd"
    batch_size: int | None = None  # None is every row
    decay: float = 0.0
    seed: int = 0
    momentum: float = 0.9  # for the rules that keep a velocity

    def __post_init__(self) -> None:
        require_choice(self.optimizer, "optimizer", OPTIMIZERS)
        require_count(1 if self.batch_size is None else self.batch_size, "batch_size", 1)
        require_count(self.seed, "seed", 0)
        require_number(self.decay, "decay")
        require_number(self.momentum, "momentum")
        if self.momentum >= 1:
            raise ValueError(f"momentum must be below 1, or the velocity never fades. It is {self.momentum!r}.")

    @property
    def rule(self) -> Optimizer:
        return OPTIMIZERS[self.optimizer]

    @property
    def constants(self) -> dict[str, float]:
        """The rule's constants. A field of the same name takes the place of the usual value."""
        return {name: getattr(self, name, usual) for name, usual in self.rule.constants.items()}

    def steps_per_epoch(self, rows: int) -> int:
        return math.ceil(rows / (self.batch_size or rows))

    def batches(self, rows: int) -> Iterator[Indices]:
        """The rows of each step, without end. Each epoch is shuffled anew, and its last batch may be short."""
        stream, size = random_stream(self.seed, "batches"), self.batch_size or rows
        while True:
            order = stream.permutation(rows)
            yield from (order[first : first + size] for first in range(0, rows, size))
