// The kernels that run between cuBLAS's products. kernels.go mirrors their
// arguments, and docs/gpu.md says how to compile them.
//
// Values are stored as halves and computed on as floats. The test double runs
// this file on the processor, so it keeps to plain C++, barriers and shuffles.

typedef unsigned short Half;

#ifndef KERNEL
#define KERNEL(name, Args, threads) extern "C" __global__ void __launch_bounds__(threads) name(const Args a)
// The double checks each access here.
#define ACCESS(pointer, inside) (*(pointer))

__device__ inline float widen(Half h) {
  float f;
  asm("cvt.f32.f16 %0, %1;" : "=f"(f) : "h"(h));
  return f;
}

__device__ inline Half narrow(float f) {
  Half h;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(f));
  return h;
}
#endif

#define UNROLL _Pragma("unroll")
#define EACH(k) UNROLL for (int k = 0; k < 8; k++)

constexpr int BLOCK = 256, WARP = 32, NORM_LANES = 16, MOST_RECALLED = 64;
constexpr float LOWEST = -3e38f;

template <class T>
struct Span {
  T* data;
  long long size;

  __device__ T& operator[](int i) const { return ACCESS(data + i, i >= 0 && i < size); }
};

// A Pack is eight halves, which are read in one access.
struct alignas(16) Pack {
  unsigned pairs[4];
};

struct alignas(16) Floats {
  float at[8];

  __device__ void add(const Floats& x, float weight = 1) { EACH(k) at[k] += weight * x.at[k]; }
};

// A Matrix has its rows padded with zeros to whole packs. A product's bias is
// added as it is read, which saves a pass over memory.
struct Matrix {
  Pack* data;
  Floats* bias;
  int rows, cols;

  __device__ int packs() const { return (cols + 7) / 8; }

  __device__ Pack& pack(int row, int p) const {
    return ACCESS(data + (long long)row * packs() + p, row >= 0 && row < rows && p >= 0 && p < packs());
  }

  __device__ Floats load(int row, int p) const {
    Floats x = {};
    if (bias) x = ACCESS(bias + p, p >= 0 && p < packs());
    const Pack halves = pack(row, p);
    EACH(k) x.at[k] += widen(Half(halves.pairs[k / 2] >> k % 2 * 16));
    return x;
  }

  __device__ void store(int row, int p, const Floats& x) const {
    Pack halves = {};
    EACH(k) halves.pairs[k / 2] |= unsigned(narrow(x.at[k])) << k % 2 * 16;
    pack(row, p) = halves;
  }

  __device__ Half& half(int row, int col) const { return ((Half*)&pack(row, col >> 3))[col & 7]; }

  __device__ float at(int row, int col) const {
    return widen(half(row, col)) + (bias ? ACCESS((float*)bias + col, col >= 0 && col < 8 * packs()) : 0);
  }
};

struct Term {
  int row;
  float weight;
};

struct Cell {
  int row, col;
};

// Lists are of any length. List i ends at ends[i].
template <class T>
struct Lists {
  Span<T> items;
  Span<int> ends;

  __device__ int start(int i) const { return i > 0 ? ends[i - 1] : 0; }
};

#define EACH_IN(at, lists, i) for (int at = (lists).start(i), end = (lists).ends[i]; at < end; at++)

__device__ inline int item() { return blockIdx.x * blockDim.x + threadIdx.x; }

// cell returns this thread's place, where there is a thread for each of so many columns.
__device__ inline Cell cell(int cols) { return {item() / cols, item() % cols}; }

// sum and greatest combine neighbouring lanes. The whole warp must call them.
__device__ inline float sum(float x, int lanes) {
  for (int step = lanes / 2; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
  return x;
}

__device__ inline float greatest(float x, int lanes) {
  for (int step = lanes / 2; step > 0; step /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, step));
  return x;
}

// Row by row

struct PoolArgs {
  Matrix y, x;
  Lists<Term> bags;
};

KERNEL(pool, PoolArgs, BLOCK) {
  const Cell c = cell(a.y.packs());
  if (c.row >= a.y.rows) return;
  Floats y = {};
  EACH_IN(i, a.bags, c.row) {
    const Term t = a.bags.items[i];
    y.add(a.x.load(t.row, c.col), t.weight);
  }
  a.y.store(c.row, c.col, y);
}

