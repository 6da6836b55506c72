"""Finds every mutant of an elaborated design, with slang."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyslang
from pyslang import ast

from verification.mutants import DROPPED, Mutant

Node = Any  # of slang's tree

SWAPS = {
    "==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">",
    "+": "-", "-": "+", "*": "+", "<<": ">>", ">>": "<<", ">>>": ">>",
    "&&": "||", "||": "&&", "&": "|", "|": "&", "^": "|",
}  # fmt: skip
# One signed bit widens nothing and keeps any signedness. Set, it is 1 or -1.
_ZERO, _UNIT = "1'sb0", "1'sb1"
_CONSTANTS = (ast.ParameterSymbol, ast.EnumValueSymbol)


def elaborate(sources: Mapping[str, str], top: str, parameters: Sequence[str] = ()) -> Node:
    """`sources` are by file name, and `parameters` are like `Width=8`."""
    options = ast.CompilationOptions()
    options.topModules, options.paramOverrides = {top}, list(parameters)
    compilation, files = ast.Compilation(pyslang.Bag([options])), pyslang.SourceManager()
    files.setDisableProximatePaths(True)
    for name, text in sources.items():
        compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromText(text, files, name))
    if errors := [each for each in compilation.getAllDiagnostics() if each.isError()]:
        raise ValueError(pyslang.DiagnosticEngine.reportAll(files, errors))
    return compilation


def mutants_of(compilation: Node, sources: Mapping[str, str]) -> set[Mutant]:
    """Of those files that `sources` names."""
    finder = _Finder(compilation.sourceManager, sources)
    compilation.getRoot().visit(finder.visit)
    return finder.found


class _Finder:
    def __init__(self, files: Node, sources: Mapping[str, str]) -> None:
        self._files, self._sources = files, sources
        self.found: set[Mutant] = set()

    def visit(self, node: Node) -> Any:
        """Goes wherever a value is computed at run time."""
        match node:
            case ast.GenerateBlockSymbol(isUninstantiated=True):
                return self._only()
            case ast.ParameterSymbol() | ast.EnumValueSymbol() | ast.TransparentMemberSymbol():
                return self._only()
            case ast.SubroutineSymbol() if _computes_a_size(node):
                return self._only()
            case ast.ValueSymbol() if node.name.startswith("unused_"):  # a sink for the lint
                return self._only()
            case ast.ProceduralBlockSymbol(procedureKind=ast.ProceduralBlockKind.Initial):
                return self._only()
            case ast.ContinuousAssignSymbol(assignment=ast.AssignmentExpression(right=value)):
                self._drop_driver(value)
            case ast.NetSymbol() if node.initializer:
                self._drop_driver(node.initializer)
            case ast.ExpressionStatement(expr=ast.AssignmentExpression()):
                self._add(node, DROPPED)
            case ast.ForLoopStatement():
                return self._only(node.body)
            case ast.CaseStatement():
                return self._only(node.expr, *(item.stmt for item in node.items), node.defaultCase)
            case ast.ConditionalStatement():
                self._misjudge(node.conditions[0].expr)
            case ast.Expression():
                return self._expression(node)
        return ast.VisitAction.Advance

    def _expression(self, node: Node) -> Any:
        if _is_constant(node):
            if _is_number(node):
                self._add(node, f"({self._text(node)}) + {_UNIT}")
            return self._only()
        match node:
            case ast.AssignmentExpression():
                return self._only(node.right)
            case ast.ReplicationExpression():
                return self._only(node.concat)
            case ast.RangeSelectExpression() | ast.MemberAccessExpression():
                return self._only(node.value)
            case ast.ElementSelectExpression():
                return self._only(*(e for e in (node.value, node.selector) if not _is_constant(e)))
            case ast.ConditionalExpression():
                self._misjudge(node.conditions[0].expr)
            case ast.UnaryExpression() if (sign := _written(node).operatorToken.rawText) in "!~-":
                self._add(node, f"{sign}({self._text(node)})")  # which cancels it
            case ast.BinaryExpression() if node.syntax:  # `|=` has none
                self._swap(node)
        return ast.VisitAction.Advance

    def _swap(self, node: Node) -> None:
        written = _written(node)
        operator = written.operatorToken.rawText
        if operator in SWAPS:
            left, right = self._text(written.left), self._text(written.right)
            self._add(node, f"({left}) {SWAPS[operator]} ({right})")
        if operator in ("&&", "||"):  # stuck so that the other operand decides alone
            for operand in node.left, node.right:
                self._stick(operand, operator == "&&")

    def _misjudge(self, condition: Node) -> None:
        """Negating the condition of `?:` swaps its arms."""
        if not _is_constant(condition):
            self._add(condition, f"!({self._text(condition)})")
        self._stick(condition, False)
        self._stick(condition, True)

    def _stick(self, condition: Node, value: bool) -> None:
        if not _is_constant(condition):
            self._add(condition, f"1'b{value:d}")

    def _drop_driver(self, value: Node) -> None:
        if _is_number(value) and not _is_constant(value):
            self._add(value, _ZERO)

    def _only(self, *children: Node) -> Any:
        for child in children:
            if child is not None:
                child.visit(self.visit)
        return ast.VisitAction.Skip

    def _place(self, node: Node) -> tuple[str, int, int]:
        start, end = node.sourceRange.start, node.sourceRange.end
        return self._files.getFileName(start), start.offset, end.offset

    def _text(self, node: Node) -> str:
        file, start, end = self._place(node)
        return self._sources.get(file, "")[start:end]

    def _add(self, node: Node, replacement: str) -> None:
        file, start, end = self._place(node)
        if file in self._sources:
            self.found.add(Mutant(file, start, end, replacement))


def _written(node: Node) -> Node:
    """Its syntax, without the parentheses."""
    syntax = node.syntax
    while isinstance(syntax, pyslang.syntax.ParenthesizedExpressionSyntax):
        syntax = syntax.expression
    return syntax


def _computes_a_size(function: Node) -> bool:
    """A signal is never a bare `int`, so such a function runs only in elaboration."""
    types = function.returnType, *(argument.type for argument in function.arguments)
    return all(str(each) == "int" for each in types)


def _is_constant(expression: Node) -> bool:
    """In every configuration: `Beats == 1 || x` never is."""
    varying: list[Node] = []

    def visit(node: Node) -> Any:
        match node:
            case ast.CallExpression(subroutineName="$bits"):
                return ast.VisitAction.Skip
            case ast.ValueExpressionBase() if not isinstance(node.symbol, _CONSTANTS):
                varying.append(node)
            case ast.EmptyArgumentExpression() | ast.LValueReferenceExpression():
                varying.append(node)
        return ast.VisitAction.Advance

    expression.visit(visit)
    return not varying


def _is_number(expression: Node) -> bool:
    """An enum or an assignment pattern cannot be an operand of arithmetic."""
    while isinstance(expression, ast.ConversionExpression) and expression.isImplicit:
        expression = expression.operand
    is_pattern = isinstance(expression, ast.AssignmentPatternExpressionBase)
    return expression.type.isIntegral and not expression.type.isEnum and not is_pattern
