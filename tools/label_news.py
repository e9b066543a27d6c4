"""Give a second opinion on news sentences, from spaCy's en_core_web_trf.

The input is the output of "ensue annotate --format conllu". The output serves as
--news for "ensue train annotator". Each line has a word, its name tag, its Penn
tag, its lemma, and "verb" or "subject" if it is the main verb or that verb's
subject. The tool needs spacy, en_core_web_trf and torch.
"""

import argparse
import csv
import random
import re
import sys
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

import spacy
import torch
from spacy.tokens import Doc

SHORTEST, LONGEST = 4, 50
BATCH, RUN = 16, 480
# Labelling is slow, so it takes every doubtful sentence and only this share of the
# rest.
PLAIN_SHARE = 0.4
# These shares of the sentences with a place or a person are also written with other
# names.
TOWN_SHARE, FIRM_SHARE = 0.35, 0.15

NAME_TYPES = {
    "PERSON": "PER",
    "ORG": "ORG",
    **dict.fromkeys(["GPE", "LOC", "FAC"], "LOC"),
    **dict.fromkeys(
        ["NORP", "EVENT", "PRODUCT", "WORK_OF_ART", "LAW", "LANGUAGE"], "MISC"
    ),
}
TOWN_WORDS = {
    "in",
    "near",
    "of",
    "capture",
    "recapture",
    "retake",
    "seize",
    "enter",
    "shell",
    "besiege",
    "reach",
}
TAKING_VERBS = sorted(TOWN_WORDS - {"in", "near", "of"})
SETTLEMENTS = {"town", "village", "city", "district", "control"}
FIRM_ENDINGS = [
    "Ltd.",
    "Inc.",
    "Corp.",
    "Co.",
    "Group",
    "Holdings",
    "Foods Ltd.",
    "Motors",
    "Bank",
    "Airways",
    "plc",
]
TITLES = [
    "Chairman",
    "Chairwoman",
    "Chief Executive",
    "CEO",
    "President",
    "Director",
    "founder",
    "spokesman",
]

# Few sentences have a town as a bare object, where it is most often taken for a person.
# So some are made up. Others differ only in having a verb that takes a person, so that
# the verb is what tells the two apart.
DRILLS = 1600
FORCES = "Troops,Rebels,Government forces,Militants,Soldiers,The insurgents,Security forces,Fighters,The police"
OBJECT_VERBS = {
    "LOC": "recapture/recaptured retake/retook seize/seized enter/entered shell/shelled besiege/besieged "
    "occupy/occupied overrun/overran liberate/liberated bomb/bombed storm/stormed encircle/encircled reach/reached "
    "raid/raided evacuate/evacuated bombard/bombarded recapture/recaptured retake/retook",
    "PER": "arrest/arrested kill/killed detain/detained kidnap/kidnapped question/questioned execute/executed "
    "release/released shoot/shot accuse/accused abduct/abducted wound/wounded",
}
ENDINGS = [
    "",
    "",
    "on/IN Monday/NNP",
    "after/IN heavy/JJ fighting/NN",
    "at/IN dawn/NN",
    "in/IN the/DT north/NN",
]


class Word(NamedTuple):
    text: str
    name: str
    tag: str
    lemma: str
    part: str = "_"


def read_trees(path: str) -> Iterator[list[list[str]]]:
    """Yield the rows of each sentence in a CoNLL-U file."""
    rows: list[list[str]] = []
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            cells = line.split("\t")
            if cells[0].isdigit():
                rows.append(cells)
            elif rows and not line.strip():
                yield rows
                rows = []


def is_doubtful(rows: list[list[str]]) -> bool:
    """Report whether a tree lacks a main verb or a subject, or gives a noun an object."""
    root = next(row for row in rows if row[6] == "0")
    relations = {row[7].split(":")[0] for row in rows if row[6] == root[0]}
    has_verb = root[3] == "VERB" or "cop" in relations
    noun_has_object = any(
        row[7] == "obj" and rows[int(row[6]) - 1][3] != "VERB" for row in rows
    )
    return not has_verb or "nsubj" not in relations or noun_has_object


def name_tags(doc: Doc) -> list[str]:
    """Return the tags of CoNLL 2003, in which a name has no opening "the" and no closing "'s"."""
    # OntoNotes leaves out some names that CoNLL calls MISC, such as those of diseases.
    tags = ["O" if token.text == token.lower_ else "O|B-MISC|I-MISC" for token in doc]
    for entity in doc.ents:
        kind = NAME_TYPES.get(entity.label_)
        start = entity.start + (entity[0].lower_ == "the")
        end = entity.end - (entity[-1].tag_ == "POS")
        for i in range(entity.start, entity.end):
            inside = kind is not None and start <= i < end
            tags[i] = f"{'B' if i == start else 'I'}-{kind}" if inside else "O"
    # What is left before a person's name is a title.
    for i in reversed(range(1, len(doc))):
        in_title = tags[i] == "O" and doc[i].tag_ == "NNP" and not doc[i].ent_type_
        if (tags[i] == "B-PER" or in_title) and "|" in tags[i - 1]:
            tags[i - 1] = "O"
    return tags


def words_of(doc: Doc) -> list[Word]:
    root = next(token for token in doc if token.dep_ == "ROOT")
    parts = {
        child.i: "subject"
        for child in root.children
        if child.dep_ in ("nsubj", "nsubjpass")
    }
    parts[root.i] = "verb"
    names = name_tags(doc)
    return [
        Word(t.text, names[t.i], t.tag_, t.lemma_, parts.get(t.i, "_")) for t in doc
    ]


