"""The parts that several pipelines use."""

import zsc
from zsc_plugins.standard.anchors import Anchors
from zsc_plugins.standard.attested import Attested
from zsc_plugins.standard.axes.ordinal import Ordinal
from zsc_plugins.standard.axes.yes_or_no import YesOrNo
from zsc_plugins.standard.blend import Blend
from zsc_plugins.standard.calibration.calibrated import Calibrated
from zsc_plugins.standard.clauses import Clauses
from zsc_plugins.standard.exclusive import Exclusive
from zsc_plugins.standard.learning.ngrams import Ngrams, Static
from zsc_plugins.standard.learning.residual import Residual
from zsc_plugins.standard.learning.tuned import Tuned
from zsc_plugins.standard.names import Names
from zsc_plugins.standard.prompt import Prompt
from zsc_plugins.standard.self_training import SelfTraining


@zsc.hookimpl
def zsc_splitters() -> dict[str, type]:
    return {"clauses": Clauses}


@zsc.hookimpl
def zsc_expanders() -> dict[str, type]:
    return {"names": Names}


@zsc.hookimpl
def zsc_refiners() -> dict[str, type]:
    return {"exclusive": Exclusive, "attested": Attested}


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"anchors": Anchors, "prompt": Prompt, "blend": Blend, "ordinal": Ordinal, "yes-or-no": YesOrNo}


@zsc.hookimpl
def zsc_clusterers() -> dict[str, type]:
    return {"calibrated": Calibrated, "self-training": SelfTraining}


@zsc.hookimpl
def zsc_learners() -> dict[str, type]:
    return {"residual": Residual, "tuned": Tuned, "ngrams": Ngrams, "static": Static}
