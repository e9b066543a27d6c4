package incident

import (
	"cmp"
	"container/list"
	"slices"

	"ensue/internal/store"
	"ensue/schemas"
)

// DefaultCapacity is a number of reports that holds some weeks of a busy wire, and some years of a digest.
const DefaultCapacity = 50000

// A Document is what a register needs to know of a document besides its claims.
type Document struct {
	ID string
	// DuplicateOf is the id of the document's original, if the document is a copy.
	DuplicateOf      string
	Story, Situation string
	// Filed is the Time of the document's thread.
	Filed string
}

// DocumentOf returns what a register needs of a record that has a thread.
func DocumentOf(d *schemas.Events) Document {
	return Document{ID: d.ID, DuplicateOf: d.DuplicateOf, Story: d.Story, Situation: d.Situation, Filed: d.Thread.Time}
}

// A paper is a document as a register holds it. It is all that is stored: an incident is no more than the entries that
// have its id. So filing a document is one write, and withdrawing it leaves no trace.
type paper struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	ID       string
	// Serial orders the papers by when they were filed.
	Serial           int64
	Story, Situation string
	// The setting's Day is 0 if the document has no date to believe.
	Setting setting
	Entries []*entry

	// place is the paper's element in the register's queue.
	place *list.Element `msgpack:"-"`
}

// An entry is one report in a register.
type entry struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Incident string
	New      bool
	Traits   `msgpack:",noinline"`

	paper  *paper `msgpack:"-"`
	nature nature `msgpack:"-"`
}

// A Register holds the latest reports, and finds the incident that a claim tells of. It is for one goroutine.
//
// What it decides depends only on the papers that it holds and their order, so a register that has been loaded
// decides as the one that stored them would have.
type Register struct {
	prefix   string
	capacity int
	papers   map[string]*paper
	// queue has the papers in the order of their serials, and size counts their entries.
	queue *list.List
	size  int
	// incidents has the entries of each incident, and index those under each key, oldest first. Both have only the
	// entries that could found an incident, so that no incident drifts by way of a vague mention.
	incidents map[string][]*entry
	index     map[uint32][]*entry
}

// NewRegister returns an empty register, which holds so many reports and stores them under keys with a prefix.
func NewRegister(prefix string, capacity int) *Register {
	return &Register{
		prefix:    prefix,
		capacity:  capacity,
		papers:    map[string]*paper{},
		queue:     list.New(),
		incidents: map[string][]*entry{},
		index:     map[uint32][]*entry{},
	}
}

// Load makes the register hold what a store has, and nothing else.
func (r *Register) Load(b *store.Batch) {
	*r = *NewRegister(r.prefix, r.capacity)
	var papers []*paper
	b.Each(store.Within(r.prefix), func(_, value []byte) bool {
		p := new(paper)
		b.Check(store.Decode(value, p))
		papers = append(papers, p)
		return true
	})
	if b.Err() != nil {
		return
	}
	slices.SortFunc(papers, func(a, b *paper) int { return cmp.Compare(a.Serial, b.Serial) })
	for _, p := range papers {
		r.add(p)
	}
}

// File takes in the reports that Decide has given for a document's claims, in place of any earlier version's.
// The oldest documents make room. A copy is not held, since it says nothing new.
func (r *Register) File(b *store.Batch, d Document, claims Claims, reports []schemas.Report) {
	r.Withdraw(b, d.ID)
	if d.DuplicateOf != "" || len(reports) == 0 {
		return
	}
	p := paperOf(d, claims)
	byEvent := map[int]*entry{}
	for i, c := range claims.List {
		if len(c.Events) > 0 {
			byEvent[c.Events[0]] = p.Entries[i]
		}
	}
	p.Entries = nil
	for _, report := range reports {
		if len(report.Events) == 0 || byEvent[report.Events[0]] == nil {
			continue
		}
		e := *byEvent[report.Events[0]]
		e.Incident = report.Incident
		e.New = report.New
		p.Entries = append(p.Entries, &e)
	}
	if len(p.Entries) == 0 {
		return
	}
	if last := r.queue.Back(); last != nil {
		p.Serial = last.Value.(*paper).Serial + 1
	}
	b.Put([]byte(r.prefix+p.ID), p)
	r.add(p)
	for r.size > r.capacity {
		r.Withdraw(b, r.queue.Front().Value.(*paper).ID)
	}
}

// Withdraw takes out the reports of a document, if the register has any.
func (r *Register) Withdraw(b *store.Batch, document string) {
	p, ok := r.papers[document]
	if !ok {
		return
	}
	b.Delete([]byte(r.prefix + document))
	delete(r.papers, document)
	r.queue.Remove(p.place)
	r.size -= len(p.Entries)
	for _, e := range p.Entries {
		if !e.is(isSolid) {
			continue
		}
		unlist(r.incidents, e.Incident, e)
		for _, key := range e.keys() {
			unlist(r.index, key, e)
		}
	}
}

func (r *Register) add(p *paper) {
	r.papers[p.ID] = p
	p.place = r.queue.PushBack(p)
	r.size += len(p.Entries)
	for _, e := range p.Entries {
		e.paper = p
		e.nature = natureOf(e.Kind)
		if !e.is(isSolid) {
			continue
		}
		r.incidents[e.Incident] = append(r.incidents[e.Incident], e)
		for _, key := range e.keys() {
			r.index[key] = append(r.index[key], e)
		}
	}
}

// unlist takes an entry off one list of a map. It is quickest for the oldest entry, which is the usual one.
func unlist[K comparable](lists map[K][]*entry, key K, e *entry) {
	entries := lists[key]
	switch i := slices.Index(entries, e); {
	case i < 0:
	case len(entries) == 1:
		delete(lists, key)
	case i == 0:
		entries[0] = nil
		lists[key] = entries[1:]
	default:
		lists[key] = slices.Delete(entries, i, i+1)
	}
}

// paperOf returns a paper with an entry for each claim of a document, and no incidents yet.
func paperOf(d Document, claims Claims) *paper {
	p := &paper{ID: d.ID, Story: d.Story, Situation: d.Situation, Setting: claims.Setting}
	// A date is believed if the document is filed at it.
	misdated := p.Setting.Day > 0 && p.Setting.Day != dayNumber(d.Filed)
	if misdated {
		p.Setting.Day = 0
	}
	for _, c := range claims.List {
		e := &entry{Traits: c.Traits, paper: p, nature: natureOf(c.Traits.Kind)}
		if misdated {
			e.From, e.To = 0, forever
		}
		p.Entries = append(p.Entries, e)
	}
	return p
}

// keys returns the keys of the index that an entry is listed under: its words and its story, each within its family.
func (e *entry) keys() []uint32 {
	family := e.nature.family << 8
	keys := make([]uint32, 0, len(e.Keys)+1)
	for _, word := range e.Keys {
		keys = append(keys, family^word)
	}
	return append(keys, hashOf(e.Kind)<<8^hashOf(e.paper.Story))
}
