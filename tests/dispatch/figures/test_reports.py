import json
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from dispatch.core.catalog import call
from dispatch.core.errors import DispatchError
from dispatch.figures.account import account_status
from dispatch.figures.overview import overview
from dispatch.figures.reports import generate_report


def lines(report):
    return [" ".join(line.split()) for line in report.content.splitlines()]


def test_a_json_report_has_the_same_figures_as_query_data(month):
    report = json.loads(generate_report(month, "custom", "json", time_range="2026-03").content)
    assert report["period"]["values"] == {each.metric: each.value for each in overview(month, "2026-03")}
    sizes = {table["by"]: len(table["rows"]) for table in report["tables"]}
    assert sizes == {"day": 31, "depot": 2, "vehicle": 3, "account": 2}


def test_a_weekly_text_report_with_its_charts(month):
    report = generate_report(month, "weekly", "text", date="2026-03-08")
    assert (report.start, report.end) == ("2026-03-02", "2026-03-08")
    assert "Distance 330 km –" in lines(report)
    assert "10 delivered (1 late), 1 failed, 1 unfinished." in lines(report)
    assert f"2026-03-05 60 km {'█' * 16}" in lines(report)
    assert f"2026-03-06 90 km {'█' * 24}" in lines(report)
    assert "█" not in generate_report(month, "weekly", "text", False, date="2026-03-08").content


def test_a_daily_report_is_of_today_by_vehicle_and_tells_its_progress(month):
    fractions = []
    report = generate_report(replace(month, progress=lambda fraction, _: fractions.append(fraction)), "daily")
    assert report.content.startswith("# Daily report: 2026-03-31")
    assert "| A | 2 | 100% | 0% | 60 km | 30 km | 1.5 h | 60% | 0 | 81.50 | 40.75 | " in report.content
    assert "## Distance by vehicle" in lines(report)
    assert fractions == [0, 0.25, 0.5, 0.75, 1]


def test_an_accounts_report_names_no_other(month):
    report = generate_report(month, "monthly", filters={"account": "bolt"})
    assert "Only account bolt." in lines(report)
    assert "acme" not in report.content.lower()


def test_an_empty_period_says_so_and_shows_no_figure(month):
    report = generate_report(month, "daily", date="2026-03-07")
    assert lines(report) == ["# Daily report: 2026-03-07", "", "Nothing was recorded for 2026-03-07."]


@pytest.mark.parametrize(
    "arguments", [{"report_type": "custom"}, {"report_type": "weekly", "time_range": "2026-03"}]
)
def test_a_period_that_does_not_suit_the_report_is_refused(month, arguments):
    with pytest.raises(DispatchError, match="time_range"):
        call(month, "generate_report", arguments)


def test_names_stay_text_and_a_cut_list_says_so(empty_desk):
    names = ["<b>a|b</b>", "```", *(f"{'x' * 90}{number}" for number in range(30))]
    orders = [{"id": number, "address": "Zona 1", "account": name} for number, name in enumerate(names)]
    call(empty_desk, "save_deliveries", {"deliveries": orders, "date": "2026-08-29"})
    page = MarkdownIt("commonmark").enable("table").render(generate_report(empty_desk, "daily").content)
    assert "<td>&lt;b&gt;a|b&lt;/b&gt;</td>" in page
    assert "<b>" not in page
    assert "The 12 of 32 with most deliveries" in page


def test_an_accounts_standing_has_its_own_troubles_only(month):
    friday = replace(month, clock=lambda: month.clock().replace(day=27))
    (day,) = account_status(friday, "bolt").days
    assert day.orders == {"delivered": 1, "pending": 1}
    assert [(each.delivery_id, each.what) for each in day.troubles] == [("piano", "on no route: too_heavy")]
    assert account_status(friday, "acme").days[0].troubles == []


@pytest.mark.parametrize("format", ["markdown", "text", "json"])
def test_what_may_go_to_a_customer_has_no_cost(month, format):
    assert "cost" in generate_report(month, "monthly", format).content.lower()
    report = generate_report(month, "monthly", format, filters={"account": "acme"})
    assert not re.search(
        "cost|per order", report.content + account_status(month, "acme").model_dump_json(), re.I
    )
