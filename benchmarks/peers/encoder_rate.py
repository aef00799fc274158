"""Prints the texts a second of sentence-transformers: python encoder_rate.py MODEL [INT8_CONFIG] < texts.json

It imports nothing of zsc's, since the ONNX backend needs an older transformers, and so a Python of its own.
"""

import json
import os
import sys
import tempfile
import time

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from sentence_transformers import SentenceTransformer, export_dynamic_quantized_onnx_model


def in_int8(name: str, config: str, folder: str) -> SentenceTransformer:
    exported = SentenceTransformer(name, device="cpu", backend="onnx", model_kwargs={"export": True})
    exported.save_pretrained(folder)
    export_dynamic_quantized_onnx_model(exported, config, folder, file_suffix="int8")
    return SentenceTransformer(folder, device="cpu", backend="onnx", model_kwargs={"file_name": "onnx/model_int8.onnx"})


def main(name: str, config: str | None = None) -> None:
    texts = json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as folder:
        model = in_int8(name, config, folder) if config else SentenceTransformer(name, device="cpu")
        model.encode(texts[:4])
        start = time.perf_counter()
        model.encode(texts)
        print(len(texts) / (time.perf_counter() - start))


if __name__ == "__main__":
    main(*sys.argv[1:])
