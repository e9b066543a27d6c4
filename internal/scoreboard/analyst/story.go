package analyst

import (
	"cmp"
	"slices"
	"strings"

	"ensue/infer/forecast"
	"ensue/internal/entity"
	"ensue/internal/scoreboard"
	"ensue/internal/story/board"
	"ensue/schemas"
)

func storyFocus(id string) board.Focus { return board.Focus{Query: board.Query{Story: id}} }

func (s *sitting) title(f board.Focus) string {
	if s.Stories == nil {
		return ""
	}
	title, err := s.Stories.Title(s.lately(f, 0))
	s.check(err)
	return title
}

// storyWithID returns the story that an id leads to, or nil if there was none by the sitting's day.
func (s *sitting) storyWithID(id string) *schemas.Topic {
	title := s.title(storyFocus(id))
	if title == "" {
		return nil
	}
	return &schemas.Topic{Type: "story", ID: id, Name: title}
}

// storyWithWords returns a recent story whose title has some words, or else the story that has most of the latest
// documents with those words, or nil. Personal says that the words are part of a person's name there.
func (s *sitting) storyWithWords(words string) (story *schemas.Topic, personal bool) {
	const mostDocuments = 20
	if words == "" {
		return nil, false
	}
	documents := s.documents(s.lately(board.Focus{Query: board.Query{Words: words}}, 0), mostDocuments)
	votes := map[string]float64{}
	best := ""
	for i, d := range documents {
		id := s.survivor(d.Story)
		// A later document has more say, since a user asks about what is in the news now.
		votes[id] += 1 / float64(2+i)
		if votes[id] > votes[best] {
			best = id
		}
		personal = personal || namesPerson(d, words)
	}
	if titled, d := s.storyTitled(words); titled != nil {
		return titled, personal || namesPerson(d, words)
	}
	if best == "" {
		return nil, false
	}
	if len(votes) > 1 {
		s.caveatf("Several stories have the words %q. This is the one most in the news of late.", words)
	}
	return s.storyWithID(best), personal
}

// storyTitled returns a story whose title has all of several words, with one of its documents, or nil. A title may
// have words that no document has, so the stories of the latest documents with any of the words are tried.
func (s *sitting) storyTitled(words string) (*schemas.Topic, *schemas.Events) {
	const mostWords, documentsPerWord = 4, 6
	each := strings.Fields(words)
	if len(each) < 2 {
		return nil, nil
	}
	tried := map[string]bool{}
	for _, word := range each[:min(len(each), mostWords)] {
		for _, d := range s.documents(s.lately(board.Focus{Query: board.Query{Words: word}}, 0), documentsPerWord) {
			id := s.survivor(d.Story)
			if tried[id] {
				continue
			}
			tried[id] = true
			story := s.storyWithID(id)
			lacks := func(word string) bool { return !entity.Occurs(word, story.Name) }
			if story != nil && !slices.ContainsFunc(each, lacks) {
				return story, d
			}
		}
	}
	return nil, nil
}

// namesPerson reports whether any of some words is in the name of a person in a document.
func namesPerson(d *schemas.Events, words string) bool {
	for _, sentence := range d.Sentences {
		for _, name := range sentence.Names {
			within := func(word string) bool { return entity.Occurs(word, name.Text) }
			if name.Type == "PER" && slices.ContainsFunc(strings.Fields(words), within) {
				return true
			}
		}
	}
	return false
}

// survivor returns the id of the story that a story was part of on the sitting's day.
func (s *sitting) survivor(id string) string {
	if s.informed {
		s.at(func(m scoreboard.Moment) { id = m.World.Survivor(id) })
	}
	return id
}

// liveStories returns the scopes of up to so many of some stories that were live on the sitting's day, in order.
func (s *sitting) liveStories(ids []string, most int) (scopes []forecast.Scope) {
	if !s.informed {
		return nil
	}
	s.at(func(m scoreboard.Moment) {
		live := m.World.Live(forecast.Story, m.Day)
		for _, id := range ids {
			scope := forecast.Scope{Level: forecast.Story, About: m.World.Survivor(id)}
			_, isLive := slices.BinarySearchFunc(live, scope, forecast.Scope.Compare)
			if isLive && len(scopes) < most && !slices.Contains(scopes, scope) {
				scopes = append(scopes, scope)
			}
		}
	})
	return scopes
}

// liveStory returns the scope under which a story was forecast on the sitting's day, or nothing if it was not live.
// The story may have had another id then.
func (s *sitting) liveStory(id string) []forecast.Scope {
	ids := []string{id}
	for _, d := range s.documents(s.lately(storyFocus(id), 0), 1) {
		ids = append(ids, cmp.Or(d.Story, id))
	}
	return s.liveStories(ids, 1)
}
