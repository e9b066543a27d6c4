package engine

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"ensue/infer"
	"ensue/infer/forecast"
	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/model/bundled"
	"ensue/internal/nn/device"
	"ensue/internal/sys"
	"ensue/schemas"
)

// Models publishes and promotes a pipeline's models of events, and its rate model. It implements stages.Models.
//
// The models topic tells of each publication, promotion and rollback, in one order, so every worker comes to the
// same models in use. The name of a kind stands for that kind's bundled model.
type Models struct{ pipeline *Pipeline }

// Models returns the pipeline's models.
func (p *Pipeline) Models() Models { return Models{p} }

// PromotedKinds lists the kinds of model that a promotion can replace: the models of events, and then the rate model.
func PromotedKinds() []string { return append(infer.Kinds(), forecast.Kind) }

var nameHash = regexp.MustCompile(`-[0-9a-f]{8}$`)

// kindOfName returns the kind in the name of a model that can be promoted, or "" for any other name.
// A name becomes part of a path, so no other name may be used.
func kindOfName(name string) string {
	kind := nameHash.ReplaceAllString(name, "")
	if !slices.Contains(PromotedKinds(), kind) {
		return ""
	}
	return kind
}

// MayBePublished reports whether a name has the form of a model's name, and names neither a file nor a bundled model.
func MayBePublished(name string) bool {
	if kind := kindOfName(name); kind == "" || kind == name || sys.Exists(name) {
		return false
	}
	_, err := bundled.Read(name, PromotedKinds()...)
	return err != nil
}

// A history is what the models topic says.
type history struct {
	cursor    *cursor
	published map[string]*schemas.Model
	// promoted has the promotions that have not been rolled back, oldest first.
	promoted []*schemas.Model
}

func (m Models) history(ctx context.Context) (*history, error) {
	h := &history{published: map[string]*schemas.Model{}}
	h.cursor = m.pipeline.cursor(config.ModelsTopic, nil, func(_ int, messages []log.Message) error {
		return decodeEach(config.ModelsTopic, messages, h.take)
	})
	return h, h.cursor.catchUp(ctx)
}

// take adds a record to the history. It does nothing for a record that is delivered twice in a row.
func (h *history) take(m *schemas.Model, message log.Message) error {
	last := len(h.promoted) - 1
	switch {
	case m.Kind == "" || kindOfName(m.ID) != m.Kind:
		passOver(config.ModelsTopic, message, errors.New("it names no model that can be promoted"))
	case m.Action == schemas.Published:
		h.published[m.ID] = m
	case m.Action == schemas.Promoted && h.current(m.Kind) != m.ID:
		h.promoted = append(h.promoted, m)
	case m.Action == schemas.RolledBack && last >= 0 && h.promoted[last].ID == m.ID:
		h.promoted = h.promoted[:last]
	}
	return nil
}

// current names the model of a kind that is in use.
func (h *history) current(kind string) string {
	for _, m := range slices.Backward(h.promoted) {
		if m.Kind == kind {
			return m.ID
		}
	}
	return kind
}

// inUse names the model in use of each of some kinds.
func (h *history) inUse(kinds []string) (names []string) {
	for _, kind := range kinds {
		names = append(names, h.current(kind))
	}
	return names
}

// List returns the models that have been published, oldest first, and the name of the model in use of each kind.
func (m Models) List(ctx context.Context) (published []*schemas.Model, inUse []string, err error) {
	h, err := m.history(ctx)
	if err != nil {
		return nil, nil, err
	}
	published = slices.SortedFunc(maps.Values(h.published), func(a, b *schemas.Model) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID))
	})
	return published, h.inUse(PromotedKinds()), nil
}

// Published implements stages.Models.
func (m Models) Published(ctx context.Context) ([]*schemas.Model, error) {
	published, _, err := m.List(ctx)
	return published, err
}

// InUse implements stages.Models.
func (m Models) InUse(ctx context.Context, kinds ...string) ([]string, error) {
	h, err := m.history(ctx)
	if err != nil {
		return nil, err
	}
	return m.filesInUse(ctx, h, orEventKinds(kinds))
}

func orEventKinds(kinds []string) []string {
	if len(kinds) == 0 {
		return infer.Kinds()
	}
	return kinds
}

