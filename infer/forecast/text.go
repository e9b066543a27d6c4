package forecast

import (
	"hash/fnv"
	"math"
	"slices"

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
