package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"ensue/internal/api"
	"ensue/schemas"
)

// A site is a command that listens on a port of its own.
type site struct {
	testing.TB
	url  string
	stop func()
}

func serve(t testing.TB, args ...string) site {
	ctx, cancel := context.WithCancel(context.Background())
	log, stderr := io.Pipe()
	status, address := make(chan int, 1), make(chan string, 1)
	go func() {
		defer stderr.Close()
		status <- Run(ctx, Process{append(args, "--device=cpu", "--listen=0", "--rate=0"), strings.NewReader(""), io.Discard, stderr, defaultPipeline(), nil})
	}()
	var text strings.Builder
	go func() {
		defer close(address)
		for lines := bufio.NewScanner(log); lines.Scan(); {
			if url := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text()); url != "" {
				address <- url
				_, _ = io.Copy(io.Discard, log)
			}
			text.WriteString(lines.Text())
		}
	}()
	s := site{t, <-address, sync.OnceFunc(func() {
		if cancel(); <-status != 0 {
			t.Error("it did not stop cleanly")
		}
	})}
	if t.Cleanup(s.stop); s.url == "" {
		t.Fatal(text.String())
	}
	s.await("/readyz", "ready\n")
	return s
}

func (s site) do(method, path, body string, headers ...string) *http.Response {
	s.Helper()
	r, err := http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	var response *http.Response
	if err == nil {
		response, err = http.DefaultClient.Do(r)
	}
	if err != nil {
		s.Fatal(err)
	}
	return response
}

func (s site) text(method, path, body string, headers ...string) (int, string) {
	s.Helper()
	response := s.do(method, path, body, headers...)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

// call gets a path, or posts to it if there is a body.
func call[T any](s site, path, body string, headers ...string) (out T) {
	s.Helper()
	status, text := s.text(map[bool]string{true: "GET", false: "POST"}[body == ""], path, body, headers...)
	if err := json.Unmarshal([]byte(text), &out); err != nil || status >= 300 {
		s.Fatalf("%s gave %d %.300s", path, status, text)
	}
	return out
}

func (s site) await(path, want string) {
	s.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if _, got := s.text("GET", path, ""); strings.Contains(got, want) {
			return
		} else if time.Since(start) > 3*time.Minute {
			s.Fatalf("%s never had %s, but %.500s", path, want, got)
		}
	}
}

// events reads so many from the stream, and returns the ids of their documents and the id of the last.
func (s site) events(n int, path string, headers ...string) (ids, last string) {
	response := s.do("GET", path, "", headers...)
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for lines.Buffer(nil, 1<<20); n > 0 && lines.Scan(); {
		var p schemas.Prediction
		if id, ok := strings.CutPrefix(lines.Text(), "id: "); ok {
			last = id
		} else if json.Unmarshal([]byte(strings.TrimPrefix(lines.Text(), "data: ")), &p) == nil {
			ids, n = ids+p.ID, n-1
		}
	}
	return ids, last
}

const ferryNews = `{"id": "a", "story": "ferry/1", "text": "A ferry ran aground off Tessaly in a storm. Water flooded the deck, and passengers were trapped."}`

