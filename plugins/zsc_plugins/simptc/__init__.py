"""SimPTC (Fei et al., 2022): anchors from expanded names, then a Bayesian mixture started from the match."""

import zsc
from zsc_plugins.simptc.anchors import Anchors
from zsc_plugins.simptc.names import Names


@zsc.hookimpl
def zsc_expanders() -> dict[str, type]:
    return {"names": Names}


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"anchors": Anchors}
