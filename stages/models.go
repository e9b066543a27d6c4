package stages

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"ensue/infer"
	topics "ensue/internal/log"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/sys"
	"ensue/schemas"
)

const (
	modelsDir = "models"
	partSize  = 512 << 10
	// mostModel is the size limit of a model's file.
	mostModel = 1 << 30
)

// modelName matches the name of a model of events. It is part of a path, so a record must not have any other.
var modelName = regexp.MustCompile(`^(knowsemlm|shem)(-[0-9a-f]{8})?$`)

// A registry is what the models topic says.
type registry struct {
	cursor
	published map[string]*schemas.Model
	// promoted has the promotions that have not been rolled back, oldest first.
	promoted []*schemas.Model
}

func (p *Pipeline) registry(ctx context.Context) (*registry, error) {
	r := &registry{published: map[string]*schemas.Model{}}
	r.cursor = cursor{log: p.log, topic: modelsTopic, apply: each(modelsTopic, r.take)}
	return r, r.catchUp(ctx)
}

// take does nothing for a record that is delivered twice in a row.
func (r *registry) take(m *schemas.Model, message topics.Message) error {
	switch last := len(r.promoted) - 1; {
	case !modelName.MatchString(m.ID) || !strings.HasPrefix(m.ID, m.Kind) || !slices.Contains(infer.Kinds(), m.Kind):
		passOver(modelsTopic, message, errors.New("it names no model of events"))
	case m.Action == schemas.Published:
		r.published[m.ID] = m
	case m.Action == schemas.Promoted && r.current(m.Kind) != m.ID:
		r.promoted = append(r.promoted, m)
	case m.Action == schemas.RolledBack && last >= 0 && r.promoted[last].ID == m.ID:
		r.promoted = r.promoted[:last]
	}
	return nil
}

// current names the model of a kind that is in use. The kind itself stands for the bundled one.
func (r *registry) current(kind string) string {
	for _, m := range slices.Backward(r.promoted) {
		if m.Kind == kind {
			return m.ID
		}
	}
	return kind
}

// Models returns those that have been published, oldest first, and the name of the one in use of each kind.
func (p *Pipeline) Models(ctx context.Context) (published []*schemas.Model, inUse []string, err error) {
	r, err := p.registry(ctx)
	for _, kind := range infer.Kinds() {
		inUse = append(inUse, r.current(kind))
	}
	return slices.SortedFunc(maps.Values(r.published), func(a, b *schemas.Model) int { return strings.Compare(a.Time+a.ID, b.Time+b.ID) }), inUse, err
}

// InUse returns the KnowSemLM and the SHEM that are promoted, as files in the data folder or as the kinds of the bundled ones.
func (p *Pipeline) InUse(ctx context.Context) ([]string, error) {
	r, err := p.registry(ctx)
	if err != nil {
		return nil, err
	}
	return p.files(ctx, r)
}

// StoredModels returns what InUse would. It leaves the embedded log alone if no model was ever published there.
func StoredModels(ctx context.Context, c Config) ([]string, error) {
	if len(c.Kafka.Brokers) == 0 && !sys.Exists(filepath.Join(c.Data, modelsDir)) {
		return infer.Kinds(), nil
	}
	p, err := Open(ctx, c)
	if err != nil {
		return nil, err
	}
	paths, err := p.InUse(ctx)
	return paths, errors.Join(err, p.Close())
}

// MayBePublished reports whether a name is like that of a model, and is not that of a file or of a bundled one.
func MayBePublished(name string) bool {
	if !modelName.MatchString(name) || sys.Exists(name) || slices.Contains(infer.Kinds(), name) {
		return false
	}
	_, err := bundled.Read(name, infer.Kinds()...)
	return err != nil
}