// An operand with no rows counts as zero.
struct AddArgs {
  Matrix y, a, b;
};

KERNEL(add, AddArgs, BLOCK) {
  const Cell c = cell(a.y.packs());
  if (c.row >= a.y.rows) return;
  Floats y = {};
  if (a.a.rows) y.add(a.a.load(c.row, c.col));
  if (a.b.rows) y.add(a.b.load(c.row, c.col));
  a.y.store(c.row, c.col, y);
}

struct GeluArgs {
  Matrix y, x;
};

KERNEL(gelu, GeluArgs, BLOCK) {
  const Cell c = cell(a.y.packs());
  if (c.row >= a.y.rows) return;
  Floats x = a.x.load(c.row, c.col);
  EACH(k) x.at[k] *= 0.5f + 0.5f * erff(0.70710678f * x.at[k]);
  a.y.store(c.row, c.col, x);
}

struct SquashArgs {
  Matrix y, x;
};

KERNEL(squash, SquashArgs, BLOCK) {
  const Cell c = cell(a.y.packs());
  if (c.row >= a.y.rows) return;
  Floats x = a.x.load(c.row, c.col);
  EACH(k) x.at[k] = tanhf(x.at[k]);
  a.y.store(c.row, c.col, x);
}

// The kernel paste fills cols columns of y from first on, with x and then zeros.
struct PasteArgs {
  Matrix y, x;
  int first, cols;
};

KERNEL(paste, PasteArgs, BLOCK) {
  const Cell c = cell(a.cols);
  if (c.row < a.y.rows) a.y.half(c.row, a.first + c.col) = narrow(c.col < a.x.cols ? a.x.at(c.row, c.col) : 0);
}

struct StandardizeArgs {
  Matrix y, a, b;
  Span<Floats> gain, bias;
};

KERNEL(standardize, StandardizeArgs, BLOCK) {
  const Cell c = cell(NORM_LANES);
  // A thread past the last row stays for the shuffles.
  const int packs = c.row < a.y.rows ? a.y.packs() : 0;
  float total = 0, squares = 0;
  for (int p = c.col; p < packs; p += NORM_LANES) {
    Floats x = a.a.load(c.row, p);
    x.add(a.b.load(c.row, p));
    EACH(k) total += x.at[k], squares += x.at[k] * x.at[k];
  }
  const float mean = sum(total, NORM_LANES) / a.y.cols;
  const float scale = rsqrtf(fmaxf(sum(squares, NORM_LANES) / a.y.cols - mean * mean, 0) + 1e-12f);
  for (int p = c.col; p < packs; p += NORM_LANES) {
    Floats x = a.a.load(c.row, p);
    x.add(a.b.load(c.row, p));
    const Floats gain = a.gain[p], bias = a.bias[p];
    EACH(k) x.at[k] = (x.at[k] - mean) * scale * gain.at[k] + bias.at[k];
    a.y.store(c.row, p, x);
  }
}

struct FetchArgs {
  Span<float> out;
  Matrix x;
};

KERNEL(fetch, FetchArgs, BLOCK) {
  const Cell c = cell(a.x.cols);
  if (c.row < a.x.rows) a.out[item()] = a.x.at(c.row, c.col);
}

// Attention

// A Tile is a warp's worth of queries, from row query on, in the sentence of rows first to end.
struct Tile {
  int query, first, end;
};

struct AttendArgs {
  Matrix y, qkv;
  Span<Tile> tiles;
  int heads;
};

