"""Work that is counted, and not timed, so that an answer is the same on every machine."""


class TooMuchWorkError(Exception):
    pass


class Effort:
    """It is counted in steps. Work outside the rules counts as the steps that take as long."""

    def __init__(self, most: int, whole: "Effort | None" = None) -> None:
        """What is spent on a part is spent on the whole, too."""
        self.most, self.spent, self._whole = most, 0, whole

    @property
    def left(self) -> int:
        return self.most - self.spent

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self._whole:
            self._whole.spend(steps)

    def check(self) -> None:
        if self.spent > self.most:
            raise TooMuchWorkError