func TestAStoryOverHTTP(t *testing.T) {
	data := "--data=" + t.TempDir()
	s := serve(t, "run", data)
	has(t, call[map[string]any](s, "/v1/predict?article=true", ferryNews), "id model next.text missing.after article.timeline")
	if p := call[schemas.Prediction](s, "/v1/predict", "[Update] The dam burst.", "Content-Type", "text/plain"); len(p.Next) != 10 || call[api.StoryList](s, "/v1/stories", "").Total != 0 {
		t.Errorf("a plain text gave %+v, or a prediction was stored", p)
	}
	call[api.Receipt](s, "/v1/documents", ferryNews+"\n"+ferryNews)
	s.await("/v1/predictions/a", "forecast")
	expected := call[schemas.Prediction](s, "/v1/predictions/a", "").Forecast.Next[0].Lemma
	call[api.Receipt](s, "/v1/stories/ferry%2F1/events", fmt.Sprintf(`{"id": "b", "events": [{"lemma": "flood"}, {"lemma": %q}]}`, expected))
	s.await("/v1/predictions/b", "forecast")
	s.await("/v1/stories/ferry%2F1", `"documents":2`)
	d := call[schemas.Dossier](s, "/v1/stories/ferry%2F1", "")
	if len(d.CameTrue) != 1 || d.CameTrue[0].Lemma != expected || d.CameTrue[0].Document != "b" || d.CameTrue[0].Sentence != 1 {
		t.Errorf("%s was expected, and these came true: %+v", expected, d.CameTrue)
	}
	if f := call[schemas.Prediction](s, "/v1/predictions/b", "").Forecast; len(f.Next) < 5 || len(f.Baseline) != len(f.Next) || strings.Contains(fmt.Sprint(f.Baseline), "flood") {
		t.Errorf("the second forecast is %+v", f)
	}
	for _, e := range d.Next {
		if strings.Contains(" run trap storm flood "+expected+" ", " "+e.Lemma+" ") {
			t.Errorf("the story has told of %s, and it is forecast", e.Lemma)
		}
	}
	for path, fields := range map[string]string{
		"/v1/stories?entity=Tessaly": "stories.next.text stories.came_true.quote", "/v1/scores": "scores.hit_rate scores.baseline.hits scores.calibration.observed",
		"/v1/rules?word=Crashed": "effects.text effects.cause.predicate", "/v1/evidence?cause=crash.01&effect=die.01": "sentences",
		"/v1/similar?event=water+floods+ship": "matches.sentence",
		"/v1/lag":                             "stages.status history.messages", "/v1/pipeline": "stages.from in_use feeds letters", "/v1/predictions": "predictions.story", "/v1/openapi.json": "paths",
	} {
		has(t, call[map[string]any](s, path, ""), fields)
	}
	s.await("/metrics", `state="hit"} 1`)

	first, id := s.events(1, "/v1/stream?after=0")
	if s.stop(); objects(t, "", "score", data)[0]["hits"] != 1.0 || objects(t, "", "stories", "--predicate=flood", data)[0]["id"] != "ferry/1" {
		t.Error("the commands do not agree with the API")
	}
	if text := ensue(t, "", "stories", "ferry/1", data).stdout + ensue(t, "", "score", data).stdout; !strings.Contains(text, "2 documents") || !strings.Contains(text, "baseline") {
		t.Errorf("they print %s", text)
	}
	// A process that runs no model loads one when it is asked, and the stream goes on after a restart.
	s = serve(t, "run", "--stage=mine", data)
	has(t, call[map[string]any](s, "/v1/predict", ferryNews), "next.text")
	if second, _ := s.events(1, "/v1/stream?after=0", "Last-Event-ID", id); first+second != "ab" {
		t.Errorf("the stream gave %q, and then %q", first, second)
	}
	call[api.Receipt](s, "/v1/documents", `{"text": "It rained."}`)
	s.await("/v1/lag", `"messages":1`)
}

func TestEachPostIsTheNewest(t *testing.T) {
	s := serve(t, "run", "--data="+t.TempDir())
	version := func(story, date, dead string) string {
		return fmt.Sprintf(`{"id": "v", "story": %q, "published": %q, "text": "%s people died."}`+"\n", story, date, dead)
	}
	for revision, body := range []string{
		version("a", "2025-03-04", "Five") + version("a", "2025-03-04", "Six"), version("a", "2025-03-04", "Five"),
		version("b", "2025-03-04", "Five"), `{"revision": 4,` + version("b", "2026-03-04", "Five")[1:],
	} {
		call[api.Receipt](s, "/v1/documents", body)
		s.await("/v1/predictions/v", fmt.Sprintf(`"revision":%d`, revision+1))
	}
	s.await("/v1/stories", `"id":"b","title":"Five people died.","documents":1,"started":"2026-03-04`)
	s.await("/v1/stories", `"total":1`)
	const events = `{"story": "b", "events": [{"lemma": "flee"}]}`
	if a, b := call[api.Receipt](s, "/v1/documents", events), call[api.Receipt](s, "/v1/stories/b/events", events); a.IDs[0] != b.IDs[0] {
		t.Errorf("the same events have the ids %v and %v", a, b)
	}
}

