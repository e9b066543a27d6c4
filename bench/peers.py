"""Time ensue's annotator beside spaCy and CoreNLP, on the same articles in one run.

Each tool is held to one core, and runs on a few articles and then on all. The
difference leaves out its start-up. All are credited with ensue's count of tokens.

It needs Linux and Go. It installs spaCy with micromamba unless this Python has
it, and CoreNLP with Maven. A peer that will not install is reported as such.
"""

import argparse
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("ENSUE_BENCH_CACHE", Path.home() / ".cache/ensue-bench"))
FEW = 5

SPACY = """
import json, sys, spacy
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
for _ in spacy.load("en_core_web_sm").pipe(texts):
    pass
"""

CORENLP = "<groupId>edu.stanford.nlp</groupId><artifactId>stanford-corenlp</artifactId>"
POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>ensue</groupId><artifactId>peers</artifactId><version>1</version>
<dependencies>
<dependency>{CORENLP}<version>4.5.10</version></dependency>
<dependency>{CORENLP}<version>4.5.10</version><classifier>models</classifier>
</dependency></dependencies></project>"""

# A tool gives the command that reads the articles in a folder.
Tool = Callable[[Path], list[str]]


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float


def spacy() -> Tool:
    python = sys.executable
    if not importlib.util.find_spec("en_core_web_sm"):
        prefix = CACHE / "spacy"
        python = str(prefix / "bin/python")
        if not (prefix / "done").exists():
            create = ["micromamba", "create", "-qyp", str(prefix), "-c", "conda-forge"]
            packages = ["python=3.11", "spacy=3.8", "spacy-model-en_core_web_sm"]
            # spaCy imports click without declaring it.
            subprocess.run([*create, *packages, "click"], check=True, stdout=sys.stderr)
            (prefix / "done").touch()
    return lambda folder: [python, "-c", SPACY, str(folder / "all.jsonl")]


def corenlp() -> Tool:
    jars = CACHE / "corenlp"
    if not (jars / "done").exists():
        jars.mkdir(parents=True, exist_ok=True)
        (jars / "pom.xml").write_text(POM)
        fetch = ["mvn", "-B", "dependency:copy-dependencies", "-DoutputDirectory=."]
        subprocess.run(fetch, check=True, cwd=jars, stdout=sys.stderr)
        (jars / "done").touch()
    return lambda folder: [
        *("java", "-Xmx8g", "-cp", f"{jars}/*"),
        "edu.stanford.nlp.pipeline.StanfordCoreNLP",
        *("-annotators", "tokenize,pos,lemma,ner,depparse,coref"),
        # These find dates and fine types, which ensue does not.
        *("-ner.applyFineGrained", "false", "-ner.useSUTime", "false"),
        *("-fileList", str(folder / "list"), "-outputFormat", "conll"),
        *("-outputDirectory", str(folder / "out")),
    ]


def write(folder: Path, texts: list[str]) -> Path:
    folder.mkdir()
    lines = [json.dumps({"id": str(i), "text": t}) for i, t in enumerate(texts)]
    (folder / "all.jsonl").write_text("\n".join(lines))
    paths = [folder / f"{i}.txt" for i in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_text(text, encoding="utf-8")
    (folder / "list").write_text("\n".join(map(str, paths)))
    return folder


def run(command: list[str], cores: list[int]) -> Cost:
    os.sched_setaffinity(0, cores)
    with tempfile.TemporaryFile() as log:
        start = time.monotonic()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.monotonic() - start
        if status != 0:
            log.seek(0)
            sys.exit(f"{command[0]} failed:\n{log.read().decode()[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def measure(tool: Tool, few: Path, many: Path, cores: list[int]) -> Cost:
    start, whole = run(tool(few), cores), run(tool(many), cores)
    return Cost(whole.cpu - start.cpu, whole.wall - start.wall, whole.megabytes)


def read(binary: str, path: str, most: int) -> list[tuple[str, int]]:
    """Return the first articles of any input to ensue, with their tokens' count."""
    command = [binary, "annotate", "--json", path]
    articles = []
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        for _, line in zip(range(most), child.stdout or []):
            a = json.loads(line)
            articles.append((a["text"], sum(len(s["tokens"]) for s in a["sentences"])))
        child.kill()
    return articles


def main(work: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="a file or folder of articles")
    parser.add_argument("--articles", type=int, default=150, help="how many to read")
    parser.add_argument("--rounds", type=int, default=3, help="CoreNLP has only one")
    args = parser.parse_args()

    binary = str(work / "ensue")
    subprocess.run(["go", "build", "-o", binary, "./cmd/ensue"], check=True, cwd=ROOT)
    articles = read(binary, args.input, args.articles)
    if len(articles) < 4 * FEW:
        sys.exit(f"give at least {4 * FEW} articles")
    texts, tokens = [t for t, _ in articles], sum(n for _, n in articles[FEW:])
    few, many = write(work / "few", texts[:FEW]), write(work / "many", texts)

    def ensue(folder: Path) -> list[str]:
        return [binary, "annotate", "--json", str(folder / "all.jsonl")]

    cores = sorted(os.sched_getaffinity(0))
    tools: dict[str, tuple[Tool, list[int]]] = {"ensue": (ensue, cores[:1])}
    if len(cores) > 1:
        tools["ensue, two cores"] = (ensue, cores[:2])
    for name, install in {"spaCy": spacy, "CoreNLP": corenlp}.items():
        try:
            tools[name] = (install(), cores[:1])
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"{name} would not install: {error}")

    costs: dict[str, list[Cost]] = {name: [] for name in tools}
    for turn in range(args.rounds):
        for name, (tool, allowed) in tools.items():
            if turn == 0 or name != "CoreNLP":
                print(f"round {turn + 1}: {name}", file=sys.stderr)
                costs[name].append(measure(tool, few, many, allowed))

    print(f"{len(texts) - FEW} articles, {tokens} tokens; medians of the rounds")
    print(f"{'':18}{'tokens/CPU s':>14}{'tokens/s':>10}{'peak MB':>9}")
    for name, rounds in costs.items():
        cpu = tokens / statistics.median(c.cpu for c in rounds)
        wall = tokens / statistics.median(c.wall for c in rounds)
        peak = max(c.megabytes for c in rounds)
        print(f"{name:18}{cpu:14.0f}{wall:10.0f}{peak:9.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
