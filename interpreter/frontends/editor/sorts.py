"""How an editor shows each sort of word. The protocol's names are those of programming."""

from attrs import frozen
from lsprotocol.types import CompletionItemKind, SymbolKind


@frozen
class Looks:
    token: str
    symbol: SymbolKind = SymbolKind.Object
    completion: CompletionItemKind = CompletionItemKind.Text


_LOOKS = {
    sort: looks
    for sorts, looks in {
        "kind trait extend": Looks("type", SymbolKind.Class, CompletionItemKind.Class),
        "thing change": Looks("enumMember", SymbolKind.Constant, CompletionItemKind.Constant),
        "field": Looks("property", SymbolKind.Field, CompletionItemKind.Field),
        "variable option": Looks("variable", SymbolKind.Variable, CompletionItemKind.Variable),
        "value permission table": Looks(
            "function", SymbolKind.Function, CompletionItemKind.Function
        ),
        "procedure script": Looks("method", SymbolKind.Method, CompletionItemKind.Method),
        "event sequence step": Looks("event", SymbolKind.Event, CompletionItemKind.Event),
        "rule invariant tag goal": Looks("macro", SymbolKind.Key, CompletionItemKind.Reference),
        "scenario board": Looks("namespace", SymbolKind.Module, CompletionItemKind.Module),
        "stage": Looks("typeParameter", SymbolKind.Operator, CompletionItemKind.Operator),
        "local": Looks("parameter"),
        **{sort: Looks(sort) for sort in ("comment", "string", "number", "keyword")},
    }.items()
    for sort in sorts.split()
}
TOKEN_TYPES = list(dict.fromkeys(looks.token for looks in _LOOKS.values()))


def looks_of(sort: str) -> Looks:
    return _LOOKS.get(sort, _LOOKS["string"])
