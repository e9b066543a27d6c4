package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"
)

// The linker sets these variables, as in -ldflags "-X ensue/internal/cli.stampedCommit=HASH". They serve builds in
// which Go does not record the commit itself: those with -buildvcs=false, and those made outside a repository.
var (
	stampedCommit   string
	stampedModified string // "true" if the tree differed from stampedCommit
)

// A revision identifies the source that a binary was built from.
type revision struct {
	commit   string // empty if unknown
	modified bool   // whether the tree had uncommitted changes
}

// version returns the text that "ensue --version" prints after "ensue version".
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return formatVersion(info, revision{commit: stampedCommit, modified: stampedModified == "true"})
}

// formatVersion describes a build by its module version and its commit. A commit that the linker stamped takes
// precedence over the commit in info.
func formatVersion(info *debug.BuildInfo, stamped revision) string {
	source := stamped
	if source.commit == "" {
		source = recordedRevision(info)
	}
	module := cmp.Or(info.Main.Version, "(devel)")
	switch {
	case source.commit == "":
		return module + ", no commit recorded in this build"
	case source.modified:
		return fmt.Sprintf("%s, commit %s with uncommitted changes", module, source.commit)
	default:
		return fmt.Sprintf("%s, commit %s", module, source.commit)
	}
}

// recordedRevision returns the revision that the go command recorded, or the zero revision if it recorded none.
func recordedRevision(info *debug.BuildInfo) revision {
	var recorded revision
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			recorded.commit = setting.Value
		case "vcs.modified":
			recorded.modified = setting.Value == "true"
		}
	}
	return recorded
}
