package api

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
)

var update = flag.Bool("update", false, "write the OpenAPI file and the console's types")

type object = map[string]any

// These are the fields of a body. The routes take the other spellings that a file may have, too.
type (
	// A Submission is a document. The body may also be a list of them, JSON Lines, or one text as text/plain.
	Submission struct {
		// ID is a hash of the text unless it is given. A document replaces an earlier document with its id.
		ID        string `json:"id,omitempty"`
		Text      string `json:"text"`
		Title     string `json:"title,omitempty"`
		URL       string `json:"url,omitempty"`
		Published string `json:"published,omitempty"`
		// Story overrides threading.
		Story string `json:"story,omitempty"`
	}
	// An Addition is some events. It may also be a whole record from ensue events.
	Addition struct {
		ID        string `json:"id,omitempty"`
		Title     string `json:"title,omitempty"`
		Published string `json:"published,omitempty"`
		Events    []struct {
			Lemma    string `json:"lemma"`
			Subject  string `json:"subject,omitempty"`
			Object   string `json:"object,omitempty"`
			Modality string `json:"modality,omitempty" jsonschema:"enum=asserted,enum=negated,enum=possible"`
			Kind     string `json:"kind,omitempty"`
			Place    string `json:"place,omitempty"`
			Time     string `json:"time,omitempty"`
			Killed   int    `json:"killed,omitempty"`
			Injured  int    `json:"injured,omitempty"`
			Source   string `json:"source,omitempty"`
		} `json:"events"`
	}
)

var parameterTypes = map[reflect.Kind]string{
	reflect.String: "string",
	reflect.Bool:   "boolean",
	reflect.Int:    "integer",
	reflect.Int64:  "integer",
}

// parametersOf describes a struct that bind fills.
func parametersOf(t reflect.Type) []object {
	all := []object{}
	for _, f := range parameterFields(t) {
		schema := object{"type": parameterTypes[f.Type.Kind()]}
		if schema["type"] == "integer" {
			schema["minimum"], schema["maximum"] = bounds(f)
		}
		if n, err := strconv.Atoi(f.Tag.Get("default")); err == nil {
			schema["default"] = n
		}
		parameter := object{
			"name":        f.Tag.Get("query"),
			"in":          "query",
			"description": f.Tag.Get("doc"),
			"schema":      schema,
			"required":    f.Tag.Get("required") != "",
		}
		if name := f.Tag.Get("path"); name != "" {
			parameter["name"] = name
			parameter["in"] = "path"
			parameter["required"] = true
		}
		all = append(all, parameter)
	}
	return all
}

func typeScript(s *jsonschema.Schema) string {
	switch {
	case s.Ref != "":
		return strings.TrimPrefix(s.Ref, "#/$defs/")
	case s.Items != nil:
		return typeScript(s.Items) + "[]"
	case s.Properties != nil:
		var fields []string
		for name, property := range s.Properties.FromOldest() {
			if !slices.Contains(s.Required, name) {
				name += "?"
			}
			fields = append(fields, name+": "+typeScript(property))
		}
		return "{ " + strings.Join(fields, "; ") + " }"
	case s.AdditionalProperties != nil:
		return "Record<string, " + typeScript(s.AdditionalProperties) + ">"
	}
	return strings.Replace(s.Type, "integer", "number", 1)
}

// A describer turns Go types into schemas, and gathers the definitions that the schemas refer to.
type describer struct {
	reflector   *jsonschema.Reflector
	definitions jsonschema.Definitions
}

// newDescriber reads the comments of the types, so the working folder must be the root of the module.
func newDescriber(t *testing.T) describer {
	// The API has a Rule of its own, which embeds the Rule of schemas.
	rename := func(t reflect.Type) string {
		if t.String() == "schemas.Rule" {
			return "BareRule"
		}
		return ""
	}
	r := &jsonschema.Reflector{Anonymous: true, AllowAdditionalProperties: true, Namer: rename}
	for _, dir := range []string{"schemas", "internal/api", "internal/ingest", "internal/model/similar", "mine"} {
		if err := r.AddGoComments("ensue", dir, jsonschema.WithFullComment()); err != nil {
			t.Fatal(err)
		}
	}
	return describer{reflector: r, definitions: jsonschema.Definitions{}}
}

func (d describer) schema(t reflect.Type) *jsonschema.Schema {
	s := d.reflector.ReflectFromType(t)
	maps.Copy(d.definitions, s.Definitions)
	return s
}

func (d describer) jsonContent(t reflect.Type) object {
	return object{"application/json": object{"schema": object{"$ref": d.schema(t).Ref}}}
}

func (d describer) operation(rt route) object {
	answer := object{"text/event-stream": object{"schema": object{
		"type":        "string",
		"description": "The data of each event is a Prediction, in JSON.",
	}}}
	if rt.response != nil {
		answer = d.jsonContent(rt.response)
		if rt.response.Implements(reflect.TypeFor[filer]()) {
			answer["text/csv"] = object{"schema": object{"type": "string"}}
			answer["application/geo+json"] = object{"schema": object{"type": "object"}}
		}
	}
	responses := object{
		strconv.Itoa(rt.status): object{"description": http.StatusText(rt.status), "content": answer},
		"default": object{
			"description": "An error. After 429 or 503, wait for Retry-After.",
			"content":     d.jsonContent(reflect.TypeFor[Failure]()),
		},
	}
	operation := object{"summary": rt.summary, "parameters": parametersOf(rt.parameters), "responses": responses}
	if rt.method == http.MethodPost {
		body := reflect.TypeFor[Submission]()
		if strings.HasSuffix(rt.path, "/events") {
			body = reflect.TypeFor[Addition]()
		}
		operation["requestBody"] = object{"required": true, "content": d.jsonContent(body)}
	}
	return operation
}

func (d describer) openAPIFile(t *testing.T) string {
	paths := object{}
	for _, rt := range routes {
		paths[rt.path] = object{strings.ToLower(rt.method): d.operation(rt)}
	}
	file, err := json.MarshalIndent(object{
		"openapi": "3.1.0",
		"info": object{
			"title":       "ensue",
			"version":     "1",
			"description": "Descriptions name fields as Go does, so CameTrue is came_true.",
		},
		"paths":    paths,
		"security": []object{{}, {"token": []string{}}},
		"components": object{
			"schemas":         d.definitions,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		},
	}, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(file), "#/$defs/", "#/components/schemas/") + "\n"
}

// typeScriptFile declares the response of each route, and every type that has been described so far.
func (d describer) typeScriptFile() string {
	var b strings.Builder
	b.WriteString("// Generated by \"go test ./internal/api -update\".\n\ninterface Responses {\n")
	for _, rt := range routes {
		if rt.response != nil {
			fmt.Fprintf(&b, "  %q: %s;\n", strings.TrimPrefix(rt.path, "/v1/"), typeScript(d.schema(rt.response)))
		}
	}
	b.WriteString("}\n")
	for _, name := range slices.Sorted(maps.Keys(d.definitions)) {
		fmt.Fprintf(&b, "type %s = %s;\n", name, typeScript(d.definitions[name]))
	}
	return b.String()
}

func TestTheOpenAPIFileIsCurrent(t *testing.T) {
	t.Chdir("../..")
	d := newDescriber(t)
	checkGenerated(t, "internal/api/openapi.json", d.openAPIFile(t))
	checkGenerated(t, "internal/api/console/api.d.ts", d.typeScriptFile())
}

// checkGenerated compares a file with what it should hold. With -update, it writes the file.
func checkGenerated(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf(`%s is out of date; run "go test ./internal/api -update"`, path)
	}
}
