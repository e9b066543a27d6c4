"""Replay the traces on standard input in PyTorch, and print its speed beside ensue's.

PyTorch runs eagerly in half precision, with its fused attention and cuDNN's LSTM.
Its indexes are on the GPU before the clock starts, while ensue's time includes
sending them. Its results must be those of ensue on the processor. With no GPU,
it runs in single precision, and is only checked.
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import msgpack
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import PackedSequence, pack_sequence

GPU = torch.cuda.is_available()
DEVICE, DTYPE = ("cuda", torch.half) if GPU else ("cpu", torch.float)
ROUNDS = 21
# The limit of a whole model in "ensue doctor".
LIMIT = 0.1

Layer = Callable[..., Any]


class Step(NamedTuple):
    op: str
    inputs: list[int]
    outputs: list[int]
    args: dict[str, Any]
    want: list[float] | None


def column(rows: list[list[float]] | None, at: int, dtype: Any = torch.long) -> Tensor:
    return torch.tensor([row[at] for row in rows or []], dtype=dtype, device=DEVICE)


def pool(bags: list[Any], dtype: Any = DTYPE) -> Layer:
    terms, ends = bags
    rows, weights = column(terms, 0), column(terms, 1, dtype)
    if ends == list(range(1, len(ends) + 1)) and bool((weights == 1).all()):
        return lambda x: F.embedding(rows, x)
    starts = torch.tensor([0, *ends[:-1]], device=DEVICE)
    return lambda x: F.embedding_bag(
        rows, x, starts, mode="sum", per_sample_weights=weights
    )


def attention(lengths: list[int], heads: int) -> Layer:
    """Sentences are padded only here, so that the products do no idle work."""
    sizes = torch.tensor(lengths, device=DEVICE)[:, None]
    places = torch.arange(max(lengths), device=DEVICE)
    real = places < sizes
    padded = (sizes.cumsum(0) - sizes + places) * real
    kept, mask = real.flatten().nonzero()[:, 0], real[:, None, None]

    def attend(qkv: Tensor) -> Tensor:
        parts = F.embedding(padded, qkv).unflatten(2, (3, heads, -1))
        y = F.scaled_dot_product_attention(*parts.permute(2, 0, 3, 1, 4), mask)
        return F.embedding(kept, y.transpose(1, 2).reshape(real.numel(), -1))

    return attend


def lstm(w: dict[str, Tensor], first: dict[str, Any], loop: dict[str, Any]) -> Layer:
    width = w[loop["weight"]].shape[1]
    net = torch.nn.LSTM(w[first["weight"]].shape[1], width, device=DEVICE, dtype=DTYPE)
    for name, args in ("ih", first), ("hh", loop):
        for kind in "weight", "bias":
            # ensue's gates lie in another order.
            target = getattr(net, f"{kind}_{name}_l0")
            i, f, o, g = w[args[kind]].reshape(target.shape).chunk(4)
            target.copy_(torch.cat([i, f, g, o]))
    net.bias_hh_l0[width : 2 * width] += 1
    rows = torch.arange(sum(loop["lengths"]), device=DEVICE).split(loop["lengths"])
    plan = pack_sequence(list(rows), enforce_sorted=False)
    back = plan.data.argsort()
    memory = torch.tensor(loop["memory"] or [], dtype=DTYPE, device=DEVICE)

    def recur(x: Tensor, output: Tensor | None) -> Tensor:
        start = None if output is None else (output[None], memory.view(1, -1, width))
        y, _ = net(PackedSequence(F.embedding(plan.data, x), *plan[1:]), start)
        return F.embedding(back, y.data)

    return recur


def top(poll: list[Any]) -> Layer:
    rows, groups, (extra, ends), places = poll
    blend, group = pool(rows, torch.float), pool(groups, torch.float)
    counts = torch.tensor([0, *ends], device=DEVICE).diff()
    at = (torch.repeat_interleave(counts), column(extra, 0))
    amounts = column(extra, 1, torch.float)

    def rank(chances: Tensor) -> Tensor:
        totals = group(blend(chances).T.contiguous()).T
        totals[at] += amounts
        return totals.topk(places).values

    return rank


def layer(s: Step, w: dict[str, Tensor]) -> Layer:
    a = s.args
    match s.op:
        case "input":
            given = torch.tensor(a["data"], dtype=DTYPE, device=DEVICE)
            return lambda: given.view(a["rows"], -1)
        case "embed":
            embed, table = pool(a["bags"]), w[a["table"]]
            return lambda: embed(table)
        case "pool":
            return pool(a["bags"])
        case "linear":
            weight, bias = w[a["weight"]], w[a["bias"]][0]
            return lambda x: F.linear(x, weight, bias)
        case "norm":
            gain, bias = w[a["gain"]][0], w[a["bias"]][0]
            return lambda x, y: F.layer_norm(x + y, gain.shape, gain, bias, 1e-12)
        case "gelu":
            return lambda x: F.gelu(x)
        case "add":
            return lambda x, y: x + y
        case "join":
            return lambda *xs: torch.cat(xs, 1)
        case "attention":
            return attention(a["lengths"], a["heads"])
        case "scores":
            weight, bias = w[a["weight"]], w[a["bias"]][0]
            rows, cols, kinds = (column(a["boosts"], i) for i in range(3))
            flat = rows * len(weight) + cols
            return lambda x, amounts: (
                F.linear(x, weight, bias)
                .view(-1)
                .index_add_(0, flat, amounts[rows, kinds])
                .view(len(x), -1)
            )
        case "dots":
            table = w[a["table"]]
            rows, cols = column(a["cells"], 0), column(a["cells"], 1)
            return lambda x: (x[rows] * table[cols]).sum(1, keepdim=True)
        case "normalize":
            return lambda x: x.softmax(1, dtype=torch.float)
        case "chances":
            rows, cols = column(a["cells"], 0), column(a["cells"], 1)
            return lambda x: x[rows, cols]
        case "top":
            return top(a["poll"])
        case "fetch" | "overwrite":
            return lambda x: x
        case "wait":
            return lambda: GPU and torch.cuda.synchronize()
    raise ValueError(f"there is no layer {s.op}; add it here")


def rewrite(steps: list[Step]) -> list[Step]:
    """Put the steps as PyTorch would take them."""
    out: list[Step] = []
    memories: set[int] = set()
    for s in steps:
        if s.op == "recur":
            first = out.pop()
            assert first.outputs == s.inputs[:1], "an LSTM starts with a linear layer"
            memories.add(s.outputs[1])
            inputs = [*first.inputs, s.inputs[1]]
            args = {"first": first.args, "loop": s.args}
            out.append(Step(s.op, inputs, s.outputs[:1], args, None))
        elif s.op == "overwrite":
            out.append(s._replace(inputs=s.inputs[1:], outputs=s.inputs[:1]))
        elif s.op not in ("mark", "free", "reset") and memories.isdisjoint(s.inputs):
            out.append(s)
    return out


def program(steps: list[Step], w: dict[str, Tensor]) -> Callable[[], list[Tensor]]:
    last = {v: n for n, s in enumerate(steps) for v in s.inputs}
    calls = [
        (
            lstm(w, **s.args) if s.op == "recur" else layer(s, w),
            s,
            [v for v in s.inputs if last[v] == n],
        )
        for n, s in enumerate(steps)
    ]

    def run() -> list[Tensor]:
        values: dict[int, Tensor] = {}
        results = []
        for call, s, spent in calls:
            y = call(*map(values.get, s.inputs))
            for v in spent:
                values.pop(v, None)
            if s.outputs:
                values[s.outputs[0]] = y
            elif s.want:
                results.append(y.to("cpu", non_blocking=True))
        return results

    return run


def main() -> None:
    torch.set_grad_enabled(False)
    traces = msgpack.unpackb(sys.stdin.buffer.read())
    for name, items, unit, raw, weights, ours in traces:
        w = {
            key: torch.tensor(data, dtype=DTYPE, device=DEVICE).view(rows, cols)
            for key, (rows, cols, data) in weights.items()
        }
        steps = rewrite([Step(*s) for s in raw])
        run = program(steps, w)
        wanted = [torch.tensor(s.want) for s in steps if s.want]
        worst = torch.stack(
            [
                (got.flatten().float() - want).norm() / want.norm()
                for got, want in zip(run(), wanted, strict=True)
            ]
        ).max()
        print(f"{name}: PyTorch {torch.__version__} differs by {worst:.2%}")
        if not worst <= LIMIT:
            sys.exit("PyTorch does not compute the same network")
        if not GPU:
            continue
        times = []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            run()
            times.append(time.perf_counter() - start)
        theirs = statistics.median(times)
        print(
            f"  {unit} a second: ensue {items / ours:,.0f}, "
            f"PyTorch {items / theirs:,.0f}, ratio {theirs / ours:.2f}"
        )


if __name__ == "__main__":
    main()
