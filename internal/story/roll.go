package story

import (
	"cmp"
	"slices"

	"ensue/internal/store"
	"ensue/internal/story/grouping"
)

// mostMembers is how many documents a story can be described by anew. Earlier documents have mostly faded from it.
const mostMembers = 64

// A roll lists the last documents that a story is described by.
type roll struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	// Members has the ids of the documents, in the order in which they were threaded.
	Members []string
	// Floor is the highest Joined of the story's documents from release 1, which filed a document at its arrival.
	// Any other document is filed after those.
	Floor int64
}

// roll returns the roll of a story, which is empty if the story is not live.
func (c *change) roll(story string) *roll {
	r := new(roll)
	c.Get([]byte(rollPrefix+story), r)
	return r
}

// resolve returns the id of the story that an id leads to, which is the same id unless that story has been merged.
func (c *change) resolve(story string) string {
	for story != "" && c.index.Story(story) == nil {
		survivor := c.Bytes([]byte(mergedPrefix + story))
		if survivor == nil {
			break
		}
		story = string(survivor)
	}
	return story
}

// situationOf returns the situation of a story. If the story is not live, that is the situation which it
// last had as far as the caller knows, or else its own.
func (c *change) situationOf(story, last string) string {
	if story == "" {
		return ""
	}
	if s := c.index.Story(c.resolve(story)); s != nil {
		return s.Situation
	}
	return cmp.Or(last, grouping.FirstSituation(story))
}

// enrol adds a filed document to its story, by its profile in the stream, and merges the stories that it has merged.
func (c *change) enrol(f *filing, p *grouping.Profile) {
	at := grouping.Placement{Story: c.resolve(f.Story), Situation: f.Situation}
	if at.Situation == "" {
		at.Situation = c.situationOf(at.Story, "")
	}
	r := c.roll(at.Story)
	for _, id := range f.Merged {
		if id == at.Story || c.resolve(id) != id {
			continue
		}
		absorbed := c.roll(id)
		r.Members = append(absorbed.Members, r.Members...)
		r.Floor = max(r.Floor, absorbed.Floor)
		c.Delete([]byte(rollPrefix + id))
		c.Set([]byte(mergedPrefix+id), []byte(at.Story))
		at.Merged = append(at.Merged, id)
	}
	r.Members = append(r.Members, f.Header.ID)
	c.Put([]byte(profilePrefix+f.Header.ID), p)
	for len(r.Members) > mostMembers {
		c.Delete([]byte(profilePrefix + r.Members[0]))
		r.Members = r.Members[1:]
	}
	c.Put([]byte(rollPrefix+at.Story), r)
	c.index.Add(at, p, c)
}

// raiseFloor has the later documents of a live story filed after a document that release 1 filed there.
func (c *change) raiseFloor(f *filing) {
	story := c.resolve(f.Story)
	if c.index.Story(story) == nil {
		return
	}
	r := c.roll(story)
	r.Floor = max(r.Floor, f.Joined)
	c.Put([]byte(rollPrefix+story), r)
}

// withdraw takes a document out of its story, and describes the story anew by the documents that are left.
func (c *change) withdraw(old *filing) {
	s := c.index.Story(c.resolve(old.Story))
	if s == nil {
		return
	}
	r := c.roll(s.ID)
	at := slices.Index(r.Members, old.Header.ID)
	if at < 0 {
		return
	}
	r.Members = slices.Delete(r.Members, at, at+1)
	c.Delete([]byte(profilePrefix + old.Header.ID))
	c.Put([]byte(rollPrefix+s.ID), r)
	sum := new(grouping.Profile)
	for _, id := range r.Members {
		member := new(grouping.Profile)
		c.Get([]byte(profilePrefix+id), member)
		sum = sum.Plus(member)
	}
	sum.Documents = s.Profile.Documents - 1
	c.index.Redescribe(s, sum, c)
}

// SaveStory implements grouping.Journal.
func (c *change) SaveStory(s *grouping.Story) { c.Put([]byte(storyPrefix+s.ID), s) }

// DropStory implements grouping.Journal. It also deletes the story's roll, and the profiles of the documents on it.
func (c *change) DropStory(id string) {
	for _, member := range c.roll(id).Members {
		c.Delete([]byte(profilePrefix + member))
	}
	c.Delete([]byte(storyPrefix+id), []byte(rollPrefix+id))
}

// SaveSituation implements grouping.Journal.
func (c *change) SaveSituation(id string, p *grouping.Profile) { c.Put([]byte(situationPrefix+id), p) }

// DropSituation implements grouping.Journal.
func (c *change) DropSituation(id string) { c.Delete([]byte(situationPrefix + id)) }

// load fills the index and the register with what is stored, and nothing else.
func (c *change) load() {
	var stories []*grouping.Story
	c.Each(store.Within(storyPrefix), func(_, value []byte) bool {
		s := new(grouping.Story)
		c.Check(store.Decode(value, s))
		stories = append(stories, s)
		return true
	})
	situations := map[string]*grouping.Profile{}
	c.Each(store.Within(situationPrefix), func(key, value []byte) bool {
		p := new(grouping.Profile)
		c.Check(store.Decode(value, p))
		situations[string(key[len(situationPrefix):])] = p
		return true
	})
	if c.Err() == nil {
		c.index.Load(stories, situations, c)
		c.incidents.Load(c.Batch)
	}
}
