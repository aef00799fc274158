"""Sort texts into classes given only the classes' names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from zsc import old_paths
from zsc.contract.background import background_texts
from zsc.contract.capabilities import ReadsTexts, Traits
from zsc.contract.credentials import without_secrets
from zsc.contract.errors import PartError, Remedy, ZscError, ZscWarning
from zsc.contract.geometry import unit_length
from zsc.contract.hooks import hookimpl
from zsc.contract.protocols import (
    Cleaner,
    Clusterer,
    Encoder,
    Expander,
    KnowledgeSource,
    LabelWriter,
    Learner,
    MaskedModel,
    ModelInfo,
    Refiner,
    Scorer,
    SentimentModel,
    Splitter,
    Teacher,
    TrainableEncoder,
    part,
)
from zsc.contract.sentiment import TONES, Mention
from zsc.contract.task import Answer, Array, Example, Label, Passage, Scores, State, Task, Verbalizer, Word
from zsc.contract.web_address import WebAddress
from zsc.runtime.atomic import made_once
from zsc.runtime.cached_files import from_cache
from zsc.runtime.console import notice, printable, progress, warn
from zsc.runtime.session import cache_dir, device, exported_networks, loaded_once

if TYPE_CHECKING:
    from zsc.analysis.agreement import Agreement, agree
    from zsc.analysis.comparison import compare
    from zsc.analysis.estimates.auditing import Audit, audit
    from zsc.analysis.evaluation import evaluate
    from zsc.analysis.next_step import NextStep, next_step
    from zsc.analysis.summary import Summary, summarise
    from zsc.analysis.themes.discovery import Theme, discover
    from zsc.chat.asking import answer_prompts, knowledge_prompts
    from zsc.chat.masking import masked
    from zsc.chat.prompts import ChatPrompts
    from zsc.chat.replies import Replies, read_replies
    from zsc.exporting.folder import export
    from zsc.files.formats.mail import mail_text
    from zsc.files.sheets.answers_file import AnswersFile
    from zsc.files.sheets.coders import read_coders, write_disputed
    from zsc.files.sheets.examples import read_examples
    from zsc.files.sheets.labelled import write_labelled
    from zsc.files.sheets.labelled_file import LabelledFile
    from zsc.files.sheets.labels import read_labels, write_labels
    from zsc.files.sheets.passages import write_passages
    from zsc.files.sheets.review import write_review
    from zsc.files.streams.frames import label_columns
    from zsc.files.streams.labelling import label_stream
    from zsc.files.texts import Texts, read_texts
    from zsc.model.classifier import Classifier
    from zsc.model.decisions import Prediction
    from zsc.model.fitting.estimate import Estimate
    from zsc.model.fitting.label_words import Wording
    from zsc.model.predicting.explanations import Explanation
    from zsc.model.saved_model import SavedModel
    from zsc.model.waves.unfamiliar import Unfamiliar
    from zsc.recipes.resolving import lookup
    from zsc.report.writing import write_audit, write_comparison, write_report
    from zsc.tables.tabulation import Tabulation, tabulate
    from zsc.tables.waves import tabulate_files
    from zsc.web.page import open_workspace
    from zsc.web.service import serve

# These are imported on first use. Most bring in scikit-learn, which listing plugins should not wait for.
_LATE = {
    "zsc.analysis.agreement": ("Agreement", "agree"),
    "zsc.analysis.comparison": ("compare",),
    "zsc.analysis.estimates.auditing": ("Audit", "audit"),
    "zsc.analysis.evaluation": ("evaluate",),
    "zsc.analysis.next_step": ("NextStep", "next_step"),
    "zsc.analysis.summary": ("Summary", "summarise"),
    "zsc.analysis.themes.discovery": ("Theme", "discover"),
    "zsc.chat.asking": ("answer_prompts", "knowledge_prompts"),
    "zsc.chat.masking": ("masked",),
    "zsc.chat.prompts": ("ChatPrompts",),
    "zsc.chat.replies": ("Replies", "read_replies"),
    "zsc.exporting.folder": ("export",),
    "zsc.files.sheets.answers_file": ("AnswersFile",),
    "zsc.files.sheets.coders": ("read_coders", "write_disputed"),
    "zsc.files.sheets.examples": ("read_examples",),
    "zsc.files.sheets.labelled": ("write_labelled",),
    "zsc.files.sheets.labelled_file": ("LabelledFile",),
    "zsc.files.sheets.labels": ("read_labels", "write_labels"),
    "zsc.files.formats.mail": ("mail_text",),
    "zsc.files.sheets.passages": ("write_passages",),
    "zsc.files.sheets.review": ("write_review",),
    "zsc.files.streams.frames": ("label_columns",),
    "zsc.files.streams.labelling": ("label_stream",),
    "zsc.files.texts": ("Texts", "read_texts"),
    "zsc.model.classifier": ("Classifier",),
    "zsc.model.decisions": ("Prediction",),
    "zsc.model.fitting.estimate": ("Estimate",),
    "zsc.model.fitting.label_words": ("Wording",),
    "zsc.model.predicting.explanations": ("Explanation",),
    "zsc.model.saved_model": ("SavedModel",),
    "zsc.model.waves.unfamiliar": ("Unfamiliar",),
    "zsc.recipes.resolving": ("lookup",),
    "zsc.report.writing": ("write_audit", "write_comparison", "write_report"),
    "zsc.tables.tabulation": ("Tabulation", "tabulate"),
    "zsc.tables.waves": ("tabulate_files",),
    "zsc.web.page": ("open_workspace",),
    "zsc.web.service": ("serve",),
}

__all__ = [
    "TONES",
    "Agreement",
    "Answer",
    "AnswersFile",
    "Array",
    "Audit",
    "ChatPrompts",
    "Classifier",
    "Cleaner",
    "Clusterer",
    "Encoder",
    "Estimate",
    "Example",
    "Expander",
    "Explanation",
    "KnowledgeSource",
    "Label",
    "LabelWriter",
    "LabelledFile",
    "Learner",
    "MaskedModel",
    "Mention",
    "ModelInfo",
    "NextStep",
    "PartError",
    "Passage",
    "Prediction",
    "ReadsTexts",
    "Refiner",
    "Remedy",
    "Replies",
    "SavedModel",
    "Scorer",
    "Scores",
    "SentimentModel",
    "Splitter",
    "State",
    "Summary",
    "Tabulation",
    "Task",
    "Teacher",
    "Texts",
    "Theme",
    "TrainableEncoder",
    "Traits",
    "Unfamiliar",
    "Verbalizer",
    "WebAddress",
    "Word",
    "Wording",
    "ZscError",
    "ZscWarning",
    "agree",
    "answer_prompts",
    "audit",
    "background_texts",
    "cache_dir",
    "compare",
    "device",
    "discover",
    "evaluate",
    "export",
    "exported_networks",
    "from_cache",
    "hookimpl",
    "knowledge_prompts",
    "label_columns",
    "label_stream",
    "loaded_once",
    "lookup",
    "made_once",
    "mail_text",
    "masked",
    "next_step",
    "notice",
    "open_workspace",
    "part",
    "printable",
    "progress",
    "read_coders",
    "read_examples",
    "read_labels",
    "read_replies",
    "read_texts",
    "serve",
    "summarise",
    "tabulate",
    "tabulate_files",
    "unit_length",
    "warn",
    "without_secrets",
    "write_audit",
    "write_comparison",
    "write_disputed",
    "write_labelled",
    "write_labels",
    "write_passages",
    "write_report",
    "write_review",
]

old_paths.keep_alive()


def __getattr__(name: str) -> Any:
    for module, names in _LATE.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'zsc' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
