import io
import json
import sys
import unicodedata
import zipfile
from contextlib import suppress
from datetime import date, time

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dispatch.core.errors import DispatchError
from dispatch.core.limits import IMPORT_BYTES
from dispatch.importing.files import formats, grid
from dispatch.importing.tool import import_table

FIELDS = "id", "customer", "address", "lat", "lon", "weight_kg", "window_start", "window_end"
DAY = [
    ("007", "Panadería Peña", "Calle Martí 3, Mixco", 14.6012, -90.5123, 1250.5, "08:00", "12:00"),
    ("008", "José Muñoz", "Avenida Ñandú 7, Mixco", 14.655, -90.5011, 0.8, None, None),
]
HEADER = ["Order ID", "Date", "Customer", "Address", "Latitude", "Longitude", "Weight (kg)", "From", "To"]
PLAIN = f"""{",".join(HEADER)}
007,2027-03-15,Panadería Peña,"Calle Martí 3, Mixco",14.6012,-90.5123,1250.5,08:00,12:00
008,2027-03-15,José Muñoz,"Avenida Ñandú 7, Mixco",14.655,-90.5011,0.8,,
"""
SPANISH = """Entregas del día;;;;;;;
;;;;;;;
Número de orden;Fecha;Cliente;Dirección;Latitud;Longitud;Peso;Horario
007;15/03/2027;Panadería Peña;Calle Martí 3, Mixco;14,6012;-90,5123;1.250,5;8 a 12
;;;;;;;
008;15/03/2027;José Muñoz;Avenida Ñandú 7, Mixco;14,655;-90,5011;0,8;
Total;;;;;;1.251,3;
"""
LINES = PLAIN.splitlines()
RECORDS = [dict(zip(FIELDS, row, strict=True), date="2027-03-15") for row in DAY]


def workbook(sheets, far_cell=None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        formats = {
            date: book.add_format({"num_format": "dd/mm/yy"}),
            time: book.add_format({"num_format": "h:mm"}),
        }
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows):
                for column, cell in enumerate(row):
                    sheet.write(line, column, cell, formats.get(type(cell)))
            if far_cell:
                sheet.write(far_cell, "x")
    return file.getvalue()


def typed_rows():
    return [
        [name, date(2027, 3, 15), *row, *(at and time.fromisoformat(at) for at in (start, end))]
        for name, *row, start, end in DAY
    ]


def ods():
    def cell(value):
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        return (
            f'<table:table-cell office:value-type="string"><text:p>{value or ""}</text:p></table:table-cell>'
        )

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in [HEADER, *typed_rows()]
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
        archive.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")
    return file.getvalue()


def features():
    for record in RECORDS:
        properties = {name: value for name, value in record.items() if name not in ("lat", "lon")}
        point = {"type": "Point", "coordinates": [record["lon"], record["lat"]]}
        yield {"type": "Feature", "properties": properties, "geometry": point}


SAVED_AS = {
    "plain": PLAIN.encode,
    "byte-order mark and CRLF": lambda: PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac line ends": lambda: PLAIN.replace("\n", "\r").encode(),
    "Spanish Excel": lambda: SPANISH.encode("cp1252"),
    "Unicode text": lambda: SPANISH.replace(";", "\t").encode("utf-16"),
    "sep line": lambda: f"sep=;\n{SPANISH}".encode(),
    "capitals and spaces": lambda: "\n".join([LINES[0].upper().replace(",", " , "), *LINES[1:]]).encode(),
    "row of units": lambda: "\n".join([LINES[0].replace(" (kg)", ""), ",,,,-,-,kg,,", *LINES[1:]]).encode(),
    "header repeated": lambda: "\n".join([*LINES[:2], LINES[0], LINES[2]]).encode(),
    "accents apart": lambda: unicodedata.normalize("NFD", PLAIN).encode(),
    "a NUL in a name": lambda: PLAIN.replace("José", "Jo\0sé").encode(),
    "Markdown": lambda: "\n".join(
        [
            "```",
            *(
                f"| {line.replace(';', ' | ')} |"
                for line in SPANISH.replace(";;;;;;;\n0", "---;---\n0").split("\n")[2:6]
            ),
            "```",
        ]
    ).encode(),
    "JSON": lambda: json.dumps({"orders": RECORDS}).encode(),
    "JSON lines": lambda: "\n".join(map(json.dumps, RECORDS)).encode(),
    "GeoJSON": lambda: json.dumps({"type": "FeatureCollection", "features": list(features())}).encode(),
    "xlsx": lambda: workbook(
        {"Read me": [["Orders follow"]], "Mon": [["Orders"], [], HEADER, *typed_rows()]}
    ),
    "ods": ods,
}


