package annotator

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// A resolver links the mentions of one document, a batch at a time.
type resolver struct {
	antecedents
	// vectors has a row for each mention of earlier batches, as an antecedent.
	vectors             nn.Matrix
	mentions            []*parse.Mention
	sentences, entities int
	known               map[int]identity
}

// A referral is a mention that awaits the scores of its candidates.
type referral struct {
	*resolver
	candidates []int
}

// resolve links the mentions of a batch, given the resolver of each sentence's
// document. If goesOn is set, the last document has more in the next batch.
func (m *Model) resolve(b *batch, owners []*resolver, goesOn bool) {
	var rows []int
	for n, s := range b.sentences {
		for _, mention := range s.Mentions {
			rows = append(rows, b.first[n]+mention.Anchor)
		}
	}
	// Only the first document can have mentions in earlier batches. Those that
	// are candidates get the rows after this batch's own.
	var earlier []int
	var referrals []referral
	pairs := b.pairs()
	for n, s := range b.sentences {
		r := owners[n]
		for i := range s.Mentions {
			own, row := len(r.mentions), len(referrals)
			r.mentions = append(r.mentions, &s.Mentions[i])
			candidates := r.add(profileOf(s, r.sentences, s.Mentions[i].Anchor))
			referrals = append(referrals, referral{r, slices.Clone(candidates)})
			r.pair(pairs, own, candidates, func(j int) int {
				if j >= r.vectors.Rows {
					return row + j - own
				}
				at := slices.Index(earlier, j)
				if at < 0 {
					at, earlier = len(earlier), append(earlier, j)
				}
				return len(rows) + at
			})
		}
		r.sentences++
	}
	if len(rows) == 0 {
		return
	}
	words := b.pick(rows)
	right := m.coref.right.Apply(b.g, words)
	scores := b.g.Fetch(m.coref.scorer.Apply(b.g, m.coref.left.Apply(b.g, words), owners[0].recall(b.g, right, earlier), pairs)).Data
	var vectors nn.Matrix
	if goesOn {
		vectors = b.g.Fetch(right)
	}
	b.g.Wait()
	for row, r := range referrals {
		r.link(r.candidates, scores[:len(r.candidates)])
		scores = scores[len(r.candidates):]
		if goesOn && r.resolver == owners[len(owners)-1] {
			r.vectors = nn.Matrix{Rows: r.vectors.Rows + 1, Cols: right.Cols, Stride: right.Cols, Data: append(r.vectors.Data, vectors.Row(row)...)}
		}
	}
}

// recall returns the rows of x, and then the vectors of some mentions of earlier batches.
func (r *resolver) recall(g *nn.Graph, x nn.Value, mentions []int) nn.Value {
	if len(mentions) == 0 {
		return x
	}
	below := kernel.New(x.Rows+len(mentions), x.Cols)
	var above nn.Bags
	for i := range x.Rows {
		above.Put(i)
	}
	for i, mention := range mentions {
		copy(below.Row(x.Rows+i), r.vectors.Row(mention))
		above.Put()
	}
	return nn.Add(g, nn.Pool(g, x, &above), g.Input(below))
}

// topicOdds favours the person who was the last sentence's subject, for "he" and "she".
const topicOdds = 6

// link joins the first of the candidates to the best of the others, unless it is the best itself.
func (r *resolver) link(candidates []int, chances []float32) {
	nn.Softmax(chances, chances)
	p := &r.profiles[candidates[0]]
	nearest := p.form == formHe || p.form == formShe
	for k, j := range candidates[1:] {
		o := &r.profiles[j]
		if r.clashes(p, j) {
			chances[1+k] = 0
		} else if nearest && o.subject && p.sentence-o.sentence <= 1 {
			if nearest = false; o.person && o.sentence < p.sentence {
				chances[1+k] *= topicOdds
			}
		}
	}
	// Training rewards any mention of the right entity, so their chances add up. In
	// full they would favour whoever has been named most.
	for k, j := range candidates {
		if entity := r.mentions[j].Entity; entity != 0 {
			if first := slices.IndexFunc(candidates, func(o int) bool { return r.mentions[o].Entity == entity }); first < k {
				chances[first], chances[k] = max(chances[first], chances[k])+min(chances[first], chances[k])/2, 0
			}
		}
	}
	if k := argmax(chances); k > 0 {
		antecedent := r.mentions[candidates[k]]
		if antecedent.Entity == 0 {
			r.entities++
			antecedent.Entity = r.entities
		}
		r.mentions[candidates[0]].Entity = antecedent.Entity
		r.known[antecedent.Entity] = r.identity(candidates[k]).with(&r.profiles[candidates[k]]).with(p)
	}
}

// An identity is what the mentions of an entity rule out.
type identity struct {
	he, she bool
	// name holds the words by which a person has been named.
	name []string
}

func (id identity) with(p *profile) identity {
	id.he, id.she = id.he || p.form == formHe, id.she || p.form == formShe
	for _, word := range p.core {
		if p.person && !slices.Contains(id.name, word) {
			id.name = append(slices.Clip(id.name), word)
		}
	}
	return id
}

func (r *resolver) identity(mention int) identity {
	if entity := r.mentions[mention].Entity; entity != 0 {
		return r.known[entity]
	}
	return identity{}
}

// clashes reports whether a mention cannot be of the same entity as an earlier
// one. The network sees only the pair, and may join two people through a pronoun.
func (r *resolver) clashes(p *profile, earlier int) bool {
	id, o := r.identity(earlier), &r.profiles[earlier]
	if o.person && id.name == nil {
		id.name = o.core
	}
	return p.form == formHe && (id.she || o.form == formShe) || p.form == formShe && (id.he || o.form == formHe) ||
		p.person && id.name != nil && overlap(p.core, id.name) == 0
}
