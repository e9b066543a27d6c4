package cli

import (
	"runtime/debug"
	"testing"
)

func TestFormatVersion(t *testing.T) {
	recorded := func(commit, modified string) []debug.BuildSetting {
		return []debug.BuildSetting{
			{Key: "vcs", Value: "git"},
			{Key: "vcs.revision", Value: commit},
			{Key: "vcs.modified", Value: modified},
		}
	}
	tests := []struct {
		name    string
		info    debug.BuildInfo
		stamped revision
		want    string
	}{
		{
			name: "no build information",
			want: "(devel), no commit recorded in this build",
		},
		{
			name: "a module version alone",
			info: debug.BuildInfo{Main: debug.Module{Version: "v1.2.0"}},
			want: "v1.2.0, no commit recorded in this build",
		},
		{
			name: "a clean tree",
			info: debug.BuildInfo{Main: debug.Module{Version: "v1.2.0"}, Settings: recorded("abc123", "false")},
			want: "v1.2.0, commit abc123",
		},
		{
			name: "a modified tree",
			info: debug.BuildInfo{Main: debug.Module{Version: "(devel)"}, Settings: recorded("abc123", "true")},
			want: "(devel), commit abc123 with uncommitted changes",
		},
		{
			name:    "a stamp from a modified tree",
			stamped: revision{commit: "def456", modified: true},
			want:    "(devel), commit def456 with uncommitted changes",
		},
		{
			name:    "a stamp over a recorded commit",
			info:    debug.BuildInfo{Settings: recorded("abc123", "true")},
			stamped: revision{commit: "def456"},
			want:    "(devel), commit def456",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := formatVersion(&test.info, test.stamped); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
