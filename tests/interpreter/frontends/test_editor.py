"""The language server, through a real client."""

import asyncio
from textwrap import dedent
from unicodedata import normalize

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities
from serving import COMMAND

from chitlang.dsl.loading.files import STDLIB
from chitlang.interpreter.frontends.editor.sorts import TOKEN_TYPES

pytestmark = pytest.mark.asyncio(loop_scope="module")

GAME = """\
game "Duel"
use stacks

extend Unit:
    might: Whole "What it hits with" = 2

table of Unit:
    | name   | title      | might |
    | knight | "A knight" | 5     |

value attack(unit): Fraction [5.1] "What a unit attacks with" = unit.might
    stages charge (add), ground (multiply)
permission may_attack(unit) = attack(unit) > 0

rule charging [5.2] "A charge is at +2":
    attack(unit) += 2 at charge when unit.might > 3

rule bog [5.3] ruling "A bog halves a unit":
    attack(_) /= 2

trait Wader for Unit [6] "It ignores bogs":
    exempt self from bog

sequence turn(player):
    step march:
        log "{player} marches"

scenario basic:
    players 2
    play: end drawn
"""


@pytest_lsp.fixture(
    config=ClientServerConfig([*COMMAND, "lsp"]), scope="module", loop_scope="module"
)
async def client(lsp_client: LanguageClient):
    capabilities = client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


