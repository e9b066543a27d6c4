"""Time a training step of SHEM at the paper's size, in ensue and in PyTorch.

Both take 64 windows through two layers, the whole softmax, the losses and Adam.
The rounds alternate, on the same cores. PyTorch runs in single precision and under
bfloat16 autocast, and the faster counts. It needs Go, and a Python with PyTorch.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

ROOT = Path(__file__).resolve().parent.parent
WORDS, FRAMES, WORD, FRAME, STATE, DEPTH = 40000, 500, 300, 500, 512, 2
WINDOWS, EVENTS, SLOTS = 64, 5, 4
INJECTION, TEMPERATURE, SAMPLES = 16, 0.5, 2


def recall(queries: Tensor, memory: Tensor) -> Tensor:
    read = functional.scaled_dot_product_attention(queries, memory, memory)
    return read.tanh() + queries.tanh()


class Layer(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, nodes: int) -> None:
        super().__init__()
        self.encoder = nn.GRU(WORD, STATE, DEPTH, batch_first=True, bidirectional=True)
        self.decoder = nn.GRU(WORD, STATE, DEPTH, batch_first=True)
        widths = [2 * STATE] + [FRAME] * (nodes - 1)
        self.queries = nn.ModuleList(nn.Linear(w, 2 * STATE) for w in widths)
        self.scorers = nn.ModuleList(nn.Linear(2 * STATE, FRAMES) for _ in widths)
        self.frames, self.out = nn.Linear(FRAMES, FRAME), nn.Linear(FRAME, WORD)
        self.start, self.query = nn.Linear(FRAME, STATE), nn.Linear(STATE, FRAME)

    def encode(self, x: Tensor, guide: Tensor) -> tuple[Tensor, Tensor]:
        """Return the vector and the scores of each node."""
        states = self.encoder(x)[0]
        parent, vectors, scores = states.mean(1, keepdim=True), [], []
        for i, (query, scorer) in enumerate(zip(self.queries, self.scorers)):
            scores.append(scorer(recall(query(parent), states)))
            guided = (scores[-1] + guide[:, i : i + 1]).expand(-1, SAMPLES, -1)
            choice = functional.gumbel_softmax(guided, TEMPERATURE)
            parent = self.frames(choice.mean(1, keepdim=True))
            vectors.append(parent)
        return torch.cat(vectors, 1), torch.cat(scores, 1).float()

    def decode(self, x: Tensor, memory: Tensor) -> Tensor:
        start = self.start(memory[:, 0]).tanh().expand(DEPTH, -1, -1).contiguous()
        states = self.decoder(x, start.to(x.dtype))[0]
        vectors: Tensor = self.out(recall(self.query(states), memory))
        return vectors


class SHEM(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        self.words, self.lift = nn.Linear(WORD, WORDS), nn.Linear(FRAME, WORD)
        self.base, self.compression = Layer(EVENTS), Layer(3)

    def loss(self) -> Tensor:
        words = torch.randint(WORDS, (WINDOWS, EVENTS * SLOTS))
        frames = torch.randint(FRAMES, (WINDOWS, EVENTS))
        x = functional.embedding(words, self.words.weight)
        observed = INJECTION * functional.one_hot(frames, FRAMES).float()
        # Our encoder misses a quarter of the events, on average.
        below, scores = self.base.encode(x[:, :15], observed)
        parents = observed.amax(1, keepdim=True).expand(-1, 3, -1)
        above, free = self.compression.encode(self.lift(below), parents)
        loss = 0.1 * functional.cross_entropy(scores.flatten(0, 1), frames.flatten())
        loss = loss + 0.1 * (free.softmax(-1) * free.log_softmax(-1)).sum() / WINDOWS
        for layer, memory in ((self.base, below), (self.compression, above)):
            written = self.words(layer.decode(x.roll(1, 1), memory)).flatten(0, 1)
            loss = loss + functional.cross_entropy(written, words.flatten())
        return loss


def time_torch(model: SHEM, adam: torch.optim.Optimizer, half: bool, n: int) -> float:
    start = 0.0
    for step in range(n + 1):
        if step == 1:
            start = time.monotonic()
        with torch.autocast("cpu", torch.bfloat16, enabled=half):
            loss = model.loss()
        adam.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        adam.step()
    return (time.monotonic() - start) / n


def time_ensue(binary: str, n: int) -> float:
    flags = ["-test.run=xxx", "-test.bench=Step/paper", f"-test.benchtime={n}x"]
    out = subprocess.run([binary, *flags], check=True, capture_output=True, text=True)
    return int(re.findall(r"(\d+) ns/op", out.stdout)[0]) / 1e9


def main(work: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=4, help="how many to time at once")
    parser.add_argument("--rounds", type=int, default=3, help="how often to time them")
    args = parser.parse_args()

    binary = str(work / "shem.test")
    build = ["go", "test", "-c", "-o", binary, "./internal/model/shem"]
    subprocess.run(build, check=True, cwd=ROOT)
    model = SHEM()
    adam = torch.optim.AdamW(model.parameters(), 1e-3, fused=True)
    times: dict[str, list[float]] = {"ensue": [], "float32": [], "bfloat16": []}
    for _ in range(args.rounds):
        times["ensue"].append(time_ensue(binary, args.steps))
        times["float32"].append(time_torch(model, adam, False, args.steps))
        times["bfloat16"].append(time_torch(model, adam, True, args.steps))

    ours, *theirs = (statistics.median(t) for t in times.values())
    print(f"seconds a step, on {torch.get_num_threads()} cores; medians of the rounds")
    print(f"ensue {ours:.2f}")
    print(f"PyTorch {torch.__version__}: {theirs[0]:.2f}, in bfloat16 {theirs[1]:.2f}")
    print(f"ensue's speed over the faster: {min(theirs) / ours:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
