"""The real osrm-routed on 127.0.0.1, with its default limits."""

import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """The address of a server for the graph in that folder."""
    from solver.roads.graph import GRAPH, PACKAGE

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [PACKAGE / "bin" / "osrm-routed", folder / GRAPH, "--ip", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        reader = threading.Thread(
            target=server.stdout.read
        )  # it logs every request, and waits on a full pipe
        try:
            if not any(b"waiting for requests" in line for line in server.stdout):
                raise RuntimeError("osrm-routed did not start")
            reader.start()
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
            if reader.is_alive():
                reader.join()
