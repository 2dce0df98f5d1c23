"""Running a command in this process, as its entry point does."""

import sys
from dataclasses import dataclass
from unittest.mock import patch

import pytest

from plugin.command import run_function


@dataclass
class Outcome:
    code: int
    out: str
    err: str


def exit_code(entry_point, *arguments):
    with (
        patch.object(sys, "argv", ["command", *map(str, arguments)]),
        pytest.raises(SystemExit) as end,
    ):
        entry_point()
    return end.value.code


def run_main(main, *arguments):
    return exit_code(lambda: run_function(main, "command"), *arguments)
