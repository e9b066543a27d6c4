package eval

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ensue/infer/forecast"
)

// Recurrence is the baseline of Quadruples, which expects what has happened to happen again.
const Recurrence = "recurrence"

// Facts reads the lines "subject relation object day" of a file as a stream, in the order of the days. Each fact is
// a document with one incident, whose kind is the relation. Further columns are passed over.
func Facts(file, content string) (news []*forecast.Observation, err error) {
	const lastDay = 100_000
	for i, line := range strings.Split(content, "\n") {
		fields := strings.Fields(line)
		if strings.Contains(line, "\t") {
			fields = strings.Split(strings.TrimSpace(line), "\t")
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		day := -1
		if len(fields) >= 4 && !slices.Contains(fields[:3], "") && !strings.Contains(fields[0]+fields[2], ">") {
			day, err = strconv.Atoi(fields[3])
		}
		if err != nil || day < 0 || day > lastDay {
			return nil, fmt.Errorf("%s:%d: write a fact as its subject, relation and object, and a day from 0 to %d",
				file, i+1, lastDay)
		}
		// The actors are no named persons, so no kind is withheld.
		m := forecast.Mention{
			Kind:    fields[1],
			Subject: forecast.Actor{ID: fields[0], Type: "ORG"},
			Object:  forecast.Actor{ID: fields[2], Type: "ORG"},
		}
		id := file + ":" + strconv.Itoa(i)
		news = append(news, &forecast.Observation{ID: id, Day: forecast.Day(day), Mentions: []forecast.Mention{m}})
	}
	if len(news) == 0 {
		return nil, fmt.Errorf("%s has no facts; give a line for each: its subject, relation, object and day", file)
	}
	slices.SortStableFunc(news, func(a, b *forecast.Observation) int { return cmp.Compare(a.Day, b.Day) })
	return news, nil
}

// QuadruplesOptions say what Quadruples scores.
type QuadruplesOptions struct {
	// Known has the facts before the scored ones.
	Known, Scored []*forecast.Observation
	// Every scores only one in so many of each day's questions. Zero scores them all.
	Every    int
	Progress func(day, days int)
}

// Quadruples asks, for each scored fact, who its object and who its subject was, given all the facts of earlier
// days. The answer is ranked among all the actors but the other right answers of its day. Actors that tie share
// their average rank. The intervals allow for the facts of one day going together.
func Quadruples(ctx context.Context, f *forecast.Forecaster, o QuadruplesOptions) (total Sheet, err error) {
	news := slices.Concat(o.Known, o.Scored)
	actors := map[string]bool{}
	for _, n := range news {
		actors[n.Mentions[0].Subject.ID] = true
		actors[n.Mentions[0].Object.ID] = true
	}
	all := forecast.AnswersOf(news)
	asked := forecast.AnswersOf(o.Scored)
	first, last := o.Scored[0].Day, news[len(news)-1].Day
	past := repeats{}
	w := f.NewWorld()
	forecast.Replay(w, news, func(day forecast.Day) {
		past.add(all[day], day)
		next := asked[day+1]
		var blanks []forecast.Blank
		for i := 0; i < len(next.Blanks) && ctx.Err() == nil; i += max(o.Every, 1) {
			blanks = append(blanks, next.Blanks[i])
		}
		if len(blanks) > 0 {
			var sheet Sheet
			for i, rivals := range f.Rank(w, day, blanks) {
				b := blanks[i]
				sheet.rank(Model, rivals, next.Actors[b], len(actors))
				sheet.rank(Recurrence, past.rivals(b, day), next.Actors[b], len(actors))
			}
			total.Add(sheet)
			o.Progress(int(day+2-first), int(last+1-first))
		}
		f.Close(w, day)
	})
	return total, ctx.Err()
}

// rank counts where each answer stands among some actors. Those that are not among the rivals tie for the last place.
func (s *Sheet) rank(system string, rivals []forecast.Rival, answers []string, actors int) {
	distinct := len(slices.Compact(slices.Sorted(slices.Values(answers))))
	for _, answer := range answers {
		i := slices.IndexFunc(rivals, func(r forecast.Rival) bool { return r.ID == answer })
		var above, tied int
		for _, r := range rivals {
			switch {
			case slices.Contains(answers, r.ID):
			case i < 0 || r.Score > rivals[i].Score:
				above++
			case r.Score == rivals[i].Score:
				tied++
			}
		}
		if i < 0 {
			tied = actors - distinct - above
		}
		rank := 1 + float64(above) + float64(tied)/2
		s.put(system, "mrr", 1/rank, 1)
		for _, top := range []int{1, 3, 10} {
			s.put(system, "hits_"+strconv.Itoa(top), oneIf(rank <= float64(top)), 1)
		}
	}
}

// repeats has the days on which each actor has filled each blank. A blank with neither actor stands for all those
// of its kind and side.
type repeats map[sidedBlank]map[string][]forecast.Day

type sidedBlank struct {
	forecast.Blank
	lacksSubject bool
}

// keysOf returns the key of a blank, and that of all the blanks like it.
func keysOf(b forecast.Blank) [2]sidedBlank {
	return [2]sidedBlank{{Blank: b}, {Blank: forecast.Blank{Kind: b.Kind}, lacksSubject: b.Subject == ""}}
}

func (r repeats) add(a forecast.Answers, day forecast.Day) {
	for b, actors := range a.Actors {
		for _, key := range keysOf(b) {
			if r[key] == nil {
				r[key] = map[string][]forecast.Day{}
			}
			for _, actor := range actors {
				r[key][actor] = append(r[key][actor], day)
			}
		}
	}
}

// rivals scores the actors as the combined baseline of Gastinger et al. (2024) does, with one half-life for all the
// kinds: by how often and how lately each has filled the blank, and then by how often it has had the kind at all.
func (r repeats) rivals(b forecast.Blank, asOf forecast.Day) (rivals []forecast.Rival) {
	const halfLife, relaxed = 30, 1e-5
	keys := keysOf(b)
	for actor, days := range r[keys[1]] {
		score := relaxed * float64(len(days))
		for _, day := range r[keys[0]][actor] {
			score += math.Exp2(float64(day-asOf) / halfLife)
		}
		rivals = append(rivals, forecast.Rival{ID: actor, Score: float32(score)})
	}
	return rivals
}
