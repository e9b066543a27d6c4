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

// The files in this folder were written by a release, from made-up news. Never write them anew:
// add a folder for a new format.
const format1 = "testdata/format1/"

// covers reports whether a value has all that an older value had. It may have more fields.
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

// A storedFolder is a copy of a data folder that a release wrote.
type storedFolder struct {
	// flags point a command at the folder.
	flags []string
	// printed has what each command gave when the folder was written.
	printed map[string][]any
}

func openFormat1(t *testing.T) storedFolder {
	files, err := zip.OpenReader(format1 + "folder.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	printed, err := os.ReadFile(filepath.Join(dir, "printed.json"))
	if err != nil {
		t.Fatal(err)
	}
	folder := storedFolder{
		flags: []string{"--config=" + format1 + "pipeline.yaml", "--data=" + filepath.Join(dir, "data")},
	}
	if err := json.Unmarshal(printed, &folder.printed); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestFormat1Opens(t *testing.T) {
	folder := openFormat1(t)
	// The scores were of the forecasts of lemmas too.
	folder.printed["score"] = nil
	for command, printed := range folder.printed {
		dropChanged(command, printed)
	}
	t.Run("the commands print what they did", folder.checkCommands)
	t.Run("the records decode", folder.checkRecords)
	// This step changes the folder, so it comes last.
	t.Run("the pipeline goes on", folder.checkRun)
}

// changedFields has, by the start of a command, the fields that it prints differently on purpose. A feed's address
// may hold a secret, so only its host is shown. A dead letter had an empty hash, and now has its record's. A title
// stands for its whole story. The rest were of the forecasts of lemmas, which forecasts of incidents have replaced.
var changedFields = map[string]string{
	"feeds":                         "address",
	"dlq list":                      "hash",
	"stories":                       "title next came_true model expires",
	"tail --from-start predictions": "forecast",
	"tail --from-start threads":     "thread.expires thread.told thread.events thread.sentences",
}

// dropChanged deletes from what a command printed the fields that it now prints differently.
func dropChanged(command string, printed []any) {
	for start, fields := range changedFields {
		if !strings.HasPrefix(command, start) {
			continue
		}
		for path := range strings.FieldsSeq(fields) {
			for _, item := range printed {
				object := item.(map[string]any)
				if outer, inner, nested := strings.Cut(path, "."); nested {
					within, _ := object[outer].(map[string]any)
					delete(within, inner)
				}
				delete(object, path)
			}
		}
	}
}

func (f storedFolder) checkCommands(t *testing.T) {
	for command, want := range f.printed {
		got := objects(t, "", append(strings.Fields(command), f.flags...)...)
		for _, then := range want {
			if !slices.ContainsFunc(got, func(now map[string]any) bool { return covers(now, then) }) {
				t.Errorf("%s no longer gives %.300v; it gives %.300v", command, then, got)
			}
		}
	}
}

func (f storedFolder) checkRecords(t *testing.T) {
	for topic, record := range map[string]schemas.Record{
		"documents":    new(schemas.Document),
		"annotations":  new(schemas.Annotation),
		"events":       new(schemas.Events),
		"threads":      new(schemas.Events),
		"pairs":        new(schemas.Pairs),
		"predictions":  new(schemas.Prediction),
		"dead-letters": new(schemas.DeadLetter),
		"models":       new(schemas.Model),
	} {
		value, err := os.ReadFile(format1 + topic + ".msgpack")
		if err != nil {
			t.Fatal(err)
		}
		if err := schemas.Unmarshal(value, record); err != nil {
			t.Errorf("the record of %s does not decode: %v", topic, err)
			continue
		}
		var now any
		text, _ := json.Marshal(record)
		_ = json.Unmarshal(text, &now)
		tailed := f.printed["tail --from-start "+topic]
		if !slices.ContainsFunc(tailed, func(then any) bool { return covers(now, then) }) {
			t.Errorf("the record of %s reads as %.300s", topic, text)
		}
	}
}

// checkRun checks that a run uses the promoted model, adds to the same story, and gives a known id its next revision.
func (f storedFolder) checkRun(t *testing.T) {
	const news = `{"id": "made-up-ferry-1", "text": "The ferry Marlin Star ran aground off Tessaly Bay."}
{"id": "new", "text": "Divers searched the ferry Marlin Star in Tessaly Bay, and police questioned Captain Ivo Brandt."}`
	model := objects(t, "The ferry sank.", "predict", "--model="+format1+"small.model")[0]["model"].(string)
	story := f.printed["stories --entity=Brandt"][0].(map[string]any)["id"]
	for _, p := range objects(t, news, append([]string{"run", "-"}, f.flags...)...) {
		revised := p["revision"] == 1.0
		known := p["id"] != "new"
		if p["story"] != story || !strings.HasPrefix(p["model"].(string), model) || revised != known {
			t.Errorf("%v has the story %v, the model %v and the revision %v",
				p["id"], p["story"], p["model"], p["revision"])
		}
	}
}
