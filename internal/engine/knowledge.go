package engine

import (
	"context"
	"errors"
	"reflect"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/store"
	"ensue/internal/sys"
	"ensue/mine"
	"ensue/schemas"
)

// A knowledgeView keeps a knowledge base up with the pairs topic.
type knowledgeView struct {
	*mine.Knowledge
	store  *mine.Store
	cursor *cursor
	// places has the cursor's offsets in each log that the store has followed, by the log's id.
	places map[string][]int64
}

// Knowledge returns the knowledge base, with all that the pairs topic now holds.
func (p *Pipeline) Knowledge(ctx context.Context) (*mine.Knowledge, error) {
	if p.knowledge == nil {
		v, err := p.openKnowledge(ctx)
		if err != nil {
			return nil, err
		}
		p.knowledge = v
	}
	return p.knowledge.Knowledge, p.knowledge.cursor.catchUp(ctx)
}

// openKnowledge opens the stored view, or an empty view if the stored one is ahead of the pairs topic.
func (p *Pipeline) openKnowledge(ctx context.Context) (*knowledgeView, error) {
	dir := p.viewFolder(knowledgeDir)
	v, err := store.FirstFree(dir, p.loadKnowledge)
	if err != nil {
		return nil, err
	}
	reason, err := v.cursor.whyAhead(ctx)
	if err != nil {
		return nil, errors.Join(err, v.store.Close())
	}
	if reason == "" {
		return v, nil
	}
	if err := v.store.Close(); err != nil {
		return nil, err
	}
	if err := store.Discard(dir, reason); err != nil {
		return nil, err
	}
	return store.FirstFree(dir, p.loadKnowledge)
}

// loadKnowledge returns the base with the pairs that a folder holds.
func (p *Pipeline) loadKnowledge(dir string) (*knowledgeView, error) {
	k, err := mine.Load(p.config.Knowledge, p.config.Rules...)
	if err != nil {
		return nil, err
	}
	pairs, err := mine.Open(dir, k)
	if err != nil {
		return nil, err
	}
	v := &knowledgeView{Knowledge: k, store: pairs, places: map[string][]int64{}}
	mark, err := pairs.Mark()
	if mark != nil {
		err = store.Decode(mark, &v.places)
	}
	if err != nil {
		return nil, errors.Join(err, pairs.Close())
	}
	v.cursor = p.cursor(config.PairsTopic, v.places[p.log.ID()], v.apply)
	return v, nil
}

func (v *knowledgeView) apply(_ int, messages []log.Message) error {
	records, err := decodeValid(config.PairsTopic, reflect.TypeFor[schemas.Pairs](), messages)
	if err != nil {
		return err
	}
	docs := make([]*schemas.Pairs, len(records))
	for i, record := range records {
		docs[i] = record.(*schemas.Pairs)
	}
	v.places[v.cursor.log.ID()] = v.cursor.offsets
	mark, err := store.Encode(v.places)
	if err != nil {
		return err
	}
	return v.store.Apply(docs, mark)
}

// ErrNotDeclared is the error of retracting rules that are not in force.
var ErrNotDeclared = errors.New("no rules were imported under that name")

// Declare puts the rules of a file in force for every worker, in place of that
// file's earlier rules. A tombstone retracts them.
func (p *Pipeline) Declare(ctx context.Context, file *schemas.Pairs) error {
	if err := p.createTopics(ctx); err != nil {
		return err
	}
	if _, err := p.Knowledge(ctx); err != nil {
		return err
	}
	inForce, err := p.knowledge.store.Has(file.ID)
	if err != nil {
		return err
	}
	if file.Deleted && !inForce {
		return ErrNotDeclared
	}
	declared := *file
	declared.Revision = time.Now().UnixNano()
	if err := p.publish(ctx, config.PairsTopic, &declared); err != nil {
		return err
	}
	return p.knowledge.cursor.catchUp(ctx)
}

// Evidence returns up to most sentences for each rule, from the documents that the pipeline has read.
func (p *Pipeline) Evidence(ctx context.Context, rules []*schemas.Rule, most int) ([][]mine.Evidence, error) {
	if _, err := p.Knowledge(ctx); err != nil {
		return nil, err
	}
	return p.knowledge.store.Evidence(rules, most)
}

// StoredKnowledge returns a pipeline's knowledge base, with all that the pairs topic holds. It changes nothing.
func StoredKnowledge(ctx context.Context, c config.Pipeline) (k *mine.Knowledge, err error) {
	err = Read(ctx, c, new(sys.Scratch), func(p *Pipeline) (err error) {
		k, err = p.Knowledge(ctx)
		return err
	})
	return k, err
}
