package timed

import (
	"cmp"
	"math"
	"slices"
)

// A Rule says how often one kind followed another within the Window.
type Rule struct {
	Link          Link
	Cause, Effect string
	// Cases counts the incidents of the cause, and Followed those of them that the effect followed.
	Cases, Followed int
	// Usual is the share of the cases that the effect would have followed anyway. For a country that is the share of
	// the months in the year before that had the effect. For the other links it is the share after any incident.
	Usual float64

	delays delays
}

// After returns what some tables, of which any may be nil, together say of a cause. It has a rule for each kind that
// has followed anything by the link, in the order of the kinds. It has none if the cause has no case.
func After(link Link, cause string, tables ...*Table) []Rule {
	var own, all tally
	for _, t := range tables {
		all.add(t.find(link, anyKind))
		own.add(t.find(link, cause))
	}
	if own.cases <= 0 || all.cases <= 0 || cause == anyKind {
		return nil
	}
	rules := make([]Rule, len(all.sequels))
	for i, anywhere := range all.sequels {
		q := own.find(anywhere.kind)
		unmatched := float64(own.cases-own.matched) * float64(anywhere.delays.sum()) / float64(all.cases)
		rules[i] = Rule{
			Link:     link,
			Cause:    cause,
			Effect:   anywhere.kind,
			Cases:    int(own.cases),
			Followed: q.delays.sum(),
			Usual:    (float64(q.expected) + unmatched) / float64(own.cases),
			delays:   q.delays,
		}
	}
	return rules
}

// Evidence returns a table's part in a rule: its cases, and the latest few of them that the effect followed.
// The table may be nil.
func (t *Table) Evidence(r *Rule) (cases int, examples []Case) {
	y := t.find(r.Link, r.Cause)
	return int(y.cases), y.find(r.Effect).examples
}

// add adds the counts of another tally.
func (y *tally) add(other *tally) {
	y.cases += other.cases
	y.matched += other.matched
	if len(y.sequels) == 0 {
		y.sequels = slices.Clone(other.sequels)
		return
	}
	for _, q := range other.sequels {
		sum := y.open(q.kind)
		sum.expected += q.expected
		for bin, n := range q.delays {
			sum.delays[bin] += n
		}
	}
}

func (d *delays) sum() (cases int) {
	for _, n := range d {
		cases += int(n)
	}
	return cases
}

// Share returns the share of the cases that the effect followed.
func (r *Rule) Share() float64 { return float64(r.Followed) / float64(r.Cases) }

// priorCases is how many cases the belief is worth that a cause changes nothing.
const priorCases = 10

// Chance returns the chance that the effect follows within some days. It is the share of such cases, shrunk to the
// usual share, which is spread evenly over the window.
func (r *Rule) Chance(days int) float64 {
	var followed float64
	var start int32
	for bin, end := range delayEnds {
		inside := min(max(int32(days), start), end) - start
		followed += float64(r.delays[bin]) * float64(inside) / float64(end-start)
		start = end
	}
	usual := r.Usual * float64(min(days, Window)) / Window
	return (followed + priorCases*usual) / float64(r.Cases+priorCases)
}

// priorSequels is added to both the count of the sequels and the count that is usual, so that a few mean little.
const priorSequels = 2

// Lift returns how many times its usual share the effect has, shrunk towards one.
func (r *Rule) Lift() float64 {
	return (float64(r.Followed) + priorSequels) / (r.Usual*float64(r.Cases) + priorSequels)
}

// MedianDays returns the median delay of the cases that the effect followed, or zero if there are none. delays are
// counted in bins, so a median of more than two days is interpolated.
func (r *Rule) MedianDays() int {
	left := float64(r.Followed) / 2
	var start int32
	for bin, end := range delayEnds {
		n := float64(r.delays[bin])
		if n > 0 && n >= left {
			return int(start) + int(math.Ceil(float64(end-start)*left/n))
		}
		left -= n
		start = end
	}
	return 0
}

// Chance reaches these log-likelihood ratios G² about once in 40 times, and once in 2,000.
const (
	tentativeG = 3.84
	firmG      = 10.83
)

// Firm reports whether the effect followed so much more often than is usual that chance can hardly be the reason.
func (r *Rule) Firm() bool { return r.surprise() >= firmG }

// tentative reports whether a rule that is not firm is worth a line. Among so many rules, a small rise in a common
// kind is mostly chance.
func (r *Rule) tentative() bool {
	const leastLift = 2
	return r.Lift() >= leastLift && r.surprise() >= tentativeG
}

// surprise returns the log-likelihood ratio G² of the share against the usual share. It is zero if the effect
// followed too few cases, or only a little more often than is usual.
func (r *Rule) surprise() float64 {
	const leastFollowed, leastLift = 3, 1.4
	if r.Followed < leastFollowed || r.Lift() < leastLift {
		return 0
	}
	// Half a sequel is added to the usual count, which may be zero.
	usual := min(r.Usual+0.5/float64(r.Cases), r.Share())
	return 2 * float64(r.Cases) * divergence(r.Share(), usual)
}

// divergence returns the Kullback-Leibler divergence of one share from another.
func divergence(share, usual float64) (sum float64) {
	for _, side := range [][2]float64{{share, usual}, {1 - share, 1 - usual}} {
		if side[0] > 0 {
			sum += side[0] * math.Log(side[0]/side[1])
		}
	}
	return sum
}

// telling says how much the cause tells of the effect. It grows with the chance, and faster with the lift, so a
// kind that is common anyway does not come first.
func (r *Rule) telling() float64 {
	chance := r.Chance(Window)
	telling := divergence(chance, min(chance/r.Lift(), chance))
	// Nearly every kind tends to come again, which is little news.
	if r.Effect == r.Cause && r.Link != SwappedActors {
		return telling / 20
	}
	return telling
}

// MostTelling returns the firm rules and then the tentative ones, each with the most telling first. It keeps the best
// rule for each effect.
func MostTelling(rules []Rule) []Rule {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return !r.Firm() && !r.tentative() })
	slices.SortStableFunc(rules, func(a, b Rule) int {
		switch {
		case a.Firm() == b.Firm():
			return cmp.Compare(b.telling(), a.telling())
		case a.Firm():
			return -1
		}
		return 1
	})
	listed := map[string]bool{}
	return slices.DeleteFunc(rules, func(r Rule) bool {
		again := listed[r.Effect]
		listed[r.Effect] = true
		return again
	})
}
