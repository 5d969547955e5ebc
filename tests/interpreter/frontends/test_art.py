"""A porter's own images, drawn here."""

import json
import re
from pathlib import Path

import httpx
import pytest
from PIL import Image
from serving import served

from chitlang.dsl import limits
from chitlang.interpreter import load, resume
from chitlang.interpreter.frontends.drawing import looks
from chitlang.interpreter.frontends.web import views

GAME = """
    game "Painted"
    use art
    use hexes
    use stacks
    board field of Hex:
        4 by 3 hexes
    replace value map_image = "map.png"
    change @0101: x = 50, y = 40
    change @0403: x = 230, y = 215
    extend Unit:
        var is_hurt = no
    var is_burning = no
    Unit foot: place = @0101, image = "art/foot.jpg", back_image = "art/hurt.webp"
    Unit spy: place = @0202, image = "art/spy.png"
    rule look "Looks":
        allow is_flipped(unit) when unit.is_hurt
        forbid may_see(_, spy)
        disguise_image(_) = "art/back.png"
        pictures(hex) = ["trees"] + (if is_burning and hex is @0101 then ["skull"] else [])
    scenario basic:
        players 1
        play:
            seat(1) chooses n from [1, 2] "Which?"
            foot.is_hurt = yes
            is_burning = yes
            seat(1) chooses n from [1, 2] "Which?"
"""
FILES = ["map.png", "art/foot.jpg", "art/hurt.webp", "art/spy.png", "art/back.png"]


@pytest.fixture
def painted(write, tmp_path):
    (tmp_path / "art").mkdir()
    for number, name in enumerate(FILES):
        Image.new("RGB", (300, 260), (40 * number, 90, 0)).save(tmp_path / name)
    return write(GAME, "painted")


def faces(game):
    stacks = views.position(game, 0)["stacks"]
    shown = (stacks[place][0].get("image") for place in ("0101", "0202"))
    return [address and looks.images.shown[address].file.name for address in shown]


def warnings(chit, game):
    found = json.loads(chit("check", game, "--json").stdout)["warnings"]
    return json.dumps(found)


def test_a_counter_shows_the_side_that_is_up_and_a_hidden_one_its_disguise(painted, chit):
    game = load(painted).start()
    assert faces(game) == ["foot.jpg", "back.png"]
    game.choose("1")
    assert faces(game) == ["hurt.webp", "back.png"]
    assert warnings(chit, painted) == "[]"


def test_only_what_has_changed_is_drawn_over_the_map(painted):
    game = load(painted).start()
    game.choose("1")
    board = looks.board(game.sight(0), game.program)
    assert [place["pictures"] for place in board["places"][:2]] == [["skull"], []]
    assert board["image"]["size"] == [300, 260]


def test_a_missing_image_is_named_and_stops_no_game(painted, chit, tmp_path):
    load(painted).start().save(tmp_path / "save.json")
    (tmp_path / "art/foot.jpg").rename(tmp_path / "art/Foot.jpeg")
    (tmp_path / "map.png").write_text("not an image")
    said = warnings(chit, painted)
    assert "there is no file `art/foot.jpg`" in said and "Did you mean `Foot.jpeg`" in said
    assert "`map.png` is not a PNG, JPEG or WebP image" in said
    game = resume(tmp_path / "save.json")
    assert faces(game) == [None, "back.png"]
    assert "image" not in looks.board(game.sight(0), game.program)


@pytest.mark.parametrize("name", ["../map.png", "link.png", "{folder}/map.png"])
def test_an_image_outside_the_folder_is_not_read(painted, chit, tmp_path, name):
    (inner := tmp_path / "inner").mkdir()
    (inner / "link.png").symlink_to(tmp_path / "map.png")
    text = painted.read_text().replace('"map.png"', f'"{name.format(folder=tmp_path)}"')
    (inner / "game.chit").write_text(text)
    assert "lies outside the folder" in warnings(chit, inner)


def test_a_save_cannot_name_a_folder_that_has_none_of_its_rules(painted, tmp_path):
    load(painted).start().save(tmp_path / "save.json")
    painted.unlink()
    looks.images._folders.cache_clear()
    assert faces(resume(tmp_path / "save.json")) == [None, None]


def test_an_image_past_the_limit_is_named(painted, chit, tmp_path):
    Image.new("1", (13_000, limits.IMAGE_PIXELS // 12_000)).save(tmp_path / "map.png")
    assert "`map.png` is too large" in warnings(chit, painted)


def test_an_image_that_nothing_aligns_is_named(painted, chit):
    painted.write_text(painted.read_text().replace("change @0403", "# change"))
    assert "nothing aligns it" in warnings(chit, painted)


def test_the_book_holds_its_images(painted, chit, tmp_path):
    chit("book", painted, "--out", tmp_path / "book.html")
    kinds = re.findall(r"data:image/(\w+);base64", (tmp_path / "book.html").read_text())
    assert sorted(kinds) == ["jpeg", "png", "png", "webp"]  # The last is a back.


def test_the_server_gives_out_no_image_that_it_has_not_shown(painted, tmp_path):
    with served(tmp_path / "saves", painted) as url:
        root = url.partition("#")[0].rstrip("/")
        address = looks.images.find(load(painted).program, "art/spy.png").address
        for path in (address, "image/map.png", Path("image", "..", "map.png").as_posix()):
            assert httpx.get(f"{root}/{path}").status_code == 404
