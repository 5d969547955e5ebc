"""Rule text that several tests share."""

from unicodedata import normalize

IDLE_SCENARIO = "\nscenario basic:\n    players 2\n    play: end drawn\n"

CLEAN = """\
# Règles du café
game "Bataille d\N{RIGHT SINGLE QUOTATION MARK}Orléans"

kind Unit:
    coût: Whole = 2

Unit garde "Garde à pied":
    coût = 3

scenario basic:
    players 2
    play:
        for each unit in all Unit:
            log "{unit}: {unit.coût} €"
        end drawn
"""

SAVED = {
    "clean": lambda text: text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "tabs and spaces": lambda text: text.replace("\n        ", "\n\t    ").encode(),
    "no-break spaces": lambda text: text.replace("    ", "\N{NO-BREAK SPACE}" * 4).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "separate accents": lambda text: normalize("NFD", text).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 LE, no BOM": lambda text: text.encode("utf-16-le"),
    "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "Windows-1252, late": lambda text: ("# plain\n" * 30_000 + text).encode("cp1252"),
}
