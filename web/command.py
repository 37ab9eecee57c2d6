"""`routedesk serve`."""


def serve(*, host: str | None = None, port: int | None = None, check: bool = False) -> None:
    """Serve the drivers' and customers' pages until Ctrl+C.

    Parameters
    ----------
    host
        The address to listen on. By default that of the setting listen_on, which is 127.0.0.1.
    port
        By default that of the setting listen_on, which is 8765.
    check
        Only say whether the setting public_url reaches this server, whether it is running or not.
    """
    if check:
        from web import checking

        print(*checking.check(host, port), sep="\n")
    else:
        from web.server import run

        run(host, port)
