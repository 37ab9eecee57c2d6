"""The drivers' and customers' pages."""

from console.keys import command
from console.shell import Shell


@command("d", "Serve pages")
async def serve_pages(console: Shell) -> None:
    """Start or stop serving the drivers' and customers' pages."""
    pages = console.pages
    if pages.state in ("off", "failed"):
        await pages.start()
        console.tell(f"The pages are served on {pages.address}")
    else:
        await pages.stop()
        console.tell("The pages are no longer served")
