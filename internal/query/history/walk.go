package history

import (
	"cmp"
	"container/heap"
	"iter"

	"github.com/go-git/go-git/v5/plumbing"

	"wikitool/internal/corpus/cache"
)

// reach says which of a walk's two tips lead to a commit.
type reach uint8

const (
	fromFirst reach = 1 << iota
	fromSecond
	fromBoth = fromFirst | fromSecond
)

// step is a commit in one walk.
type step struct {
	*cache.Commit
	reach reach
	// parents is set once the commit is explored.
	parents []*step
	// tracks are where the page that is being followed stands in this commit.
	tracks []track
	// children counts the commits that must come before it, as far as they have been explored.
	children int
	// order is the order in which the walk has met it, which breaks a tie in time.
	order           int
	isReady, isDone bool
}

// walk visits commits newest first, and each before its parents even if they were made in the same second.
// It reads only as far back as it has come.
type walk struct {
	*History
	steps map[plumbing.Hash]*step
	// unexplored have not had their parents looked at, and ready have no children left.
	unexplored, ready queue
	// onlyFirst counts the commits that are still to come, and that only the first tip is known to reach.
	onlyFirst int
}

// newWalk starts from two tips. Either may be zero.
func (h *History) newWalk(first, second plumbing.Hash) (*walk, error) {
	w := &walk{History: h, steps: map[plumbing.Hash]*step{}}
	for i, id := range [...]plumbing.Hash{first, second} {
		if id.IsZero() {
			continue
		}
		s, err := w.meet(id)
		if err != nil {
			return nil, err
		}
		w.mark(s, fromFirst<<i)
		w.offer(s)
	}
	return w, nil
}

func (w *walk) meet(id plumbing.Hash) (*step, error) {
	if s := w.steps[id]; s != nil {
		return s, nil
	}
	c, err := w.commit(id)
	if err != nil {
		return nil, err
	}
	s := &step{Commit: c, order: len(w.steps)}
	w.steps[id] = s
	heap.Push(&w.unexplored, s)
	return s, nil
}

func (w *walk) mark(s *step, more reach) {
	if s.isDone {
		return // its clock was ahead of its child's
	}
	if s.reach == fromFirst {
		w.onlyFirst--
	}
	s.reach |= more
	if s.reach == fromFirst {
		w.onlyFirst++
	}
}

func (w *walk) offer(s *step) {
	if s.children == 0 && !s.isReady && !s.isDone {
		s.isReady = true
		heap.Push(&w.ready, s)
	}
}

// exploreBackTo finds the children of every commit that is no older than a time.
func (w *walk) exploreBackTo(time int64) error {
	for len(w.unexplored) > 0 && w.unexplored[0].Time >= time {
		s := heap.Pop(&w.unexplored).(*step)
		for _, id := range s.Parents {
			parent, err := w.meet(id)
			if err != nil {
				return err
			}
			parent.children++
			s.parents = append(s.parents, parent)
		}
	}
	return w.ctx.Err()
}

// next returns nil after the last commit.
func (w *walk) next() (*step, error) {
	for len(w.ready) > 0 {
		s := heap.Pop(&w.ready).(*step)
		s.isReady = false
		if err := w.exploreBackTo(s.Time); err != nil {
			return nil, err
		}
		if s.children > 0 {
			continue // the last of them offers it again
		}
		if s.reach == fromFirst {
			w.onlyFirst--
		}
		s.isDone = true
		for _, parent := range s.parents {
			parent.children--
			w.mark(parent, s.reach)
			w.offer(parent)
		}
		return s, nil
	}
	return nil, nil
}

// ownCommits yields the commits that the first tip reaches and the second does not, with their files.
func (w *walk) ownCommits() iter.Seq2[*step, error] {
	return func(yield func(*step, error) bool) {
		for w.onlyFirst > 0 {
			s, err := w.next()
			if err == nil && s.reach != fromFirst {
				continue
			}
			if err == nil {
				err = w.compare(s.Commit)
			}
			if !yield(s, err) || err != nil {
				return
			}
		}
	}
}

// mergeBase returns the newest commit that two others both reach, or nil.
func (h *History) mergeBase(a, b plumbing.Hash) (*cache.Commit, error) {
	w, err := h.newWalk(a, b)
	if err != nil {
		return nil, err
	}
	for {
		s, err := w.next()
		if s == nil {
			return nil, err
		}
		if s.reach == fromBoth {
			return s.Commit, nil
		}
	}
}

// queue is a heap of commits with the newest on top.
type queue []*step

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(s any)   { *q = append(*q, s.(*step)) }

func (q queue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[j].Time, q[i].Time), q[i].order-q[j].order) < 0
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
