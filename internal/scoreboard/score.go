package scoreboard

import (
	"cmp"
	"context"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"ensue/infer/forecast"
	"ensue/schemas"
)

// WeeklyPicks is how many of each week's likeliest forecasts the precision and the lead time are of.
const WeeklyPicks = 20

// cuts has each way to cut the scores. Each function returns the group of one kind of a card.
var cuts = map[string]func(c *card, kind int) string{
	"":        func(*card, int) string { return "" },
	"kind":    func(c *card, kind int) string { return c.legend.Kinds[kind] },
	"country": func(c *card, _ int) string { return cmp.Or(c.country, "none") },
	"month":   func(c *card, _ int) string { return c.day.Time().Format("2006-01") },
	"model":   func(c *card, _ int) string { return c.legend.Model },
	"times": func(c *card, kind int) string {
		if c.odds[kind].firstTime {
			return "first time"
		}
		return "repeat"
	},
}

// Cuts lists the ways to cut the scores.
func Cuts() []string { return slices.Sorted(maps.Keys(cuts))[1:] }

// A ScoreQuery chooses forecasts, and says how to cut their scores.
type ScoreQuery struct {
	Filter
	// By is one of Cuts, or is empty.
	By string
}

// Check reports a field that makes no sense, and replaces the name of a country with its code.
func (q *ScoreQuery) Check() error {
	if cuts[q.By] == nil {
		return mistakef("the scores cannot be cut by %.40q; choose one of %s", q.By, strings.Join(Cuts(), ", "))
	}
	return q.Filter.Check()
}

const (
	mostCached = 16
	// Scores are worked out again only when staleness times as long has passed as they took, if they took slowScores.
	staleness  = 20
	slowScores = 250 * time.Millisecond
)

// A scoreCache keeps a console that is left open from judging every forecast all the time.
type scoreCache struct {
	// mu is held while scores are worked out, so that many requests take one core.
	mu      sync.Mutex
	byQuery map[ScoreQuery]cachedScores
}

type cachedScores struct {
	scores  []schemas.Score
	version int64
	until   time.Time
}

// Scores returns the scores of each scope and group. The caller must not change them.
func (b *Board) Scores(ctx context.Context, q ScoreQuery) ([]schemas.Score, error) {
	if err := cmp.Or(q.Check(), b.checkKind(q.Kind)); err != nil {
		return nil, err
	}
	cache := &b.scores
	cache.mu.Lock()
	defer cache.mu.Unlock()
	b.mu.Lock()
	version := b.version
	b.mu.Unlock()
	start := time.Now()
	if cached, ok := cache.byQuery[q]; ok && (cached.version == version || start.Before(cached.until)) {
		return cached.scores, nil
	}
	scores, err := b.score(ctx, q)
	if err != nil {
		return nil, err
	}
	if cache.byQuery == nil || len(cache.byQuery) == mostCached {
		cache.byQuery = map[ScoreQuery]cachedScores{}
	}
	cached := cachedScores{scores: scores, version: version}
	if took := time.Since(start); took > slowScores {
		cached.until = start.Add(staleness * took)
	}
	cache.byQuery[q] = cached
	return scores, nil
}

type groupKey struct {
	level int
	days  int
	name  string
}

func (k groupKey) compare(other groupKey) int {
	return cmp.Or(k.level-other.level, k.days-other.days, strings.Compare(k.name, other.name))
}

func (b *Board) score(ctx context.Context, q ScoreQuery) ([]schemas.Score, error) {
	groups := map[groupKey]*group{}
	nameOf := cuts[q.By]
	byKind := q.By == "kind" || q.By == "times"
	err := b.eachJudged(ctx, q.Filter, func(c judged) error {
		key := groupKey{level: slices.Index(forecast.Levels[:], c.scope.Level), days: c.days}
		at := lotsOf(c.card)
		var g *group
		for i, kind := range c.legend.Kinds {
			if !q.fitsOdds(kind, &c.odds[i]) {
				continue
			}
			if g == nil || byKind {
				key.name = nameOf(c.card, i)
				if groups[key] == nil {
					groups[key] = new(group)
				}
				g = groups[key]
			}
			g.add(c, i, at)
		}
		return nil
	})
	scores := []schemas.Score{}
	for _, key := range slices.SortedFunc(maps.Keys(groups), groupKey.compare) {
		s := groups[key].score()
		s.Scope = string(forecast.Levels[key.level])
		s.Days = key.days
		s.Group = key.name
		scores = append(scores, s)
	}
	return scores, err
}

// A place says which week a card is of, and which lots it is dealt into.
type place struct{ week, scopeLot, timeLot int }

func lotsOf(c *card) place {
	// 29 December 1969 was a Monday.
	week := int(math.Floor(float64(c.day+3) / 7))
	weeksPerLot := max(2, (2*c.days+6)/7)
	return place{
		week:     week,
		scopeLot: int(crc32.ChecksumIEEE([]byte(c.scope.About)) % lots),
		timeLot:  week / weeksPerLot,
	}
}

