import json

import pytest
from mcp import MCPError
from mcp_types import PromptReference, ResourceTemplateReference

from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from mcp_server.resources import PAGE
from tests.mcp_server.clients import DATE, connected

DOCUMENTS = "delivery://{account}/{filename}"
ODD_TEXT = "  Línea uno\r\n\r\n\t<b>kept</b> as saved \n"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """On a planned sample day, with look-alike accounts whose every word names its owner."""
    database = tmp_path_factory.mktemp("resources") / "routedesk.db"
    with Desk.open(database) as desk:
        call(desk, "update_settings", {"geocoder_url": "http://ana:hunter2@127.0.0.1:9/key123?token=abc"})
        call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
        for account, filename, content in [
            ("north", "terms.md", "Our status: walrus."),
            ("north/2", "seal terms.md", "Our status: seal."),
            ("Peña & Co", "a/b?c#d%41.txt", ODD_TEXT),
            *(("big", f"{number:03}.md", f"Note {number}. " + "Filler. " * 60) for number in range(PAGE)),
            ("big", "risks.md", "The open risks: a flooded bridge. " * 400),
        ]:
            call(desk, "save_document", {"account": account, "filename": filename, "content": content})
    with connected(database) as host:
        yield host


def complete(host, reference, name, value="", **others):
    reference = (
        ResourceTemplateReference(uri=reference) if "://" in reference else PromptReference(name=reference)
    )
    return host.complete(reference, {"name": name, "value": value}, others).completion


def prompt(host, name, **arguments):
    (message,) = host.get_prompt(name, arguments).messages
    return message.content.text


def test_the_list_comes_in_pages_and_its_addresses_can_be_read(host):
    first = host.list_resources()
    second = host.list_resources(cursor=first.next_cursor)
    assert (len(first.resources), second.next_cursor) == (PAGE, None)
    uris = {resource.name: resource.uri for resource in first.resources + second.resources}
    assert host.read(uris["Peña & Co: a/b?c#d%41.txt"]) == ODD_TEXT
    assert all(host.read(uri) for name, uri in uris.items() if not name.startswith("big"))


def test_the_plan_is_the_tools_and_reading_a_sheet_does_not_issue_it(host):
    route = host.call("get_plan", date=DATE)["routes"][0]
    sheet = host.read(f"data://sheets/{route['route_id']}")
    assert route["stops"][0]["delivery_id"] in sheet
    plan = json.loads(host.read(f"data://plans/{DATE}"))
    assert plan == host.call("get_plan", date=DATE)
    assert plan["routes"][0]["sheet"] == "not_issued"


def test_metrics_are_the_tools_figures(host):
    month = host.call("query_data", metric="deliveries", time_range="month")
    assert json.loads(host.read("data://metrics/deliveries"))["value"] == month["value"]
    overview = json.loads(host.read("data://metrics/overview"))
    assert overview["month"]["metrics"]["deliveries"]["value"] == month["value"]
    assert overview["month"]["metrics"]["on_time_rate"]["value"] is None


def test_settings_hold_no_credentials(host):
    text = host.read("data://config/settings")
    assert json.loads(text)["speed_kmh"] == 30
    assert "127.0.0.1" in text
    assert not any(secret in text for secret in ("ana:", "hunter2", "key123", "abc"))


@pytest.mark.parametrize(
    ("uri", "words"),
    [
        ("data://metrics/speed", "on_time_rate"),
        ("data://plans/2026-02-30", "calendar"),
        ("data://sheets/2026-08-30-V99", "no route"),
        ("delivery://north/seal%20terms.md", "no north document"),
        ("delivery://north/2/seal%20terms.md", "no resource"),
        ("delivery://north/..%2Fnorth%252F2%2Fseal%20terms.md", "no north document"),
        ("delivery://%25/terms.md", "no account"),
        ("delivery://%FF%00/%ED%A0%80", "no "),
    ],
)
def test_what_is_not_there_is_named(host, uri, words):
    with pytest.raises(MCPError, match=words) as refusal:
        host.read(uri)
    assert refusal.value.code == -32602


def test_completions(host):
    assert complete(host, DOCUMENTS, "account", "NOR").values == ["north", "north/2"]
    assert complete(host, "draft_status_update", "account", "co").values == ["Peña & Co"]
    assert complete(host, "analyze_trend", "metric", "km").values == ["km", "km_per_stop"]
    assert complete(host, "analyze_trend", "period", "q").values == ["quarter"]
    assert complete(host, "data://metrics/{metric_name}", "metric_name", "on").values == ["on_time_rate"]
    assert DATE in complete(host, "data://plans/{date}", "date", "2026-08").values
    assert f"{DATE}-V1" in complete(host, "data://sheets/{route_id}", "route_id", f"{DATE}-v").values
    assert complete(host, "breakdown", "vehicle_id", "v3").values == ["V3"]
    assert complete(host, "plan_day", "account").values == []
    many = complete(host, DOCUMENTS, "filename", account="big")
    assert (len(many.values), many.total, many.has_more) == (100, PAGE + 1, True)


def test_filenames_are_completed_only_within_their_account(host):
    assert complete(host, DOCUMENTS, "filename", account="north").values == ["terms.md"]
    assert complete(host, DOCUMENTS, "filename").values == []
    assert complete(host, DOCUMENTS, "filename", account="nort").values == []


def test_a_status_update_draws_on_one_account_alone(host):
    text = prompt(host, "draft_status_update", account="north")
    assert "walrus" in text
    assert "seal" not in text
    assert "Acme" not in text


def test_a_status_update_stays_small_and_says_what_it_left_out(host):
    text = prompt(host, "draft_status_update", account="big")
    assert len(text) < 20_000
    assert "flooded bridge" in text
    assert "documents are not here whole" in text


def test_a_trend_carries_its_figures(host):
    km = host.call("get_plan", date=DATE)["totals"]["distance_km"]
    figure = json.loads(prompt(host, "analyze_trend", metric="km", period="2026-08").splitlines()[-1])
    assert figure["value"] == pytest.approx(km, abs=0.06)


def test_the_days_prompts_name_their_subject_and_its_tools(host):
    assert f"deliveries of {DATE}" in prompt(host, "plan_day", date=DATE)
    assert "evaluate_insertion" in prompt(host, "urgent_order", order="5 kg to zona 10", date="")
    assert "Vehicle V2" in prompt(host, "breakdown", vehicle_id="V2")


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("analyze_trend", {"metric": "km"}, "needs period"),
        ("analyze_trend", {"metric": "km", "period": "fortnight"}, "not a period"),
        ("plan_day", {"dat": DATE}, "Did you mean 'date'"),
        ("plan_day", {"date": "30/8"}, "should be a date"),
        ("breakdown", {"vehicle_id": "V9"}, "no vehicle"),
        ("draft_status_update", {"account": "acne"}, "Did you mean 'acme'"),
    ],
)
def test_a_prompts_bad_argument_is_named(host, name, arguments, words):
    with pytest.raises(MCPError, match=words) as refusal:
        host.get_prompt(name, arguments)
    assert refusal.value.code == -32602
