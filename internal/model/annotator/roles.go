package annotator

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// A roleLabeller gives each pair of a predicate and a word a role, or none.
type roleLabeller struct {
	pairHead
	roles        []string
	ids, deprels map[string]int
	// traits embeds what the lexicon says of a roleset, which is all that is known of a rare roleset.
	traits   *nn.Param
	traitsOf map[string][]int
	agentive map[string]bool
}

// The features of a pair are its offset, the shape of its path in the tree, and the relation at each end of that path.
const (
	// longestPath is how many lengths each leg of a path can have. Longer legs share the last.
	longestPath = 4
	// pathEnds is the number of values of pathEnd.
	pathEnds = 3

	atPathShapes = offsets
	atRelations  = atPathShapes + longestPath*longestPath
	// Each relation has its features as the word's relation, and then its features as the predicate's.
	perRelation = 2 * pathEnds
)

func newRoleLabeller(ps *nn.Params, width int, v *Vocabulary, deprels map[string]int) roleLabeller {
	const size = 192
	features := atRelations + perRelation*len(deprels)
	r := roleLabeller{
		pairHead: newPairHead(ps, "roles", width, size, features, len(v.Roles)),
		roles:    v.Roles,
		ids:      index(v.Roles),
		deprels:  deprels,
		agentive: map[string]bool{},
	}
	if len(v.Traits) == 0 {
		return r
	}
	r.traits = ps.Table("roles.traits", len(v.Traits), 2*size, 0)
	r.traitsOf = map[string][]int{}
	traitIDs := index(v.Traits)
	for _, s := range v.Rolesets {
		r.agentive[s.ID] = s.Agentive
		for _, trait := range s.Traits {
			r.traitsOf[s.ID] = append(r.traitsOf[s.ID], traitIDs[trait])
		}
	}
	return r
}

// score returns a row for each predicate of the sentences that use accepts,
// and each word of its sentence. It returns false if there are no predicates.
func (r *roleLabeller) score(b *batch, use func(sentence int) bool) (nn.Value, bool) {
	pairs := b.pairs()
	var rows []int
	var traits nn.Bags
	for n, s := range b.sentences {
		if !use(n) {
			continue
		}
		for _, p := range s.Predicates {
			blind := b.g.Training() && b.withholdsTree()
			traits.Put(r.traitsOf[p.Roleset]...)
			for i := range s.Words {
				distance := offset(i - p.Word)
				if blind {
					pairs.Add(len(rows), b.first[n]+i, distance)
					continue
				}
				shape, wordEnd, predicateEnd := r.pathFeatures(s, p.Word, i)
				pairs.Add(len(rows), b.first[n]+i, distance, shape, wordEnd, predicateEnd)
			}
			rows = append(rows, b.first[n]+p.Word)
		}
	}
	if len(rows) == 0 {
		return nn.Value{}, false
	}
	predicates := r.left.Apply(b.g, b.pick(rows))
	if r.traits != nil {
		predicates = nn.Add(b.g, predicates, nn.Embed(b.g, r.traits, &traits))
	}
	return r.scorer.Apply(b.g, predicates, r.right.Apply(b.g, b.words), pairs), true
}

// pathFeatures returns the features of the path through the tree from a predicate to a word.
func (r *roleLabeller) pathFeatures(s *parse.Sentence, predicate, word int) (shape, wordEnd, predicateEnd int) {
	up, down := path(s, predicate, word)
	shape = atPathShapes + up*longestPath + down
	wordEnd = atRelations + perRelation*r.deprels[s.Words[word].Deprel] + pathEnd(down, up)
	predicateEnd = atRelations + perRelation*r.deprels[s.Words[predicate].Deprel] + pathEnds + pathEnd(up, down)
	return shape, wordEnd, predicateEnd
}