func TestEventsDoNotOvertakeTexts(t *testing.T) {
	news := ferryNews + "\n" + `{"id": "b", "story": "ferry/1", "events": [{"lemma": "sink"}]}`
	if out := objects(t, news, "run", "--data="+t.TempDir()); len(out) != 2 || out[0]["id"] != "a" {
		t.Errorf("got %.200v", out)
	}
}

func TestBadRequests(t *testing.T) {
	s := serve(t, "run", "--stage=source", "--data="+t.TempDir())
	for _, c := range [][3]string{
		{"POST /v1/predict", "", "400 the body is empty"}, {"POST /v1/predict", `{"text": 1`, "400 body:1: it is not JSON"},
		{"POST /v1/predict", `{"titel": "x"}`, `400 body:1: the document has no "text"`}, {"POST /v1/predict", `[{"text": "a"}, {"text": "b"}]`, "400 the body has 2 documents"},
		{"POST /v1/documents", ferryNews + "\n{", "400 body:2"}, {"POST /v1/documents", strings.Repeat(" ", 8<<20+1), "413 the body is past the limit"},
		{"POST /v1/stories/x/events", ferryNews, "400 send {"}, {"POST /v1/stories/x/events", `{"events": [{"subject": "x"}]}`, `400 body:1: event 1: it needs a "lemma"`},
		{"GET /v1/predict", "", "405 /v1/predict takes POST"}, {"GET /v1/story", "", "404 there is no GET"}, {"GET /v1/stories/x", "", "404 there is no story"},
		{"GET /v1/stories?top=0", "", "400 top must be"}, {"GET /v1/stories?limit=3", "", `400 there is no parameter "limit"`}, {"GET /v1/rules", "", "400 the parameter word is needed"},
		{"GET /v1/stream?after=x", "", "400 that event id"}, {"GET /v1/stream?after=1", "", "400 that event id"},
		{"POST /v1/stories/x/events", `[{"lemma": "x"}]`, "400 send {"}, {"POST /v1/documents", `{"events": []}`, `400 body:1: "events" must be`},
		{"GET /v1/stories/%ff", "", "400 a parameter is not"}, {"GET /v1/similar?event=a|b", "", "400 an event in parts"},
	} {
		method, path, _ := strings.Cut(c[0], " ")
		status, text := s.text(method, path, c[1])
		var f api.Failure
		if _ = json.Unmarshal([]byte(text), &f); !strings.HasPrefix(fmt.Sprint(status, " ", f.Message), c[2]) {
			t.Errorf("%s: got %d %s, want %s", c[0], status, text, c[2])
		}
	}
	if call[api.LagReport](s, "/v1/lag", "").Stages[0].Messages != 0 {
		t.Error("part of a bad request was sent")
	}
}

func TestPredictAndReplayGroupStories(t *testing.T) {
	var news string
	for line := range strings.Lines(string(demoNews)) {
		news += strings.Replace(line, `"id": "made-up-`, `"gold_story": "`+strings.Split(line, "-")[2]+`", "id": "`, 1)
	}
	stories, data := map[any]int{}, "--data="+t.TempDir()
	for _, p := range objects(t, news, "predict") {
		stories[p["story"]]++
	}
	file := writeFile(t, "news.jsonl", news)
	objects(t, "", "replay", file, data)
	for _, s := range objects(t, "", "stories", data) {
		stories[s["id"]] -= int(s["documents"].(float64))
	}
	for id, left := range stories {
		if left != 0 || len(stories) < 3 {
			t.Errorf("predict and replay differ by %d documents in %s, of %d stories", left, id, len(stories))
		}
	}
	if r := objects(t, "", "eval", "threads", file)[0]; r["f1"].(float64) < 0.9 || r["baselines"].(map[string]any)["alone"].(map[string]any)["recall"] != 0.3 {
		t.Errorf("got %v", r)
	}
}
