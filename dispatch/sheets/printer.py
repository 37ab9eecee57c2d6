"""The system's printer: CUPS on Linux and macOS, and the program that opens PDFs on Windows."""

import os
import subprocess
import sys
from pathlib import Path

from dispatch.core.arguments import clean_text
from dispatch.core.errors import DispatchError
from dispatch.sheets.model import Paper

_PATIENCE_S = 20
_NO_ASSOCIATION = 1155  # Windows' error for an action that no program offers


def can_print() -> bool:
    if sys.platform == "win32":
        return True
    try:
        return bool(_run(["lpstat", "-e"], patience_s=3))
    except OSError:
        return False


def send(pdf: Path, paper: Paper, printer: str | None = None) -> bool:
    """To the default printer unless one is named. False if it could only be opened, to be printed by hand."""
    try:
        if sys.platform == "win32":
            try:
                os.startfile(pdf, "printto" if printer else "print", f'"{printer}"' if printer else "")
            except OSError as error:
                if error.winerror != _NO_ASSOCIATION:
                    raise
                os.startfile(pdf)  # Edge, the only PDF reader of a new Windows, has no Print action
                return False
        else:
            # One-sided, so that no two drivers share a leaf.
            options = "-o", f"media={paper.capitalize()}", "-o", "sides=one-sided"
            _run(["lp", *(("-d", printer) if printer else ()), *options, str(pdf.absolute())], _PATIENCE_S)
    except OSError as error:
        cause = "this system has no print service" if isinstance(error, FileNotFoundError) else str(error)
        raise DispatchError(f"Nothing was printed: {cause.rstrip('.')}. The sheets are in {pdf}.") from error
    return True


def _run(command: list[str], patience_s: int) -> bytes:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=patience_s)
    except subprocess.TimeoutExpired as error:
        raise OSError(f"the print service did not answer in {patience_s} s") from error
    if done.returncode:
        raise OSError(clean_text(done.stderr.decode(errors="replace")) or f"{command[0]} failed")
    return done.stdout.strip()