def spell(text: str, kind: str = "") -> list[Word]:
    """Cut a name into words as ensue does. With no kind, the words are in no name."""
    words = []
    for i, piece in enumerate(re.findall(r"-|[^\s-]+", text)):
        name = f"{'I' if i else 'B'}-{kind}" if kind else "O"
        words.append(Word(piece, name, "HYPH" if piece == "-" else "NNP", piece))
    return words


def with_town(words: list[Word], town: str) -> list[Word] | None:
    """Put a town in place of the first place name whose context shows that it is a place."""
    for start in range(1, len(words)):
        before = words[start - 1]
        if words[start].name != "B-LOC" or before.lemma not in TOWN_WORDS:
            continue
        settlement = start > 1 and words[start - 2].lemma in SETTLEMENTS
        if before.lemma == "of" and not settlement:
            continue
        end = start + 1
        while end < len(words) and words[end].name == "I-LOC":
            end += 1
        return words[:start] + spell(town, "LOC") + words[end:]
    return None


def with_firm(words: list[Word], firm: str, title: str) -> list[Word] | None:
    """Put a firm and a title before the first full name of a person that has none."""
    for start in range(len(words) - 1):
        bare = start == 0 or words[start - 1].tag == "IN"
        if bare and words[start].name == "B-PER" and words[start + 1].name == "I-PER":
            return words[:start] + spell(firm, "ORG") + spell(title) + words[start:]
    return None


def read_towns(path: str) -> list[list[str]]:
    """Return the names of the towns in each country, so that a draw does not favour the countries with many."""
    countries: dict[str, list[str]] = {}
    with open(path, encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            if re.fullmatch(r"[^\W\d][^\d(),./]+", row["name"]):
                countries.setdefault(row["country"], []).append(row["name"])
    return [towns for towns in countries.values() if len(towns) >= 50]


def variants(
    words: list[Word], towns: list[list[str]], draw: random.Random
) -> Iterator[list[Word] | None]:
    """Yield a sentence, and sometimes copies with names that only their context explains."""
    yield words
    taken = any(
        a.lemma in TAKING_VERBS and b.name == "B-LOC" for a, b in pairwise(words)
    )
    copies = 4 if taken else int(draw.random() < TOWN_SHARE)
    for _ in range(copies):
        yield with_town(words, draw.choice(draw.choice(towns)))
    if draw.random() < FIRM_SHARE:
        firm = (
            f"{draw.choice(draw.choice(towns)).split()[-1]} {draw.choice(FIRM_ENDINGS)}"
        )
        yield with_firm(words, firm, draw.choice(TITLES))


def people_in(words: list[Word]) -> Iterator[str]:
    """Yield the full names of the people in a sentence."""
    for start, word in enumerate(words):
        if word.name == "B-PER":
            rest = [
                w.text
                for w in takewhile(lambda w: w.name == "I-PER", words[start + 1 :])
            ]
            if rest:
                yield " ".join([word.text, *rest])


def drill(towns: list[list[str]], people: list[str], draw: random.Random) -> list[Word]:
    """Make up a sentence whose object is a town or a person."""
    kind = draw.choice(["LOC", "LOC", "PER"])
    country = draw.choice(towns)
    # A town with a name of several words looks most like a person.
    town = max(draw.sample(country, 3), key=lambda name: len(spell(name)))
    lemma, past = draw.choice(OBJECT_VERBS[kind].split()).split("/")
    verb, tag = draw.choice([(lemma, "VBP"), (past, "VBD")])
    *modifiers, subject = draw.choice(FORCES.split(",")).split()
    ending = [word.split("/") for word in [*draw.choice(ENDINGS).split(), "./."]]
    return [
        *(Word(text, "O", "NN", text.lower()) for text in modifiers),
        Word(subject, "O", "NNS", subject.lower(), "subject"),
        Word(verb, "O", tag, lemma, "verb"),
        *spell(town if kind == "LOC" else draw.choice(people), kind),
        *(Word(text, "O", penn, text) for text, penn in ending),
    ]


def write(words: list[Word]) -> None:
    print(*("\t".join(word) for word in words), sep="\n", end="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", help="a CoNLL-U file")
    parser.add_argument(
        "towns", help="a table from GeoNames, with the columns name and country"
    )
    args = parser.parse_args()
    draw = random.Random(1)
    towns = read_towns(args.towns)
    nlp = spacy.load("en_core_web_trf")
    for node in nlp.get_pipe("transformer").model.walk():
        for shim in node.shims:
            torch.ao.quantization.quantize_dynamic(
                shim._model, {torch.nn.Linear}, inplace=True
            )

    docs = []
    for rows in read_trees(args.news):
        if SHORTEST <= len(rows) <= LONGEST and (
            is_doubtful(rows) or draw.random() < PLAIN_SHARE
        ):
            words = [row[1] for row in rows]
            spaces = ["SpaceAfter=No" not in row[9] for row in rows]
            starts = [i == 0 for i in range(len(rows))]
            docs.append(Doc(nlp.vocab, words, spaces, sent_starts=starts))
    draw.shuffle(docs)
    # Sentences of one length need no padding. Sorting in runs leaves any start of the
    # output a fair sample.
    docs = [
        doc
        for start in range(0, len(docs), RUN)
        for doc in sorted(docs[start : start + RUN], key=len)
    ]
    people: set[str] = set()
    for n, doc in enumerate(nlp.pipe(docs, batch_size=BATCH)):
        labelled = words_of(doc)
        people.update(people_in(labelled))
        for variant in filter(None, variants(labelled, towns, draw)):
            write(variant)
        print(f"{n + 1} of {len(docs)}", end="\r", file=sys.stderr)
    everyone = sorted(people)
    for _ in range(DRILLS if everyone else 0):
        write(drill(towns, everyone, draw))


if __name__ == "__main__":
    main()
