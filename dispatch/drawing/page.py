"""A chart as one interactive page, which needs no other file and no network."""

import base64
import gzip
import json
from functools import cache
from importlib.metadata import version

import jinja2

from dispatch.drawing.chart import SIGNS, Chart, ChartMark, Lane, Path
from dispatch.drawing.colours import ON_DARK, ON_LIGHT, TONES


def page(chart: Chart | None = None) -> str:
    """Without a chart it is an MCP App, which gets one from its host."""
    constants = {
        "version": version("routedesk"),
        "routeColours": [ON_LIGHT, ON_DARK],
        "tones": TONES,
        "signs": [{"look": look, **sign._asdict()} for look, sign in SIGNS.items()],
        "laneFields": Lane._fields,
        "markFields": ChartMark._fields,
        "packed": pack(chart) if chart else None,
    }
    return _template().render(title=chart.title if chart else "Plan", constants=constants)


def pack(chart: Chart) -> str:
    """As gzipped JSON in base64, with each path as differences, so that a large day gets through a host."""
    lanes = [lane._replace(driven=_steps(lane.driven), ahead=_steps(lane.ahead)) for lane in chart.lanes]
    roads = [list(map(_steps, paths)) for paths in chart.roads]
    data = vars(chart) | {"lanes": lanes, "roads": roads, "looks": chart.looks}
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 5, mtime=0)).decode()


def _steps(path: Path) -> Path:
    return path[:2] + [later - earlier for earlier, later in zip(path, path[2:], strict=False)]


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("dispatch.drawing")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.get_template("plan.html")
