// Package profile finds where a Java program spends processor time, and writes that in pprof's format.
//
// A goroutine reads the process's clock at intervals, and charges what has been used to the threads that are busy.
// Each of those records its own stack at its next poll, or at the end of the native method that it is in.
// The package imports vm and those below it.
package profile

import (
	"encoding/binary"
	"io"
	"strings"
	"sync"
	"time"

	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

const (
	period = 2 * time.Millisecond
	// The kernel adds to the clock of a running thread only at its own ticks, which may be this far apart.
	// So time that no thread can have used yet waits for that long before it counts as no thread's.
	clockStep = 10 * time.Millisecond
	maxDepth  = 512 // a deeper stack loses its oldest frames
)

// Profile is the samples of one VM. The zero value is empty, and ready for Start.
type Profile struct {
	started    time.Time
	stop, done chan struct{}

	mu        sync.Mutex // guards the rest; never held across anything that blocks
	functions numbering[function]
	locations numbering[location]
	samples   numbering[sample]
	totals    []total // of each sample
	places    map[place]int
}

type (
	function struct{ name, file string }
	location struct{ function, line int }
	// sample is a thread's name, and the numbers of its locations from the top down, as varints.
	sample struct{ thread, stack string }
	total  struct {
		count int64
		time  time.Duration
	}
	place struct {
		method *meta.Method
		bci    int
	}
)

// numbering numbers distinct values from 1 on.
type numbering[T comparable] struct {
	values  []T
	numbers map[T]int
}

func (n *numbering[T]) of(value T) int {
	if n.numbers[value] == 0 {
		if n.numbers == nil {
			n.numbers = map[T]int{}
		}
		n.values = append(n.values, value)
		n.numbers[value] = len(n.values)
	}
	return n.numbers[value]
}

// Start profiles a VM that has not yet run any Java code.
func (p *Profile) Start(machine *vm.VM) {
	p.started, p.stop, p.done = time.Now(), make(chan struct{}), make(chan struct{})
	p.places, machine.Sampler = map[place]int{}, p.record
	go p.charge(machine)
}

// Finish ends the sampling, and writes the profile.
func (p *Profile) Finish(w io.Writer) error {
	if p.stop != nil {
		close(p.stop)
		<-p.done
	}
	p.mu.Lock()
	encoded := p.encode()
	p.mu.Unlock()
	return writeCompressed(w, encoded)
}

func processTime() time.Duration {
	user, system := platform.ProcessTime()
	return user + system
}

func (p *Profile) charge(machine *vm.VM) {
	defer close(p.done)
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	var left time.Duration
	for then, before := time.Now(), processTime(); ; {
		select {
		case <-p.stop:
			return
		case <-ticker.C:
		}
		now, used := time.Now(), processTime()
		if left = machine.Charge(left+used-before, now.Sub(then)); left > clockStep {
			p.mu.Lock()
			p.add("", p.appendActivity(nil, "[outside Java threads]"), left-clockStep)
			p.mu.Unlock()
			left = clockStep
		}
		then, before = now, used
	}
}

// activity returns the name of the frame that stands for the VM's work on a message, or nothing if it needs none.
func activity(on thread.Message) string {
	switch on {
	case thread.MsgRewrite, thread.MsgPrepare, thread.MsgSelect, thread.MsgSubtype:
		return "[load and link]"
	case thread.MsgExecute, thread.MsgLockMethod, thread.MsgUnlockMethod:
		return "[allocate, collect or lock]"
	case thread.MsgHot, thread.MsgMissed:
		return "[stitch]"
	}
	if on >= thread.MsgThrow {
		return "[throw]"
	}
	return ""
}

func (p *Profile) record(t *vm.Thread, on thread.Message, used time.Duration) {
	name := t.Name()
	p.mu.Lock()
	defer p.mu.Unlock()
	stack, depth := make([]byte, 0, 256), 0
	if doing := activity(on); doing != "" {
		stack = p.appendActivity(stack, doing)
	}
	for a := range t.Walk(t.Space) {
		stack = binary.AppendUvarint(stack, uint64(p.locate(place{a.Method, a.BCI})))
		if depth++; depth == maxDepth {
			break
		}
	}
	if len(stack) == 0 {
		stack = p.appendActivity(stack, activity(thread.MsgPrepare))
	}
	p.add(name, stack, used)
}

func (p *Profile) add(threadName string, stack []byte, used time.Duration) {
	n := p.samples.of(sample{threadName, string(stack)})
	if n > len(p.totals) {
		p.totals = append(p.totals, total{})
	}
	p.totals[n-1].count++
	p.totals[n-1].time += used
}

func (p *Profile) appendActivity(stack []byte, name string) []byte {
	return binary.AppendUvarint(stack, uint64(p.locations.of(location{function: p.functions.of(function{name: name})})))
}

// locate copies what it needs of a method, whose class may be unloaded before the profile is written.
func (p *Profile) locate(at place) int {
	if p.places[at] == 0 {
		class, line := at.method.Class, 0
		f := function{name: class.JavaName() + "." + at.method.Name}
		if source := class.File.SourceFile(); source != "" {
			f.file = class.Name[:strings.LastIndexByte(class.Name, '/')+1] + source
		}
		if at.bci != zerostack.NativeBCI {
			line = max(0, class.File.Line(at.method.Body().Code, at.bci))
		}
		p.places[at] = p.locations.of(location{p.functions.of(f), line})
	}
	return p.places[at]
}
