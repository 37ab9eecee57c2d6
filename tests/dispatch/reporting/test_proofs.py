import io

import pytest
from PIL import Image
from pypdf import PdfReader

from data.reporting.reports import pictures_of, reports_of_order
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.office.backups import back_up
from dispatch.reporting import pictures
from dispatch.reporting.applying import forget_the_old
from tests.dispatch.reporting.small_day import DATE, picture


def stored(desk):
    return pictures_of(desk.db, reports_of_order(desk.db, DATE, "R1")[-1])


def test_a_photo_is_made_small_and_upright_and_loses_its_metadata(day, report):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Secret phone"
    upload = picture((2560, 640), exif=exif, comment="Secret place") + b"Secret tail"
    report("delivered", "R1", photo=upload)
    photo = stored(day.desk).photo
    assert (Image.open(io.BytesIO(photo)).size, b"Secret" in photo) == ((320, 1280), False)


@pytest.mark.parametrize("upload", [b"<svg onload='x()'/>", picture(format="GIF"), picture((900, 900))[:900]])
def test_what_is_not_a_whole_picture_is_refused(report, upload):
    with pytest.raises(DispatchError, match="not a whole JPEG"):
        report("delivered", "R1", photo=upload)


def test_too_many_pixels_are_refused(report, monkeypatch):
    monkeypatch.setattr(pictures, "UPLOAD_PIXELS", 10**6)
    with pytest.raises(DispatchError, match="more than 1 million pixels"):
        report("delivered", "R1", signature=picture((1001, 1000), "PNG"))


def test_a_proof_is_saved_as_a_pdf_with_a_page_for_each_visit(day, report):
    report("failed", "R1", reason="Nobody there")
    report("retry", "R1")
    report("delivered", "R1", signed_by="#panic() *Smit*", signature=picture(format="PNG"), photo=picture())
    failed, delivered = PdfReader(day.do("save_proof", date=DATE, delivery_id="R1").path).pages
    assert "Nobody there" in failed.extract_text()
    assert all(each in delivered.extract_text() for each in ("#panic() *Smit*", "Rosa", "08:30", "Bakkerij"))
    assert len(delivered.images) == 2
    with pytest.raises(DispatchError, match="No driver has reported"):
        day.do("save_proof", date=DATE, delivery_id="R2")


def test_a_corrected_report_is_no_proof_and_a_corrected_time_is_named(day, report, clock):
    report("delivered", "R1", signed_by="Neighbour")
    day.do("update_delivery_status", delivery_id="R1", status="assigned")
    clock.set(f"{DATE} 09:10")
    report("delivered", "R1", signed_by="Smit")
    day.do("update_delivery_status", delivery_id="R1", status="delivered", at="09:05")
    pages = PdfReader(day.do("save_proof", date=DATE, delivery_id="R1").path).pages
    wrong, right = (" ".join(page.extract_text().split()) for page in pages)
    assert wrong.startswith("Not on the record") and "Neighbour" in wrong
    assert right.startswith("Proof of delivery") and "time 09:05" in right


def proof_of(day, delivery_id="R1"):
    pages = PdfReader(day.do("save_proof", date=DATE, delivery_id=delivery_id).path).pages
    return [" ".join(page.extract_text().split()) for page in pages]


def test_a_proof_has_the_goods_and_the_cash_and_stays_as_it_was_made(day, report):
    day.do("update_settings", business_name="Brood & Co", currency="EUR", unit_name="crates")
    goods = {"units": 3, "items": {"Rye": 12, "Bun": 6}, "collect": {"units": 4}, "cash": 94.2}
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R1", **goods}])
    report("delivered", "R1", cash_received="50", collected={"units": 2}, returned={"Rye": 5})
    (made,) = proof_of(day)
    assert made.startswith("Proof of delivery Brood & Co Order R1 Customer Bakkerij Smit")
    assert "12 × Rye" in made
    assert "Not taken 5 × Rye Collected 2 crates Cash due 94.20 EUR Cash received 50.00 EUR" in made

    for edit in ({"customer": "New owner", "cash": 10}, {"address": "Elsewhere 1", "lat": 52.1, "lon": 5.1}):
        day.do("save_deliveries", date=DATE, deliveries=[{"id": "R1", **edit}])
    day.do("save_vehicles", vehicles=[{"id": "RED", "driver": "Sam"}])
    day.do("update_settings", business_name="Sold Ltd", currency="CHF")
    assert proof_of(day) == [made]
    day.do("update_delivery_status", delivery_id="R1", status="delivered", cash_received=55)
    assert "Cash received 50.00 EUR Office: cash received 55.00 EUR" in proof_of(day)[0]
    day.do("update_settings", language="de")
    assert "Montag, 4. Mai 2026, 08:30" in proof_of(day)[0]


def test_added_proof_joins_the_last_visit_and_a_visit_that_is_taken_back_proves_nothing(day, report, clock):
    report("delivered", "R1", signed_by="Wrong door")
    report("taken_back", "R1")
    clock.set(f"{DATE} 08:40")
    report("delivered", "R1")
    clock.set(f"{DATE} 08:43")
    report("proof", "R1", signed_by="Smit", photo=picture())
    slip, visit = proof_of(day)
    assert slip.startswith("Not on the record") and "The driver took this report back." in slip
    assert visit.startswith("Proof of delivery") and "Time Monday 2026-05-04, 08:40" in visit
    assert "Smit, added on Monday 2026-05-04, 08:43" in visit
    assert visit.endswith("Added on Monday 2026-05-04, 08:43 CEST")


def test_a_delivery_of_which_nothing_was_taken_is_a_failed_attempt(day, report):
    report("delivered", "R1", returned={"units": 1})
    assert proof_of(day)[0].startswith("Failed attempt")


def test_a_time_that_cannot_be_true_is_not_given_as_that_of_the_visit(day, report, clock):
    clock.set(f"{DATE} 19:00")
    report("delivered", "R1")
    report("delivered", "R2")
    assert "Reported Monday 2026-05-04, 19:00 CEST Time Not known." in proof_of(day)[0]


def test_pictures_are_in_a_backup_and_are_deleted_after_the_period_set(day, report, clock):
    report("delivered", "R1", photo=picture())
    day.do("update_settings", proof_days=10)
    clock.set("2026-05-14 12:00")
    forget_the_old(day.desk)
    backup = back_up(database=day.desk.path)
    clock.set("2026-05-15 12:00")
    forget_the_old(day.desk)
    with Desk.open(backup) as copy:
        assert (bool(stored(copy).photo), stored(day.desk).photo) == (True, None)
    (page,) = proof_of(day)
    assert "The photo was deleted on Friday 2026-05-15" in page and "signature" not in page
