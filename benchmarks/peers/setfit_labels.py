"""SetFit as a peer. It needs `pip install setfit`."""

import tempfile
from collections.abc import Sequence

import zsc

# The SetFit paper's number of pairs for each example. The library's default makes more, and takes longer.
_ITERATIONS = 20
# What `teaching.py setfit` measured with SetFit 1.2, which takes half an hour.
SETFIT_RECORDED = {"app_reviews": 65.2, "emotion": 60.0, "banking77": 18.6}


def setfit_labels(model: str, examples: Sequence[zsc.Example], texts: Sequence[str]) -> list[str]:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    ids = sorted({label for _, label in examples})
    columns = {"text": [text for text, _ in examples], "label": [ids.index(label) for _, label in examples]}
    network = SetFitModel.from_pretrained(model)
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(folder, num_iterations=_ITERATIONS, save_strategy="no", report_to="none")
        Trainer(model=network, args=settings, train_dataset=Dataset.from_dict(columns)).train()
    return [ids[int(code)] for code in network.predict(list(texts))]
