"""A function of the state, memoised on what it read.

An attack doesn't read the attacker's exact Health, so one run serves every value of it. Results are kept in a decision
tree: each node names the next feature that the function read, and has a child for each code of it.
"""

from collections.abc import Callable
from typing import Any

from rulewright.odds.model.states import Feature, StateSpace, StateView, Variable


class Memo(Feature):
    """`compute` must learn about the state only through its view."""

    def __init__(self, space: StateSpace, compute: Callable[[StateView], Any]) -> None:
        super().__init__(space)
        self.compute = compute
        self.features: dict[Feature, None] = {}
        """All that it has ever read, constants too."""
        self._tree: Any = None  # a result's code, or a feature with its children
        self._forgotten = False

    @property
    def varies(self) -> bool:  # type: ignore[override]
        return type(self._tree) is not int

    def code(self, state: int) -> int:
        node = self._tree
        while type(node) is tuple:
            node = node[1].get(node[0].code(state))
        return self._learn(state) if node is None else node

    def variables(self) -> set[Variable]:
        return {variable for feature in self.features for variable in feature.variables()}

    def view(self, state: int) -> StateView:
        return StateView(self.space, state, self.features, self._depend_on)

    def _depend_on(self, feature: Feature) -> None:
        if feature not in self.features:
            self.features[feature] = None
            feature.readers.append(self._forget)
            self.space.version += 1

    def _forget(self) -> None:
        """Constants are left out of the tree, so it no longer holds when one of them begins to vary."""
        was_constant = not self.varies
        self._tree, self._forgotten = None, True
        for reader in self.readers if was_constant else ():
            reader()

    def _learn(self, state: int) -> int:
        view, self._forgotten = StateView(self.space, state, self.features, self._depend_on), False
        code = self.number(self.compute(view))
        if self._forgotten:  # a rule is not asked again for a constant, so it may have used one that is not in `seen`
            view.seen |= {each: each.code(state) for each in self.features if isinstance(each, Variable)}
        path, node = view.seen, self._tree
        top = holder = {0: node}
        key = 0
        while type(node) is tuple:
            feature, holder = node
            key = path.pop(feature) if feature in path else feature.code(state)
            node = holder.get(key)
        for feature, seen in path.items():
            if feature.varies:
                children: dict[int, Any] = {}
                holder[key] = feature, children
                holder, key = children, seen
        holder[key] = code
        self._tree = top[0]
        return code
