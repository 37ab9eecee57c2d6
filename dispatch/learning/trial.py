"""Learning from start to end: fit, try the fit on days that it has not seen, and measure the spread."""

from typing import NamedTuple

import numpy as np

from dispatch.core.settings import Settings
from dispatch.core.traffic import slot_of, stated_hours
from dispatch.learning.estimates import Estimates, pace_of
from dispatch.learning.fit import Fit, Fitter
from dispatch.learning.history import History
from dispatch.learning.replay import Replay, Timing
from dispatch.learning.spans import FAILED, SLOTS, Spans, spans_of
from dispatch.learning.spread import Expected, buffers, calibrated, measured_spread
from solver.model.travel import Floats

FEWEST_SPANS = 40

_MOST_TRIAL_DAYS = 5
_EARLIER_FOLDS = 3
_LATEST_GAIN, _OVERALL_GAIN = 0.05, 0.1  # the least share of the error that learning must save
_WORTH_KEEPING_S = 20  # a door that differs less has the usual time


class Lessons(NamedTuple):
    estimates: Estimates
    driven_s: list[float]  # by slot: what the traffic factors rest on
    visits: dict[str, int]  # by door


def learn_from(history: History, settings: Settings, distance_source: str) -> Lessons | None:
    """None if too few of its times are of use."""
    service_s = settings.service_min * 60
    spans = spans_of(history, service_s)
    if np.sum(1 - spans.rests) < FEWEST_SPANS:
        return None
    fitter, replay = Fitter(spans, service_s), Replay(history, spans, settings.traffic_by_hour)
    days = np.arange(len(history.days))
    trial_days = min(_MOST_TRIAL_DAYS, round(len(days) / 3))
    fold = np.where(days < trial_days, _EARLIER_FOLDS, days % _EARLIER_FOLDS)
    fits = [_timing(spans, fitter.fit(1.0 * (fold[spans.day] != each))) for each in range(_EARLIER_FOLDS + 1)]
    plain = Timing((), service_s, np.full(len(spans.doors), service_s))
    choices = [[plain] * len(days), [fits[each] for each in fold]]
    tables = [replay.timetable(timings) for timings in choices]
    errors = np.abs([replay.errors(table) for table in tables])
    if np.isnan(errors[:, replay.day < trial_days]).all():
        return None
    latest, overall = np.nanmean(errors[:, replay.day < trial_days], axis=1), np.nanmean(errors, axis=1)
    used = bool(latest[1] < (1 - _LATEST_GAIN) * latest[0] and overall[1] < (1 - _OVERALL_GAIN) * overall[0])
    spread = measured_spread(spans, _expected(spans, choices[used], settings), fitter.outliers)
    estimates = Estimates(
        distance_source=distance_source,
        pace=pace_of(settings, distance_source),
        days=len(days),
        stops=history.timed_stops,
        trial_days=trial_days,
        plain_error_s=round(latest[0]),
        learned_error_s=round(latest[1]),
        spread=calibrated(spread, tables[used], replay.finished),
        buffers_s=buffers(tables[used], replay.errors(tables[used])),
    )
    if used:
        estimates = _with_timing(estimates, spans, _timing(spans, fitter.fit(np.ones(len(spans.day)))))
    visits = dict(zip(spans.doors, np.bincount(spans.visit_door).tolist(), strict=True))
    return Lessons(estimates, spans.drives.sum(axis=0).tolist(), visits)


def _timing(spans: Spans, fit: Fit) -> Timing:
    doors = np.maximum(0, fit.usual_door_s + fit.extra_s)
    return Timing(fit.traffic.round(2).tolist(), fit.usual_door_s, doors)


def _learnable(spans: Spans) -> Floats:
    """1 for each door whose time a plan takes from what was learned."""
    return np.array([door != FAILED and not door.startswith("stated") for door in spans.doors], float)


def _expected(spans: Spans, timings: list[Timing], settings: Settings) -> Expected:
    """Of each span, by the figures of its day, and by what the user has stated."""
    driving, at_doors = np.zeros((2, len(spans.day)))
    stated, learnable = stated_hours(settings.traffic_by_hour), _learnable(spans)
    for own in {id(each): each for each in timings}.values():
        traffic = np.array(own.traffic or [1.0] * SLOTS)
        by_day = [
            [stated.get((day, hour), traffic[slot_of(day, hour)]) for hour in range(24)] for day in range(7)
        ]
        traffic = np.concatenate([np.mean(by_day[:5], axis=0), np.mean(by_day[5:], axis=0)])
        rows = np.array([each is own for each in timings])[spans.day]
        extra = spans.sum_doors((own.doors_s - own.usual_door_s) * learnable)
        driving[rows] = (spans.drives @ traffic)[rows]
        at_doors[rows] = (spans.stated + spans.unstated * own.usual_door_s + extra)[rows]
    return Expected(driving, at_doors)


def _with_timing(estimates: Estimates, spans: Spans, timing: Timing) -> Estimates:
    usual = round(timing.usual_door_s)
    doors = {
        door: round(seconds)
        for door, seconds, wanted in zip(spans.doors, timing.doors_s.tolist(), _learnable(spans), strict=True)
        if wanted and abs(seconds - usual) >= _WORTH_KEEPING_S
    }
    return estimates.model_copy(
        update={"traffic": tuple(timing.traffic), "usual_door_s": usual, "doors": doors}
    )
