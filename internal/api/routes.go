package api

import (
	"context"
	_ "embed"
	"encoding/json"
	"net/http"
	"reflect"

	"ensue/internal/api/console"
)

var routes = []route{
	post("/v1/predict", http.StatusOK, (*Server).predict,
		"Predict for one document, and store nothing."),
	post("/v1/documents", http.StatusAccepted, onLog((*Server).send),
		"Send documents into the pipeline. If any is bad, none is sent."),
	post("/v1/stories/{id}/events", http.StatusAccepted, onLog((*Server).appendEvents),
		"Append events to a story, which need not exist yet."),
	get("/v1/incidents", (*Server).incidents, "Search incidents."),
	get("/v1/incidents/{id}", (*Server).incident, "Get an incident with its reports."),
	get("/v1/stories", (*Server).stories, "Search stories."),
	get("/v1/stories/{id}", (*Server).dossier, "Get the story that an id leads to, with its incidents and documents."),
	get("/v1/situations", (*Server).situations, "Search situations."),
	get("/v1/situations/{id}", (*Server).situation, "Get the situation that an id leads to, with its stories."),
	get("/v1/predictions", onLog((*Server).predictions), "List the latest predictions of each partition."),
	get("/v1/predictions/{id}", (*Server).prediction, "Get the prediction for a document."),
	{
		method:     http.MethodGet,
		path:       "/v1/stream",
		summary:    "Follow predictions as server-sent events. The header Last-Event-ID resumes.",
		status:     http.StatusOK,
		parameters: reflect.TypeFor[streamParameters](),
		serve:      (*Server).stream,
	},
	get("/v1/forecasts", (*Server).forecasts, "List the likeliest forecasts for stories, countries and pairs."),
	get("/v1/ask", (*Server).ask, "Get the odds that a plain question asks for, with reasons and evidence."),
	get("/v1/brief", (*Server).brief, "Get the morning's note on a place, an actor, a story or a situation."),
	get("/v1/scores", (*Server).scores, "Get the scoreboard."),
	get("/v1/rules", (*Server).rules, "List the causes and the effects of an event, strongest first."),
	get("/v1/after", (*Server).after, "List what has followed a kind of incident, the most telling first."),
	get("/v1/evidence", (*Server).evidence, "List the sentences behind a rule."),
	get("/v1/similar", onLog((*Server).similar),
		"Find the stored events that are nearest to a given event."),
	get("/v1/lag", (*Server).lag, "Get the lag of each stage, now and over the last hour."),
	get("/v1/pipeline", onLog((*Server).overview), "Get the stages, feeds, dead letters and models."),
}

// A route is declared once, for the server and for its OpenAPI file.
type route struct {
	method, path, summary string
	// status is the status of a successful answer.
	status int
	// parameters is the struct that bind fills.
	parameters reflect.Type
	// response is the type of the JSON answer, or nil for a stream of events.
	response reflect.Type
	// serve must not have written an answer if it returns an error.
	serve func(s *Server, w http.ResponseWriter, r *http.Request) error
}

// A handler turns a request with the parameters P into the response R. The body is already in memory.
type handler[P, R any] func(*Server, *http.Request, P) (R, error)

// onLog marks a handler that needs the log, so that it fails within seconds if the log does not answer.
func onLog[P, R any](handle handler[P, R]) handler[P, R] {
	return func(s *Server, r *http.Request, parameters P) (response R, err error) {
		err = s.pipeline.Impatiently(r.Context(), func(ctx context.Context) (err error) {
			response, err = handle(s, r.WithContext(ctx), parameters)
			return err
		})
		return response, err
	}
}

func get[P, R any](path string, handle handler[P, R], summary string) route {
	return declare(http.MethodGet, path, http.StatusOK, handle, summary)
}

func post[P, R any](path string, status int, handle handler[P, R], summary string) route {
	return declare(http.MethodPost, path, status, handle, summary)
}

func declare[P, R any](method, path string, status int, handle handler[P, R], summary string) route {
	serve := func(s *Server, w http.ResponseWriter, r *http.Request) error {
		var parameters P
		if err := bind(r, &parameters); err != nil {
			return err
		}
		if err := takeBody(w, r); err != nil {
			return err
		}
		response, err := handle(s, r, parameters)
		if err != nil {
			return err
		}
		reply(w, status, response)
		return nil
	}
	return route{
		method:     method,
		path:       path,
		summary:    summary,
		status:     status,
		parameters: reflect.TypeFor[P](),
		response:   reflect.TypeFor[R](),
		serve:      serve,
	}
}

//go:embed openapi.json
var openAPI []byte

// routes serves the API and the console.
func (s *Server) routes() *http.ServeMux {
	mux := http.NewServeMux()
	for _, rt := range routes {
		mux.HandleFunc(rt.method+" "+rt.path, func(w http.ResponseWriter, r *http.Request) {
			if err := rt.serve(s, w, r); err != nil {
				refuse(w, err)
			}
		})
		mux.HandleFunc(rt.path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", rt.method)
			refuse(w, failf(http.StatusMethodNotAllowed, "%s takes %s", rt.path, rt.method))
		})
	}
	mux.HandleFunc("GET /v1/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, json.RawMessage(openAPI))
	})
	mux.Handle("/", console.Handler(http.HandlerFunc(notFound)))
	return mux
}

func notFound(w http.ResponseWriter, r *http.Request) {
	const format = "there is no %s %.200s; /v1/openapi.json lists the routes"
	refuse(w, failf(http.StatusNotFound, format, r.Method, r.URL.Path))
}
