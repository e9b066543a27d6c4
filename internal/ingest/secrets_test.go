package ingest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ensue/internal/ingest/input"
	"ensue/schemas"
)

func collect(t *testing.T, o Options, names ...string) []input.Record {
	t.Helper()
	r, err := Open(names, o)
	if err != nil {
		return []input.Record{{Err: err}}
	}
	return slices.Collect(r.Records(t.Context()))
}

// shown returns all that a record may come to show.
func shown(r input.Record) string {
	document, _ := json.Marshal(r.Document)
	id, content := r.Salvage()
	return fmt.Sprintln(r.Place, r.Err, r.FeedTitle, string(document), id, string(content))
}

// stored returns the contents of the files in a folder of state, and checks that all of it is private.
func stored(t *testing.T, dir string) (contents string) {
	t.Helper()
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		data, _ := os.ReadFile(path)
		contents += string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

// echo serves each kind of input, and repeats the address of the request wherever a server might.
func echo(w http.ResponseWriter, r *http.Request) {
	self := "http://" + r.Host + r.URL.RequestURI()
	items := ""
	for i, link := range []string{"a", "/b", "?c", "#d", self + "#e", "http://other.example/f?" + r.URL.RawQuery} {
		items += fmt.Sprintf("<item><link>%s</link><title>Story %d</title></item>", link, i)
	}
	items += "<item><guid>" + self + "#1</guid><title>" + strings.Repeat("x", schemas.MaxField+1) + "</title></item>"
	switch filepath.Base(r.URL.Path) {
	case "bare":
		fmt.Fprintf(w, "<rss><channel>%s</channel></rss>", items)
	case "self":
		fmt.Fprintf(w, "<rss><channel><title>%s</title><link>%s</link>%s</channel></rss>", r.URL, self, items)
	case "list":
		fmt.Fprintf(w, `<opml><outline xmlUrl="bare"/><outline xmlUrl="ftp:%s" text="%[1]s"/></opml>`, r.URL)
	case "page":
		fmt.Fprintf(w, `<html><link rel="canonical" href="%s"><p>The dam leaks.`, self)
	case "a.txt", "a.md", "a.csv", "a.jsonl":
		fmt.Fprint(w, "The dam leaks.")
	case "a.xml":
		fmt.Fprint(w, "<nitf><body><body.content><p>The dam leaks.</p></body.content></body></nitf>")
	case "error.csv", "error":
		fmt.Fprintf(w, `{"error": "%s is refused"}`, self)
	case "moved":
		http.Redirect(w, r, "http://other.example/referred", http.StatusFound)
	case "referred":
		fmt.Fprint(w, rss("1 From "+r.Referer()))
	case "lost":
		w.Header().Set("Location", r.URL.RequestURI()+"#%zz")
		w.WriteHeader(http.StatusFound)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func TestNoPartOfAnAddressIsShownButItsHost(t *testing.T) {
	var logged bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&logged, nil)))
	synctest.Test(t, func(t *testing.T) {
		o := Options{Articles: true, Poll: time.Minute, State: t.TempDir() + "/feeds", Web: served(echo)}
		for _, form := range []string{
			"http://news.example/%s?sig=SECRET",
			"http://news.example/%s?SECRET",
			"http://SECRET@news.example/%s",
			"http://ida:SECRET@news.example/%s",
			"http://news.example/SECRET/%s",
			"http://ida:SECRET/x@news.example/%s",
			"ftp://SECRET@news.example/SECRET/%s",
		} {
			for kind := range strings.FieldsSeq(`bare self list page a.txt a.md a.csv a.jsonl a.xml error.csv error
				moved lost gone`) {
				address := fmt.Sprintf(form, kind)
				records := collect(t, o, address)
				all := ""
				for _, record := range records {
					all += shown(record)
				}
				if strings.Contains(all, "SECRET") || len(records) == 0 {
					t.Errorf("%s gave %.2000s", address, all)
				}
				if strings.HasPrefix(address, "http://news") {
					follow(t, o, time.Minute, address)
				}
			}
		}
		if all := stored(t, o.State) + logged.String(); strings.Contains(all, "SECRET") {
			t.Errorf("the state and the log are %s", all)
		}
	})
}

func TestPublicLinksStay(t *testing.T) {
	o := Options{Web: served(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/world/dam" {
			fmt.Fprint(w, `<html><link rel="canonical" href="http://news.example/world/dam"><p>The dam leaks.`)
			return
		}
		fmt.Fprint(w, `<rss><channel><item><link>http://news.example/world/1?lang=english</link></item>`+
			`<item><link>/2</link></item><item><link>/3?sig=K3Y0FMINE&amp;p=1</link></item></channel></rss>`)
	})}
	var got []string
	for _, address := range []string{"/world/rss?lang=english&sig=K3Y0FMINE", "/world/dam"} {
		for _, r := range collect(t, o, "http://news.example"+address) {
			got = append(got, r.Document.URL+" "+r.Document.ID)
		}
	}
	expect(t, got,
		"http://news.example/world/1?lang=english http://news.example/world/1?lang=english",
		"http://news.example/2 http://news.example/2",
		"http://news.example/3?p=1 news.example~",
		"http://news.example/world/dam http://news.example/world/dam")
}

func TestAddressesThatDifferOnlyInAKeyGiveTwoIDs(t *testing.T) {
	o := Options{Web: served(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/numbered":
			fmt.Fprint(w, "<rss><channel><item><guid>1</guid><title>Dam</title></item></channel></rss>")
		case "/linked":
			fmt.Fprint(w, "<rss><channel><item><link>#a</link><title>Dam</title></item></channel></rss>")
		default:
			echo(w, r)
		}
	})}
	for kind := range strings.FieldsSeq("page a.txt a.md a.xml numbered linked") {
		address := "http://news.example/" + kind + "?articleKey="
		ids := map[string]bool{}
		for _, key := range []string{"1", "2", "A1B2C3D4", "A1B2C3D5", "1"} {
			ids[collect(t, o, address+key)[0].Document.ID] = true
		}
		if len(ids) != 4 {
			t.Errorf("%s has the ids %v", kind, ids)
		}
	}
}

// The states in testdata are those that the first release left after it had read the addresses of this test.
func TestStatesOfTheFirstFormat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := Options{Poll: time.Minute, State: t.TempDir(), Web: served(echo)}
		if err := os.CopyFS(o.State, os.DirFS("testdata/format1")); err != nil {
			t.Fatal(err)
		}
		statuses, err := Statuses(o.State)
		if err != nil || len(statuses) != 5 || strings.Contains(fmt.Sprint(statuses), "SECRET") {
			t.Errorf("the statuses are %v (%v)", statuses, err)
		}
		var addresses []string
		for kind := range strings.FieldsSeq("bare self a.txt") {
			addresses = append(addresses, "http://ida:password@news.example/SECRET/"+kind+"?key=SECRET")
		}
		// Only the two bad items are new, since the first release kept no dead letter of them.
		got := follow(t, o, 3*time.Minute, addresses...)
		if len(got) != 2 || strings.Count(fmt.Sprint(got), "the limit is") != 2 {
			t.Errorf("got %q", got)
		}
		if all := stored(t, o.State); strings.Contains(all, "SECRET") {
			t.Errorf("the state is %s", all)
		}
	})
}
