"""Traffic factors and door times from spans, by least squares that are pulled towards the plain figures."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dispatch.learning.spans import SLOTS, Spans
from solver.model.travel import Floats

OUTLIER = 4.0  # standard deviations; such a span held something else, such as a break that nobody reported

# How far each figure is expected to be from the plain one before anything is known: standard deviations.
_ALL_HOURS, _ONE_HOUR, _WEEKEND = 0.3, 0.3, 0.15
_ALIKE_HOURS = 2.0  # hours this far apart have about a third of their traffic in common
_USUAL_DOOR_S, _LATE_START_S = 180.0, 300.0

_FEW_VISITS = 24.0  # a door's own mean counts n³ / (n³ + 24): a quarter at two visits, over half at three
_LEAST_PIECE_S = 150.0  # times come in whole minutes, so short spans are no more exact than this one
_HUBER = 1.5
_ROBUST_ROUNDS, _SOLVER_STEPS = 4, 8
_FACTORS = (0.3, 5.0)


class Fit(NamedTuple):
    traffic: Floats  # by slot
    usual_door_s: float
    late_start_s: float
    extra_s: Floats  # by door, beyond the usual or the stated time

    def lengths(self, spans: Spans) -> Floats:
        doors = spans.stated + spans.unstated * self.usual_door_s + spans.sum_doors(self.extra_s)
        return spans.drives @ self.traffic + doors + spans.first * self.late_start_s


class Fitter:
    """It finds the outliers and the noise once, and can then fit any choice of days."""

    def __init__(self, spans: Spans, service_s: float) -> None:
        self._spans, self._service_s = spans, service_s
        self._plain = Fit(np.ones(SLOTS), service_s, 0.0, np.zeros(len(spans.doors)))
        self._excess = spans.length - self._plain.lengths(spans)
        columns = np.column_stack([spans.drives, spans.unstated, spans.first])
        self._seen = np.flatnonzero(columns.any(axis=0))
        self._columns, self._prior = np.ascontiguousarray(columns[:, self._seen]), _prior()
        self._precision = np.linalg.inv(self._prior[np.ix_(self._seen, self._seen)])
        self._doors_in_span = spans.sum_doors(np.ones(len(spans.doors)))
        usable, loose = 1 - spans.rests, self._plain
        visits = spans.sum_spans(usable)
        for _ in range(_ROBUST_ROUNDS):  # a door that is seen often may be very slow and no outlier
            variance, off = self._noise(loose)
            weights = usable / variance / np.maximum(1, np.abs(off) / _HUBER)
            loose = self._solve(weights, np.where(visits < 3, _FEW_VISITS, 0.2))
        variance, off = self._noise(loose)
        self.outliers = np.abs(off) > OUTLIER
        self._weights = usable * ~self.outliers / variance
        self._pull = self._door_pull(loose)

    def fit(self, chosen: Floats) -> Fit:
        """`chosen` is 1 for each span to learn from, and 0 for the others."""
        weights = self._weights * chosen
        visits = np.maximum(1, self._spans.sum_spans(np.sign(weights)))
        fit = self._solve(weights, np.maximum(self._pull, _FEW_VISITS / visits**2))
        # Slow doors weigh less and are pulled down. An ETA is a sum, so what they lose goes to all doors.
        spans, used = self._spans, weights > 0
        lost = np.sum((spans.length - fit.lengths(spans))[used]) / max(1, np.sum(self._doors_in_span[used]))
        return fit._replace(usual_door_s=max(0.0, fit.usual_door_s + float(lost)))

    def _noise(self, fit: Fit) -> tuple[Floats, Floats]:
        """Each span's variance, which grows with its drives and doors, and its standardised residual."""
        spans, lengths = self._spans, fit.lengths(self._spans)
        driving = spans.drives @ fit.traffic
        pieces = np.maximum(1, self._doors_in_span)
        shape = (driving**2 / 2 + (lengths - driving) ** 2) / pieces + _LEAST_PIECE_S**2
        residuals = (spans.length - lengths) / np.sqrt(shape)
        scale = max(0.05, 1.4826 * float(np.median(np.abs(residuals))))
        return shape * scale**2, residuals / scale

    def _door_pull(self, fit: Fit) -> float:
        """In visits' worth. It is strong where doors differ no more than chance would make them."""
        spans, weights = self._spans, self._weights
        visits, evidence = spans.sum_spans(np.sign(weights)), spans.sum_spans(weights)
        if not (often := visits >= 3).any():
            return 1.0
        variety = np.mean(fit.extra_s[often] ** 2 - 1 / evidence[often])
        return float(np.mean(visits[often] / evidence[often]) / max(variety, 100.0))

    def _solve(self, weights: Floats, pull: Floats) -> Fit:
        spans, columns, count = self._spans, self._columns, len(self._seen)
        visits = np.maximum(1, spans.sum_spans(np.sign(weights)))
        pull = pull * np.maximum(spans.sum_spans(weights) / visits, 1e-9)
        dense = np.linalg.inv(columns.T @ (columns * weights[:, None]) + self._precision)
        diagonal = spans.sum_spans(weights) + pull

        def gathered(by_span: Floats) -> Floats:
            return np.concatenate([(weights * by_span) @ columns, spans.sum_spans(weights * by_span)])

        def normal(values: Floats) -> Floats:
            own = np.concatenate([self._precision @ values[:count], pull * values[count:]])
            return gathered(columns @ values[:count] + spans.sum_doors(values[count:])) + own

        def rough(values: Floats) -> Floats:
            return np.concatenate([dense @ values[:count], values[count:] / diagonal])

        solution = _conjugate_gradients(normal, rough, gathered(self._excess))
        # Through the prior, hours without a drive get a factor too.
        shared = self._prior[:, self._seen] @ self._precision @ solution[:count]
        usual = max(0.0, self._service_s + shared[SLOTS])
        return Fit(np.clip(1 + shared[:SLOTS], *_FACTORS), usual, shared[SLOTS + 1], solution[count:])


def _prior() -> Floats:
    """The covariance of the slots' factors, the usual door and the late start."""
    weekend, hour = np.divmod(np.arange(SLOTS), 24)
    apart = np.abs(hour[:, None] - hour)
    alike = np.exp(-np.minimum(apart, 24 - apart) / _ALIKE_HOURS)
    prior = np.diag([0.0] * SLOTS + [_USUAL_DOOR_S**2, _LATE_START_S**2])
    same_days = weekend[:, None] == weekend
    prior[:SLOTS, :SLOTS] = _ALL_HOURS**2 + _ONE_HOUR**2 * alike + _WEEKEND**2 * same_days * (1 + alike)
    return prior


def _conjugate_gradients(
    product: Callable[[Floats], Floats], preconditioned: Callable[[Floats], Floats], target: Floats
) -> Floats:
    solution, residual, direction, last = np.zeros_like(target), target, np.zeros_like(target), 1.0
    for _ in range(_SOLVER_STEPS):
        step = preconditioned(residual)
        if (size := float(residual @ step)) < 1e-9:
            break
        direction, last = step + size / last * direction, size
        change = product(direction)
        length = size / float(direction @ change)
        solution, residual = solution + length * direction, residual - length * change
    return solution
