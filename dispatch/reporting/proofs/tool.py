"""`save_proof`: what a driver recorded at a door, as a PDF."""

import json
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from dispatch.core.arguments import Date, Id, Result, Text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.language import speaking
from dispatch.core.tools import tool
from dispatch.files.folders import file_name, write_file
from dispatch.reporting.proofs.page import ProofPage, proof_page
from dispatch.reporting.proofs.visits import visits_of


class SavedProof(Result):
    summary: str
    path: str


@tool("Save proof of delivery", writes=True, idempotent=True, dispatcher_only=True)
def save_proof(desk: Desk, date: Date, delivery_id: Id, path: Text | None = None) -> SavedProof:
    """Write a PDF with a page for each visit that a driver reported, on any of the order's dates: its time,
    goods, cash, name, signature and photo."""
    with speaking(desk.settings.language):
        with desk.read():
            pages = [proof_page(desk, visit) for visit in visits_of(desk, date, delivery_id)]
        if not pages:
            raise DispatchError(
                f"No driver has reported a visit for {delivery_id} on {date} from their page."
            )
        document = _document(desk, pages)
    file = write_file(desk, path or f"{date}-proof-{file_name(delivery_id)}.pdf", document)
    return SavedProof(summary=f"Wrote the proof of {delivery_id} to {file}", path=str(file))


def _document(desk: Desk, pages: list[ProofPage]) -> bytes:
    import typst

    from dispatch.sheets import fonts
    from dispatch.sheets.pdf import prepared

    settings = desk.settings
    with TemporaryDirectory() as root:
        listed = []
        for number, page in enumerate(pages):
            pictures = []
            for place, (name, content, caption) in enumerate(page.pictures):
                Path(root, file := f"{number}-{place}").write_bytes(content)
                pictures.append({"name": name, "file": file, "caption": caption})
            listed.append(prepared(page._asdict() | {"pictures": pictures}))
        source = Path(root, "proof.typ")
        source.write_bytes(files(__package__).joinpath("proof.typ").read_bytes())
        paper = {"a4": "a4", "letter": "us-letter"}[settings.paper]
        data = {"paper": paper, "language": settings.language, "fonts": fonts.families(), "pages": listed}
        return typst.compile(source, font_paths=fonts.installed(), sys_inputs={"data": json.dumps(data)})
