"""RFC 9380's hash_to_curve from the field elements on, up to the clearing of the cofactor."""

from paircore.compiler.trace import Ref, local, subroutine
from paircore.microcode.groups import Points, jacobian
from paircore.microcode.groups.maps import apply_isogeny, map_words, receive_and_map
from paircore.microcode.groups.roots import Rooting, take_roots
from paircore.microcode.groups.whole_curve import add_any

NUMBERS = 2  # that a hash maps; an encoding maps one


def receive_mapped(point: Ref, group: Points, *beside: Rooting, count: int = NUMBERS) -> None:
    """Sets a Jacobian point to the sum of the next numbers' maps. Their roots are taken at once."""
    maps = [local("map", map_words(group)) for _ in range(count)]
    take_roots(*(receive_and_map(words, group) for words in maps), *beside)
    _sum_of_maps(point, *maps, group=group, count=count)


@subroutine
def _sum_of_maps(point: Ref, *maps: Ref, group: Points, count: int) -> None:
    total, *others = terms = [local("term", group.words) for _ in range(count)]
    for term, words in zip(terms, maps, strict=True):
        apply_isogeny(term, words, group=group)
    for other in others:
        add_any(total, other, group)
    jacobian.from_homogeneous(point, total, group)
