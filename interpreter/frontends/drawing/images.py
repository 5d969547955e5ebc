"""Finds the image files that rules name, in their own folders and nowhere else."""

import warnings
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from os.path import realpath
from pathlib import Path

from attrs import frozen

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.loading.files import SUFFIX, is_file, path_of
from chitlang.dsl.program import Program

_FORMATS = ("PNG", "JPEG", "WEBP")
_ORIENTATION, _FIRST_ON_ITS_SIDE = 0x0112, 5


class ImageError(ChitError):
    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(cause)
        self.hint = hint


@frozen
class Image:
    file: Path
    address: str
    """Made from its content, so that nobody can ask for a file that they have not been shown."""
    media_type: str
    width: int
    height: int


shown: dict[str, Image] = {}
"""By address."""


def usable(program: Program, name: object) -> Image | None:
    """Without one, a thing is drawn as usual. `check` says what is wrong."""
    with suppress(ImageError):
        if name and isinstance(name, str):
            image = find(program, name)
            shown[image.address] = image
            return image
    return None


def find(program: Program, name: str) -> Image:
    """A mod's folder comes before the game's."""
    path, folders = Path(name.replace("\\", "/")), _folders(program)
    try:
        for folder in folders:
            if not (file := Path(realpath(folder / path))).is_relative_to(folder):
                raise ImageError(f"`{name}` lies outside the folder")
            if is_file(file):
                return _read(file, (facts := file.stat()).st_mtime_ns, facts.st_size)
        near = [each.name for f in folders for each in (f / path.parent).glob("*.*")]
    except (OSError, ValueError) as error:
        raise ImageError(f"`{name}` cannot be read: {error}") from None
    raise ImageError(f"there is no file `{name}`", suggestion(path.name, near))


@lru_cache(maxsize=16)
def _folders(program: Program) -> list[Path]:
    """A save names its files as it likes, so a folder counts only if the rule file is in it."""
    modules = sorted(program.rulebook.modules, key=lambda module: module.rank, reverse=True)
    sources = (module.source for module in modules if module.role in ("game", "mod"))
    files = (path_of(s) if s.name.startswith("rulesets/") else Path(s.name) for s in sources)
    there = []
    for file in files:
        with suppress(OSError):
            there += [file] * (file.suffix.lower() == SUFFIX and is_file(file))
    return list(dict.fromkeys(Path(realpath(file.parent)) for file in there))


@lru_cache(maxsize=4096)
def _read(file: Path, written: int, size: int) -> Image:
    from PIL import Image as Pillow  # Slow to load, and most games have no images.

    if size > limits.IMAGE_BYTES:
        raise ImageError(
            f"`{file.name}` is too large", f"The limit is {limits.IMAGE_BYTES:,} bytes."
        )
    too_many = ImageError(
        f"`{file.name}` is too large", f"The limit is {limits.IMAGE_PIXELS:,} pixels."
    )
    data = file.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = Pillow.open(BytesIO(data), formats=_FORMATS)
    except Pillow.DecompressionBombError:
        raise too_many from None
    except OSError:
        raise ImageError(f"`{file.name}` is not a PNG, JPEG or WebP image") from None
    if opened.width * opened.height > limits.IMAGE_PIXELS:
        raise too_many
    # A browser turns a photograph the way that the camera was held.
    is_photo = opened.format in ("JPEG", "MPO")
    is_turned = is_photo and opened.getexif().get(_ORIENTATION, 1) >= _FIRST_ON_ITS_SIDE
    width, height = opened.size[::-1] if is_turned else opened.size
    media_type = "image/jpeg" if is_photo else f"image/{str(opened.format).lower()}"
    try:
        opened.draft(None, (1, 1))  # A JPEG is then read at an eighth of its size.
        opened.load() if is_photo else opened.verify()
    except (OSError, SyntaxError):
        raise ImageError(f"`{file.name}` is damaged or cut short") from None
    return Image(file, f"image/{sha256(data).hexdigest()}", media_type, width, height)
