"""Fits a routine of the earlier rules to the new ones, so that it can finish."""

from hashlib import sha256

from attrs import evolve

from chitlang.dsl import code
from chitlang.dsl.program import Blueprint, Routine
from chitlang.dsl.things import Field
from chitlang.interpreter.compiler.shapes import shape
from chitlang.interpreter.play.carrying import Carrier, refused
from chitlang.interpreter.play.history import RefusedError

_EARLIER, _GONE = " as it was in ", "@gone "


def first_name(routine: str) -> str:
    return routine.partition(_EARLIER)[0]


def is_earlier(routine: str) -> bool:
    return _EARLIER in routine


class Relinker:
    def __init__(self, carrier: Carrier) -> None:
        self._carrier, self._old = carrier, carrier.old.engine.program.vocabulary
        self._new = carrier.program.vocabulary

    def is_same(self, old: Routine, new: Routine) -> bool:
        return self.said(old.body, is_old=True) == self.said(new.body, is_old=False)

    def said(self, part: object, is_old: bool) -> str:
        return shape(part, (self._old if is_old else self._new).signature)

    def kept(self, old: Routine) -> str:
        """Gives its name under the new rules. What they lack is left, never to be reached."""
        source = old.entry.span.source
        mark = sha256(f"{source.name}{source.text}{self.said(old.body, True)}".encode()).hexdigest()
        name, routines = (
            f"{first_name(old.name)}{_EARLIER}{mark[:16]}",
            self._carrier.engine.routines,
        )
        if name not in routines:
            body = code.rewritten(old.body, self._or_left)
            routines.setdefault(name, evolve(old, name=name, body=body))
        return name

    def require(self, old: Routine, *still_to_run: code.Code) -> None:
        for node in code.walk(*still_to_run):
            try:
                self._linked(node)
            except LookupError as lack:
                name = first_name(old.entry.name)
                needs = f"`{name}` is under way, and still needs `{lack.args[0]}` as it was"
                raise refused(
                    f"{needs}. Keep that for now, and `repeal` any rule that has to stop"
                ) from None

    def _or_left(self, node: code.Code) -> code.Code:
        try:
            return self._linked(node)
        except LookupError:
            return evolve(node, name=_GONE + node.name) if isinstance(node, code.Call) else node

    def _linked(self, node: code.Code) -> code.Code:
        match node:
            case code.Read(field=field) | code.SetField(field=field):
                return evolve(node, field=self._field(field))
            case code.Call(name=name) if self._old.signature(name) != self._new.signature(name):
                raise LookupError(name)
            case code.Constant(value):
                try:
                    return code.Constant(self._constant(value))
                except RefusedError:
                    raise LookupError(
                        value.pattern.type if isinstance(value, Blueprint) else value
                    ) from None
        return node

    def _constant(self, value: object) -> object:
        if not isinstance(value, Blueprint):
            return self._carrier.value(value)
        pattern = self._carrier.made_like(evolve(value.pattern, given=value.given))
        return Blueprint(pattern, tuple(map(self._field, value.given)))

    def _field(self, old: Field) -> Field:
        new = self._new.field(old.kind.name if old.kind else None, old.name)
        if not new or shape(new) != shape(old):
            raise LookupError(old.name)
        return new
