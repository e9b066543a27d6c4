package cli

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ensue/internal/api"
	"ensue/schemas"
)

// dailyEvents returns the bare events of some stories, with a few lines for each day from 2 March 2020.
func dailyEvents(days int) (byDay []string) {
	random := rand.New(rand.NewPCG(1, 2))
	towns := strings.Fields("Oslo Bergen Nairobi Santiago")
	kinds := strings.Fields("protest arrest flood fire")
	for day := range days {
		date := time.Date(2020, time.March, 2+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		var lines strings.Builder
		for n := range 3 {
			story := random.IntN(len(towns))
			kind := kinds[(story+random.IntN(2))%len(kinds)]
			fmt.Fprintf(&lines, `{"id": "%s-%d", "story": %q, "published": %[1]q, "events": [`+
				`{"lemma": %[4]q, "kind": %[4]q, "place": %[3]q, "time": %[1]q}]}`+"\n", date, n, towns[story], kind)
		}
		byDay = append(byDay, lines.String())
	}
	return byDay
}

func writeLines(t *testing.T, lines ...string) string {
	path := filepath.Join(t.TempDir(), "events.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALiveRunAndABacktestAgree(t *testing.T) {
	byDay := dailyEvents(24)
	data := "--data=" + t.TempDir()
	s := serve(t, "run", "--stage=source,thread,forecast", data)
	for day, lines := range byDay {
		call[api.Receipt](s, "/v1/documents", lines)
		s.await("/v1/forecasts?about=NO", fmt.Sprintf(`"as_of":"2020-03-%02d"`, 2+day))
	}
	has(t, call[map[string]any](s, "/v1/forecasts", ""), "forecasts.title forecasts.base_rate forecasts.because.text")
	has(t, call[map[string]any](s, "/v1/stories", ""), "stories.next.text stories.came_true.quote stories.expires")
	has(t, call[map[string]any](s, "/v1/stories/Oslo", ""), "next.because.text came_true.lead_seconds")
	has(t, call[map[string]any](s, "/v1/scores?by=times", ""), "scores.group scores.over_recurrence.brier")
	if status, got := s.text("GET", "/v1/scores?by=colour", ""); status != http.StatusBadRequest {
		t.Errorf("a cut by colour gives %d %s", status, got)
	}
	s.await("/metrics", `ensue_forecast_skill{baseline="frequency",scope="story"}`)
	s.stop()
	objects(t, "", "run", "--stage=thread,forecast", data)

	// The archive is in reverse, since a backtest puts it in order.
	slices.Reverse(byDay)
	archive := writeLines(t, byDay...)
	live := map[string]float64{}
	for _, o := range objects(t, "", "tail", "forecasts", "--from-start", data) {
		for i, kind := range o["kinds"].([]any) {
			if o["scored"] == true {
				live[fmt.Sprint(o["as_of"], o["about"], kind)] = o["probability"].([]any)[i].(float64) / schemas.Certain
			}
		}
	}
	rows := objects(t, "", "backtest", archive, "--from=2020-03-02")
	for _, row := range rows {
		if want := live[fmt.Sprint(row["as_of"], row["about"], row["kind"])]; row["probability"] != want {
			t.Fatalf("the backtest has %v, and the live run gave %v", row, want)
		}
	}
	if len(rows) != len(live) {
		t.Errorf("the backtest has %d rows, and the live run made %d forecasts", len(rows), len(live))
	}
	has(t, rows[0], "as_of scope about kind days probability baselines.frequency baselines.recurrence first_time")
	if outcome, given := rows[len(rows)-1]["outcome"]; rows[0]["outcome"] == nil || outcome != nil || !given {
		t.Errorf("the first row is %v, and the last is %v", rows[0], rows[len(rows)-1])
	}

	want := objects(t, "", "score", data, "--since=2020-03-09")
	got := objects(t, "", "backtest", archive, "--from=2020-03-09", "--scores")
	if !reflect.DeepEqual(got, want) || want[0]["came_true"] == 0.0 {
		t.Errorf("the backtest scores\n%v\nand the live run\n%v", got, want)
	}
	wantText(t, "the score", ensue(t, "", "score", data).stdout, "Countries, 7 days ahead", "Skill over recurrence")
	wantText(t, "the story", ensue(t, "", "stories", "Oslo", data).stdout, "usual: ", "forecast on 2020-03-")
}

func TestOneDayOfNewsHasForecasts(t *testing.T) {
	data := "--data=" + t.TempDir()
	objects(t, "", "run", "--stage=source,thread,forecast", writeLines(t, dailyEvents(1)...), data)
	wantText(t, "the forecasts", ensue(t, "", "forecasts", "--within=30d", data).stdout,
		"up to 2020-03-02", "by 2020-04-01", "Stories", "Countries", "usual: ")
	wantText(t, "the topic", ensue(t, "", "tail", "forecasts", data).stdout, "as of 2020-03-02, for 7 days (a draft)")
	wantText(t, "the score", ensue(t, "", "score", data).stdout, "open, 0 settled")

	for cure, args := range map[string][]string{
		"from 1d to 90d":         {"forecasts", "--within=36h", data},
		`"ensue kinds" lists`:    {"score", "--kind=picnic", data},
		"is no country":          {"forecasts", "Atlantis", data},
		"write it as 2026-03-04": {"backtest", "-", "--from=March"},
	} {
		wantFailure(t, cure, ensue(t, "", args...), cure)
	}
}

func TestAPipelineThatDoesNotForecast(t *testing.T) {
	flags := []string{"--data=" + t.TempDir(), "--config=" + writeLines(t, `stages:
  - {name: preprocess, from: documents, to: annotations}
  - {name: abstract, from: annotations, to: events}
  - {name: thread, from: events, to: threads}`)}
	events := writeLines(t, dailyEvents(2)...)
	objects(t, "", append(flags, "run", "--stage=source,thread", events)...)
	if next := objects(t, "", append(flags, "stories")...)[0]["next"]; !reflect.DeepEqual(next, []any{}) {
		t.Errorf("a story has the forecasts %v", next)
	}
	wantFailure(t, "score", ensue(t, "", append(flags, "score")...), "{name: forecast, from: threads, to: forecasts}")
}
