package scoreboard

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"ensue/infer/forecast"
	"ensue/internal/scoreboard/desk"
	"ensue/internal/store"
	"ensue/schemas"
)

// A standing is how far a forecast has come.
type standing int

const (
	open standing = iota
	void
	settled
)

// A calendar knows which days have had news.
type calendar struct {
	today forecast.Day
	heard func(forecast.Day) bool
}

// standing says how far the forecasts with a window have come. It never looks at their outcomes: to call only
// the misses of an outage void would flatter every forecaster.
func (c calendar) standing(asOf forecast.Day, days int) standing {
	until := asOf + forecast.Day(days)
	if until >= c.today {
		return open
	}
	if forecast.Void(asOf, days, c.heardDays) {
		return void
	}
	return settled
}

// heardDays counts the days with news after one day and through another.
func (c calendar) heardDays(after, through forecast.Day) (n int) {
	for day := after + 1; day <= through; day++ {
		if c.heard(day) {
			n++
		}
	}
	return n
}

// A judge finds the outcomes of cards. It is for one goroutine.
type judge struct {
	*store.Reader
	legends legends
	// sightings is an iterator over all the sightings.
	sightings *pebble.Iterator
	leads     []int
}

// withJudge lends a judge of a database or of a snapshot.
func withJudge(from pebble.Reader, all legends, use func(*judge)) error {
	r := store.NewReader(from)
	r.Iterate(store.Within(sightingKind), func(it *pebble.Iterator) {
		use(&judge{Reader: r, legends: all, sightings: it})
	})
	return r.Err()
}

// eachCard gives visit the cards from one day and before another, in the order of their days, for as long as it
// returns true. The card is valid only until visit returns.
func (j *judge) eachCard(from, before forecast.Day, visit func(*card) (more bool)) {
	c := new(card)
	j.Each(days([]byte(cardKind), from, before), func(key, value []byte) bool {
		j.Check(c.unpack(key, value, j.legends))
		return j.Err() == nil && visit(c)
	})
}

// outcomes returns, for each kind of a card, the days from the card to the first new incident in its window, or
// zero. The result is valid until the next call.
//
// Once a story has been absorbed, its news goes to the survivor, so from that day on the survivor's incidents count.
// Neither story is credited with what the other had before.
func (j *judge) outcomes(c *card) []int {
	j.leads = append(j.leads[:0], make([]int, len(c.odds))...)
	from := c.day + 1
	var visited []string
	for scope := c.scope; from <= c.until() && !slices.Contains(visited, scope.About); {
		j.eachSighting(scope, from, c.until(), func(day forecast.Day, _ string, s sighting) {
			lead := int(day - c.day)
			if i, ok := c.legend.index[s.Kind]; ok && (j.leads[i] == 0 || lead < j.leads[i]) {
				j.leads[i] = lead
			}
		})
		var m merger
		if scope.Level != forecast.Story || !j.Get(scopeKey(mergerKind, scope), &m) {
			break
		}
		visited = append(visited, scope.About)
		scope.About = m.Into
		from = max(from, m.Day)
	}
	return j.leads
}

// eachSighting gives visit the sightings in a scope from one day through another, in the order of their days.
func (j *judge) eachSighting(
	scope forecast.Scope, from, through forecast.Day, visit func(day forecast.Day, document string, s sighting),
) {
	prefix := scopeKey(sightingKind, scope)
	bounds := days(prefix, from, through+1)
	it := j.sightings
	for ok := it.SeekGE(bounds.LowerBound); ok && bytes.Compare(it.Key(), bounds.UpperBound) < 0; ok = it.Next() {
		day, document := cutDay(it.Key()[len(prefix):])
		var sightings []sighting
		j.Check(store.Decode(it.Value(), &sightings))
		for _, s := range sightings {
			visit(day, string(document), s)
		}
	}
}

// A hearing is all that the board showed at one time. It can be read while the board goes on.
type hearing struct {
	calendar
	snapshot *pebble.Snapshot
	legends  legends
	// firstOpen is the first day that has not closed. Its cards and those of later days are in drafts.
	firstOpen forecast.Day
	drafts    []*schemas.Outlook
}

func (b *Board) newHearing() (*hearing, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	drafts, err := b.desk.Drafts()
	if err != nil {
		return nil, err
	}
	heard := make(map[forecast.Day]bool, len(b.days))
	for day, record := range b.days {
		heard[day] = record.Heard > 0
	}
	return &hearing{
		calendar:  calendar{today: b.desk.Today(), heard: func(day forecast.Day) bool { return heard[day] }},
		snapshot:  b.db.NewSnapshot(),
		legends:   maps.Clone(b.legends),
		firstOpen: b.desk.FirstOpen(),
		drafts:    drafts,
	}, nil
}

// A judged is a card with its standing, and with its outcomes if it is not open.
type judged struct {
	*card
	standing standing
	leads    []int
}

// eachJudged gives visit each scored forecast that fits a filter, in the order of their days.
func (b *Board) eachJudged(ctx context.Context, f Filter, visit func(judged) error) error {
	h, err := b.newHearing()
	if err != nil {
		return err
	}
	defer h.snapshot.Close()
	return withJudge(h.snapshot, h.legends, func(j *judge) {
		var last judged
		var lastDay forecast.Day
		var lastDays int
		each := func(c *card) bool {
			if !f.fits(c) {
				return true
			}
			if c.day != lastDay || c.days != lastDays {
				lastDay, lastDays = c.day, c.days
				last.standing = h.standing(c.day, c.days)
				j.Check(ctx.Err())
			}
			last.card = c
			last.leads = nil
			if last.standing == settled {
				last.leads = j.outcomes(c)
			}
			j.Check(visit(last))
			return j.Err() == nil
		}
		from, through := f.span()
		j.eachCard(max(from, desk.Never), min(through+1, h.firstOpen), each)
		for _, o := range h.drafts {
			l, _ := h.legends.enrol(o.Model, o.Kinds)
			if c := cardOf(o, l); j.Err() == nil && c != nil && from <= c.day && c.day <= through {
				each(c)
			}
		}
	})
}

// Verdicts gives visit each scored forecast that fits a filter, with its outcome, in the order of their days. The
// verdict is valid only until visit returns.
func (b *Board) Verdicts(ctx context.Context, f Filter, visit func(*schemas.Verdict) error) error {
	return b.eachJudged(ctx, f, func(c judged) error {
		v := schemas.Verdict{
			AsOf:  c.day.String(),
			Scope: string(c.scope.Level),
			About: c.scope.About,
			Days:  c.days,
			Void:  c.standing == void,
		}
		for i, kind := range c.legend.Kinds {
			o := &c.odds[i]
			if !f.fitsOdds(kind, o) {
				continue
			}
			v.Kind = kind
			v.Probability = o.probability(model)
			v.Baselines = schemas.Baselines{Frequency: o.probability(frequency), Recurrence: o.probability(recurrence)}
			v.FirstTime = o.firstTime
			if c.standing == settled {
				v.LeadDays = c.leads[i]
				v.Outcome = new(v.LeadDays > 0)
			}
			if err := visit(&v); err != nil {
				return err
			}
		}
		return nil
	})
}
