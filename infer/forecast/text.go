package forecast

import (
	"hash/fnv"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/model/rates"
	"ensue/internal/nn"
	"ensue/schemas"
)

// Text is what the rate model reads of a document's words.
type Text struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	// Vector is the direction of the first sentences, in signed bytes. Space is a hash of the name of its space.
	Vector []byte `json:"vector"`
	Space  uint32 `json:"space"`
	// Events has a hash of the lemma and the modality of each of the first events.
	Events []uint16 `json:"events"`
	// Killed is the highest toll that the document reports as news.
	Killed int `json:"killed"`
}

const (
	leadSentences = 4
	leadEvents    = 16
)

func textOf(d *schemas.Events) Text {
	t := Text{Vector: leadVector(d.Sentences), Space: hashOf(d.Space())}
	for i := range min(len(d.Events), leadEvents) {
		e := &d.Events[i]
		t.Events = append(t.Events, uint16(hashOf(e.Lemma+" "+e.Modality)))
	}
	slices.Sort(t.Events)
	t.Events = slices.Compact(t.Events)
	for _, r := range d.Thread.Reports {
		if r.Killed != nil && !r.Recalled {
			t.Killed = max(t.Killed, *r.Killed)
		}
	}
	return t
}

// leadVector returns the mean of the vectors of the first sentences, in which the earlier ones weigh more.
func leadVector(sentences []schemas.Gist) []byte {
	if len(sentences) == 0 {
		return nil
	}
	sum := make([]float64, len(sentences[0].Vector))
	var total float64
	for i, s := range sentences[:min(len(sentences), leadSentences)] {
		if len(s.Vector) != len(sum) {
			continue
		}
		weight := 1 / float64(i+1)
		total += weight
		for j, b := range s.Vector {
			sum[j] += weight * float64(int8(b))
		}
	}
	vector := make([]byte, len(sum))
	for j, x := range sum {
		vector[j] = byte(int8(math.Round(x / total)))
	}
	return vector
}

func hashOf(text string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(text))
	return h.Sum32()
}

// textEvidence is what a story's latest documents suggest, and which kinds a scope's news has given as possible.
type textEvidence struct{ *view }

func readText(v *view) evidence { return textEvidence{v} }

func (e textEvidence) describe(row *rates.Row) {
	var killed float32
	var vector []float32
	for i, n := range slices.Backward(e.notes()) {
		if n.Day < e.asOf-noteDays {
			break
		}
		weight := 1 / float32(len(e.notes())-i)
		killed = max(killed, weight*squash(float32(n.Text.Killed)))
		for _, hash := range n.Text.Events {
			token := nn.Term{Row: int32(hash) % wordTokens, Weight: weight / rootOf(float32(len(n.Text.Events)))}
			row.Tokens = append(row.Tokens, token)
		}
		if n.Text.Space != e.meta.Space || len(n.Text.Vector) != e.meta.Sizes.Vector {
			continue
		}
		if vector == nil {
			vector = make([]float32, len(n.Text.Vector))
		}
		for j, b := range n.Text.Vector {
			vector[j] += weight * float32(int8(b))
		}
	}
	row.Vector = stretched(vector)
	row.Context = append(row.Context, flag(vector != nil), killed/2)
	e.addKinds(row, expectedSlot, func(kind int) float32 { return e.own.kinds[kind].expected[0] })
}

// stretched scales a vector to the length that the network reads.
func stretched(vector []float32) []float32 {
	const length = 6
	f32.Scale(vector, vector, length/(rootOf(f32.SumOfSquares(vector))+1e-6))
	return vector
}

func (e textEvidence) features(to []float32, kind int32) []float32 {
	t := &e.own.kinds[kind]
	return append(to, squash(8*t.expected[0]), squash(4*t.expected[1]))
}

func (e textEvidence) reason(kind int32, _ int) (r Reason) {
	for _, m := range slices.Backward(e.history.marksIn(e.asOf-firstTimeDays, e.asOf)) {
		if m.Kind == kind && m.Counts[Expected] > 0 {
			r.Text = "a report of " + m.Day.inWords(e.asOf) + " speaks of it as possible"
			break
		}
	}
	for _, n := range slices.Backward(e.notes()) {
		r.Documents = append(r.Documents, Source{ID: n.Document, Day: n.Day})
	}
	return r
}
