"""Commands for the user to paste."""

import shlex
import subprocess
import sys


def quoted(*words: str) -> str:
    """For this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
