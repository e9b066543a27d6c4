package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/model/bundle"
	"ensue/internal/sys"
	"ensue/schemas"
)

// A model's file travels in parts on a topic, so that workers need no shared disk.
const (
	partSize = 512 << 10
	// mostModel is the size limit of a model's file.
	mostModel   = 1 << 30
	modelSuffix = ".model"
)

func checksum(file []byte) string { return fmt.Sprintf("%x", sha256.Sum256(file)) }

// folder returns the folder to download models to, and makes it if need be.
func (m Models) folder() (string, error) {
	if m.pipeline.readOnly() {
		return m.pipeline.scratch.Folder()
	}
	dir := filepath.Join(m.pipeline.config.Data, modelsDir)
	return dir, sys.MakeFolder(dir)
}

// holds reports whether a path has the whole file of a model.
func holds(path string, model *schemas.Model) bool {
	file, err := os.ReadFile(path)
	return err == nil && checksum(file) == model.SHA256
}

// upload publishes a model. Its record follows its parts, so no worker learns of a model that is not whole.
func (m Models) upload(ctx context.Context, file []byte, trial *schemas.Trial) (*schemas.Model, error) {
	p := m.pipeline
	b, err := bundle.Decode(file)
	if err != nil {
		return nil, err
	}
	if err := p.createTopics(ctx); err != nil {
		return nil, err
	}
	ranges, err := p.ranges(ctx, config.ModelPartsTopic)
	if err != nil {
		return nil, err
	}
	if len(ranges) != 1 {
		return nil, fmt.Errorf("the topic %s must have one partition", config.ModelPartsTopic)
	}
	model := &schemas.Model{
		Header: schemas.Header{ID: b.Name},
		Action: schemas.Published,
		Kind:   b.Kind,
		Time:   timestamp(),
		Bytes:  len(file),
		SHA256: checksum(file),
		Offset: ranges[0].End,
		Trial:  trial,
	}
	for start := 0; start < len(file); start += partSize {
		part := &schemas.ModelPart{Header: model.Header, Start: start, Data: file[start:min(start+partSize, len(file))]}
		if err := p.publish(ctx, config.ModelPartsTopic, part); err != nil {
			return nil, err
		}
	}
	return model, p.publish(ctx, config.ModelsTopic, model)
}

// File returns the path of a published model.
func (m Models) File(ctx context.Context, name string) (string, error) {
	h, err := m.history(ctx)
	if err != nil {
		return "", err
	}
	return m.download(ctx, h, name)
}

func (m Models) filesInUse(ctx context.Context, h *history, kinds []string) (paths []string, err error) {
	for _, name := range h.inUse(kinds) {
		path, err := m.download(ctx, h, name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// download returns the path of a published model, and first writes the file there unless it is there whole.
// It returns the name of a kind as it is.
func (m Models) download(ctx context.Context, h *history, name string) (string, error) {
	if slices.Contains(PromotedKinds(), name) {
		return name, nil
	}
	model := h.published[name]
	if model == nil {
		return "", fmt.Errorf(`no model %s has been published; "ensue models" lists those that have`, name)
	}
	stored := filepath.Join(m.pipeline.config.Data, modelsDir, name+modelSuffix)
	if holds(stored, model) {
		return stored, nil
	}
	dir, err := m.folder()
	if err != nil {
		return "", err
	}
	// Several processes may share the folder.
	lock := flock.New(filepath.Join(dir, "lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", err
	}
	path := filepath.Join(dir, name+modelSuffix)
	if holds(path, model) {
		return path, nil
	}
	file, err := m.gather(ctx, model)
	if err != nil {
		return "", err
	}
	return path, sys.WriteBytes(path, file)
}

// gather joins the parts of a model.
func (m Models) gather(ctx context.Context, model *schemas.Model) (file []byte, err error) {
	take := func(part *schemas.ModelPart, _ log.Message) error {
		// A part may have been delivered twice, or lie among the parts of another model.
		if part.ID == model.ID && part.Start == len(file) {
			file = append(file, part.Data...)
		}
		if len(file) >= min(model.Bytes, mostModel) {
			return errEnough
		}
		return nil
	}
	if err := scan(ctx, m.pipeline.shared, config.ModelPartsTopic, []int64{model.Offset}, take); err != nil {
		return nil, err
	}
	if checksum(file) != model.SHA256 {
		return nil, fmt.Errorf(`the parts of %s on the topic %s do not match its hash; `+
			`promote its file again, or run "ensue models rollback"`, model.ID, config.ModelPartsTopic)
	}
	return file, nil
}
