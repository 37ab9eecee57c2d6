"""`routedesk call`."""

import json
import sys

from dispatch.core.errors import DispatchError


def call(tool: str | None = None, arguments: str = "{}", /) -> None:
    """Run a tool and print its result as JSON. Without a tool, list them all.

    Parameters
    ----------
    tool
        The tool's name.
    arguments
        A JSON object, or - to read one from standard input.
    """
    from dispatch.core import catalog
    from dispatch.core.desk import Desk

    if tool is None:
        for name, declared in catalog.catalog().items():
            print(f"{name:30}{declared.description.split('. ')[0].splitlines()[0].removesuffix('.')}")
        return
    try:
        given = json.loads(sys.stdin.buffer.read() if arguments == "-" else arguments)
    except (ValueError, RecursionError) as error:
        raise DispatchError(
            f"""The arguments are not JSON such as '{{"date": "2026-08-30"}}': {error}."""
        ) from None
    with Desk.open() as desk:
        print(catalog.call(desk, tool, given).model_dump_json(indent=2, exclude_none=True))
