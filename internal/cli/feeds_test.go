package cli

import (
	"archive/tar"
	"compress/gzip"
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
		fmt.Fprint(w, `<rss><channel><item><guid>u:1</guid><description>The ferry sank after it hit a rock.</description></item>
			<item><guid>u:2</guid><description>Die Fähre sank, nachdem sie auf einen Felsen gelaufen war.</description></item></channel></rss>`)
	}))
	defer server.Close()
	dir := t.TempDir()
	config, data := filepath.Join(dir, "p.yaml"), "--data="+dir
	if err := os.WriteFile(config, fmt.Appendf(nil, "source: {inputs: [%s/rss, %[1]s/gone]}\nsinks: [{name: all, csv: %s/out.csv, when: {list: next}}]", server.URL, dir), 0o600); err != nil {
		t.Fatal(err)
	}
	o := ensue(t, "", "run", "--config", config, data)
	rows, _ := os.ReadFile(dir + "/out.csv")
	if o.status != 1 || !strings.Contains(o.stderr, "/gone: the server answered 410") || !strings.Contains(o.stderr, "not English: 1") || strings.Count(string(rows), "\n") != 11 {
		t.Errorf("%+v and %s", o, rows)
	}
	feeds, stats := objects(t, "", "feeds", data), objects(t, "", "kb", "stats", data)[0]
	has(t, feeds[0], "address last_failure last_error failures")
	if has(t, feeds[1], "address last_success items sent"); stats["documents"] != 1.0 || stats["skipped"] != 1.0 {
		t.Errorf("the stats are %v", stats)
	}
	for _, command := range []string{"annotate", "events"} {
		if got := objects(t, "", command, server.URL+"/rss"); got[0]["skipped"] != nil || got[1]["skipped"] != "not English" || len(got[1]["sentences"].([]any)) > 0 {
			t.Errorf("%s gave %v", command, got)
		}
	}
}

func TestRealFeedsAndPages(t *testing.T) {
	const shared = "../../../shared/data/feeds/"
	sources, err := os.ReadFile(shared + "SOURCES.md")
	if err != nil {
		t.Skip("the shared data is not here")
	}
	dir := t.TempDir()
	unpack(t, shared+"real-feeds.tar.gz", dir)
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	model, err := bundled.Open(annotator.Kind, "", annotator.Open)
	if err != nil {
		t.Fatal(err)
	}
	foreign := regexp.MustCompile(`spiegel|miniflux|aktuality|kc0011|rbren-(encoding|heise|uol)|lemonde`)
	residue := regexp.MustCompile(`</[a-z]+>|<(p|br|a|img|div)[ />]|&(amp|lt|nbsp|quot);|(?i:skip to|continue reading\.\.\.|privacy policy\n)|â€`)
	rows := regexp.MustCompile(`(?m)^\| (?:feeds|pages)/(\S+) \|(?:.* (?:yes|no) \| (\d+))?`).FindAllStringSubmatch(string(sources), -1)
	for _, row := range rows {
		for _, name := range []string{filepath.Join(dir, row[1]), server.URL + "/" + row[1]} {
			in, err := ingest.Open([]string{name}, ingest.Options{})
			if err != nil {
				t.Fatal(err)
			}
			ids, english := map[string]bool{}, 0
			for r := range in.Records(t.Context()) {
				if r.Err != nil {
					t.Fatalf("%s: %v", r.Place, r.Err)
				}
				d := r.Document
				if ids[d.ID] = true; model.English(d.Title + "\n" + strings.TrimPrefix(d.Text, d.Title)) {
					english++
				}
				if found := residue.FindString(d.Title + "\n" + d.Text); found != "" || d.Text == "" {
					t.Errorf("%s has %q, or no text", r.Place, found)
				}
			}
			items, _ := strconv.Atoi(row[2])
			// One of YouTube's items is Spanish.
			want := max(items, 1) - strings.Count(name, "youtube")
			if foreign.MatchString(row[1]) {
				want = 0
			}
			if len(ids) != max(items, 1) || english != want {
				t.Errorf("%s has %d items, %d in English; want %d and %d", name, len(ids), english, items, want)
			}
		}
	}
	if len(rows) != 37+18 {
		t.Errorf("there are %d files", len(rows))
	}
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
	for h, err := files.Next(); err == nil; h, err = files.Next() {
		if data, _ := io.ReadAll(files); len(data) > 0 && os.WriteFile(filepath.Join(dir, filepath.Base(h.Name)), data, 0o600) != nil {
			t.Fatal("cannot write ", h.Name)
		}
	}
}
