"""Find the statements, in earlier cells, that make the names which a live cell uses."""

import ast
import re
import symtable
from collections.abc import Iterator
from typing import NamedTuple

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Lambda)
BLOCKS = (ast.For, ast.While, ast.If, ast.Try)
MAKES_GENERATOR = re.compile(r"(default_rng|RandomState)\([^()]*\)$")


class Statement(NamedTuple):
    """A statement at the top level of a cell, and what it does with names."""

    cell: int
    node: ast.stmt
    reads: set[str]
    makes: set[str]  #: Names that it gives a new value for certain.
    alters: set[str]  #: Names that it may give a new value, or whose value it may change.


class OwnScopes(ast.NodeTransformer):
    """Makes comprehensions generators. From Python 3.12, only those keep their variables apart."""

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> ast.AST:
        self.generic_visit(node)
        item = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
        return ast.GeneratorExp(item, node.generators)

    visit_SetComp = visit_DictComp = visit_ListComp


def read_and_bound(scope: symtable.SymbolTable) -> tuple[set[str], set[str]]:
    """The notebook's names that the scope reads, at any depth, and those that it binds."""
    symbols = [s for s in scope.get_symbols() if scope.get_type() == "module" or s.is_global()]
    reads = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    for inner in scope.get_children():
        reads |= read_and_bound(inner)[0]
    return reads, {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def changed_in_place(node: ast.AST) -> Iterator[str]:
    """Names used as in ``X[0] = 1``, ``total += 1`` and ``history.append(x)``."""
    target: ast.AST | None = None
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return
        case ast.Expr(ast.Call(ast.Attribute(attr="shuffle"), [shuffled, *_])):
            target = shuffled
        case ast.Expr(ast.Call(ast.Attribute(owner))) | ast.AugAssign(owner):
            target = owner
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            target = node
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    if isinstance(target, ast.Name):
        yield target.id
    for child in ast.iter_child_nodes(node):
        yield from changed_in_place(child)


def top_level(source: str) -> Iterator[ast.stmt]:
    """The cell's statements, with each imported name as a statement of its own."""
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node)
        else:
            yield node


def statements(cells: dict[int, str]) -> list[Statement]:
    """Every statement of the numbered cells, in order."""
    found = []
    generators: dict[str, set[str]] = {}  # The random generators that each name draws from.
    imported: set[str] = set()
    for cell, source in cells.items():
        for node in top_level(source):
            text = ast.unparse(node)
            scoped = ast.unparse(OwnScopes().visit(ast.parse(text)))
            scope = symtable.symtable(scoped, "cell", "exec")
            reads, bound = read_and_bound(scope)
            imported = imported - bound | {
                s.get_name() for s in scope.get_symbols() if s.is_imported()
            }
            # To call a module's function is not to change the module, but NumPy has settings.
            alters = set(changed_in_place(node)) - (imported - {"np"})
            # Drawing from a random generator changes what it gives next.
            drawn = set().union(*(generators.get(name, ()) for name in reads))
            generators = {name: used for name, used in generators.items() if name not in bound}
            if isinstance(node, DEFINITIONS):
                generators |= dict.fromkeys(bound, drawn)
            else:
                alters |= drawn
            if isinstance(node, ast.Assign) and MAKES_GENERATOR.search(text):
                generators |= {name: {name} for name in bound}
            makes = set() if isinstance(node, BLOCKS) else bound
            found.append(Statement(cell, node, reads | alters, makes, alters | bound))
    return found


def needed(cells: dict[int, str]) -> list[Statement]:
    """The statements of the earlier cells on which the last cell depends, in order."""
    every, last = statements(cells), max(cells)
    # Each task is a statement, and the place at which it looks up the names that it reads.
    tasks = [(place, place) for place, statement in enumerate(every) if statement.cell == last]
    seen = set(tasks)
    while tasks:
        reader, place = tasks.pop()
        for name in every[reader].reads:
            for maker in reversed(range(place)):
                if name in every[maker].alters:
                    # A function looks up its names when it is called, and not when it is made.
                    late = any(
                        isinstance(part, DEFINITIONS) for part in ast.walk(every[maker].node)
                    )
                    new = {(maker, maker), (maker, place if late else maker)} - seen
                    seen |= new
                    tasks += new
                if name in every[maker].makes:
                    break
    return [every[i] for i in sorted({maker for maker, _ in seen}) if every[i].cell != last]
