"""What a porter has said on the command line, where a guess could be wrong."""

from collections.abc import Sequence

from attrs import frozen


@frozen
class Wishes:
    sheet: str | None = None
    header: int | None = None
    encoding: str | None = None
    columns: Sequence[str] = ()
    """Each is `heading=field`, `heading=field-field` or `heading=`."""
    named: Sequence[str] = ()
    """Each is `heading`, or `heading=Kind` for things that are declared elsewhere."""
    text: Sequence[str] = ()
    spelling: str | None = None
    corners: tuple[str, str] | None = None
    row_first: bool = False
    shifted: str = "even columns"
    holes: bool = False
    hexsides: Sequence[str] = ()
    settings: Sequence[str] = ()
    """Each is `value=number`, for a game on a system."""
