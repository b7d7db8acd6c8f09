"""Key bindings in the interface's language."""

from textual.dom import DOMNode


def bind(node: DOMNode, *bindings: tuple[str, str, str], priority: bool = False) -> None:
    """Give a node keys, each with its action and description, in place of their defaults.

    A class's `BINDINGS` are read on import, before the language is known, and Textual has no public
    way to bind keys on an instance.
    """
    for key, action, description in bindings:
        node._bindings.key_to_bindings.pop(key, None)
        node._bindings.bind(key, action, description, show=bool(description), priority=priority)
