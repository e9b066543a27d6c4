package annotator

import (
	"slices"

	"ensue/internal/nn"
	"ensue/internal/parse"
)

// A roleLabeller gives each pair of a predicate and a word a role, or none.
type roleLabeller struct {
	pairHead
	roles        []string
	ids, deprels map[string]int
}

// The features of a pair are its distance, the shape of its path in the tree,
// and the relations at each end of that path.
const (
	longestPath = 4
	pathShapes  = longestPath * longestPath
)

func newRoleLabeller(ps *nn.Params, width int, roles []string, deprels map[string]int) roleLabeller {
	features := 2*buckets + pathShapes + 6*len(deprels)
	return roleLabeller{newPairHead(ps, "roles", width, 192, features, len(roles)), roles, index(roles), deprels}
}

// score returns a row for each predicate of the sentences that use accepts,
// and each word of its sentence. It returns false if there are none.
func (r *roleLabeller) score(b *batch, use func(sentence int) bool) (nn.Value, bool) {
	var pairs nn.Pairs
	var rows []int
	for n, s := range b.sentences {
		if !use(n) {
			continue
		}
		for _, p := range s.Predicates {
			// A gold tree is too good to be relied on, so it is often withheld.
			blind := b.g.Training() && b.g.Rand().IntN(100) < 35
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
	return r.apply(b.g, b.pick(rows), b.words, &pairs), true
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
	b.learn(scores, choices, 1.5)
}

func (r *roleLabeller) predict(b *batch) {
	scores, _ := r.score(b, func(int) bool { return true })
	row := 0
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
				nn.Softmax(chance, chance)
				id := 1 + argmax(chance[1:])
				if chance[id] < 0.6*chance[0] {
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