// A block is one warp, for one head of one tile. Each thread keeps a query and
// its running softmax in registers, while the keys pass through shared memory.
// A head has at most PACKS packs.
template <int PACKS>
__device__ inline void attend(const AttendArgs& a) {
  __shared__ Floats keys[WARP][PACKS], values[WARP][PACKS];
  const Tile tile = a.tiles[blockIdx.x / a.heads];
  const int width = a.y.packs(), packs = width / a.heads, head = blockIdx.x % a.heads * packs;
  const int lane = threadIdx.x, row = tile.query + lane;
  const float scale = rsqrtf(8.0f * packs);

  Floats query[PACKS] = {}, y[PACKS] = {};
  UNROLL for (int p = 0; p < PACKS; p++) {
    if (row < tile.end && p < packs) query[p].add(a.qkv.load(row, head + p), scale);
  }
  float top = LOWEST, total = 0;
  for (int first = tile.first; first < tile.end; first += WARP) {
    __syncthreads();
    UNROLL for (int n = 0; n < PACKS; n++) {
      const int key = (n * WARP + lane) / PACKS, p = lane % PACKS;
      const bool there = first + key < tile.end && p < packs;
      keys[key][p] = there ? a.qkv.load(first + key, width + head + p) : Floats{};
      values[key][p] = there ? a.qkv.load(first + key, 2 * width + head + p) : Floats{};
    }
    __syncthreads();
    // Eight keys at a time share one rescaling of the sums.
    for (int key = 0; key < WARP && first + key < tile.end; key += 8) {
      float scores[8], best = top;
      EACH(j) {
        float dot = 0;
        UNROLL for (int p = 0; p < PACKS; p++) {
          const Floats x = keys[key + j][p];
          EACH(k) dot += query[p].at[k] * x.at[k];
        }
        scores[j] = first + key + j < tile.end ? dot : LOWEST;
        best = fmaxf(best, scores[j]);
      }
      const float fade = __expf(top - best);
      top = best, total *= fade;
      UNROLL for (int p = 0; p < PACKS; p++) EACH(k) y[p].at[k] *= fade;
      EACH(j) {
        const float weight = __expf(scores[j] - top);
        total += weight;
        UNROLL for (int p = 0; p < PACKS; p++) y[p].add(Floats(values[key + j][p]), weight);
      }
    }
  }
  const float share = 1 / total;
  UNROLL for (int p = 0; p < PACKS; p++) {
    EACH(k) y[p].at[k] *= share;
    if (row < tile.end && p < packs) a.y.store(row, head + p, y[p]);
  }
}

KERNEL(attend32, AttendArgs, WARP) { attend<4>(a); }
KERNEL(attend64, AttendArgs, WARP) { attend<8>(a); }

struct Range {
  int first, end;
};

// A block is one warp, for one query.
struct RecallArgs {
  Matrix y, queries, memory;
  Span<Range> ranges;
};

KERNEL(recall, RecallArgs, WARP) {
  __shared__ float scores[MOST_RECALLED];
  const int row = blockIdx.x, lane = threadIdx.x, packs = a.y.packs();
  const Range r = a.ranges[row];
  float top = LOWEST;
  for (int key = r.first; key < r.end; key++) {
    float dot = 0;
    for (int p = lane; p < packs; p += WARP) {
      const Floats query = a.queries.load(row, p), x = a.memory.load(key, p);
      EACH(k) dot += query.at[k] * x.at[k];
    }
    dot = sum(dot, WARP) * rsqrtf(a.y.cols);
    top = fmaxf(top, dot);
    if (lane == 0) scores[key - r.first] = dot;
  }
  __syncthreads();
  float total = 0;
  for (int key = r.first; key < r.end; key++) total += __expf(scores[key - r.first] - top);
  for (int p = lane; p < packs; p += WARP) {
    Floats y = {};
    for (int key = r.first; key < r.end; key++) y.add(a.memory.load(key, p), __expf(scores[key - r.first] - top) / total);
    a.y.store(row, p, y);
  }
}

// Pairs

// The rows of z are the pairs from first on.
struct RelateArgs {
  Matrix z, x, y, table;
  Span<int> left, right;
  Lists<int> features;
  int first;
};

KERNEL(relate, RelateArgs, BLOCK) {
  const int packs = a.z.packs();
  const Cell c = cell(packs);
  if (c.row >= a.z.rows) return;
  const int pair = a.first + c.row, left = a.left[pair], right = a.right[pair];
  Floats z = a.x.load(left, c.col);
  z.add(a.y.load(right, c.col));
  const Floats x = a.x.load(left, packs + c.col), y = a.y.load(right, packs + c.col);
  EACH_IN(i, a.features, pair) z.add(a.table.load(a.features.items[i], c.col));
  EACH(k) z.at[k] = fmaxf(z.at[k] + x.at[k] * y.at[k], 0);
  a.z.store(c.row, c.col, z);
}

