package cli

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"ensue/internal/api"
)

func TestAskingAndBriefing(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "data")
	data := "--data=" + folder
	wantText(t, "the answer with no news", printed(t, "ask earthquake in peru", data), "No news has been read")
	if _, err := os.Stat(folder); err == nil {
		t.Error("asking has made a data folder")
	}

	parse(t, ensue(t, disasters, "run", "-", "--json", data))
	answer := objects(t, "", "ask", "Will there be an earthquake in Peru?", "--within=30d", data)[0]
	has(t, answer, "question.kind question.place days probability base_rate because evidence")
	wantText(t, "the answer", printed(t, "ask quake in peru", data), "struck Arequipa", "https://news.example/a")
	has(t, objects(t, "", "ask", "a quake in Qwertyland", data)[0], "note")
	has(t, objects(t, "", "brief", "Peru", "--since=2w", data)[0], "incidents forecasts change announced")
	wantText(t, "the brief", printed(t, "brief peru --as-of=2026-03-04 --format=markdown", data),
		"# Peru: brief of 4 March 2026", "killing 12 people", "(https://news.example/a)")
	wantFailure(t, "an unknown name", ensue(t, "", "brief", "Zeru", data), "Peru")
	wantFailure(t, "a long horizon", ensue(t, "", "ask", "a quake in Peru", "--within=91d", data), "to 90d")

	s := serve(t, "run", "--stage=thread", data)
	s.await("/v1/brief?about=Peru&since=2w&format=text", "struck Arequipa")
	page := call[api.AnswerPage](s, "/v1/ask?q=earthquake+in+peru&within=30d", "")
	if page.Probability == nil || *page.Probability != answer["probability"] {
		t.Errorf("the API gives %+v, and the command %v", page, answer)
	}
	for _, path := range []string{"/v1/ask", "/v1/ask?q=a&as_of=May", "/v1/brief?about=Qwertyland"} {
		if status, body := s.text("GET", path, ""); status != http.StatusBadRequest {
			t.Errorf("%s gives %d: %s", path, status, body)
		}
	}
}
