"""File names in the forms that the map libraries can take."""

import ctypes
import sys
from pathlib import Path


def narrow(file: Path) -> Path:
    """On Windows they read a path in the system's code page, so a folder with accents is given in 8.3."""
    file = file.absolute()
    if sys.platform == "win32" and not str(file.parent).isascii():
        short = ctypes.create_unicode_buffer(32_768)
        if ctypes.windll.kernel32.GetShortPathNameW(str(file.parent), short, len(short)):
            return Path(short.value, file.name)
    return file


def as_argument(file: Path) -> str:
    """OSRM's programs end a path at white space, unless it is quoted as a string is in C++."""
    text = str(narrow(file))
    if text.split() == [text]:
        return text
    return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))
