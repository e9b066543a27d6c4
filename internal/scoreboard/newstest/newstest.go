// Package newstest makes up records of the topic threads, for tests of forecasts.
package newstest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"ensue/infer/forecast"
	"ensue/internal/story/clock"
	"ensue/schemas"
)

// Start is day zero of the news. It is a Monday.
var Start = forecast.DayOf(time.Date(2020, time.March, 2, 0, 0, 0, 0, time.UTC))

// Doc returns a document of a story on a day, with a new incident in Norway for each kind. A kind that ends in
// "?" is only retold.
func Doc(id, story string, day int, kinds ...string) *schemas.Events {
	filed := (Start + forecast.Day(day)).Time()
	d := &schemas.Events{
		Header: schemas.Header{ID: id, Arrived: filed.UnixMicro()},
		Story:  story,
		Thread: &schemas.Thread{Time: filed.Format(time.RFC3339)},
	}
	for i, text := range kinds {
		kind, retold := strings.CutSuffix(text, "?")
		d.Sentences = append(d.Sentences, schemas.Gist{Text: "There was " + kind + " in " + id + "."})
		d.Events = append(d.Events, schemas.Event{Lemma: kind, Kind: kind, Sentence: i, Modality: schemas.Asserted})
		facts := schemas.Facts{Kind: kind, Place: &schemas.Place{ID: "NO", Country: "NO"}}
		report := schemas.Report{Incident: fmt.Sprint(id, i), New: !retold, Events: []int{i}, Facts: facts}
		d.Thread.Reports = append(d.Thread.Reports, report)
	}
	return d
}

// Retraction returns the record that retracts a document.
func Retraction(d *schemas.Events) *schemas.Events {
	header := schemas.Header{ID: d.ID, Arrived: d.Arrived, Deleted: true}
	return &schemas.Events{Header: header, Story: d.Story, Thread: &schemas.Thread{Time: d.Thread.Time}}
}

// DayOf returns the day of a document, counted from Start.
func DayOf(d *schemas.Events) int {
	day, _ := forecast.ParseDay(d.Thread.Time)
	return int(day - Start)
}

// Thread returns copies of some documents with the numbers and the clock that the stage thread would give them,
// in batches of eight.
func Thread(docs []*schemas.Events) (threaded []*schemas.Events) {
	const batch = 8
	var c clock.Clock
	for i, d := range docs {
		record := *d
		record.Thread = new(*d.Thread)
		if !d.Deleted {
			c.Observe((Start + forecast.Day(DayOf(d))).Time())
		}
		record.Thread.Sequence = int64(i + 1)
		record.Thread.Batch = int64(i/batch*batch + 1)
		record.Thread.Clock = c.Now().Format(time.RFC3339)
		threaded = append(threaded, &record)
	}
	return threaded
}

// Archive returns some days of news in date order, with mergers, corrections, retractions and pairs of actors.
func Archive(random *rand.Rand, days int) (docs []*schemas.Events) {
	kinds := strings.Fields("airstrike protest talks arrest flood airstrike? talks?")
	countries := strings.Fields("NO CL KE")
	stories := strings.Fields("a b c d e")
	for day := range days {
		for range 3 + random.IntN(6) {
			id := fmt.Sprint("d", len(docs))
			at := random.IntN(len(stories))
			d := Doc(id, stories[at], day, kinds[random.IntN(len(kinds))], kinds[at])
			facts := &d.Thread.Reports[0].Facts
			facts.Place.Country = countries[at%len(countries)]
			facts.Subject = &schemas.Party{ID: countries[random.IntN(len(countries))]}
			facts.Object = &schemas.Party{ID: facts.Place.Country}
			docs = append(docs, d)
			other := (at + 1) % len(stories)
			switch random.IntN(20) {
			case 0:
				docs = append(docs, Retraction(d))
			case 1:
				docs = append(docs, Doc(id, d.Story, day, "rescue"))
			case 2:
				d.Thread.Merged = []string{stories[other]}
				stories[other] = "s" + id
			}
		}
	}
	return docs
}

// Through returns the documents that are of a day or an earlier one.
func Through(docs []*schemas.Events, day int) []*schemas.Events {
	return slices.DeleteFunc(slices.Clone(docs), func(d *schemas.Events) bool { return DayOf(d) > day })
}
