"""The export's README and Dockerfile."""

import json
import re
import sys
from collections.abc import Iterable, Mapping
from importlib import metadata

from zsc.contract import kinds
from zsc.exporting.bundling import Network
from zsc.model.fitting.estimate import Estimate
from zsc.model.model import Model
from zsc.parts.registry import DISTRIBUTION
from zsc.runtime.console import counted, printable

_CARD = """\
# A text classifier, exported from zsc {version}

It gives each text a label and a confidence. Once its libraries are installed, it needs no network, no cache and no GPU.

```sh
pip install -r requirements.txt     # In a new virtual environment, with Python {python}.
zsc predict . texts.csv -o labelled.csv
zsc serve {served}
```

It reads CSV, JSON, JSON Lines, Excel and plain text. Parquet needs `pip install pyarrow`, and SPSS needs
`pip install pyreadstat pandas`. In Python, `zsc.SavedModel(FOLDER).classify(texts)` gives the same answers.

In a container the server listens on every address, so it starts only with a token:

```sh
docker build -t classifier .
export ZSC_SERVE_TOKEN=$(openssl rand -hex 32)
docker run -d -p 8000:8000 -e ZSC_SERVE_TOKEN classifier
curl localhost:8000/classify -H "Authorization: Bearer $ZSC_SERVE_TOKEN" --json '{{"texts": ["A first text"]}}'
```

{models}

## Licences

zsc's code, which is in the wheel, is under Apache-2.0, whose text is in LICENSE. Each library has its own licence.

{networks}
"""
_NETWORKS = (
    "The folder `networks` holds other people's models, which zsc has converted for ONNX Runtime. Before you pass it "
    "on, read each model's own page for its terms and for any notice that must go with it."
)
_NOT_MEASURED = "Its accuracy was **not measured**, and its confidence is only an estimate."
_MEASURE = "To measure it on texts like yours, label a random sample of them, and run:"
_DOCKERFILE = """\
FROM python:{python}-slim
WORKDIR /model
COPY requirements.txt *.whl ./
RUN pip install --no-cache-dir -r requirements.txt
COPY --chown=65534:65534 . .
USER 65534:65534
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD {health}
# On 0.0.0.0 the server starts only with a token: docker run -e ZSC_SERVE_TOKEN ...
CMD {serve}
"""
_HEALTH = (
    "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=5); c.request('GET', '/health'); "
    "assert c.getresponse().status == 200"
)
_PYTHON = "{}.{}".format(*sys.version_info)


def dockerfile(served: str) -> str:
    serve = ["zsc", "serve", served, "--host", "0.0.0.0", "--port", "8000"]
    return _DOCKERFILE.format(python=_PYTHON, health=json.dumps(["python", "-c", _HEALTH]), serve=json.dumps(serve))


def card(models: Mapping[str, tuple[str, Model]], networks: Iterable[Network]) -> str:
    """`models` has each one's id and content, under its folder."""
    rows = [
        f"| {_inline(one.name)} | {one.revision} | {one.precision} | {_inline(one.licence) or '**not known**'} |"
        for one in sorted(networks)
    ]
    table = ["| model | revision | weights | licence |", "|---|---|---|---|", *rows]
    return _CARD.format(
        version=metadata.version(DISTRIBUTION),
        python=_PYTHON,
        served=next(iter(models)),
        models="\n\n".join(_described(folder, *one) for folder, one in models.items()),
        networks="\n".join([_NETWORKS, "", *table]) if rows else "It holds no pretrained model.",
    )


def _described(folder: str, model_id: str, model: Model) -> str:
    rules, stages = model.rules, model.recipe.stages
    scoring = [name for kind in kinds.SCORING for name in stages[kind.key] if name in model.states]
    examples = counted(len(model.known), "labelled example") if model.known else "no labelled example"
    facts = [
        f"Its id is `{model_id}`, as the server reports it.",
        f"It was fitted to {counted(model.rows, 'text') if model.rows else 'texts'} with {examples}.",
        f"It scores with the parts {_inline(', '.join(scoring))}.",
        "Quick students answer the easy texts in their place." * bool(model.tiers),
        "It gives a text every label that fits." * rules.multi_label,
        "It gives each label a tone." * rules.sentiment,
        "It gives no label if none fits." * (rules.abstain and not rules.other),
        f"A text that fits no label gets {_inline(rules.other)}." if rules.other else "",
        f"It withholds an answer whose confidence is under {rules.min_confidence:g}." * bool(rules.min_confidence),
    ]
    labels = "\n".join(f"    {_one_line(label)}" for label in model.scale or model.ids)
    return "\n\n".join(
        [
            "## The model" if folder == "." else f"## The model in `{folder}`",
            " ".join(filter(None, facts)),
            "Its labels are a scale, from the lowest step to the highest:" if model.scale else "Its labels:",
            labels,
            "### How good it is",
            f"{_quality(model)} {_MEASURE}",
            f"    zsc eval labelled.csv --model {folder}",
        ]
    )


def _quality(model: Model) -> str:
    if not model.estimate:
        return _NOT_MEASURED
    return f"{Estimate(**model.estimate, doubtful=())}{' That was measured without the students.' * bool(model.tiers)}"


def _one_line(text: str) -> str:
    return " ".join(printable(text).splitlines())


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", _one_line(text))