class Buffer:
    def __init__(self, client, path, text):
        self.client, self.uri, self.text, self.version = client, path.as_uri(), text, 1
        self.id = lsp.TextDocumentIdentifier(self.uri)
        item = lsp.TextDocumentItem(self.uri, "chit", 1, text)
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def become(self, text):
        self.text, self.version = text, self.version + 1
        self.client.diagnostics.clear()
        name = lsp.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(name, [change]))

    async def mistakes(self):
        async with asyncio.timeout(60):
            while self.uri not in self.client.diagnostics:
                await asyncio.sleep(0.02)
        return list(self.client.diagnostics[self.uri])

    def at(self, words):
        """The place marked with ^, in UTF-16 units as the protocol has them."""
        before = self.text[: self.text.index(words.replace("^", "")) + words.index("^")]
        last_line = before.rpartition("\n")[2]
        return lsp.Position(before.count("\n"), len(last_line.encode("utf-16-le")) // 2)

    async def hover(self, words):
        found = await self.client.text_document_hover_async(
            lsp.HoverParams(self.id, self.at(words))
        )
        return found and found.contents.value.replace("\\", "")

    async def definitions(self, words):
        asked = lsp.DefinitionParams(self.id, self.at(words))
        return await self.client.text_document_definition_async(asked)

    async def completions(self, words):
        asked = lsp.CompletionParams(self.id, self.at(words))
        return {item.label for item in await self.client.text_document_completion_async(asked)}


@pytest.fixture
def edit(client, tmp_path):
    buffers = []

    def open_file(text, name="duel/game.chit", saved=True):
        path = tmp_path / "my gämes" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if saved:
            path.write_text(dedent(text))
        buffers.append(Buffer(client, path, dedent(text)))
        return buffers[-1]

    yield open_file
    for buffer in buffers:
        client.text_document_did_close(lsp.DidCloseTextDocumentParams(buffer.id))


async def test_a_file_of_the_library_is_no_game_with_mistakes(client):
    zones = Buffer(client, path := STDLIB / "zones.chit", path.read_text())
    assert await zones.mistakes() == []
    assert "bound by the zone" in await zones.hover("heeds_^zone(unit, source)\n")
    client.text_document_did_close(lsp.DidCloseTextDocumentParams(zones.id))


async def test_errors_come_and_go_as_one_types(edit):
    game = edit(GAME)
    assert await game.mistakes() == []
    game.become(GAME.replace('log "{player} marches"', 'log "🐎 {playr} marches"'))
    [mistake] = await game.mistakes()
    assert "Did you mean `player`?" in mistake.message
    assert mistake.range == lsp.Range(game.at("{^playr"), game.at("playr^}"))
    game.become(GAME.replace("\n", "\r\n"))
    assert await game.mistakes() == []


async def test_an_edit_to_one_file_is_seen_in_another_before_it_is_saved(edit):
    game, other = edit(GAME), edit('rule fog "Fog":\n    attack(_) -= 1\n', "duel/fog.chit")
    assert await other.mistakes() == []
    game.become(GAME.replace("attack(", "strength("))
    assert "`attack`" in (await other.mistakes())[0].message
    [summary] = await game.mistakes()
    assert summary.severity is lsp.DiagnosticSeverity.Warning and "fog.chit:2" in summary.message


async def test_a_mod_is_checked_against_its_game(edit):
    mod = edit('mod "Ours" for five-gods\nrepeal capital_wals\n', "ours.chit", saved=False)
    [mistake] = await mod.mistakes()
    assert "Did you mean `capital_walls`?" in mistake.message
    mod.become('mod "Ours" for five-gods\nrepeal capital_walls\n')
    assert await mod.mistakes() == []
    [place] = await mod.definitions("capital_^walls")
    assert "/rulesets/five-gods/" in place.uri
    mod.become('mod "Ours" for five-gds\n')
    assert "Did you mean `five-gods`?" in (await mod.mistakes())[0].message


async def test_what_a_mod_breaks_in_its_game_is_shown_in_the_mod(edit):
    edit(GAME + "value champion = knight\n")
    mod = edit('mod "Ours" for duel\nremove knight\n', "ours.chit")
    [mistake] = await mod.mistakes()
    assert mistake.range.start == mod.at("remove ^knight")
    assert mistake.related_information[0].location.uri.endswith("game.chit")


async def test_hover_gives_the_summary_the_citation_and_every_rule_that_touches_it(edit):
    game = edit(GAME)
    text = await game.hover("= att^ack(unit) > 0")
    assert "value attack(unit): Fraction" in text and "What a unit attacks with [5.1]" in text
    assert "modifies it: A charge is at +2 [5.2]" in text
    assert "A bog halves a unit [5.3, ruling] Exceptions: `Wader`." in text
    assert "is an exception to it: It ignores bogs" in await game.hover("from b^og")
    assert "What it hits with" in await game.hover("unit.mi^ght > 3")
    assert "Unit knight: might = 5" in await game.hover("| kni^ght")
    assert await game.hover('"A char^ge') is None


async def test_the_rules_that_touch_a_value_are_those_in_force(edit, client):
    edit(GAME)
    text = 'mod "Ours" for duel\nrepeal bog\nrule fog "![x](y)":\n    attack(_) -= 1\n'
    mod = edit(text, "ours.chit")
    asked = lsp.ImplementationParams(mod.id, mod.at("att^ack"))
    places = await client.text_document_implementation_async(asked)
    assert [(p.uri.rpartition("/")[2], p.range.start.line) for p in places] == [
        ("game.chit", 15),
        ("ours.chit", 3),
    ]
    shown = await client.text_document_hover_async(lsp.HoverParams(mod.id, mod.at("att^ack")))
    assert r"\!\[x\](y)" in shown.contents.value


@pytest.mark.parametrize(
    ("mention", "declaration"),
    [
        ("att^ack(_)", "value ^attack"),
        ("at cha^rge", "stages ^charge"),
        ("when un^it.might", "attack(^unit) += 2"),
        ("{pla^yer}", "turn(^player)"),
        ("from bo^g", "rule ^bog"),
    ],
)
async def test_go_to_definition(edit, mention, declaration):
    game = edit(GAME)
    [place] = await game.definitions(mention)
    assert (place.uri, place.range.start) == (game.uri, game.at(declaration))


async def test_references(edit, client):
    game = edit(GAME)
    asked = lsp.ReferenceParams(lsp.ReferenceContext(True), game.id, game.at("value att^ack"))
    places = await client.text_document_references_async(asked)
    assert [place.range.start.line for place in places] == [10, 12, 15, 18]


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        ("    forbid ", {"may_attack", "may_see"}, {"attack", "knight", "when"}),
        ("    exempt from ch", {"charging", "bog", "Wader"}, {"attack"}),
        ("    after turn.", {"march"}, {"turn", "knight"}),
        ("    attack(hero) += 1 at ", {"charge", "ground"}, {"knight"}),
        ("    attack(hero) += hero.", {"might", "attack", "place"}, {"knight", "max"}),
        ("    attack(hero) += max(", {"hero", "knight", "count", "if"}, {"bog"}),
        ("ru", {"rule", "table of", "Wader"}, {"when", "attack"}),
        ("use ", {"dice", "hexes"}, {"rule", "prelude"}),
        ("    # ", set(), {"rule", "attack"}),
    ],
)
async def test_completion_in_a_half_typed_rule(edit, typed, offered, withheld):
    game = edit(f'rule fresh "Half typed":\n{typed}\n\n{GAME}')
    labels = await game.completions(f"\n{typed}^\n")
    assert offered <= labels and not withheld & labels


async def test_a_half_typed_file_keeps_its_outline_and_its_links(edit, client):
    game = edit(GAME.replace("= attack(unit) > 0", "= attack(unit >"))
    outline = await client.text_document_document_symbol_async(lsp.DocumentSymbolParams(game.id))
    assert {each.name: [part.name for part in each.children] for each in outline} == {
        "extend Unit": ["might"],
        "table of Unit": ["knight"],
        "attack": ["charge", "ground"],
        "may_attack": [],
        "charging": [],
        "bog": [],
        "Wader": [],
        "turn": ["march"],
        "basic": [],
    }
    assert "What a unit attacks with" in await game.hover("= att^ack(unit >")


