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
	// traits embeds what the lexicon says of a roleset, which is all that is known of a rare one.
	traits   *nn.Param
	traitsOf map[string][]int
	agentive map[string]bool
}

// The features of a pair are its distance, the shape of its path in the tree,
// and the relations at each end of that path.
const (
	longestPath = 4
	pathShapes  = longestPath * longestPath
)

func newRoleLabeller(ps *nn.Params, width int, v *Vocabulary, deprels map[string]int) roleLabeller {
	const size = 192
	r := roleLabeller{
		pairHead: newPairHead(ps, "roles", width, size, 2*buckets+pathShapes+6*len(deprels), len(v.Roles)),
		roles:    v.Roles, ids: index(v.Roles), deprels: deprels, agentive: map[string]bool{},
	}
	if len(v.Traits) > 0 {
		r.traits, r.traitsOf = ps.Table("roles.traits", len(v.Traits), 2*size, 0), map[string][]int{}
		ids := index(v.Traits)
		for _, s := range v.Rolesets {
			r.agentive[s.ID] = s.Agentive
			for _, trait := range s.Traits {
				r.traitsOf[s.ID] = append(r.traitsOf[s.ID], ids[trait])
			}
		}
	}
	return r
}

// score returns a row for each predicate of the sentences that use accepts,
// and each word of its sentence. It returns false if there are none.
func (r *roleLabeller) score(b *batch, use func(sentence int) bool) (nn.Value, bool) {
	pairs := b.pairs()
	var rows []int
	var traits nn.Bags
	for n, s := range b.sentences {
		if !use(n) {
			continue
		}
		for _, p := range s.Predicates {
			// A gold tree is too good to be relied on, so it is often withheld.
			blind := b.g.Training() && b.g.Rand().IntN(100) < 35
			traits.Put(r.traitsOf[p.Roleset]...)
			for i := range s.Words {
				if blind {
					pairs.Add(len(rows), b.first[n]+i, offset(i-p.Word))
					continue
				}
				up, down := path(s, p.Word, i)
				const shape, relation = 2 * buckets, 2*buckets + pathShapes
				pairs.Add(len(rows), b.first[n]+i, offset(i-p.Word), shape+up*longestPath+down,
					relation+6*r.deprels[s.Words[i].Deprel]+bit(down == 1)*(1+bit(up > 0)),
					relation+6*r.deprels[s.Words[p.Word].Deprel]+3+bit(up == 1)*(1+bit(down > 0)))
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

// path counts the steps up and then down from one word to another.
func path(s *parse.Sentence, from, to int) (up, down int) {
	for a, b := s.Depth(from), s.Depth(to); from != to; {
		if a > b {
			from, a, up = s.Words[from].Head, a-1, up+1
		} else {
			to, b, down = s.Words[to].Head, b-1, down+1
		}
	}
	return min(up, longestPath-1), min(down, longestPath-1)
}

func (r *roleLabeller) learn(b *batch) {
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
				choices = append(choices, nn.Choice{Start: len(choices) * scores.Cols, N: scores.Cols, Right: right[i : i+1]})
			}
		}
	}
	b.learn(scores, choices, 2)
}

// agentBonus is added to the score of ARG0 for the subject of an agentive verb.
// Training sees too few of most verbs to learn which kind they are.
const agentBonus = 4

func (r *roleLabeller) predict(b *batch) {
	value, ok := r.score(b, func(int) bool { return true })
	if !ok {
		return
	}
	scores, row := b.g.Read(value), 0
	for _, s := range b.sentences {
		for n := range s.Predicates {
			p := &s.Predicates[n]
			var chances []float32
			for i := range s.Words {
				chance := scores.Row(row)
				row++
				if i == p.Word || chance[0] > slices.Max(chance[1:])+2 {
					continue
				}
				if w := &s.Words[i]; w.Head == p.Word && w.Deprel == "nsubj" && r.agentive[p.Roleset] && s.Words[p.Word].Tags[parse.UPOS] == "VERB" {
					chance[r.ids["ARG0"]] += agentBonus
				}
				nn.Softmax(chance, chance)
				id := 1 + argmax(chance[1:])
				if chance[id] < chance[0] {
					continue
				}
				a := parse.Argument{Role: r.roles[id], Head: i}
				// A numbered role is filled once.
				rival := slices.IndexFunc(p.Arguments, func(o parse.Argument) bool { return o.Role == a.Role && len(a.Role) == len("ARG0") })
				if rival < 0 {
					p.Arguments, chances = append(p.Arguments, a), append(chances, chance[id])
				} else if chance[id] > chances[rival] {
					p.Arguments[rival], chances[rival] = a, chance[id]
				}
			}
		}
	}
}
