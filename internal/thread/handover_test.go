package thread

import (
	"testing"
	"time"
)

func TestOnlyASpinningThreadMakesWayAfterAnUnpark(t *testing.T) {
	for _, c := range []struct {
		name                     string
		unpark, allocate, yields bool
	}{
		{"spinning after an unpark", true, false, true},
		{"spinning alone", false, false, false},
		{"allocating after an unpark", true, true, false},
	} {
		world := &World{started: time.Now()}
		busy, other := &Thread{Block: &Block{}, world: world}, &Thread{world: world}
		busy.Bind(nil, nil)
		if c.unpark {
			other.Unpark()
		}
		for range 2 * spinningAfter {
			if c.allocate {
				busy.TLAB.Top++
			}
			busy.Poll()
		}
		if yielded := busy.meter.stoppedAt != 0; yielded != c.yields {
			t.Errorf("%s: yielded is %t", c.name, yielded)
		}
	}
}
