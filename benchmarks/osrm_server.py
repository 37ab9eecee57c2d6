"""The real osrm-routed on 127.0.0.1, with its default limits, and the legs that a desk gets for a van."""

import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.wire import free_port
from dispatch.core.desk import Desk
from dispatch.places.profiles import VAN
from dispatch.places.travel import network_of, travel_on
from solver.model.travel import Travel


def van_travel(desk: Desk, points: Sequence[tuple[float, float]]) -> Travel:
    return travel_on(desk, network_of(desk, VAN), points, desk.settings)


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """The address of a server for the graph in that folder."""
    from solver.roads.graph import GRAPH, PACKAGE

    port = free_port()
    command = [PACKAGE / "bin" / "osrm-routed", folder / GRAPH, "--ip", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        # It logs every request, and would wait on a full pipe.
        reader = threading.Thread(target=server.stdout.read)
        try:
            if not any(b"waiting for requests" in line for line in server.stdout):
                raise RuntimeError("osrm-routed did not start")
            reader.start()
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
            if reader.is_alive():
                reader.join()