func (p *Pipeline) files(ctx context.Context, r *registry) (paths []string, err error) {
	for _, kind := range infer.Kinds() {
		path, err := p.download(ctx, r, r.current(kind))
		if paths = append(paths, path); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// ModelFile returns the path of a published model in the data folder.
func (p *Pipeline) ModelFile(ctx context.Context, name string) (string, error) {
	r, err := p.registry(ctx)
	if err != nil {
		return "", err
	}
	return p.download(ctx, r, name)
}

func (p *Pipeline) download(ctx context.Context, r *registry, name string) (string, error) {
	m := r.published[name]
	if slices.Contains(infer.Kinds(), name) {
		return name, nil
	} else if m == nil {
		return "", fmt.Errorf(`no model %s has been published; "ensue models" lists those that have`, name)
	}
	dir := filepath.Join(p.config.Data, modelsDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	// Several processes may share the folder.
	lock, path := flock.New(filepath.Join(dir, "lock")), filepath.Join(dir, name+".model")
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", err
	}
	whole := func(file []byte) bool {
		return len(file) == m.Bytes && fmt.Sprintf("%x", sha256.Sum256(file)) == m.SHA256
	}
	if file, _ := os.ReadFile(path); whole(file) {
		return path, nil
	}
	var file []byte
	enough := errors.New("enough")
	err := scan(ctx, p.log, partsTopic, []int64{m.Offset}, func(part *schemas.ModelPart, _ topics.Message) error {
		if part.ID == name && part.Start == len(file) {
			file = append(file, part.Data...)
		}
		if len(file) >= min(m.Bytes, mostModel) {
			return enough
		}
		return nil
	})
	if err != nil && !errors.Is(err, enough) {
		return "", err
	} else if !whole(file) {
		return "", fmt.Errorf(`the parts of %s on the topic %s do not match its hash; promote its file again, or run "ensue models rollback"`, name, partsTopic)
	}
	return path, sys.WriteFile(path, func(w io.Writer) error { _, err := io.Copy(w, bytes.NewReader(file)); return err })
}

// upload publishes a model. Its record follows its parts, so no worker learns of one that is not whole.
func (p *Pipeline) upload(ctx context.Context, file []byte, trial *schemas.Trial) (*schemas.Model, error) {
	b, err := bundle.Decode(file)
	if err == nil {
		err = errors.Join(p.createTopics(ctx), os.MkdirAll(filepath.Join(p.config.Data, modelsDir), 0o777))
	}
	if err != nil {
		return nil, err
	}
	ranges, err := rangesOf(ctx, p.log, partsTopic)
	if len(ranges) != 1 {
		return nil, errors.Join(err, fmt.Errorf("the topic %s must have one partition", partsTopic))
	}
	m := &schemas.Model{
		Header: schemas.Header{ID: b.Name}, Action: schemas.Published, Kind: b.Kind, Time: now(),
		Bytes: len(file), SHA256: fmt.Sprintf("%x", sha256.Sum256(file)), Offset: ranges[0].End, Trial: trial,
	}
	for start := 0; start < len(file); start += partSize {
		if err := p.publish(ctx, partsTopic, &schemas.ModelPart{Header: m.Header, Start: start, Data: file[start:min(start+partSize, len(file))]}); err != nil {
			return nil, err
		}
	}
	return m, p.publish(ctx, modelsTopic, m)
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

func (p *Pipeline) announce(ctx context.Context, action, name, kind string) error {
	if err := p.create(ctx, modelsTopic); err != nil {
		return err
	}
	return p.publish(ctx, modelsTopic, &schemas.Model{Header: schemas.Header{ID: name}, Action: action, Kind: kind, Time: now()})
}

// Promote puts a model of events in use on every worker, with no trial, and returns its name.
// It takes a file, the name of a published model, or that of a bundled one or its kind.
func (p *Pipeline) Promote(ctx context.Context, model string) (string, error) {
	_, absent := os.Stat(model)
	path := model
	b, err := bundled.Read(model, infer.Kinds()...)
	if err == nil && (absent != nil || model == b.Kind) {
		return b.Name, p.announce(ctx, schemas.Promoted, b.Kind, b.Kind)
	} else if absent != nil && modelName.MatchString(model) {
		if path, err = p.ModelFile(ctx, model); err == nil {
			b, err = bundled.Read(path)
		}
	}
	// What does not open here would fail on every worker.
	if err == nil {
		err = infer.CheckModel(path)
	}
	if err == nil && absent == nil {
		var file []byte
		if file, err = os.ReadFile(path); err == nil {
			_, err = p.upload(ctx, file, nil)
		}
	}
	if err != nil {
		return "", err
	}
	return b.Name, p.announce(ctx, schemas.Promoted, b.Name, b.Kind)
}

// Rollback undoes the last promotion that stands, and returns the name of its model.
func (p *Pipeline) Rollback(ctx context.Context) (string, error) {
	r, err := p.registry(ctx)
	if err != nil {
		return "", err
	} else if len(r.promoted) == 0 {
		return "", errors.New("the bundled models are in use, so there is nothing to roll back")
	}
	last := r.promoted[len(r.promoted)-1]
	return last.ID, p.announce(ctx, schemas.RolledBack, last.ID, last.Kind)
}

// followModels calls swap with the files of the models in use whenever they change, until ctx
// ends. If that fails, the old ones go on serving, and it is tried again.
func (r *run) followModels(ctx context.Context, loaded []string, swap func(paths []string) error) error {
	models, err := r.registry(ctx)
	for wait := time.Second; err == nil && sys.Sleep(ctx, wait) == nil; {
		if err = models.catchUp(ctx); err != nil {
			break
		}
		wait = time.Second
		if slices.EqualFunc(infer.Kinds(), loaded, func(kind, path string) bool {
			return models.current(kind) == strings.TrimSuffix(filepath.Base(path), ".model")
		}) {
			continue
		}
		paths, failure := r.files(ctx, models)
		if failure == nil {
			failure = swap(paths)
		}
		if failure == nil {
			loaded = paths
		} else if wait = 30 * time.Second; ctx.Err() == nil {
			r.metrics.errors.WithLabelValues("model").Inc()
			slog.Error("cannot load the promoted model, so the old one stays", "error", failure)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}
