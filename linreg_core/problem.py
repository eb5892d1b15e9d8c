"""What is descended (the problem) and how (the method)."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_core.arrays import Array, Indices, require_count, require_number, row_blocks
from linreg_core.objective import Objective
from linreg_core.optimizers import OPTIMIZERS, Optimizer
from linreg_core.seeds import random_stream

Gradient = Callable[[Array], Array]


@dataclass(frozen=True)
class Method:
    optimizer: str = "gd"
    batch_size: int | None = None
    """None is every row."""
    decay: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        if self.optimizer not in OPTIMIZERS:
            raise ValueError(f"optimizer must be one of {', '.join(OPTIMIZERS)}, not {self.optimizer!r}.")
        if self.batch_size is not None:
            require_count(self.batch_size, "batch_size", 1)
        require_count(self.seed, "seed", 0)
        require_number(self.decay, "decay")

    @property
    def rule(self) -> Optimizer:
        return OPTIMIZERS[self.optimizer]

    @property
    def adaptive(self) -> bool:
        return self.rule.diverges_above is None

    def slowdown(self, steps_taken: int) -> float:
        """What the rate is divided by."""
        return 1 + self.decay * steps_taken

    def steps_per_pass(self, rows: int) -> int:
        return math.ceil(rows / (self.batch_size or rows))

    def stochastic(self, rows: int) -> bool:
        return self.steps_per_pass(rows) > 1

    def batches(self, rows: int) -> Iterator[Indices]:
        """The rows of each step, without end. Each pass is shuffled anew; its last batch may be short."""
        stream, size = random_stream(self.seed, "batches"), self.batch_size or rows
        while True:
            order = stream.permutation(rows)
            for first in range(0, rows, size):
                yield order[first : first + size]


@dataclass(frozen=True)
class Problem:
    X: Array
    y: Array
    objective: Objective

    def gradient(self, method: Method) -> Gradient:
        """The function that the loop calls once per step. With batches, each call moves to the next."""
        if not method.stochastic(len(self.y)):
            return self.objective.gradient
        batches = method.batches(len(self.y))
        return lambda theta: self.gradient_on(next(batches), theta)

    def gradient_on(self, rows: Indices, theta: Array) -> Array:
        """(2/m)Xᵀ(Xθ − y) over m rows, plus 2λw; halved for half_mse."""
        objective = self.objective
        design = objective.scaling.design(self.X[rows])
        gradient: Array = (theta @ design.T - self.y[rows]) @ design * (2 * objective.factor / len(rows))
        if objective.ridge:
            weights = np.s_[..., objective.scaling.intercept :]
            gradient[weights] += 2 * objective.factor * objective.ridge * theta[weights]
        return gradient

    @cached_property
    def steepest_row(self) -> float:
        """The largest curvature that a batch of one row can have."""
        designs = (self.objective.scaling.design(self.X[rows]) for rows in row_blocks(*self.X.shape))
        longest = max(float(np.einsum("ij,ij->i", design, design).max()) for design in designs)
        return 2 * self.objective.factor * (longest + self.objective.ridge)
