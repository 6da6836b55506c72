"""Policies, such as `doctor and (cardiology or 2 of (senior, on call, "R and D"))`."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from paircore.errors import InputError
from paircore.formats.place import Place
from paircore.protocols.abe.names import END, NAME, THRESHOLD, Token, refusal, tokens, written

MAX_LEAVES = 256
MAX_LEVELS = 32  # of parentheses


@dataclass(frozen=True)
class Gate:
    """Holds if `needed` of its children do: all for `and`, and one for `or`."""

    needed: int
    children: tuple[Policy, ...]


Policy = Gate | str


def leaves(policy: Policy) -> list[str]:
    """From left to right, which is the order of the rows."""
    if isinstance(policy, str):
        return [policy]
    return [leaf for child in policy.children for leaf in leaves(child)]


def policy_text(policy: Policy, *, nested: bool = False) -> str:
    """Shows how a policy was read: every gate has its parentheses, and every phrase its quotes."""
    if isinstance(policy, str):
        return written(policy)
    if 1 < policy.needed < len(policy.children):
        return f"{policy.needed} of ({', '.join(map(policy_text, policy.children))})"
    keyword = " or " if policy.needed == 1 else " and "
    text = keyword.join(policy_text(child, nested=True) for child in policy.children)
    return f"({text})" if nested else text


def parse_policy(text: str, place: Place, *, stored: bool = False) -> Policy:
    parser = _Parser(deque(tokens(text, place, MAX_LEAVES, stored=stored)), place)
    policy = parser.any_of()
    parser.expect(END, "'and', 'or' or the end")
    return policy


def _gate(needed: int, children: list[Policy]) -> Policy:
    return Gate(needed, tuple(children)) if len(children) > 1 else children[0]


@dataclass
class _Parser:
    rest: deque[Token]
    place: Place
    level: int = 0

    def any_of(self) -> Policy:
        return _gate(1, self._separated(self._all_of, "or"))

    def expect(self, kind: str, wanted: str) -> Token:
        token = self.rest.popleft()
        if token.kind != kind:
            raise self._refusal(token, f"expected {wanted}, found {token}")
        return token

    def _all_of(self) -> Policy:
        children = self._separated(self._operand, "and")
        return _gate(len(children), children)

    def _operand(self) -> Policy:
        if self.rest[0].kind == THRESHOLD:
            return self._threshold(self.rest.popleft())
        if self.rest[0].kind == "(":
            return self._enclosed(is_list=False)[0]
        return self.expect(NAME, "an attribute").text

    def _threshold(self, token: Token) -> Policy:
        children = self._enclosed(is_list=True)
        needed = int(token.text.split()[0].lstrip("0")[:9] or 0)
        if not 1 <= needed <= len(children):
            raise self._refusal(token, f"{token}: the threshold must be 1 to {len(children)}")
        return _gate(needed, children)

    def _enclosed(self, *, is_list: bool) -> list[Policy]:
        opening = self.expect("(", "'(' after the threshold")
        self.level += 1
        if self.level > MAX_LEVELS:
            raise self._refusal(opening, f"more than {MAX_LEVELS} levels of parentheses")
        children = self._separated(self.any_of, ",") if is_list else [self.any_of()]
        if self.rest[0].kind == END:
            raise self._refusal(opening, "this parenthesis is never closed")
        self.expect(")", f"'and', 'or'{', a comma' * is_list} or ')'")
        self.level -= 1
        return children

    def _separated(self, part: Callable[[], Policy], separator: str) -> list[Policy]:
        parts = [part()]
        while self.rest[0].kind == separator:
            self.rest.popleft()
            parts.append(part())
        return parts

    def _refusal(self, token: Token, cause: str) -> InputError:
        return refusal(self.place, token.column, cause)
