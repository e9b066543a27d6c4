package cli

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ensue/schemas"
)

// The files in this folder were written by a release, from made-up news. Never write them anew: add a folder for a new format.
const format1 = "testdata/format1/"

// covers reports whether a value has all that an older one had. It may have more fields.
func covers(now, then any) bool {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range then {
			if !covers(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := now.([]any)
		return slices.EqualFunc(items, then, covers)
	}
	return reflect.DeepEqual(now, then)
}

// printed returns what each command gave for the data folder, when that was written.
func printed(t *testing.T, files *zip.ReadCloser) (outputs map[string][]any) {
	f, err := files.Open("printed.json")
	if err == nil {
		err = json.NewDecoder(f).Decode(&outputs)
	}
	if err != nil {
		t.Fatal(err)
	}
	return outputs
}

func TestFormat1Opens(t *testing.T) {
	files, err := zip.OpenReader(format1 + "folder.zip")
	dir := t.TempDir()
	if err == nil {
		defer files.Close()
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	flags, outputs := []string{"--config=" + format1 + "pipeline.yaml", "--data=" + filepath.Join(dir, "data")}, printed(t, files)
	for command, want := range outputs {
		got := objects(t, "", append(strings.Fields(command), flags...)...)
		for _, then := range want {
			if !slices.ContainsFunc(got, func(now map[string]any) bool { return covers(now, then) }) {
				t.Errorf("%s no longer gives %.300v", command, then)
			}
		}
	}

	for topic, record := range map[string]schemas.Record{
		"documents": new(schemas.Document), "annotations": new(schemas.Annotation), "events": new(schemas.Events), "threads": new(schemas.Events),
		"pairs": new(schemas.Pairs), "predictions": new(schemas.Prediction), "dead-letters": new(schemas.DeadLetter), "models": new(schemas.Model),
	} {
		var now any
		value, err := os.ReadFile(format1 + topic + ".msgpack")
		if err == nil {
			err = schemas.Unmarshal(value, record)
		}
		text, _ := json.Marshal(record)
		if _ = json.Unmarshal(text, &now); err != nil || !slices.ContainsFunc(outputs["tail --from-start "+topic], func(then any) bool { return covers(now, then) }) {
			t.Errorf("the record of %s reads as %.300s, with the error %v", topic, text, err)
		}
	}

	// The pipeline goes on: with the promoted model, in the same story, and with the next revision.
	model := objects(t, "The ferry sank.", "predict", "--model="+format1+"small.model")[0]["model"].(string)
	news := `{"id": "made-up-ferry-1", "text": "The ferry Marlin Star ran aground off Tessaly Bay."}
{"id": "new", "text": "Divers searched the ferry Marlin Star in Tessaly Bay, and police questioned Captain Ivo Brandt."}`
	story := outputs["stories --entity=Brandt"][0].(map[string]any)["id"]
	for _, p := range objects(t, news, append([]string{"run", "-"}, flags...)...) {
		if p["story"] != story || !strings.HasPrefix(p["model"].(string), model) || (p["revision"] == 1.0) != (p["id"] != "new") {
			t.Errorf("%v has the story %v, the model %v and the revision %v", p["id"], p["story"], p["model"], p["revision"])
		}
	}
}
