package annotator

import (
	"cmp"
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/model/dictionary"
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// A resolver links the mentions of one document, a batch at a time.
type resolver struct {
	antecedents
	dictionary *dictionary.Dictionary
	// vectors has a row for each mention of earlier batches, as an antecedent.
	vectors  nn.Matrix
	mentions []*parse.Mention
	// sentences and entities count what the document has had so far.
	sentences, entities int
	// known has the identity of each entity.
	known map[int]identity
}

// resolversOf makes a resolver for each document, and returns the resolver of each of their sentences.
func (m *Model) resolversOf(documents [][]*parse.Sentence, sentences int) []*resolver {
	resolvers := make([]*resolver, 0, sentences)
	for _, document := range documents {
		r := &resolver{dictionary: m.dictionary, known: map[int]identity{}}
		for range document {
			resolvers = append(resolvers, r)
		}
	}
	return resolvers
}

// A referral is a mention that awaits the scores of its candidates.
type referral struct {
	*resolver
	candidates []int
}

// resolve links the mentions of a batch, given the resolver of each sentence's
// document. If goesOn is set, the last document has more in the next batch.
func (m *Model) resolve(b *batch, resolvers []*resolver, goesOn bool) {
	var rows []int
	for n, s := range b.sentences {
		for _, mention := range s.Mentions {
			rows = append(rows, b.first[n]+mention.Anchor)
		}
	}
	pairs := b.pairs()
	referrals, recalled := refer(b.sentences, resolvers, len(rows), pairs)
	if len(rows) == 0 {
		return
	}

	first, last := resolvers[0], resolvers[len(resolvers)-1]
	words := b.pick(rows)
	asAntecedents := m.coref.right.Apply(b.g, words)
	asAnaphors := m.coref.left.Apply(b.g, words)
	candidates := first.recall(b.g, asAntecedents, recalled)
	scores := b.g.Fetch(m.coref.scorer.Apply(b.g, asAnaphors, candidates, pairs)).Data
	var vectors nn.Matrix
	if goesOn {
		vectors = b.g.Fetch(asAntecedents)
	}
	b.g.Wait()

	for row, r := range referrals {
		r.link(r.candidates, scores[:len(r.candidates)])
		scores = scores[len(r.candidates):]
		if goesOn && r.resolver == last {
			r.remember(vectors.Row(row))
		}
	}
}

// refer hands the mentions of a batch to their resolvers, and pairs each mention with its candidates.
//
// The batch's own mentions take the first ownRows rows. Only the first document can have candidates in earlier batches.
// These are returned as recalled, and take the rows that follow.
func refer(
	sentences []*parse.Sentence, resolvers []*resolver, ownRows int, pairs *nn.Pairs,
) (referrals []referral, recalled []int) {
	for n, s := range sentences {
		r := resolvers[n]
		for i := range s.Mentions {
			current, currentRow := len(r.mentions), len(referrals)
			rowOf := func(mention int) int {
				if mention >= r.vectors.Rows {
					return currentRow - (current - mention)
				}
				at := slices.Index(recalled, mention)
				if at < 0 {
					at = len(recalled)
					recalled = append(recalled, mention)
				}
				return ownRows + at
			}
			r.mentions = append(r.mentions, &s.Mentions[i])
			p := profileOf(s, r.sentences, s.Mentions[i].Anchor)
			p.likely = likelyGender(s, p.anchor, r.dictionary)
			candidates := r.add(p)
			referrals = append(referrals, referral{r, slices.Clone(candidates)})
			r.pair(pairs, current, candidates, rowOf)
		}
		r.sentences++
	}
	return referrals, recalled
}

// remember keeps the vector of the document's next mention, for later batches.
func (r *resolver) remember(vector []float32) {
	r.vectors = nn.Matrix{
		Rows:   r.vectors.Rows + 1,
		Cols:   len(vector),
		Stride: len(vector),
		Data:   append(r.vectors.Data, vector...),
	}
}

// recall returns the rows of x, and then the vectors of some mentions of earlier batches.
// It stacks the two by adding them, each with zeros in the other's rows.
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

// link joins a mention to its best candidate. The first candidate is the mention itself, and if that
// is the best, the mention is joined to nothing. It overwrites the scores.
func (r *resolver) link(candidates []int, scores []float32) {
	chances := scores
	nn.Softmax(chances, scores)
	mention := candidates[0]
	r.reweigh(&r.profiles[mention], candidates[1:], chances[1:])
	r.poolByEntity(candidates, chances)
	if best := candidates[argmax(chances)]; best != mention {
		r.join(mention, best)
	}
}

// topicOdds favours the person who was the last sentence's subject, for "he" and "she".
const topicOdds = 6

// otherNounOdds disfavours joining two different common nouns. The network joins "the judge" to "a jury" almost
// as readily as "the attacker" to "a gunman", and a false join gives an event the wrong participant.
const otherNounOdds = 0.2

// reweigh rules out the earlier mentions that clash with a mention, and favours the topic if it is "he" or "she".
func (r *resolver) reweigh(p *profile, earlier []int, chances []float32) {
	// Only the nearest subject can be the topic.
	seeksTopic := p.form == formHe || p.form == formShe
	if seeksTopic {
		r.heedFirstNames(p, earlier, chances)
	}
	for k, mention := range earlier {
		other := &r.profiles[mention]
		switch {
		case r.clashes(p, mention):
			chances[k] = 0
		case p.form >= formDefinite && other.form >= formDefinite && p.lemma != other.lemma:
			chances[k] *= otherNounOdds
		case seeksTopic && other.subject && p.sentence-other.sentence <= 1:
			seeksTopic = false
			if other.person && other.sentence < p.sentence {
				chances[k] *= topicOdds
			}
		}
	}
}

// poolByEntity moves the chances of each entity's mentions to the first of those mentions.
// Training rewards any mention of the right entity, so their chances add up. Added in
// full they would favour whoever has been named most, so the lesser of two counts half.
func (r *resolver) poolByEntity(candidates []int, chances []float32) {
	for k, mention := range candidates {
		entity := r.mentions[mention].Entity
		if entity == 0 {
			continue
		}
		first := slices.IndexFunc(candidates, func(other int) bool { return r.mentions[other].Entity == entity })
		if first < k {
			chances[first] = max(chances[first], chances[k]) + min(chances[first], chances[k])/2
			chances[k] = 0
		}
	}
}

// join puts a mention in the entity of its antecedent, and makes that entity if the antecedent had none.
func (r *resolver) join(mention, antecedent int) {
	entity := r.mentions[antecedent].Entity
	if entity == 0 {
		r.entities++
		entity = r.entities
		r.mentions[antecedent].Entity = entity
	}
	r.mentions[mention].Entity = entity
	r.known[entity] = r.known[entity].with(&r.profiles[antecedent]).with(&r.profiles[mention])
}

// An identity is what the mentions of an entity have settled about it.
type identity struct {
	// stated and likely are the first genders that the profiles of the mentions gave.
	stated, likely gender
	// name holds the words by which a person has been named.
	name []string
}

// with returns the identity after one more mention.
func (id identity) with(p *profile) identity {
	id.stated = cmp.Or(id.stated, p.stated)
	id.likely = cmp.Or(id.likely, p.likely)
	for _, word := range p.core {
		if p.person && !slices.Contains(id.name, word) {
			id.name = append(slices.Clip(id.name), word)
		}
	}
	return id
}

// identity returns the identity of a mention's entity, which is empty if the mention is in no entity.
func (r *resolver) identity(mention int) identity {
	if entity := r.mentions[mention].Entity; entity != 0 {
		return r.known[entity]
	}
	return identity{}
}

// clashes reports whether a mention cannot be of the same entity as an earlier mention.
// The network sees only the pair, and may join two people through a pronoun.
func (r *resolver) clashes(p *profile, earlier int) bool {
	id := r.identity(earlier)
	other := &r.profiles[earlier]
	switch {
	case p.stated.differs(id.stated), p.stated.differs(other.stated):
		return true
	case p.form == formHe, p.form == formShe:
		return other.isPlural() || other.form == formThey
	case p.form == formThey, p.form == formIt:
		// The tagger takes some firms and towns for people, so a name alone rules nothing out.
		return cmp.Or(id.stated, id.likely, other.stated, other.likely) != 0
	}
	if other.person && id.name == nil {
		id.name = other.core
	}
	return p.person && id.name != nil && overlap(p.core, id.name) == 0
}
