"""Rows of numbers that compiled code works on at once, with the processor's vector instructions.

Lanes hold 32-bit integers, floats or truth values. They take arithmetic, comparisons, `min` and `max`, with
each other or with a single number. LLVM splits them into whatever registers the processor has.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 32
Lanes: TypeAlias = Any
I32, I64 = ir.IntType(32), ir.IntType(64)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


class _Vector(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.element).get_value_type(), LANES))


_WHOLE, _REAL, _TRUTH = map(_Lanes, (types.int32, types.float32, types.boolean))


def holding(*kinds: Any) -> _Lanes:
    """The type of lanes that can hold all of these."""
    elements = {types.unliteral(getattr(kind, "element", kind)) for kind in kinds}
    if any(isinstance(element, types.Float) for element in elements):
        return _REAL
    return _TRUTH if elements == {types.boolean} else _WHOLE


def shuffle(builder: Any, one: Any, other: Any, places: Sequence[int]) -> Any:
    return builder.shuffle_vector(one, other, ir.VectorType(I32, len(places))([*map(I32, places)]))


def _alike(context: Any, builder: Any, values: Sequence[Any], kinds: Sequence[Any]) -> list[Any]:
    """These lanes and single numbers, as lanes of one type."""
    lanes = holding(*kinds)
    vector = context.get_value_type(lanes)

    def convert(value: Any, kind: Any) -> Any:
        if isinstance(kind, _Lanes):
            return value if kind == lanes else builder.sitofp(value, vector)
        number = context.cast(builder, value, kind, lanes.element)
        first = builder.insert_element(vector(ir.Undefined), number, I32(0))
        return shuffle(builder, first, first, [0] * LANES)

    return [*map(convert, values, kinds)]


def _define(function: Any, on_whole: Any, on_real: Any, result: _Lanes | None = None) -> None:
    """A function of two arguments, by what it does to integers and to floats."""

    def typer(one: Any, other: Any) -> Any:
        return (result or holding(one, other)) if _Lanes in (type(one), type(other)) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operation = on_real if holding(*signature.args) == _REAL else on_whole
        return operation(builder, *_alike(context, builder, values, signature.args))

    type_callable(function)(lambda context: typer)
    for kinds in ((_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)):
        lower_builtin(function, *kinds)(lower)


def _define_on_real(function: Any) -> None:
    """A function of one argument that LLVM knows by the same name."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, name = values[0].type, f"llvm.{function.__name__}.v{LANES}f32"
        known = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), name)
        return builder.call(known, values)

    type_callable(function)(lambda context: lambda lanes: lanes if lanes == _REAL else None)
    lower_builtin(function, _Lanes)(lower)


def _compare(sign: str, builder: Any, one: Any, other: Any) -> Any:
    return (builder.icmp_signed if one.type.element == I32 else builder.fcmp_ordered)(sign, one, other)


def _choose(sign: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.select(_compare(sign, builder, one, other), one, other)


def _lanes_of(typing_context: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = builder.bitcast(context.make_array(row)(context, builder, *values).data, cgutils.voidptr_t)
        return builder.load(start, typ=context.get_value_type(_WHOLE), align=4)

    return _WHOLE(row), generate


def _where(typing_context: Any, condition: Any, one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], *_alike(context, builder, values[1:], (one, other)))

    return holding(one, other)(condition, one, other), generate


def _lowest(typing_context: Any, numbers: Any, labels: Any) -> Any:
    result = types.Tuple((types.float64, types.int64))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        least, span = values[0], LANES
        while span := span // 2:
            opposite = shuffle(builder, least, least, [lane ^ span for lane in range(LANES)])
            least = _choose("<", builder, least, opposite)
        found = builder.bitcast(_compare("==", builder, values[0], least), ir.IntType(LANES))
        label = builder.extract_element(values[1], builder.cttz(found, cgutils.true_bit))
        number = builder.fpext(builder.extract_element(least, I32(0)), ir.DoubleType())
        return context.make_tuple(builder, result, [number, builder.zext(label, I64)])

    return result(numbers, labels), generate


register_model(_Lanes)(_Vector)
_define(operator.add, ir.IRBuilder.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.mul, ir.IRBuilder.fmul)
_define(operator.and_, ir.IRBuilder.and_, None)
_define(operator.eq, partial(_compare, "=="), partial(_compare, "=="), _TRUTH)
_define(min, partial(_choose, "<"), partial(_choose, "<"))
_define(max, partial(_choose, ">"), partial(_choose, ">"))
_define_on_real(math.sqrt)
_define_on_real(math.trunc)

# A `Column` of integers.
lanes_of = cast(Callable[[Any], Lanes], intrinsic(_lanes_of))
# As in numpy.
where = cast(Callable[[Lanes, Lanes, Lanes], Lanes], intrinsic(_where))
# The lowest of some floats, and the label in its lane.
lowest = cast(Callable[[Lanes, Lanes], tuple[float, int]], intrinsic(_lowest))
