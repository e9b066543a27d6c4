package story

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/vmihailenco/msgpack/v5"

	"ensue/internal/lang/lexicon"
	"ensue/internal/store"
	"ensue/schemas"
)

const (
	format = 1
	// A story remembers so many documents, and so many of its lemmas.
	mostMembers, mostTold = 200, 4000
	// Its stream is woven from the leads of so many documents, and cut to so many sentences.
	wovenDocuments, leadSentences, streamSentences = 6, 12, 24
)

// A Store is an Index that lasts, with the recent documents of each story. It is safe for concurrent use. Its keys are
//
//	mark     the caller's place in the stream of its own outputs
//	s/STORY  the story, as documents are compared with it
//	r/STORY  its roll
//	d/ID     the lead of a document that is on a roll
//
// It never waits for the disk. What a crash loses is either threaded again or restored.
type Store struct {
	mu    sync.Mutex
	index *Index
	db    *pebble.DB
	// batch is the write in hand, and err the first failure. After one, the index may not match the disk.
	batch  *pebble.Batch
	err    error
	joined int64
}

// A roll lists the documents of a story.
type roll struct {
	Members []member `msgpack:"members"`
	// Told has when each lemma was first told.
	Told map[string]int64 `msgpack:"told"`
}

type member struct {
	ID     string `msgpack:"id"`
	Joined int64  `msgpack:"joined"`
	// Quiet marks a duplicate or a tombstone, which adds nothing.
	Quiet bool `msgpack:"quiet,omitempty"`
}

