package board

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ensue/internal/lang/kinds"
	"ensue/internal/store"
	"ensue/schemas"
)

// A newsroom makes up short reports, at 15 a day. A few words, places, stories and situations have most of the news.
type newsroom struct {
	random *rand.Rand
	ranks  *rand.Zipf
	// made counts the documents, and stories counts the stories that have been started.
	made, stories int
}

func newNewsroom() *newsroom {
	random := rand.New(rand.NewPCG(1, 2))
	return &newsroom{random: random, ranks: rand.NewZipf(random, 1.1, 2, 50_000)}
}

func (n *newsroom) rank() int { return int(n.ranks.Uint64()) }

// madeUpWord returns the made-up word of a rank. The commonest is "bazo".
func madeUpWord(rank int) string {
	const consonants, vowels = "bdfgklmnprst", "aeiou"
	var b strings.Builder
	for ; rank > 0 || b.Len() == 0; rank /= len(consonants) * len(vowels) {
		b.WriteByte(consonants[rank%len(consonants)])
		b.WriteByte(vowels[rank/len(consonants)%len(vowels)])
	}
	return b.String() + "zo"
}

func (n *newsroom) next() *schemas.Events {
	n.made++
	// Half of the documents start a story. The rest join a recent story, or one of the first few, which never end.
	var story int
	switch n.random.IntN(10) {
	case 0:
		story = n.rank() % 40
	case 1, 2, 3, 4:
		story = max(0, n.stories-n.rank()%100)
	default:
		n.stories++
		story = n.stories
	}
	name := strings.ToUpper(madeUpWord(n.rank())[:1]) + madeUpWord(n.rank())
	d := report(fmt.Sprint("s", story, "-"), n.made, n.made/15, madeUpWord(n.rank())+":"+name, madeUpWord(n.rank()))
	d.Situation = fmt.Sprint("x", story)
	if story%2 == 0 {
		d.Situation = fmt.Sprint("big", story%60)
	}
	if n.made%100 == 0 {
		d.Thread.Merged = []string{fmt.Sprint("s", n.stories-1, "-")}
	}
	var sentence []string
	for range 25 {
		sentence = append(sentence, madeUpWord(n.rank()))
	}
	d.Title = strings.Join(sentence[:8], " ")
	facts := schemas.Facts{
		Kind:    kinds.Bundled()[n.rank()%len(kinds.Bundled())].Name,
		Subject: &schemas.Party{Name: name, ID: fmt.Sprint("actor-", n.rank())},
		Place:   []*schemas.Place{kharkiv, ukraine, paris, nil}[n.rank()%4],
		Killed:  new(n.rank() % 100),
	}
	// One report in eight tells again of the incident before it.
	return telling(d, fmt.Sprint("i", n.made-n.made/8), strings.Join(sentence, " ")+".", facts)
}

// fill gives a board some more documents, in small batches as a running pipeline does.
func (n *newsroom) fill(b *testing.B, board *Board, documents int) {
	for range documents / benchBatch {
		var batch []*schemas.Events
		for range benchBatch {
			batch = append(batch, n.next())
		}
		if err := board.Apply(batch, nil, "threads", nil); err != nil {
			b.Fatal(err)
		}
	}
}

const benchBatch, benchDocuments = 10, 100_000

// Benchmark searches a board of 100,000 made-up documents on disk, and then writes to it.
func Benchmark(b *testing.B) {
	memory := store.FS
	store.FS = vfs.Default
	b.Cleanup(func() { store.FS = memory })
	board := openAt(b, b.TempDir())
	news := newNewsroom()
	news.fill(b, board, benchDocuments)
	lastWeek := start.AddDate(0, 0, benchDocuments/15-7).Format(time.DateOnly)
	for _, search := range []struct {
		name  string
		query Query
	}{
		{"all", Query{}},
		{"deep page", Query{Order: ByImportance, Offset: 20_000}},
		{"common word", Query{Words: madeUpWord(0), Order: ByImportance}},
		{"one letter", Query{Words: "b"}},
		{"no match", Query{Words: "zzz"}},
		{"big country", Query{Countries: []string{"UA"}, Order: ByImportance}},
		{"one week", Query{Countries: []string{"UA"}, Kinds: []string{"airstrike"}, Since: lastWeek}},
		{"big situation", Query{Situation: "big0"}},
	} {
		search.query.Top = 30
		timeSearch(b, "incidents/"+search.name, board.Incidents, search.query)
		timeSearch(b, "stories/"+search.name, board.Stories, search.query)
		timeSearch(b, "situations/"+search.name, board.Situations, search.query)
	}
	b.Run("dossier", func(b *testing.B) {
		for b.Loop() {
			must(board.Dossier("s0-"))
		}
	})
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			news.fill(b, board, benchBatch)
		}
		b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*benchBatch), "µs/document")
	})
}

func timeSearch[T any](b *testing.B, name string, find func(Query) (Page[T], error), q Query) {
	b.Run(name, func(b *testing.B) {
		var page Page[T]
		for b.Loop() {
			page = must(find(q))
		}
		b.ReportMetric(float64(page.Matches), "matches")
	})
}
