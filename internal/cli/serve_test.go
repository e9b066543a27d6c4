package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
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

// serve starts a command on a free port of loopback, and waits until it is ready.
func serve(t testing.TB, args ...string) site {
	ctx, cancel := context.WithCancel(context.Background())
	log, stderr := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stderr.Close()
		status <- Run(ctx, Process{
			Args:     append(args, "--device=cpu", "--listen=0", "--rate=0"),
			Stdin:    strings.NewReader(""),
			Stdout:   io.Discard,
			Stderr:   stderr,
			Pipeline: defaultPipeline(),
		})
	}()
	stop := sync.OnceFunc(func() {
		cancel()
		if <-status != 0 {
			t.Error("the command did not stop cleanly")
		}
	})
	t.Cleanup(stop)
	url, logged := announcedURL(log)
	go func() { _, _ = io.Copy(io.Discard, log) }()
	if url == "" {
		t.Fatal(logged)
	}
	s := site{TB: t, url: url, stop: stop}
	s.await("/readyz", "ready\n")
	return s
}

// announcedURL reads a command's log up to the address that it listens at. If there is none, it returns the whole log.
func announcedURL(log io.Reader) (url, logged string) {
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		if url := address.FindString(lines.Text()); url != "" {
			return url, ""
		}
		logged += lines.Text() + "\n"
	}
	return "", logged
}

// do sends a request. The headers are names and values in turn.
func (s site) do(method, path, body string, headers ...string) *http.Response {
	s.Helper()
	r, err := http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(r)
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
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	status, text := s.text(method, path, body, headers...)
	if err := json.Unmarshal([]byte(text), &out); err != nil || status >= 300 {
		s.Fatalf("%s gave %d %.300s", path, status, text)
	}
	return out
}