// Open opens or makes the store in a folder.
func Open(dir string, o Options, now func() time.Time) (*Store, error) {
	index, err := NewIndex(o)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(dir, format, false)
	if err != nil {
		return nil, err
	}
	s := &Store{index: index, db: db}
	index.dropped = s.drop
	index.now = now
	err = s.write(func() {
		var stories []*story
		s.check(store.Each(db, store.Within("s/"), func(_, value []byte) (bool, error) {
			stories = append(stories, new(story))
			return true, msgpack.Unmarshal(value, stories[len(stories)-1])
		}))
		slices.SortFunc(stories, func(a, b *story) int { return cmp.Compare(a.Joined, b.Joined) })
		for _, st := range stories {
			index.put(st)
			s.joined = st.Joined
		}
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// Mark returns the last one given to Restore, or nil.
func (s *Store) Mark() ([]byte, error) { return store.Get(s.db, []byte("mark")) }

// Thread returns a valid document with its story and its place there. A document that comes again, or is corrected,
// keeps both. One that is older than the version in the store is given only the story.
func (s *Store) Thread(in *schemas.Events) (*schemas.Events, error) {
	d := *in
	d.Thread = nil
	return &d, s.write(func() {
		old, p := s.document(d.ID), s.index.ranks.describe(&d)
		if old != nil {
			d.Story = cmp.Or(d.Story, old.Story)
		}
		// A copy follows its original.
		if original := s.document(d.DuplicateOf); original != nil {
			d.Story = cmp.Or(d.Story, original.Story)
		}
		if old != nil && old.Supersedes(&d.Header) || old == nil && (d.Deleted || d.Skipped != "") {
			return
		} else if d.Story == "" {
			d.Story = s.index.match(&d, p)
		}
		joined := max(s.joined+1, s.index.now().UnixMicro())
		if old != nil && old.Story == d.Story {
			joined = old.Thread.Joined
		}
		when := time.UnixMicro(joined).UTC()
		if t := published(&d); !t.IsZero() && t.Before(when) {
			when = t.UTC()
		}
		const day = 24 * time.Hour
		d.Thread = &schemas.Thread{Joined: joined, Time: when.Format(time.RFC3339), Expires: when.Add(s.index.Horizon + day).Truncate(day).Format(time.RFC3339)}
		if r := s.enrol(&d, old, p); !quiet(&d) {
			s.weave(&d, r)
		}
	})
}

// Restore takes in what this store or another has threaded. Where the two differ, these documents win.
func (s *Store) Restore(documents []*schemas.Events, mark []byte) error {
	return s.write(func() {
		for _, d := range documents {
			if old := s.document(d.ID); d.Thread != nil && (old == nil || !old.Supersedes(&d.Header) && !alike(old, d)) {
				s.enrol(d, old, s.index.ranks.describe(d))
			}
		}
		s.check(s.batch.Set([]byte("mark"), mark, nil))
	})
}

func quiet(d *schemas.Events) bool { return d.Deleted || d.Skipped != "" || d.DuplicateOf != "" }

func alike(a, b *schemas.Events) bool {
	return a.Story == b.Story && a.Thread.Joined == b.Thread.Joined && !a.Supersedes(&b.Header) && !b.Supersedes(&a.Header)
}

// enrol puts a document in its story, in place of its old version, and returns the story's roll.
func (s *Store) enrol(d, old *schemas.Events, p *profile) *roll {
	if old != nil && alike(old, d) {
		return s.roll(d.Story)
	} else if old != nil {
		s.withdraw(old)
	}
	r, joined := s.roll(d.Story), d.Thread.Joined
	at, _ := slices.BinarySearchFunc(r.Members, joined, func(m member, t int64) int { return cmp.Compare(m.Joined, t) })
	r.Members = slices.Insert(r.Members, at, member{d.ID, joined, quiet(d)})
	value, err := schemas.Marshal(Lead(d, leadSentences))
	s.check(err, s.batch.Set([]byte("d/"+d.ID), value, nil))
	for ; len(r.Members) > mostMembers; r.Members = r.Members[1:] {
		s.check(s.batch.Delete([]byte("d/"+r.Members[0].ID), nil))
	}
	if quiet(d) {
		p = new(profile)
	} else {
		r.tell(d)
	}
	st := s.index.add(d.Story, d, p)
	st.Joined, s.joined = max(st.Joined, joined), max(s.joined, joined)
	s.put("s/"+d.Story, st)
	s.put("r/"+d.Story, r)
	return r
}

// tell notes the lemmas of a document. Past the limit only events are noted, since only they could be predicted.
func (r *roll) tell(d *schemas.Events) {
	lemmas := slices.Sorted(maps.Keys(lexicon.Stale(d)))
	lemmas = lemmas[:min(len(lemmas), max(0, mostTold/2-len(r.Told)))]
	for _, e := range d.Events {
		lemmas = append(lemmas, e.Lemma)
	}
	for _, lemma := range lemmas {
		if first, ok := r.Told[lemma]; !lexicon.Stop(lemma) && (ok && first > d.Thread.Joined || !ok && len(r.Told) < mostTold) {
			r.Told[lemma] = d.Thread.Joined
		}
	}
}

// withdraw takes a document out of its story, and describes the story anew by the leads that are left.
func (s *Store) withdraw(old *schemas.Events) {
	r := s.roll(old.Story)
	r.Members = slices.DeleteFunc(r.Members, func(m member) bool { return m.ID == old.ID })
	maps.DeleteFunc(r.Told, func(_ string, first int64) bool { return first == old.Thread.Joined })
	st, ok := s.index.stories.Peek(old.Story)
	if !ok {
		return
	}
	st.Profile, st.Published = profile{}, 0
	s.index.put(st)
	for _, d := range s.leads(r.Members, mostMembers) {
		s.index.add(st.ID, d, s.index.ranks.describe(d))
		r.tell(d)
	}
	s.put("s/"+st.ID, st)
	s.put("r/"+st.ID, r)
}

// weave gives a document what its story had told before it.
func (s *Store) weave(d *schemas.Events, r *roll) {
	t := d.Thread
	for lemma, first := range r.Told {
		if first < t.Joined {
			t.Told = append(t.Told, lemma)
		}
	}
	slices.Sort(t.Told)
	if earlier := s.leads(slices.DeleteFunc(r.Members, func(m member) bool { return m.Joined >= t.Joined }), wovenDocuments-1); len(earlier) > 0 {
		t.Events, t.Sentences = NewWeave(append(earlier, Lead(d, leadSentences))).Stream(streamSentences)
	}
}

// leads returns those of the last few members that are not quiet, oldest first.
func (s *Store) leads(members []member, most int) (leads []*schemas.Events) {
	for i := len(members) - 1; i >= 0 && len(leads) < most; i-- {
		if members[i].Quiet {
			continue
		} else if d := s.document(members[i].ID); d != nil {
			leads = append(leads, d)
		}
	}
	slices.Reverse(leads)
	return leads
}

func (s *Store) drop(id string) {
	for _, m := range s.roll(id).Members {
		s.check(s.batch.Delete([]byte("d/"+m.ID), nil))
	}
	s.check(s.batch.Delete([]byte("s/"+id), nil), s.batch.Delete([]byte("r/"+id), nil))
}

func (s *Store) write(f func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.batch = s.db.NewIndexedBatch()
	defer s.batch.Close()
	if f(); s.err == nil {
		s.err = s.batch.Commit(pebble.NoSync)
	}
	return s.err
}

func (s *Store) check(errs ...error) { s.err = cmp.Or(s.err, cmp.Or(errs...)) }

func (s *Store) put(key string, v any) {
	value, err := msgpack.Marshal(v)
	s.check(err, s.batch.Set([]byte(key), value, nil))
}

func (s *Store) roll(id string) *roll {
	r := &roll{Told: map[string]int64{}}
	value, err := store.Get(s.batch, []byte("r/"+id))
	if value != nil {
		err = msgpack.Unmarshal(value, r)
	}
	s.check(err)
	return r
}

// document returns nil for one that is on no roll.
func (s *Store) document(id string) *schemas.Events {
	d := new(schemas.Events)
	value, err := store.Get(s.batch, []byte("d/"+id))
	if value != nil {
		err = schemas.Unmarshal(value, d)
	}
	if s.check(err); value == nil || err != nil {
		return nil
	}
	return d
}