struct Boost {
  int row, entry, amount;
};

// Two boosts may raise one score, so a launch does only the boosts of one amount.
struct BoostArgs {
  Matrix y, amounts;
  Span<Boost> boosts;
  int amount;
};

KERNEL(boost, BoostArgs, BLOCK) {
  if (item() >= a.boosts.size) return;
  const Boost b = a.boosts[item()];
  if (b.amount != a.amount) return;
  Half& score = a.y.half(b.row, b.entry);
  score = narrow(widen(score) + a.amounts.at(b.row, b.amount));
}

struct DotsArgs {
  Matrix y, x, table;
  Span<Cell> cells;
};

KERNEL(dots, DotsArgs, BLOCK) {
  if (item() >= a.y.rows) return;
  const Cell c = a.cells[item()];
  Floats dot = {};
  for (int p = 0; p < a.x.packs(); p++) {
    const Floats x = a.x.load(c.row, p), entry = a.table.load(c.col, p);
    EACH(k) dot.at[0] += x.at[k] * entry.at[k];
  }
  a.y.store(item(), 0, dot);
}

// The LSTM and the GRU

// A Sweep is what differs between the launches of one graph, whose arguments
// are fixed. Sequence i of in ends at ends[i], and first is the graph's first step.
struct Sweep {
  Matrix in, output, memory, start;
  Span<int> ends;
  int first;
};

struct AimArgs {
  Span<Sweep> at;
  Sweep sweep;
};

KERNEL(aim, AimArgs, 1) { a.at[0] = a.sweep; }

// Gates is the product of last, which has each sequence's latest output.
struct RecurArgs {
  Span<Sweep> sweep;
  Matrix gates, last;
  int step;
};

__device__ inline float sigmoid(float x) { return 1 / (1 + __expf(-x)); }

KERNEL(recur, RecurArgs, BLOCK) {
  const Sweep s = a.sweep[0];
  const Cell c = cell(8 * a.last.packs());
  if (c.row >= s.ends.size) return;
  const int step = s.first + a.step, row = (c.row > 0 ? s.ends[c.row - 1] : 0) + step, width = a.last.cols;
  if (row >= s.ends[c.row]) return;
  float output = 0, memory = 0;
  if (c.col < width) {
    float z[4];
    UNROLL for (int n = 0; n < 4; n++) z[n] = a.gates.at(c.row, n * width + c.col) + s.in.at(row, n * width + c.col);
    const float before = step > 0 ? s.memory.at(row - 1, c.col) : s.start.rows ? s.start.at(c.row, c.col) : 0;
    memory = sigmoid(z[1] + 1) * before + sigmoid(z[0]) * tanhf(z[3]);
    output = sigmoid(z[2]) * tanhf(memory);
  }
  s.memory.half(row, c.col) = narrow(memory);
  s.output.half(row, c.col) = a.last.half(c.row, c.col) = narrow(output);
}

// A GRU has no memory but its output, and last holds the state that it starts from.
KERNEL(gate, RecurArgs, BLOCK) {
  const Sweep s = a.sweep[0];
  const Cell c = cell(8 * a.last.packs());
  if (c.row >= s.ends.size) return;
  const int row = (c.row > 0 ? s.ends[c.row - 1] : 0) + s.first + a.step, width = a.last.cols;
  if (row >= s.ends[c.row]) return;
  float output = 0;
  if (c.col < width) {
    float loop[3], in[3];
    UNROLL for (int n = 0; n < 3; n++) loop[n] = a.gates.at(c.row, n * width + c.col), in[n] = s.in.at(row, n * width + c.col);
    const float candidate = tanhf(in[2] + sigmoid(in[0] + loop[0]) * loop[2]);
    output = candidate + sigmoid(in[1] + loop[1]) * (a.last.at(c.row, c.col) - candidate);
  }
  s.output.half(row, c.col) = a.last.half(c.row, c.col) = narrow(output);
}

// Distributions

// A Peak is a row's greatest score, and that score's probability.
struct Peak {
  float score, chance;
};

