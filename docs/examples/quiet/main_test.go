package main

import (
	"slices"
	"testing"
	"time"

	"ensue/schemas"
	"ensue/stages/stagetest"
)

func news(id, story string) *schemas.Events {
	return &schemas.Events{Header: schemas.Header{ID: id}, Story: story}
}

func TestAStoryIsReportedOnceItIsQuiet(t *testing.T) {
	h := stagetest.New[*schemas.Events, *report](t, "quiet", "after: 2h")
	h.Process(news("a", "ferry"))
	h.Advance(time.Hour)
	h.Process(news("b", "ferry"), news("b", "ferry"))

	// The table and the timer survive the loss of the disk.
	h.Restart()
	if early := h.Advance(90 * time.Minute); len(early) > 0 {
		t.Errorf("the story was reported 90 minutes after its last news: %+v", early[0])
	}
	reports := h.Advance(24 * time.Hour)
	if len(reports) != 1 || !slices.Equal(reports[0].Documents, []string{"a", "b"}) {
		t.Errorf("got %+v, want one report of the documents a and b", reports)
	}
}

func TestARetractedDocumentIsLeftOut(t *testing.T) {
	h := stagetest.New[*schemas.Events, *report](t, "quiet", "")
	retraction := news("a", "ferry")
	retraction.Deleted = true
	retraction.Revision = 1
	h.Process(news("a", "ferry"), news("b", "ferry"), retraction, news("a", "ferry"))
	reports := h.Advance(48 * time.Hour)
	if len(reports) != 1 || !slices.Equal(reports[0].Documents, []string{"b"}) {
		t.Errorf("got %+v, want one report of the document b", reports)
	}
}

func TestACrashLeavesNoStoryBehind(t *testing.T) {
	for lost := range 3 {
		h := stagetest.New[*schemas.Events, *report](t, "quiet", "")
		h.Process(news("a", "ferry"))
		h.Crash(lost)
		h.Process(news("a", "ferry"))
		h.Advance(48 * time.Hour)
		h.Crash(lost)
		h.Advance(48 * time.Hour)
		if left := h.Keys("stories"); len(left) > 0 {
			t.Errorf("with %d changes lost, the table still has %q", lost, left)
		}
	}
}

func TestATimeOfZeroIsRefused(t *testing.T) {
	if stagetest.CheckOptions("quiet", "after: 0") == nil {
		t.Error("the options were accepted")
	}
}
