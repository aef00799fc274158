"""A model2vec classifier with its defaults: python model2vec_labels.py MODEL FOLDER

It reads {"texts", "labels", "new"} as JSON, and writes its labels for the new texts and the seconds that they took.
FOLDER keeps the token vectors that it distils from MODEL. It needs model2vec[distill,train].
"""

import json
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from model2vec import StaticModel
from model2vec.distill import distill
from model2vec.train import StaticModelForClassification

if __name__ == "__main__":
    (model, folder), given = sys.argv[1:], json.load(sys.stdin)
    with redirect_stdout(sys.stderr):
        if not Path(folder).exists():
            distill(model, device="cpu").save_pretrained(folder)
        classifier = StaticModelForClassification.from_static_model(model=StaticModel.from_pretrained(folder))
        pipeline = classifier.fit(given["texts"], given["labels"], device="cpu").to_pipeline()
    turns = []
    for _ in range(3):
        start = time.perf_counter()
        labels = pipeline.predict(given["new"]).tolist()
        turns.append(time.perf_counter() - start)
    print(json.dumps({"labels": labels, "seconds": min(turns)}))
