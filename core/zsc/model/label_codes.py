"""The numbers that scikit-learn's meta-estimators put in the place of the labels before they call `fit`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zsc.contract.errors import ZscError


def codes_in(y: Any, classes: Sequence[str]) -> dict[str, int]:
    """Each class's number, if `y` is an array of whole numbers. Those count the sorted classes, unless they are ids."""
    if not isinstance(y, np.ndarray) or y.dtype.kind not in "iu" or not y.size:
        return {}
    numbers = set(np.unique(y).tolist())
    are_numbered = all(label.removeprefix("-").isdecimal() for label in classes)
    if are_numbered and numbers <= set(map(int, classes)):
        return {label: int(label) for label in classes}
    # Where the last class is missing, any one of the classes may be the one that `y` never had.
    if min(numbers) < 0 or max(numbers) != len(classes) - 1:
        raise ZscError(
            f"y numbers its classes from {min(numbers)} to {max(numbers)}, and the classifier has {len(classes)} "
            "labels, so they cannot be matched. Give it just the labels that occur in y."
        )
    return {label: code for code, label in enumerate(sorted(classes, key=int if are_numbered else str))}
