package train

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"ensue/internal/eval/gold"
	"ensue/internal/story"
	"ensue/internal/story/grouping"
)

const (
	day = 24 * time.Hour
	// longestRun is the most documents that are threaded from one empty index, as a user's first documents are.
	longestRun = 2500
	// mostOfOneSituation is the largest share of a run that one situation is left with.
	// A pandemic would otherwise teach that all news is like a pandemic.
	mostOfOneSituation = 0.12
	// undatedOrders is how many orders undated articles are threaded in. Such articles are the only ones
	// that teach how to tell look-alike stories apart, and are few.
	undatedOrders = 3
	// leadSentences is how much of an article is left when it stands for an item of a feed.
	leadSentences = 2
)

// A labelled is a document as the teacher of likeness sees it.
type labelled struct {
	id, story, situation string
	date                 time.Time
	// profile is the profile that a run uses. Lead is that of the document's first sentences.
	profile, lead *grouping.Profile
}

// A course is one stream of labelled documents.
type course struct {
	documents []labelled
	// hasArticles says that most of the documents are much longer than their leads.
	hasArticles bool
}

func coursesOf(streams [][]gold.Threaded) ([]course, error) {
	describer, err := grouping.BundledDescriber()
	if err != nil {
		return nil, err
	}
	courses := make([]course, len(streams))
	for i, stream := range streams {
		articles := 0
		for _, d := range stream {
			l := labelled{
				id:        d.Document.ID,
				story:     d.Story,
				situation: cmp.Or(d.Situation, d.Story),
				date:      story.DateOf(d.Events),
				profile:   describer.Describe(d.Events),
			}
			l.lead = l.profile
			if len(d.Events.Sentences) > 2*leadSentences {
				l.lead = describer.Describe(story.Lead(d.Events, leadSentences))
				articles++
			}
			courses[i].documents = append(courses[i].documents, l)
		}
		courses[i].hasArticles = articles > len(stream)/2
	}
	return courses, nil
}

// runs returns the sequences in which a course is threaded. Users' news is whole articles or short items, with
// dates or without, and a course is only one of those. So it is also threaded as the others.
func (c course) runs(random *rand.Rand) (runs [][]labelled) {
	for run := range slices.Chunk(c.documents, longestRun) {
		run = thinned(run, random)
		runs = append(runs, slices.Clone(run))
		switch {
		case c.hasArticles && run[0].date.IsZero():
			for range undatedOrders {
				random.Shuffle(len(run), reflect.Swapper(run))
				runs = append(runs, slices.Clone(run), redated(run, random))
			}
			runs = append(runs, leadsOf(run), leadsOf(squeezed(run, random)))
		case c.hasArticles:
			other := redated(run, random)
			wire := squeezed(run, random)
			runs = append(runs, leadsOf(run), other, leadsOf(other), wire, leadsOf(wire))
		case random.IntN(2) == 0:
			runs = append(runs, squeezed(run, random))
		}
	}
	return runs
}

// thinned returns a run without some of the documents of each situation that has too large a share of it.
func thinned(run []labelled, random *rand.Rand) []labelled {
	sizes := map[string]float64{}
	for _, d := range run {
		sizes[d.situation]++
	}
	most := mostOfOneSituation * float64(len(run))
	return slices.DeleteFunc(slices.Clone(run), func(d labelled) bool {
		return d.situation != "" && random.Float64()*sizes[d.situation] > most
	})
}

func leadsOf(run []labelled) []labelled {
	leads := slices.Clone(run)
	for i := range leads {
		leads[i].profile = leads[i].lead
	}
	return leads
}

// squeezed returns a run with its dates so near to each other as on a wire.
func squeezed(run []labelled, random *rand.Rand) []labelled {
	if run[0].date.IsZero() {
		run = redated(run, random)
	}
	run = slices.Clone(run)
	perDay := 100 + random.IntN(400)
	for i := range run {
		run[i].date = time.Unix(0, 0).Add(day / time.Duration(perDay) * time.Duration(i))
	}
	return run
}

// redated returns a dated run without its dates. To an undated run it gives dates, in which each story
// takes a few days and many stories overlap, as on a wire.
func redated(run []labelled, random *rand.Rand) []labelled {
	run = slices.Clone(run)
	wasDated := slices.ContainsFunc(run, func(d labelled) bool { return !d.date.IsZero() })
	starts := map[string]time.Time{}
	for i := range run {
		d := &run[i]
		if wasDated {
			d.date = time.Time{}
			continue
		}
		if starts[d.story].IsZero() {
			starts[d.story] = time.Unix(0, 0).Add(time.Duration(random.Int64N(int64(30 * day))))
		}
		d.date = starts[d.story].Add(time.Duration(random.ExpFloat64() * float64(day)))
	}
	slices.SortStableFunc(run, func(a, b labelled) int { return a.date.Compare(b.date) })
	return run
}
