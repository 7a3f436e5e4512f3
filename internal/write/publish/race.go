package publish

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

var (
	errTryAgain   = errors.New("try again")
	errKeptLosing = errors.New("others have kept pushing first for a minute")
)

const (
	// racePatience is how long a publish keeps trying while others push first.
	racePatience = time.Minute
	// maxStalls is how often in a row it tries while the branch does not move at all.
	// Another push may hold the branch's lock for a moment; one that holds it for longer has died.
	maxStalls = 5
	// The pause after a loss doubles from the first to the longest. A longer one would leave the remote idle.
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
)

// race is a publish's contest with other pushes to the same branch.
type race struct {
	began  time.Time
	pause  time.Duration
	stalls int
}

// backOff waits for a random time, so that those who lost together do not try again together.
func (r *race) backOff(ctx context.Context) {
	if r.began.IsZero() {
		r.began = time.Now()
	}
	r.pause = min(max(2*r.pause, firstPause), longestPause)
	select {
	case <-time.After(r.pause/4 + rand.N(r.pause*3/4)):
	case <-ctx.Done():
	}
}

// decide returns errTryAgain, or the reason to give up after a rejection.
func (r *race) decide(remoteMoved bool, rejection error) error {
	r.stalls++
	if remoteMoved {
		r.stalls = 0
	}
	switch {
	case r.stalls == maxStalls:
		return rejection
	case remoteMoved && time.Since(r.began) > racePatience:
		return errKeptLosing
	}
	return errTryAgain
}
