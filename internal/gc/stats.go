package gc

import "time"

// Stats describes a heap at one moment. Sizes are in bytes.
type Stats struct {
	Used, Committed, Max int64
	Young, Full          Collections
}

// Collections counts the collections of one kind.
type Collections struct {
	Count int64
	Time  time.Duration
}
