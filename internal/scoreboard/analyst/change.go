package analyst

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ensue/infer/forecast"
	"ensue/internal/lang/text"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/prose"
	"ensue/schemas"
)

var (
	// dull has the kinds whose counts and odds tell a reader nothing.
	dull = text.Set("death injury match award economic_change")
	// momentous has the kinds of which even one, after none, is a change.
	momentous = text.Set("ceasefire coup riot election emergency weapons_test earthquake flood eruption")

	// plurals has the names of the kinds that do not just take an "s".
	plurals = map[string]string{
		"shelling": "shelling", "clash": "clashes", "capture": "captures of territory", "strike": "strikes by workers",
		"legislation": "laws and resolutions", "emergency": "states of emergency", "talks": "talks", "aid": "aid",
		"charge": "criminal charges", "release": "releases of prisoners", "seizure": "raids and seizures",
		"crash": "crashes", "injury": "injuries", "bankruptcy": "bankruptcies", "launch": "launches",
		"match": "results in sport", "discovery": "discoveries", "disruption": "outages and closures",
		"economic_change": "moves in the economy", "visit": "official visits", "deployment": "deployments of troops",
	}
)

func plural(kind string) string { return cmp.Or(plurals[kind], strings.ReplaceAll(kind, "_", " ")+"s") }

// compare sets the change from the incidents of the period before, which starts on some day.
func (w *briefing) compare(before []schemas.Incident, earlier forecast.Day) {
	c := schemas.Change{Since: earlier.String(), Kinds: []schemas.KindChange{}, Lines: []string{}}
	now := countNew(w.out.Incidents, w.since)
	then := countNew(before, earlier)
	both := maps.Clone(now)
	maps.Copy(both, then)
	for _, kind := range slices.Sorted(maps.Keys(both)) {
		c.Kinds = append(c.Kinds, schemas.KindChange{Kind: kind, Incidents: now[kind], Before: then[kind]})
		c.Incidents += now[kind]
		c.Before += then[kind]
	}
	slices.SortStableFunc(c.Kinds, func(a, b schemas.KindChange) int {
		return cmp.Compare(math.Abs(surprise(b)), math.Abs(surprise(a)))
	})
	w.out.Change = c
	if w.comparable(earlier) {
		w.out.Change.Lines = append(c.Lines, changesInWords(c)...)
	}
}

// countNew counts by kind the incidents that were first reported on or after a day.
func countNew(incidents []schemas.Incident, since forecast.Day) map[string]int {
	counts := map[string]int{}
	for i := range incidents {
		if firstReported(&incidents[i]) >= since {
			counts[incidents[i].Kind]++
		}
	}
	return counts
}

// surprise returns the change of a count in standard deviations, if both counts had one Poisson rate.
func surprise(k schemas.KindChange) float64 {
	return float64(k.Incidents-k.Before) / math.Sqrt(float64(max(k.Incidents+k.Before, 1)))
}

// comparable reports whether the stream had news on about as many days in both periods. If not, it tells the user.
func (w *briefing) comparable(earlier forecast.Day) bool {
	if !w.informed {
		return true
	}
	var now, then int
	w.at(func(m scoreboard.Moment) {
		now = m.World.NewsDays(w.since-1, w.day)
		then = m.World.NewsDays(earlier-1, w.since-1)
	})
	alike := 2*min(now, then) >= max(now, then)
	if !alike {
		w.out.Change.Lines = append(w.out.Change.Lines, fmt.Sprintf(
			"The periods cannot be compared: news was read on %s of this one, and on %d of the one before.",
			prose.Count(now, "day", "days"), then))
	}
	return alike
}