async def test_highlighting(edit, client):
    game = edit(GAME + "# step\nvalue step(line: Unit) = line.might  # rule\n")
    asked = lsp.SemanticTokensParams(game.id)
    data = (await client.text_document_semantic_tokens_full_async(asked)).data
    lines, words, row, column = game.text.split("\n"), [], 0, 0
    for down, across, length, sort, _ in zip(*[iter(data)] * 5, strict=True):
        row, column = row + down, across + column * (not down)
        words.append(f"{lines[row][column : column + length]}={TOKEN_TYPES[sort]}")
    assert ", ".join(words).endswith(
        "# step=comment, value=keyword, step=function, line=parameter, Unit=type, "
        "line=parameter, might=property, # rule=comment"
    )
    assert '"{=string, player=parameter, } marches"=string' in ", ".join(words)


async def test_formatting(edit, client):
    game = edit(GAME.replace(" /= ", "/="))
    asked = lsp.DocumentFormattingParams(game.id, lsp.FormattingOptions(4, True))
    [change] = await client.text_document_formatting_async(asked)
    assert change.new_text == GAME


ACCENTED = normalize(
    "NFD",
    GAME.replace('"{player} marches"', '"Général 🐎 {player} à pied"') + "value coût_élevé=125",
)


def applied(text, change):
    """As an editor does it, which counts in UTF-16 units."""
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]
    start, end = (
        sum(map(len, lines[: place.line])) + 2 * place.character
        for place in (change.range.start, change.range.end)
    )
    units = b"".join(lines)
    return units[:start].decode("utf-16-le") + change.new_text + units[end:].decode("utf-16-le")


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
async def test_formatting_replaces_all_that_the_editor_has(edit, client, mark, line_end):
    game = edit(GAME)
    game.become(mark + ACCENTED.replace("\n", line_end))
    asked = lsp.DocumentFormattingParams(game.id, lsp.FormattingOptions(4, True))
    [change] = await client.text_document_formatting_async(asked)
    tidy = normalize("NFC", ACCENTED).replace("=125", " = 125\n")
    assert applied(game.text, change) == mark + tidy.replace("\n", line_end)


async def test_places_are_the_editors_where_accents_stand_alone(edit):
    game = edit(GAME)
    last = normalize("NFD", "\nvalue déjà_payé = coût_élevé + attack(knight) + knight.mite")
    game.become((ACCENTED + last).replace("\n", "\r\n"))
    [mistake] = await game.mistakes()
    assert mistake.range == lsp.Range(game.at(".^mite"), game.at(".mite^"))
    assert "What a unit attacks with" in await game.hover("+ attac^k(knight)")
    assert "might" in await game.completions("knight.^mite")
    [found] = await game.definitions(normalize("NFD", "= c^oût"))
    assert found.range == lsp.Range(game.at(normalize("NFD", "value ^coût")), game.at("^=125"))


async def test_places_in_a_file_that_is_not_open(edit, tmp_path):
    (folder := tmp_path / "my gämes" / "duel").mkdir(parents=True)
    (folder / "more.chit").write_text(normalize("NFD", "Unit élève, page\n"), encoding="utf-8")
    game = edit(GAME + "value led = page.might\n")
    [found] = await game.definitions("= p^age")
    assert found.range == lsp.Range(lsp.Position(0, 14), lsp.Position(0, 18))


async def test_a_lint_is_shown(edit):
    game = edit(GAME + "value losses = [1-3]\n")
    [mistake] = await game.mistakes()
    assert mistake.message.startswith("A dash subtracts")
    assert mistake.range == lsp.Range(game.at("[^1-3]"), game.at("[1-3^]"))


async def test_a_search_of_the_workspace_goes_by_meaning(edit, client):
    edit(GAME)
    found = await client.workspace_symbol_async(lsp.WorkspaceSymbolParams("what units attack with"))
    assert "attack: What a unit attacks with" in [each.name for each in found[:2]]


async def test_an_example_that_is_broken_in_another_file_is_told_of_after_the_quick_look(
    edit, tmp_path
):
    (folder := tmp_path / "my gämes" / "duel").mkdir(parents=True)
    (folder / "examples.chit").write_text('example "a knight":\n    expect attack(knight) is 7\n')
    game = edit(GAME.replace("knight |", "squire |"))
    async with asyncio.timeout(60):
        while not await game.mistakes():
            await asyncio.sleep(0.05)
    assert "Mistakes in other files: 1" in (await game.mistakes())[0].message
