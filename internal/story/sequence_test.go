package story_test

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ensue/internal/store"
	"ensue/internal/story"
	"ensue/internal/story/board"
	"ensue/schemas"
)

const partitions = 4

func steering(affair int) string {
	return fmt.Sprintf("PER:Ivo%c Brandt%[1]c|steer%[1]c|ferry%[1]c", 'a'+affair)
}

func owning(affair int) string { return fmt.Sprintf("ORG:Lines%c|own%[1]c|hull%[1]c", 'a'+affair) }

// corpus returns the versions of some reports of six affairs, roughly in date order. Among them are copies,
// corrections, retractions, repeats and superseded versions, and reports with no date or a wrong one.
func corpus(random *rand.Rand) (versions []*schemas.Events) {
	report := func(id, published string, affair int) *schemas.Events {
		deed := fmt.Sprintf("LOC:Port%c|deed%c|", 'a'+affair, 'a'+random.IntN(20))
		d := story.Document(id, published, deed, steering(affair), owning(affair))
		// Some reports are about two affairs, whose stories may then be merged.
		if other := random.IntN(20); other < 6 {
			d = story.Document(id, published, steering(affair), owning(affair), steering(other), owning(other))
		}
		d.Annotator = "reader"
		return d
	}
	for n := range 90 {
		published := time.Date(2019, 3, 1+n/5-random.IntN(2), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		if random.IntN(12) == 0 {
			published = []string{"", "2062-01-01", "1970-01-01", "2025-01-01"}[random.IntN(4)]
		}
		d := report(fmt.Sprint(n), published, random.IntN(6))
		earlier := *d
		if n > 0 {
			earlier = *versions[max(0, n-1-random.IntN(12))]
		}
		offset := int64(2 * n)
		switch random.IntN(14) {
		case 0, 1:
			d = report(earlier.ID, earlier.Published, random.IntN(6))
		case 2:
			d = &schemas.Events{Header: schemas.Header{ID: earlier.ID, Deleted: true}}
		case 3:
			d = &earlier
		case 4:
			d = &earlier
			offset = earlier.OriginOffset
		case 5:
			d.ID = earlier.ID
			offset = 2*random.Int64N(int64(n)+1) - 1000
		case 6:
			earlier.ID = d.ID
			d = &earlier
		}
		d.Origin = "documents/0"
		d.OriginOffset = offset
		d.Arrived = time.Date(2026, 1, 1, 0, 0, int(offset), 0, time.UTC).UnixMicro()
		versions = append(versions, d)
	}
	return versions
}

// A site is a topic of outputs, and the folders of the stores that have followed it.
type site struct {
	*testing.T
	random  *rand.Rand
	topic   [partitions][]*schemas.Events
	folders []string
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// write appends outputs to the topic, in their wire form. If cut is set, each partition takes only some of its first.
func (s *site) write(outputs []*schemas.Events, cut bool) {
	var closed [partitions]bool
	for _, d := range outputs {
		p := crc32.ChecksumIEEE([]byte(d.ID)) % partitions
		closed[p] = closed[p] || cut && s.random.IntN(3) == 0
		if closed[p] {
			continue
		}
		value, err := schemas.Marshal(d)
		s.check(err)
		written := new(schemas.Events)
		s.check(schemas.Unmarshal(value, written))
		s.topic[p] = append(s.topic[p], written)
	}
}

// follow gives a store some fetches of the topic from its mark, in any interleaving, or else all that the topic has.
func (s *site) follow(stories *story.Store, fetches int) {
	mark, err := stories.Mark()
	s.check(err)
	var offsets [partitions]int
	if mark != nil {
		s.check(store.Decode(mark, &offsets))
	}
	behind := func() bool {
		for p, offset := range offsets {
			if offset < len(s.topic[p]) {
				return true
			}
		}
		return false
	}
	for ; fetches != 0 && behind(); fetches-- {
		p := s.random.IntN(partitions)
		unread := s.topic[p][offsets[p]:]
		fetched := unread[:min(len(unread), 1+s.random.IntN(8))]
		offsets[p] += len(fetched)
		mark, err := store.Encode(offsets)
		s.check(err)
		s.check(stories.Restore(fetched, mark))
	}
}

const all = -1

// takeOver opens the store in one of the site's folders, or in a new folder if there is none with the index.
func (s *site) takeOver(folder int) *story.Store {
	if folder >= len(s.folders) {
		folder = len(s.folders)
		s.folders = append(s.folders, s.TempDir())
	}
	options := story.Defaults
	options.Stories = 4
	// Nothing may depend on the wall clock.
	now := time.Unix(s.random.Int64N(4e9), 0)
	stories, err := story.OpenEager(s.folders[folder], options, func() time.Time { return now })
	s.check(err)
	s.follow(stories, all)
	s.check(stories.Begin())
	return stories
}

func (s *site) thread(stories *story.Store, batch []*schemas.Events) []*schemas.Events {
	out, err := stories.Thread(batch)
	s.check(err)
	return out
}

// work threads some input until it ends or the store is killed, and returns the input that was not committed.
// As in a real run, the store is a few batches ahead of the topic, and the commits are behind it.
func (s *site) work(stories *story.Store, input []*schemas.Events) (uncommitted []*schemas.Events) {
	var queue [][]*schemas.Events
	var threaded, written, committed int
	for written < len(input) {
		for len(queue) < 3 && threaded < len(input) {
			batch := input[threaded:min(len(input), threaded+1+s.random.IntN(9))]
			if s.random.IntN(20) == 0 {
				s.thread(stories, batch)
				s.check(stories.Discard())
			}
			queue = append(queue, s.thread(stories, batch))
			threaded += len(batch)
		}
		killed := s.random.IntN(3) == 0
		s.write(queue[0], killed)
		s.follow(stories, s.random.IntN(5))
		if killed {
			return input[committed:]
		}
		written += len(queue[0])
		queue = queue[1:]
		if s.random.IntN(4) > 0 {
			committed = written
		}
	}
	return nil
}

// storm threads an input through kills, after each of which a new store or any of the old stores takes over.
func (s *site) storm(input []*schemas.Events, redeliver func([]*schemas.Events)) {
	input = slices.Clone(input)
	for len(input) > 0 {
		stories := s.takeOver(s.random.IntN(min(len(s.folders), 4) + 1))
		input = s.work(stories, input)
		s.check(stories.Close())
		redeliver(input)
	}
}

// checkStores checks that every store of the site, and a new one, comes to the same state as another store.
func (s *site) checkStores(want map[string]any) {
	for folder := range len(s.folders) + 1 {
		stories := s.takeOver(folder)
		got := stories.Dump()
		s.check(stories.Close())
		for key := range want {
			if !reflect.DeepEqual(got[key], want[key]) {
				s.Fatalf("store %d has under %q\n%.300q\nwant\n%.300q", folder, key, got[key], want[key])
			}
		}
		if len(got) != len(want) {
			s.Fatalf("store %d has %d keys, want %d", folder, len(got), len(want))
		}
	}
}

// predict returns a prediction whose scenario is its document's own.
func predict(d *schemas.Events) *schemas.Prediction {
	return &schemas.Prediction{Header: d.Header, Story: d.Story, Scenarios: []schemas.Scenario{{Frame: d.ID}}}
}

// An outcome is all that a board shows.
type outcome struct {
	dossiers []*schemas.Dossier
}

// outcome gives a board the topic and its predictions, with all their partitions in any interleaving.
func (s *site) outcome() (o outcome) {
	b, err := board.Open(s.TempDir(), time.Now)
	s.check(err)
	defer b.Close()
	unread := slices.Concat(s.topic[:], s.topic[:])
	for slices.ContainsFunc(unread, func(records []*schemas.Events) bool { return len(records) > 0 }) {
		p := s.random.IntN(len(unread))
		fetched := unread[p][:min(len(unread[p]), 1+s.random.IntN(12))]
		unread[p] = unread[p][len(fetched):]
		if p < partitions {
			s.check(b.Apply(fetched, nil, "threads", nil))
			continue
		}
		var predictions []*schemas.Prediction
		for _, d := range fetched {
			predictions = append(predictions, predict(d))
		}
		s.check(b.Apply(nil, predictions, "predictions", nil))
	}
	summaries, err := b.Stories(board.Query{})
	s.check(err)
	for _, summary := range summaries.Items {
		dossier, err := b.Dossier(summary.ID)
		s.check(err)
		o.dossiers = append(o.dossiers, dossier)
	}
	return o
}

// eachSeed runs a test with a few seeds, and with its stores in memory.
func eachSeed(t *testing.T, test func(*testing.T, *rand.Rand)) {
	disk := store.FS
	defer func() { store.FS = disk }()
	for seed := range uint64(5) {
		store.FS = vfs.NewMem()
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(seed, 1))) })
	}
}

