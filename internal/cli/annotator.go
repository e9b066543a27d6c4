package cli

import (
	"errors"
	"sync"

	"ensue/abstract"
	"ensue/internal/api/query"
	"ensue/internal/ingest/input"
	"ensue/internal/nn/device"
	"ensue/preprocess"
	"ensue/schemas"
)

var errNoText = errors.New(`the record holds events, and this command needs a document with a "text"`)

// A lazyAnnotator loads each model at its first use, so an input that holds only events never pays for them.
type lazyAnnotator struct {
	annotator func() (*preprocess.Annotator, error)
	abstract  func() (*abstract.Reader, error)
}

func (a *app) lazily(where, path string) *lazyAnnotator {
	return &lazyAnnotator{
		annotator: sync.OnceValues(func() (*preprocess.Annotator, error) { return preprocess.OpenOn(where, path) }),
		abstract:  sync.OnceValues(a.openReader),
	}
}

// openAnnotator reads the settings, and opens the annotator that they or the flags name.
func (m *modelFlags) openAnnotator(a *app) (*preprocess.Annotator, error) {
	if _, err := m.settings(a); err != nil {
		return nil, err
	}
	return preprocess.OpenOn(a.device, m.annotator)
}

// openReader returns the reader of events that the settings ask for.
func (a *app) openReader() (*abstract.Reader, error) { return abstract.Open(a.reading) }

func (a *app) lazyAnnotator(path string) (*lazyAnnotator, error) {
	open := a.lazily(a.device, path)
	// A bad file or a missing GPU must not be blamed on each record.
	if path != "" || a.device == device.CUDA {
		if _, err := open.annotator(); err != nil {
			return nil, err
		}
	}
	if a.reading != (abstract.Options{}) {
		if _, err := open.abstract(); err != nil {
			return nil, err
		}
	}
	return open, nil
}

// annotateTogether annotates the documents among some records in one call, and keeps each annotation in its record.
// It does nothing if there is no annotator, or fewer than two documents.
func (open *lazyAnnotator) annotateTogether(records []record) error {
	var docs []*schemas.Document
	var owners []*record
	for i, r := range records {
		if r.Err == nil && r.Document != nil {
			docs = append(docs, r.Document)
			owners = append(owners, &records[i])
		}
	}
	if open == nil || len(docs) < 2 {
		return nil
	}
	annotator, err := open.annotator()
	if err != nil {
		return err
	}
	annotations, err := annotator.AnnotateAll(docs)
	for i, annotation := range annotations {
		owners[i].annotated = annotation
	}
	return err
}

// annotation returns the whole annotation of a record that holds a document or a partial annotation.
func (open *lazyAnnotator) annotation(r record) (*schemas.Annotation, error) {
	annotator, err := open.annotator()
	switch {
	case err != nil:
		return nil, err
	case r.annotated != nil:
		return r.annotated, nil
	case r.Annotation != nil:
		return annotator.Complete(r.Annotation)
	case r.Document != nil:
		return annotator.Annotate(r.Document)
	}
	return nil, errNoText
}

// events returns the events that a record holds, or else the events of its text.
func (open *lazyAnnotator) events(r record) (*schemas.Events, error) {
	if r.Events != nil {
		return r.Events, nil
	}
	annotation, err := open.annotation(r)
	if err != nil {
		return nil, err
	}
	reader, err := open.abstract()
	if err != nil {
		return nil, err
	}
	return reader.Events(annotation)
}

// document returns the events of a document.
func (open *lazyAnnotator) document(d *schemas.Document) (*schemas.Events, error) {
	return open.events(record{Record: input.Record{Document: d}})
}

func (open *lazyAnnotator) reader() query.Reader { return open.document }
