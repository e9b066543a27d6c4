package cli

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ensue/schemas"
)

// feedServer serves a feed with relative links and no title under /rss, one with an oversize item under /huge,
// and a failure elsewhere.
func feedServer(t *testing.T) *httptest.Server {
	const item = "<item><link>%s</link><description>The ferry sank after it hit a rock.%s</description></item>"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch filepath.Base(r.URL.Path) {
		case "rss":
			fmt.Fprintf(w, "<rss><channel>"+item+"</channel></rss>", "#1", "")
		case "huge":
			tail := strings.Repeat(" It sank.", schemas.MaxText/8)
			fmt.Fprintf(w, "<rss><channel>"+item+item+"</channel></rss>", "/1", "", "/2", tail)
		default:
			w.WriteHeader(http.StatusGone)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestTheSecretOfAFeedShowsNowhere(t *testing.T) {
	site := strings.Replace(feedServer(t).URL, "//", "//SECRET@", 1) + "/SECRET/"
	feed, gone := site+"rss?sig=SECRET", site+"gone?sig=SECRET"
	posts := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- string(body)
	}))
	defer hook.Close()
	dir := t.TempDir()
	const sinks = "sinks: [{name: table, csv: %s/out.csv}, {name: hook, webhook: %s}]"
	config := writeFile(t, "p.yaml", fmt.Sprintf(sinks, dir, hook.URL))
	shown := commandLine([]string{"train", feed, "--background=" + feed})
	for _, args := range [][]string{
		{"run", "--config", config, "--json", feed, gone},
		{"replay", feed},
		{"feeds"},
		{"feeds", "--json"},
		{"feeds", site + "other"},
	} {
		o := ensue(t, "", append(args, "--data="+dir)...)
		shown += o.stdout + o.stderr
	}
	if len(posts) != 1 {
		t.Fatalf("the webhook had %d posts after %s", len(posts), shown)
	}
	s := serve(t, "run", "--data="+dir)
	_, overview := s.text("GET", "/v1/pipeline", "")
	s.stop()
	shown += <-posts + overview
	if strings.Contains(shown, "SECRET") {
		t.Errorf("a secret shows in %s", shown)
	}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(path+string(content), "/SECRET") {
			t.Errorf("%s has a secret", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnOversizeItemIsADeadLetter(t *testing.T) {
	site := feedServer(t).URL
	data := "--data=" + t.TempDir()
	for range 2 {
		wantFailure(t, "the run", ensue(t, "", "run", data, site+"/huge"), "item 2: the text has")
	}
	letters := objects(t, "", "dlq", "list", data)
	if len(letters) != 1 || letters[0]["id"] != site+"/2" || letters[0]["stage"] != "source" {
		t.Fatalf("the dead letters are %.500s", fmt.Sprint(letters))
	}
	if feed := objects(t, "", "feeds", data)[0]; feed["sent"] != 1.0 || feed["rejected"] != 1.0 {
		t.Errorf("the feed is %v", feed)
	}
}

func TestOldFeedsAreNotFollowedAfterARestart(t *testing.T) {
	site := feedServer(t).URL
	data := "--data=" + t.TempDir()
	s := serve(t, "run", "--follow", data, site+"/rss", site+"/gone")
	s.await("/metrics", `ensue_feeds{state="ok"} 1`)
	s.await("/metrics", `ensue_feeds{state="failing"} 1`)
	s.stop()

	s = serve(t, "run", "--follow", data, site+"/other/rss")
	s.await("/metrics", `ensue_feeds{state="not followed"} 2`)
	s.await("/metrics", `ensue_feeds{state="ok"} 1`)
	s.await("/v1/pipeline", `"followed":false`)
	s.stop()
	wantText(t, "an old feed", ensue(t, "", "feeds", data, site+"/gone").stdout, "not followed")
	wantText(t, "the new feed", ensue(t, "", "feeds", data, site+"/other/rss").stdout, "  ok\n")

	serve(t, "run", data).await("/metrics", `ensue_feeds{state="not followed"} 3`)
}