// A group adds up the forecasts of one score.
type group struct {
	model           string
	counts          [settled + 1]int
	byScope, byTime dealing
	// picks has the likeliest forecasts of the week so far, likeliest first.
	week  int
	picks [forecasters][]pick
}

type pick struct {
	parts int32
	lead  int
	at    place
}

// add adds one kind of a card. The cards must come in the order of their days.
func (g *group) add(c judged, kind int, at place) {
	g.model = c.legend.Model
	g.counts[c.standing]++
	if c.standing != settled {
		return
	}
	o := &c.odds[kind]
	lead := c.leads[kind]
	g.byScope.lot(at.scopeLot).add(o, lead > 0)
	g.byTime.lot(at.timeLot).add(o, lead > 0)
	if at.week != g.week {
		g.endWeek()
		g.week = at.week
	}
	for _, forecaster := range [...]int{model, recurrence} {
		picks := g.picks[forecaster]
		parts := o.parts[forecaster]
		if len(picks) == WeeklyPicks && parts <= picks[WeeklyPicks-1].parts {
			continue
		}
		i := sort.Search(len(picks), func(i int) bool { return picks[i].parts < parts })
		picks = slices.Insert(picks, i, pick{parts: parts, lead: lead, at: at})
		g.picks[forecaster] = picks[:min(len(picks), WeeklyPicks)]
	}
}

func (g *group) endWeek() {
	for forecaster, picks := range g.picks {
		for _, p := range picks {
			for _, t := range []*tally{g.byScope.lot(p.at.scopeLot), g.byTime.lot(p.at.timeLot)} {
				counts := &t.picks[forecaster]
				counts.tested++
				counts.hits += min(p.lead, 1)
				counts.leadDays += p.lead
			}
		}
		g.picks[forecaster] = picks[:0]
	}
}

func (g *group) score() schemas.Score {
	g.endWeek()
	j := newJackknife(&g.byScope, &g.byTime)
	s := j.whole.score()
	s.Model = g.model
	s.Open = g.counts[open]
	s.Void = g.counts[void]
	s.Predictions = s.Open + s.Void + s.Settled
	skill := func(baseline int) [2]float64 {
		return j.interval(s.CameTrue, math.Inf(-1), func(t *tally) float64 { return t.skillOver(baseline) })
	}
	s.OverFrequency.Interval = skill(frequency)
	s.OverRecurrence.Interval = skill(recurrence)

	s.Tally = j.picks(model)
	s.Baseline = j.picks(recurrence)
	lift := func(t *tally) float64 { return t.hitRate(model) / t.hitRate(recurrence) }
	s.Lift = rounded(lift(j.whole))
	s.LiftInterval = j.interval(min(s.Hits, s.Baseline.Hits), 0, lift)
	s.FirstTimes = j.ranking()

	for i := range s.Calibration {
		band := slices.Index(bandEdges[:], s.Calibration[i].From)
		s.Calibration[i].Interval = j.bandInterval(band, band+1)
	}
	s.Confident.Interval = j.bandInterval(confidentBand, bands)
	return s
}

func (j jackknife) picks(forecaster int) schemas.Tally {
	counts := j.whole.picks[forecaster]
	hitRate := func(t *tally) float64 { return t.hitRate(forecaster) }
	lead := func(t *tally) float64 { return math.Round(t.leadSeconds(forecaster)) }
	leadInterval := j.interval(counts.hits, 0, lead)
	return schemas.Tally{
		Tested:       counts.tested,
		Hits:         counts.hits,
		HitRate:      rounded(hitRate(j.whole)),
		Interval:     j.shareInterval(counts.tested, hitRate),
		LeadSeconds:  int64(rounded(lead(j.whole))),
		LeadInterval: [2]float64{math.Round(leadInterval[0]), math.Round(leadInterval[1])},
	}
}

func (j jackknife) ranking() schemas.Ranking {
	precision, counted, hits := j.whole.ranking(model)
	lift := func(t *tally) float64 { return t.averagePrecision(model) / t.averagePrecision(recurrence) }
	return schemas.Ranking{
		Forecasts:        counted,
		CameTrue:         hits,
		AveragePrecision: rounded(precision),
		Baselines: schemas.Baselines{
			Frequency:  rounded(j.whole.averagePrecision(frequency)),
			Recurrence: rounded(j.whole.averagePrecision(recurrence)),
		},
		Lift:         rounded(lift(j.whole)),
		LiftInterval: j.interval(hits, 0, lift),
	}
}

func (j jackknife) bandInterval(from, before int) [2]float64 {
	counted, _, _ := j.whole.within(from, before)
	return j.shareInterval(counted, func(t *tally) float64 { return t.observed(from, before) })
}
