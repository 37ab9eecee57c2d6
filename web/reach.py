"""Whether the public address leads to the server of this database.

The check leaves a file with a random name beside the database, and asks the public address for that name.
Only a server of the same database can find the file.
"""

from collections.abc import Callable
from pathlib import Path
from uuid import UUID

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

FOUND, UNDER_A_PATH = 204, 421


def marker_of(database: Path, token: UUID) -> Path:
    return database.with_name(f"{database.name}.check-{token}")


def check_route(database: Callable[[], Path]) -> Route:
    def answer(request: Request) -> Response:
        if not marker_of(database(), request.path_params["token"]).exists():
            return Response(status_code=404)
        return Response(status_code=UNDER_A_PATH if request.path_params["path"] else FOUND)

    return Route("/{path:path}check/{token:uuid}", answer)
