"""Fill a folder with all-MiniLM-L6-v2 and its outputs for some sentences.

The folder serves as --encoder for "ensue train annotator", and as
ENSUE_TEST_ENCODER for the test that compares our encoder with this one.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# The same weights, exported to ONNX, so that PyTorch is not needed.
EXPORT = "Xenova/all-MiniLM-L6-v2"

SENTENCES = [
    "Floods",
    "Café naïve Überlingen didn't re-open (at 3.5%), said Mr. O'Neill!",
    "北京 🌊 unfathomability costs $1,200 at dunmere.example/news?id=7",
    "The ferry ran aground off Tessaly after its engines failed in a storm. " * 18,
]


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("config.json", "vocab.txt", "model.safetensors"):
        shutil.copyfile(hf_hub_download(MODEL, name), folder / name)
    tokenizer = Tokenizer.from_file(hf_hub_download(EXPORT, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    network = onnxruntime.InferenceSession(hf_hub_download(EXPORT, "onnx/model.onnx"))
    reference = []
    for text in SENTENCES:
        pieces = tokenizer.encode(text).ids
        ids = np.array([pieces], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vectors = network.run(None, inputs)[0].ravel().tolist()
        reference.append({"text": text, "pieces": pieces, "vectors": vectors})
    (folder / "reference.json").write_text(json.dumps(reference))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: minilm_reference.py FOLDER")
    main(Path(sys.argv[1]))
