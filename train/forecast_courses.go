package train

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"ensue/infer/forecast"
)

// A rate model learns from one stream, and is used on others that are younger, thinner, denser or about other things.
// So it is also shown copies of its stream that have been made so.

type stream = []*forecast.Observation

const (
	daysPerYear = 365
	// youngCourses is the number of courses that start afresh in the middle of the news.
	youngCourses = 36
	// youngDays is how long such a course lasts.
	youngDays = 450
)

// These are the shares of the rows that each sort of course gives.
const (
	wholeShare   = 0.5
	youngShare   = 0.36
	crowdedShare = 0.14
)

// levelShares has each level's share of a course's rows.
var levelShares = map[forecast.Level]float64{forecast.Story: 0.45, forecast.Country: 0.3, forecast.Pair: 0.25}

// courses surveys the news for a model, and yields the streams that it is to learn from.
func courses(meta *forecast.Meta, news stream, rows int, plain bool, r *rand.Rand) iter.Seq[forecast.Course] {
	return func(yield func(forecast.Course) bool) {
		if plain {
			meta.Survey(news, nil)
			yield(wholeCourse(news, float64(rows)))
			return
		}
		// A young course starts at a random document, and has the priors of up to two years before.
		var starts, priorDays []forecast.Day
		for range youngCourses {
			start := news[int(math.Sqrt(r.Float64())*float64(len(news)))].Day
			starts = append(starts, start)
			priorDays = append(priorDays, start-1-forecast.Day(2*daysPerYear*r.Float64()*r.Float64()))
		}
		priors := meta.Survey(news, priorDays)
		if !yield(wholeCourse(news, wholeShare*float64(rows))) {
			return
		}
		for i, start := range starts {
			c := youngCourse(vary(between(news, start, start+youngDays), i, r), youngShare*float64(rows)/youngCourses)
			if i%5 != 0 {
				c.Priors = priors[priorDays[i]]
			}
			if !yield(c) {
				return
			}
		}
		crowdings := []int{4, 12, 24}
		for _, layers := range crowdings {
			if !yield(youngCourse(crowd(news, layers), crowdedShare*float64(rows)/float64(len(crowdings)))) {
				return
			}
		}
	}
}

// wholeCourse draws more of its rows from the later years, which are most like the news to come.
func wholeCourse(news stream, rows float64) forecast.Course {
	const halfLife = 8 * daysPerYear
	last := news[len(news)-1].Day
	c := courseOf(news, rows, func(day forecast.Day) float64 { return math.Exp2(float64(day-last) / halfLife) })
	c.Precedents = true
	return c
}

// youngCourse draws more of its rows from its first weeks, in which a stream changes most.
func youngCourse(news stream, rows float64) forecast.Course {
	const settlingDays = 60
	return courseOf(news, rows, func(day forecast.Day) float64 { return 1 / float64(settlingDays+day-news[0].Day) })
}

// courseOf spreads some rows over the days that have news, in proportion to their weights.
func courseOf(news stream, rows float64, weight func(forecast.Day) float64) forecast.Course {
	var total float64
	for i, n := range news {
		if i == 0 || n.Day != news[i-1].Day {
			total += weight(n.Day)
		}
	}
	draw := func(level forecast.Level, day forecast.Day) float64 {
		return rows * levelShares[level] * weight(day) / total
	}
	return forecast.Course{Observations: news, Rows: draw}
}

// between returns the news from one day up to another.
func between(news stream, from, to forecast.Day) stream {
	place := func(day forecast.Day) int {
		return sort.Search(len(news), func(i int) bool { return news[i].Day >= day })
	}
	return news[place(from):place(to)]
}

// vary returns the news as it is, thinned, slanted or hurried, by turns.
func vary(news stream, turn int, r *rand.Rand) stream {
	switch turn % 6 {
	case 0:
		share := 0.15 + 0.5*r.Float64()
		return slices.DeleteFunc(slices.Clone(news), func(*forecast.Observation) bool { return r.Float64() > share })
	case 1, 2:
		return slant(news, r)
	case 3:
		return hurry(news, 2+r.IntN(4))
	}
	return news
}

// slant returns the news of sources that care for some countries and kinds, and little for others.
func slant(news stream, r *rand.Rand) stream {
	interests := map[string]float64{}
	interest := func(subject string) float64 {
		if _, ok := interests[subject]; !ok {
			interests[subject] = min(1, 0.03+4*r.Float64()*r.Float64()*r.Float64())
		}
		return interests[subject]
	}
	return slices.DeleteFunc(slices.Clone(news), func(n *forecast.Observation) bool {
		if len(n.Mentions) == 0 {
			return false
		}
		return r.Float64() > interest(n.Mentions[0].Kind)*interest(n.Mentions[0].Country)
	})
}

// hurry returns the news of a world in which everything happens some times faster.
func hurry(news stream, times int) stream {
	first := news[0].Day
	return redate(news, func(_, day forecast.Day) forecast.Day { return first + (day-first)/forecast.Day(times) })
}

// crowd lays some runs of years of the news on top of each other, as a wire has many stories at once. Each story
// keeps its own pace, and each day its weekday.
func crowd(news stream, layers int) stream {
	const yearOfWeeks = 52 * 7
	period := forecast.Day(yearOfWeeks * max(1, 12/layers))
	last := news[len(news)-1].Day
	news = between(news, last+1-forecast.Day(layers)*period, last+1)
	layer := func(day forecast.Day) forecast.Day { return (last - day) / period }
	crowded := redate(news, func(filed, day forecast.Day) forecast.Day { return day + layer(filed)*period })
	for i, n := range crowded {
		// A story that runs from one layer into the next is two stories.
		suffix := string(rune('a' + layer(news[i].Day)))
		n.Story += suffix
		n.Situation += suffix
		n.Merged = slices.Clone(n.Merged)
		for j := range n.Merged {
			n.Merged[j] += suffix
		}
	}
	slices.SortStableFunc(crowded, func(a, b *forecast.Observation) int { return cmp.Compare(a.Day, b.Day) })
	return crowded
}

// redate returns a copy of the news in which every day has been moved. Move is also given the document's own day.
func redate(news stream, move func(filed, day forecast.Day) forecast.Day) stream {
	moved := make(stream, len(news))
	for i, n := range news {
		c := *n
		c.Day = move(n.Day, n.Day)
		c.Mentions = slices.Clone(n.Mentions)
		for j, m := range c.Mentions {
			if m.To != 0 {
				c.Mentions[j].From = move(n.Day, m.From)
				c.Mentions[j].To = move(n.Day, m.To)
			}
		}
		moved[i] = &c
	}
	return moved
}
