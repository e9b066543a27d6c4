package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAfterWithNoData(t *testing.T) {
	first := objects(t, "", "kb", "after", "Resignations", "--data="+filepath.Join(t.TempDir(), "none"))[0]
	has(t, first, "kind share usual_share median_days cases followed examples.where examples.date")
	if first["kind"] != "appointment" {
		t.Errorf("the most telling sequel of a resignation is %v", first)
	}
	wantFailure(t, "a slip", ensue(t, "", "kb", "after", "erthquake"), "try earthquake")
	wantFailure(t, "a link", ensue(t, "", "kb", "after", "coup", "--in=town"), "choose country, story")
}

// blights returns bare events of four months. Every fourth day a blight strikes a new country, and two days later
// that country has a famine. The other days have a fair in Chile.
func blights() string {
	countries := strings.Fields("NO SE FI DK IS EE LV LT PL CZ SK HU AT CH BE NL PT ES IT GR")
	var b strings.Builder
	for day := range 120 {
		kind, country := "fair", "CL"
		if day/4 < len(countries) && day%2 == 0 {
			kind, country = []string{"blight", "famine"}[day%4/2], countries[day/4]
		}
		published := time.Date(2026, time.January, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		fmt.Fprintf(&b, `{"id": "d%d", "published": %q, "story": %q, "events": [{"lemma": "strike", "kind": %q, `+
			`"subject": "%s %d", "place": {"name": "Town %s", "country": %q, "lat": 1, "lon": 1}}]}`+"\n",
			day, published, country, kind, kind, day, country, country)
	}
	return b.String()
}

func TestAfterLearnsFromTheStream(t *testing.T) {
	dir := t.TempDir()
	data := "--data=" + filepath.Join(dir, "data")
	news := filepath.Join(dir, "news.jsonl")
	if err := os.WriteFile(news, []byte(blights()), 0o600); err != nil {
		t.Fatal(err)
	}
	objects(t, "", "run", news, data)
	first := objects(t, "", "kb", "after", "blight", data)[0]
	has(t, first, "examples.own examples.incidents.id examples.incidents.reports.sentence")
	if fmt.Sprint(first["kind"], first["own_cases"], first["share"], first["median_days"]) != "famine20 1 2" {
		t.Errorf("got %.300v", fmt.Sprint(first))
	}
	text := ensue(t, "", "kb", "after", "blight", "--in=country", data).stdout
	wantText(t, "kb after", text, "famine in the country", "20 cases (20 from your news)", "then on 2026-03-20")
}

// visits writes facts in which each visit between two actors, who are drawn by lot, is returned the next day.
func visits(t *testing.T) (dir string) {
	dir = t.TempDir()
	random := rand.New(rand.NewPCG(1, 2))
	day := 0
	for i, name := range []string{"train.txt", "valid.txt", "test.txt"} {
		var b strings.Builder
		for end := 100 + 10*i; day < end; day += 2 {
			for range 4 {
				actors := random.Perm(40)
				fmt.Fprintf(&b, "%d\tvisits\t%d\t%d\n", actors[0], actors[1], day)
				fmt.Fprintf(&b, "%d\thosts\t%d\t%d\n", actors[1], actors[0], day+1)
			}
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(b.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestQuadruplesFindWhatRecurrenceCannot(t *testing.T) {
	dir := visits(t)
	result := objects(t, "", "eval", "quadruples", dir)[0]
	has(t, result, "mrr hits_1 hits_10 baselines.recurrence.mrr")
	recurrence := result["baselines"].(map[string]any)["recurrence"].(map[string]any)["mrr"].(float64)
	// Half of the facts cannot be foreseen, so a much higher score would mean that the model has seen the answers.
	if mrr := result["mrr"].(float64); result["items"] != 80.0 || mrr < 0.45 || mrr > 0.7 || recurrence > 0.2 {
		t.Errorf("got %v", result)
	}
	if err := os.WriteFile(filepath.Join(dir, "test.txt"), []byte("1 visits 2 50\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, "a test in the past", ensue(t, "", "eval", "quadruples", dir), "split the facts by time")
	wantFailure(t, "no files", ensue(t, "", "eval", "quadruples", t.TempDir()), "name a folder with train.txt")
}
