package conventions

import (
	"go/ast"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the folders from the top of the program down. A package may import its own layer and
// the layers below it. A folder stands for its subfolders too, unless a longer entry names them.
var layers = [][]string{
	{".", "cmd", "bench", "tools", "docs", "internal/engine/systemtest"},
	{"internal/cli"},
	{"internal/api"},
	{"internal/engine"},
	{"stages", "internal/log"},
	{"internal/sink"},
	{"internal/config"},
	{
		"preprocess", "abstract", "mine", "train", "infer",
		"internal/ingest", "internal/story", "internal/scoreboard", "internal/eval",
	},
	{"internal/model"},
	{"internal/nn", "internal/entity"},
	{"internal/lang", "internal/store", "internal/safe", "internal/sys"},
	{"schemas"},
}

// restricted gives, for some folders, the only folders or files that may import them.
var restricted = map[string][]string{
	// Nothing that serves may evaluate, but for the trial that promotes a model. Training reads the gold corpora.
	"internal/eval":       {"internal/cli", "internal/eval"},
	"internal/eval/gold":  {"internal/cli", "internal/eval", "train"},
	"internal/eval/trial": {"internal/eval", "train/retrain.go"},
	// Only the engine knows how topics are read and written.
	"internal/log": {"internal/log", "internal/engine"},
	// A network of events is named only by the list of kinds, and by what trains or scores that network.
	"internal/model/shem":      {"internal/model", "internal/eval", "train"},
	"internal/model/knowsemlm": {"internal/model", "internal/eval", "train", "bench", "tools"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

// layerOf returns the index of a folder's layer, or -1.
func layerOf(path string) int {
	layer, longest := -1, 0
	for i, folders := range layers {
		for _, folder := range folders {
			if within(path, folder) && len(folder) > longest {
				layer, longest = i, len(folder)
			}
		}
	}
	return layer
}

// importersOf returns who may import a folder, or nil if anyone may.
func importersOf(path string) []string {
	longest := ""
	for folder := range restricted {
		if within(path, folder) && len(folder) > len(longest) {
			longest = folder
		}
	}
	return restricted[longest]
}

// ownImports returns the folders of this module that a file imports.
func ownImports(s source) (folders []string) {
	for _, spec := range s.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if path == "ensue" {
			folders = append(folders, ".")
		}
		if folder, ok := strings.CutPrefix(path, "ensue/"); ok {
			folders = append(folders, folder)
		}
	}
	return folders
}

func TestImportsPointOneWay(t *testing.T) {
	for _, s := range sources(t) {
		own := layerOf(s.folder())
		if own < 0 {
			t.Errorf("%s is in no layer; add its folder to layers", s.path)
		}
		if s.isTest() {
			continue
		}
		for _, imported := range ownImports(s) {
			if layerOf(imported) < own {
				t.Errorf("%s imports %s, which is in a layer above it", s.path, imported)
			}
			allowed := importersOf(imported)
			if allowed != nil && !slices.ContainsFunc(allowed, func(path string) bool { return within(s.path, path) }) {
				t.Errorf("%s imports %s, which is only for %s", s.path, imported, strings.Join(allowed, ", "))
			}
		}
	}
}

// A user's stage can do all that a built-in stage can only as long as the engine treats them alike.
func TestTheEngineNamesNoKindOfStage(t *testing.T) {
	for _, s := range sources(t) {
		if s.folder() != "internal/engine" || s.isTest() {
			continue
		}
		ast.Inspect(s.File, func(n ast.Node) bool {
			selector, ok := n.(*ast.SelectorExpr)
			if !ok {
				return true
			}
			name := selector.Sel.Name
			if name != "Kind" && strings.HasSuffix(name, "Kind") || name == "Stories" || name == "Retrain" {
				t.Errorf("%s:%d: the engine names %s; add what it needs to the contract", s.path, s.line(n), name)
			}
			return true
		})
	}
}

func TestTheLayoutStaysSmall(t *testing.T) {
	const mostStageLines, mostInternalFolders = 2000, 17
	lines := 0
	for _, s := range sources(t) {
		if within(s.path, "stages") && !s.isTest() {
			lines += strings.Count(s.text, "\n")
		}
	}
	if lines >= mostStageLines {
		t.Errorf("stages has %d lines; keep it to the contract and one short file for each stage", lines)
	}
	folders, err := os.ReadDir(root + "/internal")
	if err != nil || len(folders) > mostInternalFolders {
		t.Errorf("internal has %d folders (%v); put the new package under the folder of its job", len(folders), err)
	}
}
