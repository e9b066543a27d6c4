package forecast

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"ensue/internal/model/rates"
)

// A Blank is an incident that lacks one of its two actors. Either Subject or Object is empty.
type Blank struct{ Subject, Kind, Object string }

// A Rival is an actor that may fill a blank.
type Rival struct {
	ID string
	// Score is higher for a likelier actor.
	Score float32
}

// given returns the actor that a blank has, and the index of its role.
func (b Blank) given() (actor string, side int) {
	if b.Subject == "" {
		return b.Object, 1
	}
	return b.Subject, 0
}

// filled returns the pair that a rival makes of a blank.
func (b Blank) filled(rival string) Scope {
	actor, side := b.given()
	return Scope{roles[side], actor}.pairWith(rival)
}

// Rank returns the likeliest actors for each blank, in no order, each with its pair's rate on the day after asOf. It
// rates only a shortlist, and any other actor is less likely than those.
func (f *Forecaster) Rank(w *World, asOf Day, blanks []Blank) [][]Rival {
	s := newScout(newReading(f.Meta, w, asOf))
	ranked := make([][]Rival, len(blanks))
	// Each pair is read once, with the kinds of all the blanks that it is shortlisted for.
	type cell struct {
		kind  int32
		rival *Rival
	}
	cells := map[Scope][]cell{}
	var pairs []Scope
	for i, b := range blanks {
		ranked[i] = s.shortlist(b)
		for j, rival := range ranked[i] {
			pair := b.filled(rival.ID)
			if cells[pair] == nil {
				pairs = append(pairs, pair)
			}
			cells[pair] = append(cells[pair], cell{kind: w.kindIndex[b.Kind], rival: &ranked[i][j]})
		}
	}
	const batchPairs = 256
	for batch := range slices.Chunk(pairs, batchPairs) {
		rows := make([]*rates.Row, len(batch))
		for i, pair := range batch {
			var kinds []int32
			for _, c := range cells[pair] {
				kinds = append(kinds, c.kind)
			}
			rows[i] = s.view(pair).row(kinds, nil)
		}
		f.queue.Do(rows...)
		for i, pair := range batch {
			for j, c := range cells[pair] {
				c.rival.Score = rows[i].Rates[j*spans]
			}
		}
	}
	return ranked
}

// A scout draws up shortlists. It keeps what they share.
type scout struct {
	*reading
	// near has, for an actor, the rough odds of each actor that is one or two ties away.
	near map[string]map[string]float32
	// busiest has, for each role and each kind, the actors that have had it most, with their shares.
	busiest [len(roles)][][]Rival
}

// shortlistSize is how many actors are rated for a blank.
const shortlistSize = 100

func newScout(r *reading) *scout {
	s := &scout{reading: r, near: map[string]map[string]float32{}}
	weights := weightsByAge()
	for side, role := range roles {
		s.busiest[side] = make([][]Rival, len(r.world.Kinds))
		for id, h := range r.world.Histories[role] {
			for _, m := range h.marksIn(r.asOf-tieDays, r.asOf) {
				list := &s.busiest[side][m.Kind]
				if len(*list) == 0 || (*list)[len(*list)-1].ID != id {
					*list = append(*list, Rival{ID: id})
				}
				count := float32(m.Counts[Reported]) * weights[r.asOf-m.Day][monthLane]
				(*list)[len(*list)-1].Score += count / (r.stream.kinds[m.Kind].reports[monthLane] + 1)
			}
		}
		for kind, list := range s.busiest[side] {
			s.busiest[side][kind] = best(list, shortlistSize)
		}
	}
	return s
}

// best sorts some rivals, and returns the first few.
func best(rivals []Rival, most int) []Rival {
	slices.SortFunc(rivals, func(a, b Rival) int {
		if a.Score == b.Score {
			return cmp.Compare(a.ID, b.ID)
		}
		return cmp.Compare(b.Score, a.Score)
	})
	return rivals[:min(most, len(rivals))]
}

// nearTo returns the rough odds that an actor next deals with each of its partners, and with each of theirs.
func (s *scout) nearTo(actor string) map[string]float32 {
	// Only the strongest ties are followed to the partners' partners, which count for less.
	const followed, secondHand = 40, 0.5
	if near := s.near[actor]; near != nil {
		return near
	}
	near := map[string]float32{}
	c := s.circleOf(actor)
	for i, t := range c.ties {
		recent, lasting := c.shares(t)
		near[t.id] += recent + lasting
		if i >= followed {
			continue
		}
		theirs := s.circleOf(t.id)
		for _, next := range theirs.ties[:min(followed, len(theirs.ties))] {
			nextRecent, nextLasting := theirs.shares(next)
			near[next.id] += secondHand * (recent + lasting) * (nextRecent + nextLasting) / 2
		}
	}
	s.near[actor] = near
	return near
}