@pytest.fixture
def take_file(empty_desk, tmp_path):
    def take(data, **more):
        (tmp_path / "orders").write_bytes(data)
        return import_table(empty_desk, path=str(tmp_path / "orders"), **more)

    return take


@pytest.mark.parametrize("way", SAVED_AS)
def test_one_day_reads_alike_however_it_was_saved(take_file, stored, way):
    result = take_file(SAVED_AS[way]())
    assert (result.rejected, result.unused_columns, stored("details")) == ([], [], [None, None])
    assert stored(*FIELDS) == DAY


def test_accents_far_down_a_large_file_decide_its_encoding(empty_desk, tmp_path):
    file = tmp_path / "long.csv"
    file.write_text("id,address\n" + "1,Long Road 1\n" * 20_000 + "2,Peña 5\n", "utf-8")
    (read,) = formats.grids_of(formats.load(empty_desk, None, str(file), None))
    assert read.rows[-1].cells == ["2", "Peña 5"]


def test_the_user_can_name_the_encoding(take_file, stored):
    take_file(SPANISH.encode("cp850"), answers={"encoding": "cp850"})
    assert stored(*FIELDS) == DAY
    with pytest.raises(DispatchError, match="not utf-8"):
        take_file(SPANISH.encode("cp850"), answers={"encoding": "utf-8"})


def test_a_workbooks_number_is_never_ambiguous(take_file, stored):
    take_file(workbook({"S": [["id", "address", "weight"], [1, "A 1", 1.234]]}), date="2027-03-15")
    assert stored("id", "weight_kg") == [("1", 1.234)]


def test_two_sheets_of_orders_are_asked_about(take_file, stored):
    data = workbook({name: [HEADER, row] for name, row in zip(("Early", "Late"), typed_rows(), strict=True)})
    with pytest.raises(DispatchError, match=r"Which sheet.*'Early'.*'Late'"):
        take_file(data)
    assert "not Early" in take_file(data, answers={"sheet": "Late"}).notes[0]
    assert stored("id") == ["008"]


def test_a_quote_that_never_closes_spoils_only_its_own_row(take, stored):
    result = take('id,address,notes\n1,A 1,"open\n2,B 2,ok\n3,C 3,"two\nlines"\n4,D 4,"end\n')
    assert [(each.line, "quotation mark" in each.cause) for each in result.rejected] == [(2, True), (6, True)]
    assert stored("id", "notes") == [("2", "ok"), ("3", "two lines")]


