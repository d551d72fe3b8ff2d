package gc

import "time"

const (
	// The nursery is how much is allocated between two collections. It stays small, and so in cache, while
	// collections are cheap. It starts at a size that a short program never fills.
	minNursery   = 1 << 20
	firstNursery = 4 << 20
	roomyNursery = 8 << 20   // above this it is much slower to grow
	maxNursery   = 256 << 20 // or half the size of the old objects, if that is more

	packingNursery = 256 << 10

	// touchCost is about what the kernel takes to supply a megabyte that has never been used.
	touchCost = 500 * time.Microsecond

	// Old objects may grow to this much, or to a multiple of what the last full collection left, before the next.
	minFullAt = 32 << 20
	// Classes that can be unloaded may take this much more, or half the size of the old objects.
	minMetadataAt = 16 << 20

	// errorAllowance is what may be allocated after a failure, to make an OutOfMemoryError and handle it.
	errorAllowance = 256 << 10
	// Under stress, one collection in this many, and one more for each old megabyte, is a full one.
	stressFullEvery = 8
)

// policy decides when to collect, and how thoroughly. Sizes are in bytes.
type policy struct {
	max       int64
	live      int64 // of marked objects
	allocated int64 // handed out since the last collection
	budget    int64 // what allocated may reach
	nursery   int64
	fullAt    int64
	excess    time.Duration // spent on young collections that came too often, since the nursery last grew

	metadata int64
	packing  bool // the heap is to be saved, so its size counts for more than time

	stress, untilStress int
	stressed            int64

	started, resumed, lastFull time.Time
}

func newPolicy(max int64, stress int) policy {
	now := time.Now()
	p := policy{max: max, nursery: firstNursery, stress: stress, started: now, resumed: now}
	p.afterFull(0)
	p.plan(0)
	return p
}

// limit is what live objects may take. The rest of max saves a program that has all but filled
// the heap from collecting without end, and leaves room for the error.
func (p *policy) limit() int64 { return p.max - p.max/64 }

func (p *policy) fits(size uintptr) bool { return p.live+int64(size) <= p.limit() }

// headroom returns how much the heap is expected to grow before the next full collection.
func (p *policy) headroom() int64 { return max(p.fullAt-p.live, 0) + p.nursery }

// plan sets the budget of the next cycle, which starts with an object of the given size.
func (p *policy) plan(size uintptr) {
	if p.packing {
		p.nursery = packingNursery
	}
	p.budget = max(min(p.nursery+int64(size), p.max-p.live), int64(size))
	p.untilStress = p.stress
}

func (p *policy) planForError() {
	p.budget = min(errorAllowance, p.max-p.live)
	p.untilStress = p.stress
}

func (p *policy) nextKind() kind {
	if p.stress != 0 {
		if p.stressed++; p.stressed >= stressFullEvery+p.live>>20 {
			p.stressed = 0
			return fullCollection
		}
	}
	if p.live >= p.fullAt || p.metadataIsDue() {
		return fullCollection
	}
	return youngCollection
}

// afterYoung sizes the nursery so that young collections take a few percent of the time. New memory
// has its price too, so the nursery doubles only once collections have cost as much as that would.
func (p *policy) afterYoung(start time.Time) {
	pause, running := time.Since(start), start.Sub(p.resumed)
	if pause < running/64 {
		p.nursery, p.excess = max(p.nursery-p.nursery/16, minNursery), 0
		return
	}
	price := time.Duration(p.nursery>>20) * touchCost
	if p.nursery >= roomyNursery {
		price *= 6
	}
	if p.excess = max(p.excess+pause-running/32, 0); p.excess > price {
		p.nursery, p.excess = min(2*p.nursery, max(maxNursery, p.live/2)), 0
	}
}

// afterFull plans the next full collection, given the size that the old objects had before this one.
func (p *policy) afterFull(old int64) {
	factor := int64(2)
	if old >= p.fullAt && p.live > old-old/8 {
		factor = 3 // hardly any had died: the program is building something
	}
	p.fullAt = min(max(factor*p.live, minFullAt), p.live+(p.max-p.live)*3/4)
	p.metadata, p.lastFull = 0, time.Now()
}

// NoteMetadata counts bytes taken by classes that can be unloaded. Enough of them bring on a full collection.
func (h *Heap) NoteMetadata(bytes int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.metadata += int64(bytes); h.metadataIsDue() {
		h.budget = 0
	}
}

func (p *policy) metadataIsDue() bool { return p.metadata >= max(minMetadataAt, p.live/2) }