// changesInWords tells of the whole, and then of the kinds that rose and fell by more than chance often gives.
func changesInWords(c schemas.Change) (lines []string) {
	const leastSurprise, leastForTrend, mostKinds = 1.3, 1.5, 4
	if c.Incidents+c.Before == 0 {
		return nil
	}
	trend := "No clear change in all"
	switch s := surprise(schemas.KindChange{Incidents: c.Incidents, Before: c.Before}); {
	case s >= leastForTrend:
		trend = "Busier than before"
	case s <= -leastForTrend:
		trend = "Quieter than before"
	}
	total := fmt.Sprintf("%s: %s against %d.", trend, prose.Count(c.Incidents, "incident", "incidents"), c.Before)
	groups := map[string][]string{}
	for _, k := range c.Kinds {
		notable := math.Abs(surprise(k)) >= leastSurprise
		switch name := plural(k.Kind); {
		case dull[k.Kind]:
		case k.Before == 0 && (notable || momentous[k.Kind]):
			groups["Up"] = append(groups["Up"], fmt.Sprintf("%s (%d, from none)", name, k.Incidents))
		case !notable:
		case k.Incidents > k.Before:
			groups["Up"] = append(groups["Up"], fmt.Sprintf("%s (%d, from %d)", name, k.Incidents, k.Before))
		case k.Incidents == 0:
			groups["Down"] = append(groups["Down"], fmt.Sprintf("%s (none, from %d)", name, k.Before))
		default:
			groups["Down"] = append(groups["Down"], fmt.Sprintf("%s (%d, from %d)", name, k.Incidents, k.Before))
		}
	}
	lines = []string{total}
	for _, heading := range []string{"Up", "Down"} {
		if group := groups[heading]; len(group) > 0 {
			lines = append(lines, heading+": "+prose.List(group[:min(len(group), mostKinds)])+".")
		}
	}
	return lines
}

// summarize writes the opening. It gives no sum of the tolls, since reports repeat and total each other's.
func (w *briefing) summarize() {
	const leastOfKind, mostKinds = 2, 3
	c := &w.out.Change
	period := "in the " + prose.Count(w.length(), "day", "days") + " to " + w.dayInWords(w.day)
	if w.length() == 1 {
		period = "on " + w.dayInWords(w.day)
	}
	if c.Incidents == 0 {
		w.out.Summary = "No new incident was reported " + period + "."
		return
	}
	opening := prose.Count(c.Incidents, "new incident was", "new incidents were") + " reported " + period
	commonest := slices.Clone(c.Kinds)
	slices.SortStableFunc(commonest, func(a, b schemas.KindChange) int { return b.Incidents - a.Incidents })
	var kinds []string
	for _, k := range commonest {
		if k.Incidents >= leastOfKind && len(kinds) < mostKinds && !dull[k.Kind] {
			kinds = append(kinds, fmt.Sprintf("%s (%d)", plural(k.Kind), k.Incidents))
		}
	}
	if len(kinds) > 0 {
		opening += ", led by " + prose.List(kinds)
	}
	w.out.Summary = opening + "." + w.deadliest()
}

// deadliest returns a sentence, after a space, on the period's deadliest new incident, or "".
func (w *briefing) deadliest() string {
	var worst *schemas.Incident
	for i := range w.out.Incidents {
		in := &w.out.Incidents[i]
		// The toll of an outbreak, or of deaths with no cause, is most often a running total.
		counts := in.Killed != nil && *in.Killed > 0 && in.Kind != "outbreak" && !dull[in.Kind]
		if counts && firstReported(in) >= w.since && (worst == nil || *in.Killed > *worst.Killed) {
			worst = in
		}
	}
	if worst == nil || w.out.Change.Incidents == 1 {
		return ""
	}
	what := scoreboard.Phrase(forecast.Scope{Level: forecast.Story}, worst.Kind)
	if worst.Place != nil && worst.Place.ID != w.out.About.ID {
		what += " in " + placeName(worst.Place)
	}
	return fmt.Sprintf(" The highest toll was %s killed, in %s.", humanize.Comma(int64(*worst.Killed)), what)
}
