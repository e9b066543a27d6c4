package cli

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"ensue/internal/ingest"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
)

func TestFromAFeedToAFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/rss" {
			w.WriteHeader(http.StatusGone)
			return
		}
		fmt.Fprint(w, `<rss><channel>
			<item><guid>u:1</guid><description>The ferry sank after it hit a rock.</description></item>
			<item><guid>u:2</guid><description>Die Fähre sank, nachdem sie auf einen Felsen gelaufen war.</description></item></channel></rss>`)
	}))
	defer server.Close()
	dir := t.TempDir()
	data := "--data=" + dir
	const file = `source: {inputs: [%s/rss, %[1]s/gone]}
sinks: [{name: all, csv: %s/out.csv, when: {list: next}}]`
	config := writeFile(t, "p.yaml", fmt.Sprintf(file, server.URL, dir))
	o := ensue(t, "", "run", "--config", config, data)
	wantFailure(t, "the run", o, ": the server answered 410")
	wantText(t, "the log", o.stderr, "not English: 1")
	if rows, err := os.ReadFile(dir + "/out.csv"); err != nil || strings.Count(string(rows), "\n") != 11 {
		t.Errorf("the sink has %s (%v), want a heading and 10 rows", rows, err)
	}
	feeds := objects(t, "", "feeds", data, server.URL+"/gone", server.URL+"/rss")
	has(t, feeds[0], "address last_failure last_error failures")
	has(t, feeds[1], "address last_success items sent")
	if stats := objects(t, "", "kb", "stats", data)[0]; stats["documents"] != 1.0 || stats["skipped"] != 1.0 {
		t.Errorf("the stats are %v", stats)
	}
	for _, command := range []string{"annotate", "events"} {
		got := objects(t, "", command, server.URL+"/rss")
		english, german := got[0], got[1]
		if english["skipped"] != nil || german["skipped"] != "not English" || len(german["sentences"].([]any)) > 0 {
			t.Errorf("%s gave %v", command, got)
		}
	}
}

var (
	// sourceRow matches the row of a file in SOURCES.md. It captures the name and, for a feed, the number of items.
	sourceRow = regexp.MustCompile(`(?m)^\| (?:feeds|pages)/(\S+) \|(?:.* (?:yes|no) \| (\d+))?`)
	// foreignFile matches the names of the files that are not in English.
	foreignFile = regexp.MustCompile(`spiegel|miniflux|aktuality|kc0011|rbren-(encoding|heise|uol)|lemonde`)
	// residue matches what no clean text has: tags, entities, a page's furniture and misread UTF-8.
	residue = regexp.MustCompile(`</[a-z]+>|<(p|br|a|img|div)[ />]|&(amp|lt|nbsp|quot);|` +
		`(?i:skip to|continue reading\.\.\.|privacy policy\n)|â€`)
)

func TestRealFeedsAndPages(t *testing.T) {
	const shared = "../../../shared/data/feeds/"
	sources, err := os.ReadFile(shared + "SOURCES.md")
	if err != nil {
		t.Skipf("the real feeds are missing: %v", err)
	}
	dir := t.TempDir()
	unpack(t, shared+"real-feeds.tar.gz", dir)
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	model, err := bundled.Open(annotator.Kind, "", annotator.Open)
	if err != nil {
		t.Fatal(err)
	}
	rows := sourceRow.FindAllStringSubmatch(string(sources), -1)
	const feeds, pages = 37, 18
	if len(rows) != feeds+pages {
		t.Errorf("there are %d files", len(rows))
	}
	for _, row := range rows {
		file, count := row[1], row[2]
		// A page has no count, and is one item.
		listed, _ := strconv.Atoi(count)
		wantItems := max(listed, 1)
		wantEnglish := wantItems
		switch {
		case foreignFile.MatchString(file):
			wantEnglish = 0
		case strings.Contains(file, "youtube"):
			// One of YouTube's items is Spanish.
			wantEnglish--
		}
		for _, name := range []string{filepath.Join(dir, file), server.URL + "/" + file} {
			items, english := countItems(t, model, name)
			if items != wantItems || english != wantEnglish {
				t.Errorf("%s has %d items, %d in English; want %d and %d", name, items, english, wantItems, wantEnglish)
			}
		}
	}
}

// countItems counts the distinct items of a feed or a page, and the English items. Each item must have clean text.
func countItems(t *testing.T, model *annotator.Model, name string) (items, english int) {
	in, err := ingest.Open([]string{name}, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for r := range in.Records(t.Context()) {
		if r.Err != nil {
			t.Fatalf("%s: %v", r.Place, r.Err)
		}
		d := r.Document
		ids[d.ID] = true
		if model.English(d.Title + "\n" + strings.TrimPrefix(d.Text, d.Title)) {
			english++
		}
		if found := residue.FindString(d.Title + "\n" + d.Text); found != "" || d.Text == "" {
			t.Errorf("%s has %q, or no text", r.Place, found)
		}
	}
	return len(ids), english
}

// unpack puts the files of a .tar.gz side by side in a folder.
func unpack(t *testing.T, archive, dir string) {
	f, err := os.Open(archive)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	z, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	files := tar.NewReader(z)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(files)
		if err != nil {
			t.Fatal(err)
		}
		if len(data) == 0 {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(header.Name)), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
