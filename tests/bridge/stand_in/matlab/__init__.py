"""A stand-in for matlabengine, with the documented calls that the adapter makes."""


class double:
    """Made from a buffer of doubles, and read as a sequence of rows."""

    def __init__(self, initializer):
        view = memoryview(initializer)
        if view.format != "d" or view.ndim != 2 or not view.c_contiguous:
            raise TypeError("initializer must be a contiguous buffer of doubles")
        self._rows = view.tolist()

    def __len__(self):
        return len(self._rows)

    def __getitem__(self, row):
        return self._rows[row]
