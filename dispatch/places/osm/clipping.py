"""The copy of an OpenStreetMap file that a map keeps, so that it can build a road graph later."""

from pathlib import Path

import osmium


def write_extract(source: Path, target: Path) -> None:
    with osmium.SimpleWriter(target) as writer:
        for each in osmium.FileProcessor(source):
            writer.add(each)