// Probabilities are too small for halves, so they are worked out when needed.
struct Distribution {
  Matrix scores;
  Span<Peak> peaks;

  // The floor is the same as in nn.Softmax.
  __device__ static float odds(float score, float top) { return __expf(fmaxf(score - top, -30)); }

  __device__ float at(int row, int col) const {
    const Peak peak = peaks[row];
    return odds(scores.at(row, col), peak.score) * peak.chance;
  }
};

struct NormalizeArgs {
  Distribution d;
};

KERNEL(normalize, NormalizeArgs, BLOCK) {
  const Matrix& x = a.d.scores;
  const Cell c = cell(WARP);
  if (c.row >= x.rows) return;
  float top = LOWEST, total = 0;
  for (int p = c.col; p < x.packs(); p += WARP) {
    const Floats scores = x.load(c.row, p);
    EACH(k) if (8 * p + k < x.cols) top = fmaxf(top, scores.at[k]);
  }
  top = greatest(top, WARP);
  for (int p = c.col; p < x.packs(); p += WARP) {
    const Floats scores = x.load(c.row, p);
    EACH(k) if (8 * p + k < x.cols) total += Distribution::odds(scores.at[k], top);
  }
  total = sum(total, WARP);
  if (c.col == 0) a.d.peaks[c.row] = {top, 1 / total};
}

struct SoftenArgs {
  Matrix y;
  Distribution d;
};

KERNEL(soften, SoftenArgs, BLOCK) {
  const Cell c = cell(8 * a.y.packs());
  if (c.row < a.y.rows) a.y.half(c.row, c.col) = narrow(c.col < a.y.cols ? a.d.at(c.row, c.col) : 0);
}

struct ChancesArgs {
  Span<float> out;
  Distribution d;
  Span<Cell> cells;
};

KERNEL(chances, ChancesArgs, BLOCK) {
  if (item() >= a.cells.size) return;
  const Cell c = a.cells[item()];
  a.out[item()] = a.d.at(c.row, c.col);
}

// Columns gets a row of d's width for each bag of rows.
struct BlendArgs {
  Span<float> columns;
  Distribution d;
  Lists<Term> rows;
};

KERNEL(blend, BlendArgs, BLOCK) {
  const Cell c = cell(a.d.scores.cols);
  if (c.row >= a.rows.ends.size) return;
  float total = 0;
  EACH_IN(i, a.rows, c.row) {
    const Term t = a.rows.items[i];
    total += t.weight * a.d.at(t.row, c.col);
  }
  a.columns[item()] = total;
}

struct Place {
  int group;
  float total;
};

// A block makes one ranking, of so many places, from a row of cols columns.
struct TopArgs {
  Span<Place> out;
  Span<float> totals, columns;
  Lists<Term> groups, extra;
  int cols, places;
};

KERNEL(top, TopArgs, BLOCK) {
  const int ranking = blockIdx.x, groups = a.groups.ends.size, base = ranking * groups;
  for (int group = threadIdx.x; group < groups; group += BLOCK) {
    float total = 0;
    EACH_IN(i, a.groups, group) total += a.columns[ranking * a.cols + a.groups.items[i].row];
    a.totals[base + group] = total;
  }
  __syncthreads();
  for (int i = a.extra.start(ranking) + threadIdx.x; i < a.extra.ends[ranking]; i += BLOCK) {
    const Term t = a.extra.items[i];
    a.totals[base + t.row] += t.weight;
  }
  __syncthreads();
  // A group's place is the number of groups that beat it. Most are soon out of the ranking.
  // Bits are compared, so that even a NaN leaves no place unfilled.
  for (int group = threadIdx.x; group < groups; group += BLOCK) {
    const float total = a.totals[base + group];
    const int own = __float_as_int(total);
    int place = 0;
    for (int first = 0; first < groups && place < a.places; first += 32) {
      UNROLL for (int n = 0; n < 32; n++) {
        const int other = first + n;
        if (other < groups) {
          const int bits = __float_as_int(a.totals[base + other]);
          place += bits > own || (bits == own && other < group);
        }
      }
    }
    if (place < a.places) a.out[ranking * a.places + place] = {group, total};
  }
}
