"""Built-ins so small, and so much used, that they are written out instead of called."""

import ast

from chitlang.dsl import limits
from chitlang.dsl.source import Span
from chitlang.interpreter.compiler.python import nodes as py
from chitlang.interpreter.compiler.python.writing import Writer


def written_out(writer: Writer, span: Span, name: str, given: list[ast.expr]) -> ast.expr | None:
    match name:
        case "count":
            return py.call(writer.constant(len), *given)
        case "max" | "min":
            writer.pay_for_fractions(*(numbers := [*map(writer.kept, given)]))
            return py.call(writer.constant(max if name == "max" else min), *numbers)
        case "first" | "last":
            items = writer.kept(given[0])
            end = py.item(py.again(items), 0 if name == "first" else -1)
            return ast.IfExp(items, end, ast.Constant(None))
        case "@collected":
            length = py.call(writer.constant(len), given[0])
            is_long = py.compare(length, ast.Gt(), ast.Constant(limits.COLLECTION_SIZE))
            refusal = ast.Expr(writer.call(span, name, py.again(given[0])))
            writer.write(ast.If(is_long, [refusal], []))
            return py.call(writer.constant(tuple), py.again(given[0]))
        case "@part":
            return ast.Subscript(given[0], given[1], ast.Load())
        case "@the":
            value = writer.kept(given[0])
            refusal = ast.Expr(writer.call(span, name, ast.Constant(None)))
            writer.write(ast.If(py.is_none(py.again(value)), [refusal], []))
            return value
        case "@scenario_is":
            return py.compare(py.of_state("scenario"), ast.Eq(), given[0])
        case "in_play" | "@in_play" if writer.namespace.costs.presence_reads is not None:
            return py.compare(given[0], ast.NotIn(), py.of_state("absent"))
        case "@playing" | "@any_playing":
            known = py.call(py.attribute(py.of_state("playing"), "get"), given[0])
            found = writer.temporary(known)
            asked = py.assign(found, writer.call(span, name, py.again(given[0])))
            writer.write(ast.If(py.is_none(py.load(found)), [asked], []))
            return py.load(found)
    return None