func TestFaultsChangeNothing(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		input := corpus(random)
		calm := &site{T: t, random: random}
		stories := calm.takeOver(0)
		defer stories.Close()
		calm.write(calm.thread(stories, input), false)
		calm.follow(stories, all)
		merges := func(d *schemas.Events) bool { return d.Thread != nil && len(d.Thread.Merged) > 0 }
		if !slices.ContainsFunc(slices.Concat(calm.topic[:]...), merges) {
			t.Error("there are no merges to test with")
		}
		want := calm.outcome()

		stormy := &site{T: t, random: random}
		stormy.storm(input, func([]*schemas.Events) {})
		stormy.checkStores(stories.Dump())
		got := stormy.outcome()
		if !reflect.DeepEqual(got.dossiers, want.dossiers) {
			t.Errorf("the %d stories differ from the %d of a calm run", len(got.dossiers), len(want.dossiers))
		}
	})
}

func TestStoresAgreeThoughRedeliveryIsInAnotherOrder(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		s := &site{T: t, random: random}
		s.storm(corpus(random), func(input []*schemas.Events) {
			random.Shuffle(min(len(input), 15), reflect.Swapper(input))
		})
		stories := s.takeOver(0)
		want := stories.Dump()
		s.check(stories.Close())
		s.checkStores(want)

		holder := map[int64]string{}
		for _, d := range slices.Concat(s.topic[:]...) {
			if d.Thread == nil || d.Thread.Joined == 0 {
				continue
			}
			if other, taken := holder[d.Thread.Joined]; taken && other != d.ID {
				t.Errorf("%s and %s have one place", other, d.ID)
			}
			holder[d.Thread.Joined] = d.ID
		}
	})
}

func TestAPrunedTopicIsSteppedOver(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s := &site{T: t, random: random}
	first := s.takeOver(0)
	defer first.Close()
	for batch := range slices.Chunk(corpus(random), 10) {
		s.write(s.thread(first, batch), false)
	}
	for p := range s.topic {
		s.topic[p] = s.topic[p][p+1:]
	}
	second := s.takeOver(1)
	defer second.Close()
	got := second.Dump()["applied"]
	want := first.Dump()["applied"]
	if got != want {
		t.Errorf("the new store has come to %v, want %v", got, want)
	}
}
