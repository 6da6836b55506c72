"""Lazy reduction: the fewest values to reduce, so that no unreduced product gets past them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

_Node = tuple[int, bool]  # a value, before or after its reduction


def fewest_reductions(
    products: Collection[int], sums: Mapping[int, Iterable[int]], needed: Collection[int]
) -> tuple[set[int], set[int]]:
    """Returns the values to reduce, and those that stay unreduced.

    That is a minimum vertex cut between the products and the `needed` values. Of all such cuts it
    takes the earliest, since sums of reduced values are half as long.
    """
    plenty = len(products) + 1
    room: dict[_Node, dict[_Node, int]] = defaultdict(dict)
    for value in (*products, *sums):
        room[value, False][value, True] = 1
    for user, operands in sums.items():
        for value in operands:
            room[value, True][user, False] = plenty

    while True:
        came_from: dict[_Node, _Node | None] = {(value, False): None for value in products}
        queue = list(came_from)
        for node in queue:
            for neighbour, left in room[node].items():
                if left and neighbour not in came_from:
                    came_from[neighbour] = node
                    queue.append(neighbour)
        end = next((node for node in queue if node[1] and node[0] in needed), None)
        if end is None:
            unreduced = {value for value, after in queue if after}
            return {value for value, _ in queue} - unreduced, unreduced
        while before := came_from[end]:
            room[before][end] -= 1
            room[end][before] = room[end].get(before, 0) + 1
            end = before
