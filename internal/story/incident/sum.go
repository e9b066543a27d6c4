package incident

import (
	"cmp"
	"math"
	"slices"

	"ensue/schemas"
)

// Sum returns the incident that some tellings tell of, which is the same in whatever order they are given.
// Each must be from another document. If there are none, the incident is empty.
func Sum(tellings []Telling) schemas.Incident {
	if len(tellings) == 0 {
		return schemas.Incident{}
	}
	all := inOrder(tellings)
	sources, citations := cite(all)
	first := all[0]
	in := schemas.Incident{
		ID:            first.Incident,
		FirstReported: first.Filed,
		Updated:       all[len(all)-1].Filed,
		Sources:       len(sources),
		Story:         first.Story,
		Situation:     first.Situation,
		Reports:       citations,
	}
	in.Kind = bestKind(sources)
	in.Time = bestTime(sources)
	in.Date = dayOf(first.Filed)
	if in.Time != nil {
		in.Date = in.Time.From
	}
	// A copy of wire text may have a later toll than its original, so the tolls are read from all the tellings.
	in.Killed = sumToll(&in, "killed", all, func(t *Telling) *int { return t.Killed })
	in.Injured = sumToll(&in, "injured", all, func(t *Telling) *int { return t.Injured })
	sumParties(&in, sources)
	sumPlace(&in, sources)
	in.Importance = importance(&in, sources)
	in.Text = describe(&in, sources)
	return in
}

// cite returns one telling and one citation for each text and its copies. If the original is not among the tellings,
// its first copy stands for it.
func cite(all []*Telling) (sources []*Telling, citations []schemas.Citation) {
	standsFor := map[string]*Telling{}
	for _, t := range all {
		if t.DuplicateOf == "" || standsFor[t.DuplicateOf] == nil {
			standsFor[cmp.Or(t.DuplicateOf, t.Document)] = t
		}
	}
	copies := map[*Telling][]string{}
	for _, t := range all {
		if source := standsFor[cmp.Or(t.DuplicateOf, t.Document)]; source != t {
			copies[source] = append(copies[source], t.Document)
			continue
		}
		sources = append(sources, t)
	}
	for _, t := range sources {
		citations = append(citations, schemas.Citation{
			ID:        t.Document,
			Title:     t.Title,
			URL:       t.URL,
			Published: t.Filed,
			Sentence:  t.Sentence,
			Source:    t.Source,
			Killed:    t.Killed,
			Injured:   t.Injured,
			Copies:    copies[t],
		})
	}
	return sources, citations
}

// bestKind returns the kind that most reports give. A death or an injury yields to its cause, if any report has that.
func bestKind(sources []*Telling) string {
	votes := map[string]int{}
	best := sources[0].Kind
	for _, t := range sources {
		if isCasualty(t.Kind) {
			continue
		}
		votes[t.Kind]++
		if votes[t.Kind] > votes[best] {
			best = t.Kind
		}
	}
	return best
}

// bestTime returns the first time that is given, narrowed by the later times that overlap it. The first is trusted
// because an update of a toll often has the day of the update.
func bestTime(sources []*Telling) *schemas.Period {
	var best *schemas.Period
	for _, t := range sources {
		best = narrow(best, t.Time)
	}
	// What has been reported cannot have started after its first report.
	if first := sources[0]; best != nil && !first.Undated && best.From > dayOf(first.Filed) && first.Time == nil {
		return nil
	}
	return best
}

// narrow returns the days that two periods share, or else the first that is not nil.
func narrow(known, other *schemas.Period) *schemas.Period {
	if known == nil || other == nil || other.From > known.To || other.To < known.From {
		return cmp.Or(known, other)
	}
	return &schemas.Period{From: max(known.From, other.From), To: min(known.To, other.To)}
}

// importance grows with the logarithms of the sources and the toll. It is 1 for one report of an ordinary incident.
func importance(in *schemas.Incident, sources []*Telling) float64 {
	var harmed float64
	if in.Killed != nil {
		harmed += float64(*in.Killed)
	}
	if in.Injured != nil {
		harmed += float64(*in.Injured) / 5
	}
	// The toll of an outbreak, or of deaths with no cause, is most often a running total for a whole country.
	if in.Kind == "outbreak" || isCasualty(in.Kind) {
		harmed = math.Cbrt(harmed)
	}
	score := 1 + math.Log2(float64(in.Sources)) + math.Log10(1+max(harmed, 0))*1.5
	switch {
	case grave[in.Kind]:
		score += 0.5
	case slight[in.Kind]:
		score /= 2
	}
	if !slices.ContainsFunc(sources, func(t *Telling) bool { return !t.Recalled }) {
		score /= 4
	}
	return math.Round(score*100) / 100
}
