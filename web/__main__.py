"""The pages as the console starts them: `python -m web` serves until its standard input closes."""

import sys

from dispatch.core.errors import DispatchError
from web.server import run

try:
    run(until_input_ends=True)
except DispatchError as error:
    sys.exit(error.message.fact)