// pathEnd says how one end of a path lies, given the steps in its own leg and in the other leg.
// It is 1 if this end depends on the other end, 2 if it depends on a word above the other end, and else 0.
func pathEnd(own, other int) int {
	switch {
	case own != 1:
		return 0
	case other == 0:
		return 1
	}
	return 2
}

// path counts the steps up and then down from one word to another.
func path(s *parse.Sentence, from, to int) (up, down int) {
	fromDepth := s.Depth(from)
	toDepth := s.Depth(to)
	for from != to {
		if fromDepth-up > toDepth-down {
			from = s.Words[from].Head
			up++
		} else {
			to = s.Words[to].Head
			down++
		}
	}
	return min(up, longestPath-1), min(down, longestPath-1)
}

func (r *roleLabeller) learn(b *batch) {
	const weight = 2
	known := func(n int) bool { return b.layers[n]&parse.Roles != 0 }
	scores, ok := r.score(b, known)
	if !ok {
		return
	}
	var choices []nn.Choice
	for n, s := range b.sentences {
		if !known(n) {
			continue
		}
		for _, p := range s.Predicates {
			right := make([]int, len(s.Words))
			for _, a := range p.Arguments {
				right[s.HeadOf(a.Span)] = r.ids[a.Role]
			}
			for i := range right {
				row := len(choices)
				choices = append(choices, nn.Choice{Start: row * scores.Cols, N: scores.Cols, Right: right[i : i+1]})
			}
		}
	}
	b.learn(scores, choices, weight)
}

func (r *roleLabeller) predict(b *batch) {
	value, ok := r.score(b, func(int) bool { return true })
	if !ok {
		return
	}
	scores := b.g.Read(value)
	row := 0
	for _, s := range b.sentences {
		for n := range s.Predicates {
			r.findArguments(s, &s.Predicates[n], scores, row)
			row += len(s.Words)
		}
	}
}

// findArguments gives a predicate its arguments. The scores of the sentence's words start at the row first.
func (r *roleLabeller) findArguments(s *parse.Sentence, p *parse.Predicate, scores nn.Matrix, first int) {
	// chances has the chance of each argument so far.
	var chances []float32
	for i := range s.Words {
		if i == p.Word {
			continue
		}
		role, chance, ok := r.roleOf(s, p, i, scores.Row(first+i))
		if !ok {
			continue
		}
		a := parse.Argument{Role: role, Head: i}
		// A numbered role is filled once.
		numbered := len(role) == len("ARG0")
		rival := slices.IndexFunc(p.Arguments, func(other parse.Argument) bool { return other.Role == role })
		switch {
		case !numbered || rival < 0:
			p.Arguments = append(p.Arguments, a)
			chances = append(chances, chance)
		case chance > chances[rival]:
			p.Arguments[rival] = a
			chances[rival] = chance
		}
	}
}

// agentBonus is added to the score of ARG0 for the subject of an agentive verb.
// Training sees too few of most verbs to learn which kind they are.
const agentBonus = 4

// roleOf returns the likeliest role of word i and its chance, or false if the word more likely has no role.
// It overwrites the word's scores.
func (r *roleLabeller) roleOf(s *parse.Sentence, p *parse.Predicate, i int, scores []float32) (string, float32, bool) {
	// A word has no role, whatever its bonus, if the score for none leads by the margin.
	const none, firstRole, margin = 0, 1, 2
	if scores[none] > slices.Max(scores[firstRole:])+margin {
		return "", 0, false
	}
	subject := s.Words[i].Head == p.Word && s.Words[i].Deprel == "nsubj"
	if subject && r.agentive[p.Roleset] && s.Words[p.Word].Tags[parse.UPOS] == "VERB" {
		scores[r.ids["ARG0"]] += agentBonus
	}
	nn.Softmax(scores, scores)
	best := firstRole + argmax(scores[firstRole:])
	if scores[best] < scores[none] {
		return "", 0, false
	}
	return r.roles[best], scores[best], true
}
