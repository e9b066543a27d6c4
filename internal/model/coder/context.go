package coder

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// The sizes of the embedding of a word's tags, and of the state of each of the two passes over a sentence.
const (
	tagWidth   = 48
	stateWidth = 96
)

// A context reads a sentence forwards and backwards, and so gives each word a state that knows of the others.
// The scorers share it, and it makes up for what the features miss when the tree is wrong.
type context struct {
	tags              table
	forward, backward nn.GRU
}

func newContext(ps *nn.Params, features []uint32) context {
	return context{
		tags:     newTable(ps, "context.tags", features, tagWidth),
		forward:  ps.GRU("context.forward", tagWidth+WordWidth, stateWidth),
		backward: ps.GRU("context.backward", tagWidth+WordWidth, stateWidth),
	}
}

// appendWordViews appends a view of each word of a sentence on its own.
func (r *reading) appendWordViews(views []view) []view {
	const room = 10
	features := make([]uint32, room*len(r.Words))
	for i := range r.Words {
		v := view{features: features[i*room:][:0:room]}
		v.add("tag", r.tag(i, parse.XPOS))
		v.add("relation", r.relation(i))
		v.add("head", side(r.head(i), i), bucket(max(i-r.head(i), r.head(i)-i)))
		v.add("name", r.tag(i, parse.Name))
		v.add("kind", r.tag(i, parse.Kind))
		s, _ := r.signatureOf(i, -1)
		v.add("signature", string(s))
		v.add("verdict", r.verdict(i).modality)
		v.add("cue", r.firstCue(i))
		v.add("role", r.role(r.head(i), i))
		if r.nameType(i) == "" {
			v.add("word", strings.ToLower(r.Words[i].Text))
		}
		if r.vectors[i] >= 0 {
			v.vectors[0] = r.vectors[i : i+1]
		}
		views = append(views, v)
	}
	return views
}

// states returns a row for each word of some sentences, whose views lie end to end.
func (m *Model) states(g *nn.Graph, words []view, lengths []int) nn.Value {
	c := &m.context
	x := nn.Join(g, c.tags.embed(g, words), m.embedSlot(g, words, 0))
	forward := c.forward.Apply(g, x, lengths, nn.Value{})
	backward := c.backward.Apply(g, nn.Reverse(g, x, lengths), lengths, nn.Value{})
	return nn.Dropout(g, nn.Join(g, forward, nn.Reverse(g, backward, lengths)), stateDropout)
}
