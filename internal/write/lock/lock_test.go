package lock

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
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
