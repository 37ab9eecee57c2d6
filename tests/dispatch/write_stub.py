"""Writes dispatch/records/fields/derived.pyi, which tells a type checker the fields of the derived models."""

from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from dispatch.records.fields import derived

STUB = Path(derived.__file__).with_suffix(".pyi")
HEAD = """\
# `python tests/dispatch/write_stub.py` generates this file from the declarations of the fields.

from typing import Literal

from dispatch.core.arguments import ListedRecord, Patch, Result
from dispatch.records.fields.value_types import Window
"""


def spelt(annotation):
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return spelt(parts[0])
    if origin is Literal:
        return "Literal[{}]".format(", ".join(f'"{part}"' for part in parts))
    if origin in (Union, UnionType):
        return " | ".join(map(spelt, parts))
    if origin:
        return f"{origin.__name__}[{', '.join(map(spelt, parts))}]"
    return "None" if annotation is NoneType else annotation.__name__


def classes():
    """Each class as its lines."""
    for name, model in vars(derived).items():
        if name.startswith(("Given", "Shown")) and issubclass(model, BaseModel):
            yield [
                f"class {name}({model.__base__.__name__}):",
                *(
                    f"    {field}: {spelt(info.annotation)}{'' if info.is_required() else ' = None'}"
                    for field, info in model.model_fields.items()
                    if field not in model.__base__.model_fields
                ),
            ]


if __name__ == "__main__":
    text = HEAD + "".join("\n" + "\n".join(lines) + "\n" for lines in classes())
    STUB.write_text(text, encoding="utf-8", newline="\n")