def test_a_stray_separator_does_not_shift_values_silently(take, stored):
    result = take("id,address,units,notes\n1,Long Road,4,\n2,Long Road, 7,4,\n3,Short Road,4,\n")
    assert [(each.line, "more cells" in each.cause) for each in result.rejected] == [(3, True)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"[{}]", "empty"),
        (b"id,address\n", "no rows"),
        (b"%PDF-1.7\n", "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b'[{"id": 1},]', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"id,address" + b",x" * 600, "500 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_holds_no_table_is_refused_with_its_cause(take_file, data, cause):
    with pytest.raises(DispatchError, match=cause):
        take_file(data, date="2027-03-15")


def test_a_file_past_the_limit_is_refused(empty_desk, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(IMPORT_BYTES + 1)
    with pytest.raises(DispatchError, match="limit is 50 MB"):
        import_table(empty_desk, path=str(tmp_path / "big.csv"))


def test_too_many_rows_are_refused(take):
    with pytest.raises(DispatchError, match="100,000 rows"):
        take("id,address\n" + "1,a\n" * (grid.MAX_ROWS + 1))


def test_a_workbook_that_unpacks_hugely_is_refused(take_file):
    file = io.BytesIO(workbook({"S": [HEADER]}))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/big.xml", "w") as big,
    ):
        for _ in range(formats.UNPACKED_BYTES // 10**6):
            big.write(bytes(10**6))
    with pytest.raises(DispatchError, match=r"Unpacked.*limit is 250 MB"):
        take_file(file.getvalue())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the reader's cap on memory")
@pytest.mark.parametrize("far_cell", ["XFD1048576", "CA1048576"])
def test_a_cell_far_from_the_table_is_refused_and_crashes_nothing(take_file, far_cell):
    with pytest.raises(DispatchError, match="stray cell"):
        take_file(workbook({"S": [HEADER, *typed_rows()]}, far_cell))


def test_a_host_reads_only_its_inbox(host_desk, tmp_path):
    (tmp_path / "private.csv").write_text(PLAIN, "utf-8")
    with pytest.raises(DispatchError, match="only from the inbox"):
        import_table(host_desk, path=str(tmp_path / "private.csv"))
    (host_desk.path.parent / "inbox" / "day.csv").write_text(PLAIN, "utf-8")
    assert import_table(host_desk, path="day.csv").added == 2


SCRAPS = [
    '"',
    ",",
    ";",
    "\n",
    "\r",
    "\0",
    "{",
    "[",
    "-",
    "=",
    "'",
    "1e9",
    "9" * 30,
    "Total",
    "lat",
    "sku",
    "",
    " ",
]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([PLAIN, SPANISH, json.dumps(RECORDS)]),
    st.lists(st.tuples(st.integers(0, 320), st.integers(0, 12), st.sampled_from(SCRAPS)), max_size=4),
    st.sampled_from(["deliveries", "deliveries", "vehicles", "depots"]),
)
def test_a_damaged_table_is_read_or_refused(take, text, damage, kind):
    for at, length, scrap in damage:
        text = text[:at] + scrap + text[at + length :]
    with suppress(DispatchError):
        result = take(text, kind=kind, dry_run=True)
        assert result.added + result.rejected_count <= len(text.splitlines()) + 1
        assert all(each.cause for each in result.rejected)


def test_a_merged_cell_holds_for_each_of_its_rows(take_file, stored):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:C1", "This week's round")
        for line, row in enumerate([["id", "address", "slot"], ["1", "Elm St 5"], ["2", "Oak St 7"]], 1):
            sheet.write_row(line, 0, row)
        sheet.merge_range("C3:C4", "13:00-15:00")
    take_file(file.getvalue(), date="2027-03-15")
    assert stored("window_start") == ["13:00", "13:00"]


def test_a_merged_cell_of_an_ods_file_does_too(take_file, stored):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(ods())) as plain, zipfile.ZipFile(file, "w") as merged:
        for name in plain.namelist():
            cell = '<table:table-cell office:value-type="string"><text:p>08:00'
            text = (
                plain.read(name).decode().replace(cell, cell.replace(" ", ' table:number-rows-spanned="2" '))
            )
            spaces = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in ("office", "table", "text"))
            merged.writestr(
                name, text.replace("<office:document-content>", f"<office:document-content {spaces}>")
            )
    take_file(file.getvalue())
    assert stored("window_start") == ["08:00", "08:00"]


@pytest.mark.parametrize("value", ["", 0])
def test_a_formula_that_was_never_calculated_is_rejected_with_that_cause(take_file, stored, value):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([["id", "address", "kg"], ["1", "Elm St 5"], ["2", "Oak St 7"]]):
            sheet.write_row(line, 0, row)
        sheet.write_formula("C2", "=3*4", None, 12)
        sheet.write_formula("C3", "=3*5", None, value)
    (rejected,) = take_file(file.getvalue(), date="2027-03-15").rejected
    assert (rejected.line, "formula with no stored value" in rejected.cause) == (3, True)
    assert stored("weight_kg") == [12]


@pytest.mark.parametrize("style", ["h:mm", "[h]:mm"])
@pytest.mark.parametrize(("days", "end"), [(1, "00:00+1"), (1.0625, "01:30+1")])
def test_a_workbooks_time_may_be_midnight_or_later(take_file, stored, style, days, end):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["address", "from", "to"])
        sheet.write_row(1, 0, ["Elm St 5", 0.75, days], book.add_format({"num_format": style}))
    take_file(file.getvalue(), date="2027-03-15")
    assert stored("window_start", "window_end") == [("18:00", end)]


def test_an_order_in_json_brings_its_items(take, stored):
    items = [{"name": "Jam", "quantity": 2, "price": 3.5}, {"name": "Tea", "quantity": 1, "price": 4.5}]
    take(json.dumps([{"id": 1, "shipping": {"street": "Elm St 5"}, "line_items": items}]))
    assert stored("address", "units", "items") == [("Elm St 5", 3, {"Jam": 2, "Tea": 1})]


def test_zones_from_a_spreadsheet_have_plain_postcodes_and_no_total(take):
    content = "```csv\nZone;Postcode\nSu\u0308d;9490.0\nSüd;9,495\nTotal;18985\n```"
    (row,) = take(content, kind="zones", dry_run=True).preview.rows
    assert row.values == {"id": "Süd", "postcodes": "9490, 9495"}


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig"])
def test_plain_and_marked_files_are_both_called_utf8(take_file, encoding):
    assert take_file("date,address\n2030-09-23,5 Elm St\n".encode(encoding)).source.encoding == "UTF-8"
