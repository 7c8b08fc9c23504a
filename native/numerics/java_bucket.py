"""This module models the order of keys in one bucket of Java's HashMap. Keys are positions in a list of hashes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

_LEFT, _RIGHT = range(2)
_MOST_IN_A_LIST_AGAIN = 6


@dataclass(eq=False, slots=True)
class _Node:
    key: int
    parent: "_Node | None" = None
    is_red: bool = True
    children: list["_Node | None"] = field(default_factory=lambda: [None, None])

    @property
    def side(self) -> int:
        return _LEFT if self.parent is None or self.parent.children[_LEFT] is self else _RIGHT


class Bucket:
    """A bucket is a list or a tree. In a tree, a new key is listed after its parent and the root moves to the front."""

    def __init__(self, hashes: list[int], keys: list[int]) -> None:
        self._hashes, self.keys = hashes, keys
        self._root: _Node | None = None

    @property
    def is_tree(self) -> bool:
        return self._root is not None

    def add(self, key: int) -> None:
        if self._root is None:
            self.keys.insert(0, key)
        else:
            self.keys.insert(self.keys.index(self._insert(key)) + 1, key)
            self._list_root_first()

    def become_tree(self) -> None:
        self._root = _Node(self.keys[0], is_red=False)
        for key in self.keys[1:]:
            self._insert(key)
        self._list_root_first()

    def split(self, bit: int) -> Iterator[tuple[int, "Bucket"]]:
        """Yield a bucket of the keys whose hash lacks `bit` and one of those that have it, leaving out an empty one."""
        for value in (0, bit):
            keys = [key for key in self.keys if self._hashes[key] & bit == value]
            stays_tree = self.is_tree and len(keys) > _MOST_IN_A_LIST_AGAIN
            if stays_tree and len(keys) == len(self.keys):
                yield value, self
            elif keys:
                half = Bucket(self._hashes, keys)
                if stays_tree:
                    half.become_tree()
                yield value, half

    def _list_root_first(self) -> None:
        assert self._root is not None
        self.keys.remove(self._root.key)
        self.keys.insert(0, self._root.key)

    def _insert(self, key: int) -> int:
        """Insert the key, and return the key of the node that it was hung from.

        Java orders equal hashes by chance. Here, as in the JVM that we start, they go to the left.
        """
        below = self._root
        assert below is not None
        while below is not None:
            parent, side = below, _RIGHT if self._hashes[key] > self._hashes[below.key] else _LEFT
            below = parent.children[side]
        parent.children[side] = node = _Node(key, parent)
        self._rebalance(node)
        return parent.key

    def _rebalance(self, node: _Node) -> None:
        while (parent := node.parent) and parent.is_red and (grandparent := parent.parent):
            uncle = grandparent.children[1 - parent.side]
            if uncle and uncle.is_red:
                parent.is_red, uncle.is_red, grandparent.is_red, node = False, False, True, grandparent
                continue
            if node.side != parent.side:
                self._lift(node)
                parent = node
            self._lift(parent)
            parent.is_red, grandparent.is_red = False, True
            break
        assert self._root is not None
        self._root.is_red = False

    def _lift(self, node: _Node) -> None:
        """Rotate the tree so that the node takes its parent's place."""
        parent, side = node.parent, node.side
        assert parent is not None
        if parent.parent is None:
            self._root = node
        else:
            parent.parent.children[parent.side] = node
        inner = parent.children[side] = node.children[1 - side]
        if inner is not None:
            inner.parent = parent
        node.children[1 - side], node.parent, parent.parent = parent, parent.parent, node
