package api

import (
	"context"
	"net/http"
	"strings"

	"ensue/internal/engine"
	"ensue/internal/ingest/input"
	"ensue/internal/story"
	"ensue/schemas"
	"ensue/stages"
)

// An Explained is a prediction. It also has the text that the prediction is about, if the request asked for that.
type Explained struct {
	*schemas.Prediction
	Article *schemas.Article `json:"article,omitempty"`
}

type predictParameters struct {
	Article bool `query:"article" doc:"Add the text, with its events and names marked."`
}

func (s *Server) predict(r *http.Request, p predictParameters) (Explained, error) {
	in, err := records(r)
	if err != nil {
		return Explained{}, err
	}
	if len(in) != 1 {
		return Explained{}, badRequest("the body has %d documents; send one here, or many to /v1/documents", len(in))
	}
	ctx := r.Context()
	release, err := s.takeCore(ctx)
	if err != nil {
		return Explained{}, err
	}
	defer release()

	events, err := s.eventsOf(ctx, in[0])
	if err != nil {
		return Explained{}, err
	}
	events.Thread = nil
	prediction, err := engine.Ask[*schemas.Prediction](ctx, s.pipeline, stages.InferKind, events)
	if err != nil {
		return Explained{}, err
	}
	out := Explained{Prediction: prediction}
	if p.Article {
		_, articles := story.LayOut([]*schemas.Events{events}, [][]schemas.Omission{prediction.Missing})
		out.Article = &articles[0]
	}
	return out, nil
}

// eventsOf takes a record through the steps that it still needs to become events.
func (s *Server) eventsOf(ctx context.Context, record input.Record) (*schemas.Events, error) {
	switch {
	case record.Document != nil:
		return s.readEvents(ctx, record.Document)
	case record.Events != nil:
		return record.Events, nil
	default:
		return s.abstract(ctx, record.Annotation)
	}
}

// A Receipt says that some documents are stored. Their predictions follow.
type Receipt struct {
	IDs []string `json:"ids"`
}

func (s *Server) send(r *http.Request, _ struct{}) (Receipt, error) {
	in, err := records(r)
	if err != nil {
		return Receipt{}, err
	}
	return s.accept(r.Context(), in)
}

var errNotEvents error = badRequest(`send {"events": [{"lemma": "arrest", "subject": "police"}]} here, ` +
	"and texts and retractions to /v1/documents")

type appendParameters struct {
	ID string `path:"id" doc:"The story."`
}

func (s *Server) appendEvents(r *http.Request, p appendParameters) (Receipt, error) {
	in, err := records(r)
	if err != nil {
		// An object without events is read as a document, but to ask for its text would mislead here.
		if strings.HasSuffix(err.Error(), `no "text"`) {
			return Receipt{}, errNotEvents
		}
		return Receipt{}, err
	}
	for _, record := range in {
		if record.Events == nil {
			return Receipt{}, errNotEvents
		}
		record.Events.Story = p.ID
		if record.Unnamed {
			record.Events.ID = input.IDOf(record.Events)
		}
	}
	return s.accept(r.Context(), in)
}

// accept sends records into the pipeline.
func (s *Server) accept(ctx context.Context, in []input.Record) (Receipt, error) {
	receipt := Receipt{IDs: []string{}}
	var batch []schemas.Record
	for _, record := range in {
		var next schemas.Record
		switch {
		case record.Events != nil:
			next = record.Events
		case record.Annotation != nil:
			next = record.Annotation
		default:
			next = record.Document
		}
		receipt.IDs = append(receipt.IDs, next.Head().ID)
		batch = append(batch, next)
	}
	return receipt, s.pipeline.Send(ctx, batch)
}
