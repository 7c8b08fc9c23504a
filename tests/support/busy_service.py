"""A worker's service whose threads write to its folder for ever, as Weka's package manager can while it starts."""

import itertools
import threading
from contextlib import suppress
from pathlib import Path


class Littering:
    def __init__(self, send):
        self._folder, self._has_begun = Path.cwd(), threading.Event()
        for _ in range(4):
            threading.Thread(target=self._litter, daemon=True).start()
        self._has_begun.wait()

    def _litter(self):
        for number in itertools.cycle(range(200)):
            with suppress(OSError):
                (self._folder / "cache" / str(number)).mkdir(parents=True)
            if number == 199:
                self._has_begun.set()
