"""Reads Tiled's files. Its XML is brought into the shape of its JSON, which has the same names."""

import json
import struct
import zlib
from base64 import b64decode
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from chitlang.interpreter.porting.cells import SheetError, about
from chitlang.interpreter.porting.sheet_files import read_bytes

SUFFIXES = (".tmx", ".tmj", ".json")
_LAYERS = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS

Data = dict[str, Any]
"""Its numbers may be text."""


def load(path: Path) -> Data:
    """A map, a tileset or a template."""
    with about(str(path)):
        data = read_bytes(path)
        try:
            is_json = path.suffix.lower() in (".tmj", ".tsj", ".tj", ".json")
            return dict(json.loads(data)) if is_json else _as_json(ElementTree.fromstring(data))
        except (
            ElementTree.ParseError,
            LookupError,
            RecursionError,
            TypeError,
            ValueError,
        ) as error:
            raise SheetError(f"It cannot be read as a Tiled map: {error}") from None


def _as_json(element: ElementTree.Element) -> Data:
    data: Data = dict(element.attrib)
    for child in element:
        match child.tag:
            case tag if tag in _LAYERS:
                data.setdefault("layers", []).append(_as_json(child) | {"type": _LAYERS[tag]})
            case "object" if element.tag == "template":
                data["object"] = _as_json(child)
            case "tileset" | "tile" | "object":
                data.setdefault(f"{child.tag}s", []).append(_as_json(child))
            case "properties":
                data["properties"] = [{"value": each.text or ""} | each.attrib for each in child]
            case "image":
                data["image"] = child.get("source", "")
            case "text":
                data["text"] = {"text": child.text or ""}
            case "polyline" | "polygon":
                pairs = (pair.split(",") for pair in child.get("points", "").split())
                data[child.tag] = [{"x": x, "y": y} for x, y in pairs]
            case "data":
                tiles = [tile.get("gid", 0) for tile in child.iter("tile")]
                is_csv, text = child.get("encoding") == "csv", child.text or ""
                data |= child.attrib | {"data": text.split(",") if is_csv else tiles or text}
    return data


def tile_numbers(layer: Data, count: int) -> list[int]:
    """It unpacks no more than one beyond the count."""
    if layer.get("encoding") != "base64":
        return [int(number) for number in layer.get("data", ())]
    packed = b64decode(layer["data"])
    if layer.get("compression") == "zstd":
        raise ValueError("Zstandard is not read. In Map Properties, set the layer format to CSV")
    if layer.get("compression"):
        packed = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, 4 * count + 4)
    return list(struct.unpack_from(f"<{len(packed) // 4}I", packed))