// await gets a path until its body has some text.
func (s site) await(path, want string) {
	s.Helper()
	deadline := time.Now().Add(3 * time.Minute)
	for {
		_, got := s.text("GET", path, "")
		if strings.Contains(got, want) {
			return
		}
		if time.Now().After(deadline) {
			s.Fatalf("%s never had %s, but %.500s", path, want, got)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// events reads n predictions from a stream. It returns the ids of their documents, joined, and the last event id.
func (s site) events(n int, path string, headers ...string) (ids, last string) {
	response := s.do("GET", path, "", headers...)
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 1<<20)
	for n > 0 && lines.Scan() {
		field, value, _ := strings.Cut(lines.Text(), ": ")
		switch field {
		case "id":
			last = value
		case "data":
			var p schemas.Prediction
			if err := json.Unmarshal([]byte(value), &p); err != nil {
				s.Fatal(err)
			}
			ids += p.ID
			n--
		}
	}
	return ids, last
}

const ferryNews = `{"id": "a", "story": "ferry/1", ` +
	`"text": "A ferry ran aground off Tessaly in a storm. Water flooded the deck, and passengers were trapped."}`

func TestAStoryOverHTTP(t *testing.T) {
	data := "--data=" + t.TempDir()
	s := serve(t, "run", data)
	checkPredictStoresNothing(t, s)
	checkAStoryGrows(s)
	for path, fields := range map[string]string{
		"/v1/stories?entity=Tessaly":                "stories.title",
		"/v1/after?kind=Coups":                      "after sequels",
		"/v1/rules?word=Crashed":                    "effects.text effects.cause.predicate",
		"/v1/evidence?cause=crash.01&effect=die.01": "sentences",
		"/v1/similar?event=water+floods+ship":       "matches.sentence",
		"/v1/lag":                                   "stages.status history.messages",
		"/v1/pipeline":                              "stages.from in_use feeds letters",
		"/v1/predictions":                           "predictions.story",
		"/v1/openapi.json":                          "paths",
	} {
		has(t, call[map[string]any](s, path, ""), fields)
	}
	first, id := s.events(1, "/v1/stream?after=0")
	s.stop()

	// The commands agree with the API.
	if story := objects(t, "", "stories", "--predicate=flood", data)[0]; story["id"] != "ferry/1" {
		t.Errorf("the story of the flood is %v", story["id"])
	}
	wantText(t, "the story", ensue(t, "", "stories", "ferry/1", data).stdout, "2 documents")

	// A process that runs no model loads the models when it is asked, and the stream goes on after a restart.
	s = serve(t, "run", "--stage=mine", data)
	has(t, call[map[string]any](s, "/v1/predict", ferryNews), "next.text")
	if second, _ := s.events(1, "/v1/stream?after=0", "Last-Event-ID", id); first+second != "ab" {
		t.Errorf("the stream gave %q, and then %q", first, second)
	}
	call[api.Receipt](s, "/v1/documents", `{"text": "It rained."}`)
	s.await("/v1/lag", `"messages":1`)
}

func checkPredictStoresNothing(t *testing.T, s site) {
	explained := call[map[string]any](s, "/v1/predict?article=true", ferryNews)
	has(t, explained, "id model next.text missing.after article.timeline")
	plain := call[schemas.Prediction](s, "/v1/predict", "[Update] The dam burst.", "Content-Type", "text/plain")
	if len(plain.Next) != 10 {
		t.Errorf("a plain text gave %+v", plain)
	}
	if call[api.StoryList](s, "/v1/stories", "").Total != 0 {
		t.Error("a prediction was stored")
	}
}

// checkAStoryGrows starts the story ferry/1 with document a, and then sends its next events as document b.
func checkAStoryGrows(s site) {
	const story = "/v1/stories/ferry%2F1"
	call[api.Receipt](s, "/v1/documents", ferryNews+"\n"+ferryNews)
	s.await("/v1/predictions/a", "next")
	call[api.Receipt](s, story+"/events", `{"id": "b", "events": [{"lemma": "flood"}, {"lemma": "rescue"}]}`)
	s.await("/v1/predictions/b", "next")
	s.await(story, `"documents":2`)
}

func TestProbesNeedNoToken(t *testing.T) {
	t.Setenv(api.TokenVariable, "secret")
	s := serve(t, "run", "--stage=source", "--data="+t.TempDir())
	for path, want := range map[string]string{"/healthz": "ok\n", "/readyz": "ready\n"} {
		if status, got := s.text("GET", path, ""); status != http.StatusOK || got != want {
			t.Errorf("%s gave %d %q, want 200 %q", path, status, got, want)
		}
	}
	if status, _ := s.text("GET", "/metrics", ""); status != http.StatusUnauthorized {
		t.Errorf("/metrics gave %d without the token, want 401", status)
	}
}

func TestEachPostIsTheNewest(t *testing.T) {
	s := serve(t, "run", "--data="+t.TempDir())
	version := func(story, date, dead string) string {
		const format = `{"id": "v", "story": %q, "published": %q, "text": "%s people died."}` + "\n"
		return fmt.Sprintf(format, story, date, dead)
	}
	for revision, body := range []string{
		version("a", "2025-03-04", "Five") + version("a", "2025-03-04", "Six"),
		version("a", "2025-03-04", "Five"),
		version("b", "2025-03-04", "Five"),
		strings.Replace(version("b", "2026-03-04", "Five"), "{", `{"revision": 4,`, 1),
	} {
		call[api.Receipt](s, "/v1/documents", body)
		s.await("/v1/predictions/v", fmt.Sprintf(`"revision":%d`, revision+1))
	}
	s.await("/v1/stories", `"id":"b","title":"Five people died","documents":1,"started":"2026-03-04`)
	s.await("/v1/stories", `"total":1`)
	const events = `{"story": "b", "events": [{"lemma": "flee"}]}`
	asDocument := call[api.Receipt](s, "/v1/documents", events)
	appended := call[api.Receipt](s, "/v1/stories/b/events", events)
	if asDocument.IDs[0] != appended.IDs[0] {
		t.Errorf("the same events have the ids %v and %v", asDocument, appended)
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
	for _, c := range []struct{ request, body, want string }{
		{"POST /v1/predict", "", "400 the body is empty"},
		{"POST /v1/predict", `{"text": 1`, "400 body:1: it is not JSON"},
		{"POST /v1/predict", `{"titel": "x"}`, `400 body:1: the document has no "text"`},
		{"POST /v1/predict", `[{"text": "a"}, {"text": "b"}]`, "400 the body has 2 documents"},
		{"POST /v1/documents", ferryNews + "\n{", "400 body:2"},
		{"POST /v1/documents", strings.Repeat(" ", 8<<20+1), "413 the body is past the limit"},
		{"POST /v1/stories/x/events", ferryNews, "400 send {"},
		{"POST /v1/stories/x/events", `{"events": [{"subject": "x"}]}`, `400 body:1: event 1: it needs a "lemma"`},
		{"GET /v1/predict", "", "405 /v1/predict takes POST"},
		{"GET /v1/story", "", "404 there is no GET"},
		{"GET /v1/stories/x", "", "404 there is no story"},
		{"GET /v1/stories?top=0", "", "400 top must be"},
		{"GET /v1/stories?limit=3", "", `400 there is no parameter "limit"`},
		{"GET /v1/incidents/x", "", "404 there is no incident"},
		{"GET /v1/incidents?kind=earthqake", "", `400 there is no kind "earthqake"; try earthquake`},
		{"GET /v1/situations?format=xml", "", "400 there is no format"},
		{"GET /v1/after?kind=cuop", "", "400 there is no kind"},
		{"GET /v1/rules", "", "400 the parameter word is needed"},
		{"GET /v1/stream?after=x", "", "400 that event id"},
		{"GET /v1/stream?after=1", "", "400 that event id"},
		{"POST /v1/stories/x/events", `[{"lemma": "x"}]`, "400 send {"},
		{"POST /v1/documents", `{"events": []}`, `400 body:1: "events" must be`},
		{"GET /v1/stories/%ff", "", "400 a parameter is not"},
		{"GET /v1/similar?event=a|b", "", "400 an event in parts"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		status, text := s.text(method, path, c.body)
		var f api.Failure
		err := json.Unmarshal([]byte(text), &f)
		if err != nil || !strings.HasPrefix(fmt.Sprint(status, " ", f.Message), c.want) {
			t.Errorf("%s: got %d %s, want %s", c.request, status, text, c.want)
		}
	}
	if call[api.LagReport](s, "/v1/lag", "").Stages[0].Messages != 0 {
		t.Error("part of a bad request was sent")
	}
}

func TestPredictAndReplayGroupStories(t *testing.T) {
	// Each id of the demo is made-up-STORY-N, which gives the document's true story.
	const idStart = `"id": "made-up-`
	var news string
	for line := range strings.Lines(string(demoNews)) {
		_, id, _ := strings.Cut(line, idStart)
		story, _, _ := strings.Cut(id, "-")
		news += strings.Replace(line, idStart, `"gold_story": "`+story+`", "id": "`, 1)
	}
	predicted := map[any]int{}
	for _, p := range objects(t, news, "predict") {
		predicted[p["story"]]++
	}
	data := "--data=" + t.TempDir()
	file := writeFile(t, "news.jsonl", news)
	objects(t, "", "replay", file, data)
	replayed := map[any]int{}
	for _, s := range objects(t, "", "stories", data) {
		replayed[s["id"]] = int(s["documents"].(float64))
	}
	if len(predicted) < 3 || !maps.Equal(predicted, replayed) {
		t.Errorf("the sizes of the stories are %v from predict and %v from replay", predicted, replayed)
	}

	result := objects(t, "", "eval", "threads", file)[0]
	alone := result["baselines"].(map[string]any)["alone"].(map[string]any)
	if result["f1"].(float64) < 0.9 || alone["recall"] != 0.3 {
		t.Errorf("got %v", result)
	}
}
