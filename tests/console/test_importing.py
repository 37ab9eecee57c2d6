import pytest

from console.dialogs.review import Review
from dispatch.editing.listing import list_deliveries
from dispatch.importing.tool import import_table
from tests.console.user import at_the_console

pytestmark = pytest.mark.anyio

ORDERS = """Order ID;Date;Who gets it;Address;Latitude;Longitude;Weight
A1;3/9/2030;Ana;1 High Street;14.61;-90.52;4
A2;3/9/2030;Beto;2 High Street;14.62;-90.53;-7
"""


async def pick(user, file):
    await user.press("i", "What the sheet holds")
    await user.press("enter", "paste a path")
    await user.type(f"{file.parent}/", file.name)
    await user.type(file.name[:3])
    await user.press("enter")


async def test_a_doubt_is_asked_a_column_mapped_and_bad_rows_are_saved(desk, tmp_path):
    (file := tmp_path / "orders.csv").write_text(ORDERS)
    async with at_the_console(desk) as user:
        await pick(user, file)
        await user.sees("Ana; Beto")
        await user.press("down enter", "3/9/2030")
        await user.press("enter", "Bad rows (1)", "text for the driver")
        await user.press("down down d", "text for the office")
        await user.press("m", "For example: Ana")
        await user.type("customer")
        await user.press("enter", "→ customer")
        await user.press("tab", "1 High Street")
        await user.press("tab", "-7", "Weight")
        await user.press("s", "Copy the path")
        await user.press("escape", "In the file")
        assert "A2" in (desk.path.parent / "exports" / "orders-to-mend.csv").read_text(encoding="utf-8")
        assert user.app.day.sample
        await user.press("enter", "2030-", "1 delivery")
        assert "SAMPLE" not in user.screen
        assert [(d.id, d.customer) for d in list_deliveries(desk, user.app.date).deliveries] == [
            ("A1", "Ana")
        ]


async def test_several_doubts_are_accepted_at_once_or_corrected(desk, tmp_path):
    (file := tmp_path / "odd.csv").write_text(
        "Date,Zork,Address,Lat,Lon,Service,Blip kg,Status\n"
        + "".join(f"2030-09-23,Ana,{at} High Street,14.61,-90.52,031,4,Odd{at}\n" for at in range(5))
    )
    async with at_the_console(desk) as user:
        await pick(user, file)
        await user.sees("Read them as proposed")
        await user.press("down enter", "the minutes at the door")
        await user.press("down enter", "Read them as proposed")
        await user.press("enter", "→ weight")
        await user.press("enter", "5 deliveries")
        assert {(d.service_min, d.weight_kg) for d in list_deliveries(desk, "2030-09-23").deliveries} == {
            (31, 4)
        }


async def test_a_sheet_without_dates_asks_for_one_and_a_bad_option_keeps_the_form_open(desk, tmp_path):
    (file := tmp_path / "undated.csv").write_text("address,lat,lon\n1 High Street,14.61,-90.52\n")
    async with at_the_console(desk) as user:
        await pick(user, file)
        await user.sees("Deliver on")
        await user.fill(date="15 March 2030")
        await user.press("enter", "In the file", "2030-03-15")
        await user.press("o", "Encoding")
        await user.fill(encoding="klingon")
        await user.press("enter", "✗")
        await user.press("escape", "In the file")
        await user.press("escape", "SAMPLE DATA")
    assert list_deliveries(desk, "2030-03-15").total == 0


async def test_a_file_that_is_no_table_and_a_folder_that_is_not_there_are_messages(desk, tmp_path):
    (file := tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 not a workbook")
    async with at_the_console(desk) as user:
        await pick(user, file)
        await user.until(lambda: [note.severity for note in user.app._notifications] == ["error"])
        assert "Something went wrong" not in user.screen
        await user.press("i enter", "paste a path")
        await user.type(f"{tmp_path}/nowhere/", "Cannot read")


async def test_a_german_sheet_needs_no_mapping_and_its_notes_name_keys(desk, tmp_path):
    (file := tmp_path / "touren.csv").write_text(
        "Auftrag;Datum;Kunde;Straße;PLZ;Ort;Zeitfenster;Gewicht;Bemerkung\n"
        "1;15.03.2030;Süd;Au 6;9496;Balzers;bis 11:00;12,5;Rampe\n"
        "2;15.03.2030;Nord;Au 7;9496;Balzers;ab 14 Uhr;3;\n"
        "3;15.03.2030;West;Au 8;9496;Balzers;von 8 bis 12;3;\n",
        encoding="utf-8",
    )
    async with at_the_console(desk) as user:
        await pick(user, file)
        await user.sees("Bad rows (0)", "→ postcode", "Street map (O)")
        await user.press("enter", "Imported 3 deliveries")
        await user.sees("by 11:00", "14:00", "08:00–12:00")
    first = list_deliveries(desk, "2030-03-15").deliveries[0]
    assert (first.id, first.customer, first.address) == ("1", "Süd", "Au 6, 9496 Balzers")
    assert (first.weight_kg, first.notes) == (12.5, "Rampe")


async def test_addresses_without_a_map_lead_to_the_map(empty_desk, tmp_path):
    (file := tmp_path / "orders.csv").write_text("Date,Address\n2030-03-15,1 High Street\n")
    async with at_the_console(empty_desk) as user:
        await pick(user, file)
        await user.sees("In the file")
        await user.press("enter", "✓ Imported 1 delivery", "Next: O to load a street map")


async def test_long_notes_are_shortened_in_the_preview_and_whole_in_their_own_view(desk):
    trial = import_table(desk, "deliveries", "Date,Address\n2030-09-23,1 High Street\n", dry_run=True)
    trial.notes = [f"Note {number} is about {'something long ' * 5}and ends." for number in range(30)]
    async with at_the_console(desk) as user:
        await user.app.push_screen(Review("Import", trial))
        await user.sees("Note 0", "Notes)", "Notes (30)", "In the file")
        await user.press("left end", "Note 29")