// StoredModels returns what InUse would, and changes nothing. The files that the data folder lacks are put in scratch.
func StoredModels(ctx context.Context, c config.Pipeline, scratch *sys.Scratch) (paths []string, err error) {
	err = Read(ctx, c, scratch, func(p *Pipeline) (err error) {
		paths, err = p.Models().InUse(ctx)
		return err
	})
	return paths, err
}

// Publish implements stages.Models.
func (m Models) Publish(ctx context.Context, file []byte, trial *schemas.Trial) (*schemas.Model, error) {
	model, err := m.upload(ctx, file, trial)
	if err != nil || trial == nil || !trial.Won {
		return model, err
	}
	return model, m.announce(ctx, schemas.Promoted, model.ID, model.Kind)
}

// Promote puts a model in use on every worker, with no trial, and returns its name.
// It takes a file, the name of a published model, or the name or the kind of a bundled model.
func (m Models) Promote(ctx context.Context, model string) (string, error) {
	isFile := sys.Exists(model) && !slices.Contains(PromotedKinds(), model)
	path := model
	if MayBePublished(model) {
		published, err := m.File(ctx, model)
		if err != nil {
			return "", err
		}
		path = published
	}
	b, err := bundled.Read(path, PromotedKinds()...)
	if err != nil {
		return "", err
	}
	if isBundled := !isFile && path == model; isBundled {
		return b.Name, m.announce(ctx, schemas.Promoted, b.Kind, b.Kind)
	}
	// What does not open here would fail on every worker.
	if err := checkModel(b.Kind, path); err != nil {
		return "", err
	}
	if isFile {
		file, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		if _, err := m.upload(ctx, file, nil); err != nil {
			return "", err
		}
	}
	return b.Name, m.announce(ctx, schemas.Promoted, b.Name, b.Kind)
}

func checkModel(kind, path string) error {
	if kind != forecast.Kind {
		return infer.CheckModel(path)
	}
	_, err := forecast.Open(path, device.CPU)
	return err
}

// Rollback undoes the last promotion that stands, and returns the name of its model.
func (m Models) Rollback(ctx context.Context) (string, error) {
	h, err := m.history(ctx)
	if err != nil {
		return "", err
	}
	if len(h.promoted) == 0 {
		return "", errors.New("the bundled models are in use, so there is nothing to roll back")
	}
	last := h.promoted[len(h.promoted)-1]
	return last.ID, m.announce(ctx, schemas.RolledBack, last.ID, last.Kind)
}

func (m Models) announce(ctx context.Context, action, name, kind string) error {
	if err := m.pipeline.createTopic(ctx, config.ModelsTopic); err != nil {
		return err
	}
	record := &schemas.Model{Header: schemas.Header{ID: name}, Action: action, Kind: kind, Time: timestamp()}
	return m.pipeline.publish(ctx, config.ModelsTopic, record)
}

func timestamp() string { return time.Now().UTC().Format(time.RFC3339) }

// watch calls swap with the files of the models in use of some kinds whenever they are not those that are loaded,
// until ctx ends. If that fails, the old models go on serving, and it is tried again.
func (m Models) watch(ctx context.Context, kinds, loaded []string, swap func(paths []string) error) error {
	const usualWait, waitAfterFailure = time.Second, 30 * time.Second
	h, err := m.history(ctx)
	if err != nil {
		return unlessEnded(ctx, err)
	}
	isFileOf := func(name, path string) bool { return name == strings.TrimSuffix(filepath.Base(path), modelSuffix) }
	wait := usualWait
	for sys.Sleep(ctx, wait) == nil {
		wait = usualWait
		if err := h.cursor.catchUp(ctx); err != nil {
			return unlessEnded(ctx, err)
		}
		if slices.EqualFunc(h.inUse(kinds), loaded, isFileOf) {
			continue
		}
		paths, err := m.filesInUse(ctx, h, kinds)
		if err == nil {
			err = swap(paths)
		}
		switch {
		case err == nil:
			loaded = paths
		case ctx.Err() == nil:
			wait = waitAfterFailure
			m.pipeline.metrics.errors.WithLabelValues("model").Inc()
			slog.Error("cannot load the promoted model, so the old one stays", "error", err)
		}
	}
	return nil
}
