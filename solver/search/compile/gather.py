"""Reads one record of a table for each lane, so that each 32-bit field comes as lanes.

Records are fetched 16 bytes at a time, and LLVM merges equal fetches. So four fields that lie together cost
little more than one.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model

from solver.search.compile.lanes import I32, I64, LANES, holding, shuffle


class _Records(types.Type):  # type: ignore[misc]
    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"Records({record})")


class _TableAndIndices(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, records: _Records) -> None:
        super().__init__(manager, records, ir.ArrayType(cgutils.voidptr_t, 2))


class _FieldTypes(AttributeTemplate):  # type: ignore[misc]
    key = _Records

    def generic_resolve(self, records: _Records, name: str) -> Any:
        field = records.record.typeof(name)
        return holding(field) if field.bitwidth == 32 else None


def _read_field(context: Any, builder: Any, records: _Records, addresses: Any, name: str) -> Any:
    record, (table, indices) = records.record, cgutils.unpack_tuple(builder, addresses)
    skipped, field = divmod(record.offset(name) // 4, 4)

    def quad(lane: int) -> Any:
        index = builder.zext(builder.load(builder.gep(indices, [I32(4 * lane)]), typ=I32), I64)
        offset = builder.add(builder.mul(index, I64(record.size)), I64(16 * skipped))
        return builder.load(builder.gep(table, [offset]), typ=ir.VectorType(I32, 4), align=4)

    quads = [*map(quad, range(LANES))]
    parts = [_transposed(builder, quads[first : first + 16], field) for first in range(0, LANES, 16)]
    return builder.bitcast(_joined(builder, parts), context.get_value_type(holding(record.typeof(name))))


def _joined(builder: Any, parts: list[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    one, other = _joined(builder, parts[: len(parts) // 2]), _joined(builder, parts[len(parts) // 2 :])
    return shuffle(builder, one, other, range(2 * one.type.count))


def _transposed(builder: Any, quads: list[Any], field: int) -> Any:
    """One of the four fields of sixteen quads, by shuffles that every processor has."""
    rows, starts = [_joined(builder, quads[first::4]) for first in range(4)], range(0, 16, 4)
    woven = [start + (field & 2) + step for start in starts for step in (0, 16, 1, 17)]
    paired = [start + 2 * (field & 1) + step for start in starts for step in (0, 1, 16, 17)]
    upper, lower = shuffle(builder, rows[0], rows[1], woven), shuffle(builder, rows[2], rows[3], woven)
    return shuffle(builder, upper, lower, paired)


def _gather(typing_context: Any, table: Any, indices: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        starts = (context.make_array(kind)(context, builder, value).data for kind, value in pairs)
        return cgutils.pack_array(builder, [builder.bitcast(start, cgutils.voidptr_t) for start in starts])

    return _Records(table.dtype)(table, indices), generate


register_model(_Records)(_TableAndIndices)
infer_getattr(_FieldTypes)
lower_getattr_generic(_Records)(_read_field)
gather = cast(Callable[[Any, Any], Any], intrinsic(_gather))
