package search

import (
	"testing"
	"time"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
)

func TestConditionsCountFromToday(t *testing.T) {
	now := time.Date(2030, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		field, where string
		want         bool
	}{
		{"2030-02-28", "d<today", true},
		{"2030-03-01", "d<today", false},
		{"2030-03-01T08:00:00Z", "d=today", true},
		{"2030-03-01", "d!=today", false},
		{"2029-12-30", "d<-60d", true},
		{"2029-12-31", "d<-60d", false},
		{"2030-03-05", "d<=+1w", true},
		{"2030-03-01T08:00:00Z", "d<-3h", true},
		{"soon", "d<today", false},
		{"today", "d=today", true},
		{"2030-03-01", `d="today"`, false},
		{"-5d", "d=-5d", true},
	} {
		values, problem := fields.ParseYAML("d: "+c.field, 1)
		cond, err := parseCondition(c.where, now)
		if problem != nil || err != nil {
			t.Fatal(problem, err)
		}
		if got := cond.matches(&page.Page{Fields: values}); got != c.want {
			t.Errorf("%s with d: %s gives %v", c.where, c.field, got)
		}
	}
	if _, err := parseCondition("d<-3m", now); err == nil {
		t.Error("-3m was taken, though it may mean months or minutes")
	}
}
