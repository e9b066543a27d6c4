package stages

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	topics "ensue/internal/log"
	"ensue/internal/store"
	"ensue/internal/sys"
	"ensue/mine"
	"ensue/schemas"
)

const knowledgeDir = "knowledge"

// A knowledgeView keeps a knowledge base up with the pairs topic.
type knowledgeView struct {
	*mine.Knowledge
	cursor
	store *mine.Store
	// marks has the cursor's place in each log that the store has followed.
	marks map[string][]int64
}

// Knowledge returns the knowledge base, with all that the pairs topic now holds.
func (p *Pipeline) Knowledge(ctx context.Context) (*mine.Knowledge, error) {
	if p.knowledge == nil {
		k, err := mine.Load(p.config.Knowledge, p.config.Rules...)
		if err != nil {
			return nil, err
		}
		store, err := store.FirstFree(filepath.Join(p.config.Data, knowledgeDir), func(dir string) (*mine.Store, error) { return mine.Open(dir, k) })
		if err != nil {
			return nil, err
		}
		v := &knowledgeView{Knowledge: k, store: store, marks: map[string][]int64{}}
		mark, err := store.Mark()
		if mark != nil {
			err = msgpack.Unmarshal(mark, &v.marks)
		}
		if err != nil {
			return nil, errors.Join(err, store.Close())
		}
		v.cursor = cursor{log: p.log, topic: pairsTopic, at: v.marks[p.log.ID()], apply: v.add}
		p.knowledge = v
	}
	return p.knowledge.Knowledge, p.knowledge.catchUp(ctx)
}

// Declare puts the rules of a file in force for every worker, in place of its
// earlier ones. A tombstone retracts them.
func (p *Pipeline) Declare(ctx context.Context, file *schemas.Pairs) error {
	if err := p.createTopics(ctx); err != nil {
		return err
	}
	if _, err := p.Knowledge(ctx); err != nil {
		return err
	}
	if has, err := p.knowledge.store.Has(file.ID); err != nil || file.Deleted && !has {
		return cmp.Or(err, ErrNotDeclared)
	}
	d := *file
	d.Revision = time.Now().UnixNano()
	if err := p.publish(ctx, pairsTopic, &d); err != nil {
		return err
	}
	return p.knowledge.catchUp(ctx)
}

// ErrNotDeclared is the error of retracting rules that are not in force.
var ErrNotDeclared = errors.New("no rules were imported under that name")

// Evidence returns up to most sentences for each rule, from the documents that the pipeline has read.
func (p *Pipeline) Evidence(ctx context.Context, rules []*schemas.Rule, most int) ([][]mine.Evidence, error) {
	if _, err := p.Knowledge(ctx); err != nil {
		return nil, err
	}
	return p.knowledge.store.Evidence(rules, most)
}

func (v *knowledgeView) add(messages []topics.Message) error {
	docs, err := decodeAll(pairsTopic, messages, mine.Check)
	if err != nil {
		return err
	}
	v.marks[v.log.ID()] = v.at
	mark, err := msgpack.Marshal(v.marks)
	if err != nil {
		return err
	}
	return v.store.Apply(docs, mark)
}

// StoredKnowledge returns a config's knowledge base. If the embedded log is at rest, it changes nothing.
func StoredKnowledge(ctx context.Context, c Config) (k *mine.Knowledge, err error) {
	if dir := filepath.Join(c.Data, knowledgeDir); len(c.Kafka.Brokers) == 0 && sys.Exists(dir) {
		if k, err = mine.Load(c.Knowledge, c.Rules...); err == nil {
			err = mine.Read(dir, k)
		}
		if !errors.Is(err, store.ErrInUse) {
			return k, err
		}
	} else if len(c.Kafka.Brokers) == 0 && !sys.Exists(filepath.Join(c.Data, logDir)) {
		return mine.Load(c.Knowledge, c.Rules...)
	}
	p, err := Open(ctx, c)
	if err != nil {
		return nil, err
	}
	k, err = p.Knowledge(ctx)
	return k, errors.Join(err, p.Close())
}
