"""Label the names in CoNLL-U sentences with dslim/bert-base-NER.

The output serves as --names for "ensue train annotator": a word and its tag on
each line, with "A|B" where the model is unsure. It needs torch and transformers.
"""

import fileinput
import sys
from collections.abc import Iterator

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

MODEL = "dslim/bert-base-NER"
BATCH = 32
LONGEST = 100
# A tag with this chance or more is accepted.
LIKELY = 0.2

# A word is its form and its universal tag.
Sentence = list[tuple[str, str]]


def sentences(paths: list[str]) -> Iterator[Sentence]:
    """Yield the sentences that have a proper noun."""
    words: Sentence = []
    with fileinput.input(paths, encoding="utf-8") as lines:
        for line in lines:
            cells = line.split("\t")
            if cells[0].isdigit():
                words.append((cells[1], cells[3]))
            elif not line.strip():
                if len(words) <= LONGEST and any(tag == "PROPN" for _, tag in words):
                    yield words
                words = []


def recased(word: str, tag: str) -> str:
    """Write a proper noun as newswire does, which is all that the model knows."""
    if tag == "PROPN" and (word.islower() or word.isupper() and len(word) > 5):
        return word.capitalize()
    return word


def main(paths: list[str]) -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForTokenClassification.from_pretrained(MODEL).eval()
    names = model.config.id2label
    todo = sorted(sentences(paths), key=len)
    for start in range(0, len(todo), BATCH):
        batch = todo[start : start + BATCH]
        inputs = tokenizer(
            [[recased(*word) for word in words] for words in batch],
            is_split_into_words=True,
            padding=True,
            truncation=True,
            return_tensors="pt",
        )
        with torch.inference_mode():
            chances = model(**inputs).logits.softmax(-1).tolist()
        for n, words in enumerate(batch):
            first = inputs.word_ids(n)
            for i, (word, _) in enumerate(words):
                row = chances[n][first.index(i)] if i in first else []
                tags = [names[j] for j, p in enumerate(row) if p >= LIKELY]
                print(word, "|".join(tags) or "O", sep="\t")
            print()
        print(f"{start + len(batch)} of {len(todo)}", end="\r", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("usage: label_names.py FILE.conllu... > names.conll")
    main(sys.argv[1:])
