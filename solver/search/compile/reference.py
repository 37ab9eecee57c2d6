"""Lets compiled functions pass a named tuple of arrays as one pointer.

By itself numba passes each array as seven arguments or more, which for a search comes to over two hundred at
every call that is not inlined.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model

Fields = TypeVar("Fields")


class _Reference(types.Type):  # type: ignore[misc]
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target.instance_class.__name__})")


class _Pointer(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: _Reference) -> None:
        super().__init__(manager, reference, manager.lookup(reference.target).get_value_type().as_pointer())


class _FieldTypes(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return reference.target[reference.target.fields.index(name)]


def _read_field(context: Any, builder: Any, reference: _Reference, pointer: Any, name: str) -> Any:
    field = builder.load(cgutils.gep_inbounds(builder, pointer, 0, reference.target.fields.index(name)))
    field.set_metadata("invariant.load", builder.module.add_metadata([]))
    return field


def _refer(typing_context: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        copy = cgutils.alloca_once_value(builder, arguments[0])
        # The empty instruction keeps the reads, which are marked as never changing, behind this one write.
        return builder.asm(ir.FunctionType(copy.type, [copy.type]), "", "=r,0,~{memory}", [copy], True)

    return _Reference(target)(target), generate


register_model(_Reference)(_Pointer)
infer_getattr(_FieldTypes)
lower_getattr_generic(_Reference)(_read_field)
by_reference = cast(Callable[[Fields], Fields], intrinsic(_refer))
