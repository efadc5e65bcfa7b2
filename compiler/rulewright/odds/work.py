"""Counting work, so that a question that is too large is refused in seconds."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from rulewright.base import limits
from rulewright.base.diagnostics import RulewrightError

_REPORT_EVERY = 100_000

Progress: TypeAlias = Callable[[float], None]  # told the share of the limit that is used


class TooMuchWork(RulewrightError):
    """The exact odds are past the limit on work. Sampling can still estimate them."""

    def __init__(
        self, message: str = "the exact odds are past the limit on work", hint: str | None = None
    ) -> None:
        super().__init__(message, hint)


def heft(total: int, width: int) -> int:
    """How many small possibilities one of so many values, with such a weight, is like."""
    return 1 + total.bit_length() // 1024 + width // 12


class Work:
    """Counts work before it is done, so that a hopeless step is refused without being tried."""

    def __init__(self, progress: Progress | None = None, most: int | None = None) -> None:
        self._progress, self._most = progress, most or limits.ODDS_WORK
        self.start_over()

    def start_over(self) -> None:
        self.done = 0
        self._next_look = min(_REPORT_EVERY, self._most)

    def charge(self, units: int) -> None:
        self.done += units
        if self.done > self._next_look:
            if self.done > self._most:
                raise TooMuchWork
            self._next_look = min(self.done + _REPORT_EVERY, self._most)
            if self._progress:
                self._progress(self.done / self._most)

    def hold(self, possibilities: int, total: int = 0, width: int = 1) -> None:
        """Charges for so many possibilities of `width` values, with weights as large as `total`."""
        units = possibilities * heft(total, width)
        self.fits(units)
        self.charge(units)

    def expect(self, units: int) -> None:
        """Refuses now if at least so much more is to come. It is charged when it is done."""
        if self.done + units > self._most:
            raise TooMuchWork

    def fits(self, possibilities: int) -> None:
        if possibilities > limits.ODDS_POSSIBILITIES:
            raise TooMuchWork
