package scoreboard

import (
	"maps"
	"slices"

	"ensue/infer/forecast"
	"ensue/schemas"
)

// daysAtOnce bounds the days that one write sums, so that queries do not wait long.
const daysAtOnce = 8

// A dayRecord is what the board knows of one day as a whole. With the sums, a question about the record of all
// forecasts need not judge each of them.
type dayRecord struct {
	// Heard counts the day's documents.
	Heard int `msgpack:"heard,omitempty"`
	// Days is the horizon of the day's cards, or zero if it has none.
	Days int `msgpack:"days,omitempty"`
	// Arrived is when the news that closed the day entered the pipeline. The cards expire by it.
	Arrived int64 `msgpack:"arrived,omitempty"`
	// Sums has the sums of the cards of each of forecast.Levels. It is nil until their window has passed, and again
	// when the news of that window has changed.
	Sums *[len(forecast.Levels)]sums `msgpack:"sums,omitempty"`
}

// day returns the record of a day, to be changed.
func (c *change) day(day forecast.Day) *dayRecord {
	if c.days[day] == nil {
		c.days[day] = new(dayRecord)
	}
	c.touched[day] = true
	return c.days[day]
}

// unsum drops the sums of a day that has cards.
func (c *change) unsum(day forecast.Day) {
	c.day(day).Sums = nil
	c.unsummed[day] = true
}

// unsumWindows drops the sums of the days whose windows meet the days from one day through another.
func (c *change) unsumWindows(from, through forecast.Day) {
	for day := from - forecast.MostDays; day < through; day++ {
		if record := c.days[day]; record != nil && record.Sums != nil && day+forecast.Day(record.Days) >= from {
			c.unsum(day)
		}
	}
}

// sumSome sums some of the days whose windows have passed, and reports whether there are more. The caller holds b.mu.
func (b *Board) sumSome() (more bool, err error) {
	today := b.desk.Today()
	due := slices.DeleteFunc(slices.Collect(maps.Keys(b.unsummed)), func(day forecast.Day) bool {
		return day+forecast.Day(b.days[day].Days) >= today
	})
	if len(due) == 0 {
		return false, nil
	}
	slices.Sort(due)
	err = b.write(func(c *change) {
		c.Check(withJudge(b.db, b.legends, func(j *judge) {
			for _, day := range due[:min(len(due), daysAtOnce)] {
				c.day(day).Sums = j.sumDay(day)
				delete(b.unsummed, day)
			}
		}))
	})
	return len(due) > daysAtOnce, err
}

func (j *judge) sumDay(day forecast.Day) *[len(forecast.Levels)]sums {
	all := new([len(forecast.Levels)]sums)
	j.eachCard(day, day+1, func(c *card) bool {
		s := &all[slices.Index(forecast.Levels[:], c.scope.Level)]
		for i, lead := range j.outcomes(c) {
			s.add(&c.odds[i], lead > 0)
		}
		return true
	})
	return all
}

// settledBy returns the sums of a level's forecasts that were settled before a day began.
func (b *Board) settledBy(level forecast.Level, day forecast.Day) (total sums, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for more := true; more && err == nil; {
		more, err = b.sumSome()
	}
	heard := func(day forecast.Day) bool { return b.days[day] != nil && b.days[day].Heard > 0 }
	c := calendar{today: min(day, b.desk.Today()), heard: heard}
	i := slices.Index(forecast.Levels[:], level)
	// The days are in order, so that the sums are rounded alike each time.
	for _, day := range slices.Sorted(maps.Keys(b.days)) {
		record := b.days[day]
		if i >= 0 && record.Sums != nil && record.Sums[i].Forecasts > 0 && c.standing(day, record.Days) == settled {
			total.plus(&record.Sums[i], 1)
		}
	}
	return total, err
}

// Record returns how the forecasts of a level have fared whose odds were like some probability. It counts those that
// had been settled by a day, which may be Today. The band has no interval.
func (b *Board) Record(level forecast.Level, probability float64, asOf forecast.Day) (schemas.Band, error) {
	total, err := b.settledBy(level, asOf)
	band := bandOf(int32(probability * schemas.Certain))
	return total.band(band, band+1), err
}

// Totals returns the counts, the skills and the calibration of each level's settled forecasts. It is quick, and so
// its scores have no intervals, no tallies and no ranking, and leave out the days that have not closed.
func (b *Board) Totals() (scores []schemas.Score, err error) {
	for _, level := range forecast.Levels {
		total, err := b.settledBy(level, Today)
		if err != nil {
			return nil, err
		}
		if total.Forecasts > 0 {
			s := total.score()
			s.Scope = string(level)
			scores = append(scores, s)
		}
	}
	return scores, nil
}
