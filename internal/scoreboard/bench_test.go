package scoreboard

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ensue/infer/forecast"
	"ensue/internal/lang/kinds"
	"ensue/internal/scoreboard/newstest"
	"ensue/schemas"
)

// madeUpStream returns 100,000 documents, so many a day. Their stories, countries and kinds have long tails.
func madeUpStream(daily int) (news docs) {
	random := rand.New(rand.NewPCG(1, 2))
	tail := func(n int) int { return int(float64(n) * random.Float64() * random.Float64() * random.Float64()) }
	country := func() string {
		n := tail(200)
		return string([]byte{byte('A' + n/26), byte('A' + n%26)})
	}
	for i := range 100_000 {
		kind := func() string { return kinds.Bundled()[tail(len(kinds.Bundled()))].Name }
		story := fmt.Sprint("s", i)
		if random.IntN(3) == 0 {
			story = fmt.Sprint("s", max(0, i-tail(10*daily)))
		}
		d := doc(fmt.Sprint("d", i), story, i/daily, kind(), kind()+"?")
		facts := &d.Thread.Reports[0].Facts
		facts.Place.Country = country()
		facts.Subject = &schemas.Party{ID: country()}
		news = append(news, d)
	}
	return newstest.Thread(news)
}

// BenchmarkQuestions times what a question needs of a board that has 100,000 documents, of a digest and of a wire.
func BenchmarkQuestions(b *testing.B) {
	for _, daily := range []int{15, 1000} {
		board := must(Open(b.TempDir(), rateModel, weekly))
		news := madeUpStream(daily)
		for batch := range slices.Chunk(news, 512) {
			if err := errors.Join(board.ApplyThreads(batch, nil), board.EndRound()); err != nil {
				b.Fatal(err)
			}
			for must(board.Advance()) {
				continue
			}
		}
		ask := func(b *testing.B, day forecast.Day) {
			err := board.At(day, func(m Moment) error {
				if m.Forecast(forecast.Scope{Level: forecast.Country, About: "AB"}, "protest", 14) == nil {
					return errors.New("there is no forecast")
				}
				return nil
			})
			must(board.Record(forecast.Country, 0.3, day))
			if err != nil {
				b.Fatal(err)
			}
		}
		last := newstest.Start + forecast.Day(len(news)/daily)
		b.Run(fmt.Sprint(daily, " a day/now"), func(b *testing.B) {
			for b.Loop() {
				ask(b, Today)
			}
		})
		b.Run(fmt.Sprint(daily, " a day/now, when a day has closed"), func(b *testing.B) {
			for b.Loop() {
				board.SetModel(rateModel)
				ask(b, Today)
			}
		})
		b.Run(fmt.Sprint(daily, " a day/as of another day each time"), func(b *testing.B) {
			for n := 0; b.Loop(); n++ {
				ask(b, last-forecast.Day(3+n*37%(len(news)/daily/2)))
			}
		})
		b.Run(fmt.Sprint(daily, " a day/all forecasts"), func(b *testing.B) {
			for b.Loop() {
				must(board.Forecasts(Query{Top: 10}))
			}
		})
		if err := board.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
