"""The kinds of part."""

from dataclasses import dataclass, replace

from zsc.contract import protocols


@dataclass(frozen=True)
class Kind:
    """A kind's name in messages, its hook, its key in a recipe, and whether that key takes a list."""

    name: str
    hook: str
    protocol: type
    key: str
    several: bool = False


CLEANER = Kind("cleaner", "zsc_cleaners", protocols.Cleaner, "cleaners", several=True)
SPLITTER = Kind("splitter", "zsc_splitters", protocols.Splitter, "splitter")
ENCODER = Kind("encoder", "zsc_encoders", protocols.Encoder, "encoder")
KNOWLEDGE = Kind("knowledge source", "zsc_knowledge_sources", protocols.KnowledgeSource, "knowledge", several=True)
EXPANDER = Kind("expander", "zsc_expanders", protocols.Expander, "expanders", several=True)
REFINER = Kind("refiner", "zsc_refiners", protocols.Refiner, "refiners", several=True)
SCORER = Kind("scorer", "zsc_scorers", protocols.Scorer, "scorer")
CLUSTERER = Kind("clusterer", "zsc_clusterers", protocols.Clusterer, "clusterer")
LEARNER = Kind("learner", "zsc_learners", protocols.Learner, "learner")
SENTIMENT = Kind("sentiment model", "zsc_sentiment_models", protocols.SentimentModel, "sentiment")
TEACHER = Kind("teacher", "zsc_teachers", protocols.Teacher, "teacher")

# The stages that score the labels, in the order in which a text passes through them.
SCORING = (SCORER, CLUSTERER, LEARNER)
KINDS = {
    kind.key: kind for kind in (CLEANER, SPLITTER, ENCODER, KNOWLEDGE, EXPANDER, REFINER, *SCORING, SENTIMENT, TEACHER)
}
# Learners that answer the easy rows of a large file in the pipeline's place. The quickest comes first.
STUDENT = replace(LEARNER, key="students", several=True)
STAGES = KINDS | {STUDENT.key: STUDENT}


def kind_of(protocol: object) -> Kind | None:
    """The kind whose protocol this is, or extends."""
    return next((kind for kind in KINDS.values() if kind.protocol in getattr(protocol, "__mro__", ())), None)


def missing_methods(part: object, protocol: type) -> list[str]:
    """What a part, or its class, lacks of a protocol."""
    asked = {name for base in protocol.__mro__ for name in vars(base) if not name.startswith("_")}
    return sorted(name for name in asked if not hasattr(part, name))
