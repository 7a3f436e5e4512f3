package lock

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wikitool/internal/fault"
)

func TestASecondTakerIsRefusedUntilTheFirstLetsGo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	unlock, err := Take(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	impatient, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = Take(impatient, path)
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != "locked" {
		t.Fatalf("got %v, want a refusal that names the lock", err)
	}
	unlock()
	unlock, err = Take(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	unlock()
}

// The clock in the next two tests is synctest's, so they take no time.

func TestAQueueThatMovesIsWaitedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	synctest.Test(t, func(t *testing.T) {
		var wg sync.WaitGroup
		for range 5 {
			wg.Go(func() {
				unlock, err := Take(t.Context(), path)
				if err != nil {
					t.Error(err)
					return
				}
				time.Sleep(patience * 2 / 3)
				unlock()
			})
		}
		wg.Wait()
	})
}

func TestAHolderThatHangsIsNot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	synctest.Test(t, func(t *testing.T) {
		unlock, err := Take(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		defer unlock()
		if _, err := Take(t.Context(), path); !fault.Is(err, fault.CodeLocked) {
			t.Errorf("got %v", err)
		}
	})
}