// shortlist returns the actors that are worth rating for a blank, with their rough odds. It leaves out the pairs
// that the kind is not forecast of.
func (s *scout) shortlist(b Blank) (rivals []Rival) {
	const busyWeight = 0.2
	kind, known := s.world.kindIndex[b.Kind]
	if !known {
		return nil
	}
	actor, side := b.given()
	odds := maps.Clone(s.nearTo(actor))
	for _, r := range s.busiest[1-side][kind] {
		odds[r.ID] += busyWeight * r.Score
	}
	for id, score := range odds {
		barred := Grave(b.Kind) && s.world.Personal(b.filled(id))
		if id != actor && !barred {
			rivals = append(rivals, Rival{ID: id, Score: score})
		}
	}
	return slices.Clone(best(rivals, shortlistSize))
}

// Answers has the actors that filled each blank on one day.
type Answers struct {
	// Blanks is in the order of the news.
	Blanks []Blank
	Actors map[Blank][]string
}

// AnswersOf returns, for each day, the two blanks that each new incident between two actors fills.
func AnswersOf(news []*Observation) map[Day]Answers {
	days := map[Day]Answers{}
	add := func(day Day, b Blank, actor string) {
		a := days[day]
		if a.Actors == nil {
			a.Actors = map[Blank][]string{}
		}
		if a.Actors[b] == nil {
			a.Blanks = append(a.Blanks, b)
		}
		a.Actors[b] = append(a.Actors[b], actor)
		days[day] = a
	}
	for _, o := range news {
		for _, m := range o.Mentions {
			if m.Stance == Reported && m.Subject.ID != "" && m.Object.ID != "" {
				add(o.Day, Blank{Subject: m.Subject.ID, Kind: m.Kind}, m.Object.ID)
				add(o.Day, Blank{Kind: m.Kind, Object: m.Object.ID}, m.Subject.ID)
			}
		}
	}
	return days
}

// Contests draws contests from a stream that is in the order of its days. Each has the rows, as of the day before an
// incident, of its pair and of a sample of the rivals for one of its blanks. Chance gives the share of a day's
// contests to draw, and its error ends the drawing.
func (m *Meta) Contests(
	news []*Observation, chance func(Day) (float64, error), random *rand.Rand,
) (contests []*rates.Contest, err error) {
	answers := AnswersOf(news)
	w := NewWorld(m.Kinds)
	Replay(w, news, func(day Day) {
		defer w.endDay(day)
		next := answers[day+1]
		if err != nil || len(next.Blanks) == 0 {
			return
		}
		var share float64
		share, err = chance(day + 1)
		s := newScout(newReading(m, w, day))
		for _, b := range next.Blanks {
			if random.Float64() < share {
				contests = append(contests, s.contests(b, next.Actors[b], random)...)
			}
		}
	})
	return contests, err
}

// contests returns a contest for each answer that is on the blank's shortlist. They share their sample of losers.
func (s *scout) contests(b Blank, answers []string, random *rand.Rand) (contests []*rates.Contest) {
	// About so many losers are drawn, and the likelier ones more often.
	const drawn, power = 10, 0.7
	rowOf := func(r Rival) *rates.Row { return s.view(b.filled(r.ID)).row([]int32{s.world.kindIndex[b.Kind]}, nil) }
	var losers []Rival
	var total float64
	for _, r := range s.shortlist(b) {
		if slices.Contains(answers, r.ID) {
			contests = append(contests, &rates.Contest{Rows: []*rates.Row{rowOf(r)}, Weights: []float32{1}})
			continue
		}
		losers = append(losers, r)
		total += math.Pow(float64(r.Score), power)
	}
	for _, r := range losers {
		chance := min(1, drawn*math.Pow(float64(r.Score), power)/total)
		if len(contests) == 0 || random.Float64() >= chance {
			continue
		}
		row := rowOf(r)
		for _, c := range contests {
			c.Rows = append(c.Rows, row)
			c.Weights = append(c.Weights, float32(1/chance))
		}
	}
	return contests
}
