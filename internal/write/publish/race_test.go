package publish

import (
	"errors"
	"testing"
	"time"
)

func TestARaceGoesOnWhileOthersWinAndForAMinute(t *testing.T) {
	rejection := errors.New("rejected")
	for name, c := range map[string]struct {
		race        race
		age         time.Duration
		remoteMoved bool
		want        error
	}{
		"the first loss":                 {remoteMoved: true, want: errTryAgain},
		"a loss late in the minute":      {age: 30 * time.Second, remoteMoved: true, want: errTryAgain},
		"a loss after the minute":        {age: 61 * time.Second, remoteMoved: true, want: errKeptLosing},
		"a lock held for a moment":       {want: errTryAgain},
		"a lock that stays":              {race: race{stalls: maxStalls - 1}, want: rejection},
		"a lock that was a push at last": {race: race{stalls: maxStalls - 1}, remoteMoved: true, want: errTryAgain},
	} {
		c.race.began = time.Now().Add(-c.age)
		if got := c.race.decide(c.remoteMoved, rejection); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
