"""An MCP bundle (`.mcpb`), which Claude Desktop installs with a click.

It starts this installation. A copy of the code would lack the extras, and refuse the database once the
console was upgraded.
"""

import io
import json
import sys
from importlib.metadata import metadata
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from dispatch.core.desk import Desk
from dispatch.files.folders import write_file
from dispatch.office.hosts import server_launch

_ENTRY_POINT = "routedesk-mcp.py"


def write_bundle(desk: Desk, file: Path) -> Path:
    package = metadata("routedesk")
    manifest = {
        "manifest_version": "0.3",
        "name": "routedesk",
        "version": package["Version"],
        "description": package["Summary"],
        "long_description": f"Starts the routedesk that is installed on this computer, on {desk.path}.",
        "author": {"name": "routedesk"},
        "license": package["License-Expression"],
        # For the type `python`, the host would want a Python of its own finding.
        "server": {"type": "binary", "entry_point": _ENTRY_POINT, "mcp_config": server_launch(desk)},
        "tools_generated": True,
        "prompts_generated": True,
        "compatibility": {"platforms": [sys.platform]},
    }
    entry_point = ZipInfo(_ENTRY_POINT)
    entry_point.external_attr = 0o100755 << 16
    with ZipFile(content := io.BytesIO(), "w") as bundle:
        bundle.writestr("manifest.json", json.dumps(manifest, indent=2))
        bundle.writestr(entry_point, _launcher(desk))
    return write_file(desk, file, content.getvalue(), mode=0o600)  # a road server's address may hold a key


def _launcher(desk: Desk) -> str:
    """The entry point that a manifest must have. It does what `mcp_config` says."""
    return (
        f"#!{sys.executable}\nimport os\n\nos.environ.update({server_launch(desk)['env']!r})\n"
        "from mcp_server.__main__ import main\n\nraise SystemExit(main())\n"
    )
