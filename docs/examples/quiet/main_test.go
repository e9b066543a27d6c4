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
