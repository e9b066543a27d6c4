package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"ensue/mine"
	"ensue/schemas"
	"ensue/stages/internal/topics"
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
		store, err := mine.Open(filepath.Join(p.config.Data, knowledgeDir), k)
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
	m, err := encode(&d)
	if err != nil {
		return err
	}
	if err := retry(ctx, "write "+pairsTopic, func() error { return p.log.Append(ctx, pairsTopic, []topics.Message{m}) }); err != nil {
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
	var docs []*schemas.Pairs
	for _, m := range messages {
		d := new(schemas.Pairs)
		err := schemas.Unmarshal(m.Value, d)
		if err == nil {
			err = mine.Check(d)
		}
		switch {
		case errors.Is(err, schemas.ErrNewer):
			// Going on would leave the record out for good, even after an upgrade.
			return fmt.Errorf("read %s: %w", pairsTopic, err)
		case err != nil:
			passOver(pairsTopic, m, err)
		default:
			docs = append(docs, d)
		}
	}
	v.marks[v.log.ID()] = v.at
	mark, err := msgpack.Marshal(v.marks)
	if err != nil {
		return err
	}
	return v.store.Apply(docs, mark)
}

// StoredKnowledge returns a config's knowledge base as its data folder has it,
// or the base alone if no run has made one. It changes nothing.
func StoredKnowledge(c Config) (*mine.Knowledge, error) {
	k, err := mine.Load(c.Knowledge, c.Rules...)
	dir := filepath.Join(c.Data, knowledgeDir)
	if _, missing := os.Stat(dir); err != nil || errors.Is(missing, fs.ErrNotExist) {
		return k, err
	}
	return k, mine.Read(dir, k)
}
