package management

import (
	"runtime"
	"sync"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/gc"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

const (
	builderClass = "com/sun/management/internal/GcInfoBuilder"
	gcInfoClass  = "com/sun/management/GcInfo"
	usageClass   = "java/lang/management/MemoryUsage"
	sensorClass  = "sun/management/Sensor"
	stringType   = "Ljava/lang/String;"
)

var (
	newGCInfo = &vm.MethodName{Class: gcInfoClass, Name: "<init>",
		Descriptor: "(L" + builderClass + ";JJJ[L" + usageClass + ";[L" + usageClass + ";[Ljava/lang/Object;)V"}
	getBuilder       = &vm.MethodName{Class: extendedClass, Name: "getGcInfoBuilder", Descriptor: "()L" + builderClass + ";"}
	sendNotification = &vm.MethodName{Class: extendedClass, Name: "createGCNotification",
		Descriptor: "(J" + stringType + stringType + stringType + "L" + gcInfoClass + ";)V"}
	triggerSensor = &vm.MethodName{Class: sensorClass, Name: "trigger", Descriptor: "(IL" + usageClass + ";)V"}
	clearSensor   = &vm.MethodName{Class: sensorClass, Name: "clear", Descriptor: "()V"}
)

// sensorKind names one of the two thresholds that a pool can have.
type sensorKind int

const (
	usageSensor      sensorKind = iota // is triggered when the usage rises to its threshold
	collectionSensor                   // is triggered by each full collection that leaves that much
	numSensors
)

type sensor struct {
	object    heap.Ref
	threshold int64 // 0 for none
	on        bool
}

// notifier tells listeners of collections and of crossed thresholds, on a thread that starts with the first of them.
type notifier struct {
	mu      sync.Mutex // guards the rest; never held across anything that blocks
	events  chan gc.Collection
	sensors [numPools][numSensors]sensor
	// listening is set for the collectors that have listeners.
	listening [numBeans]bool
}

// backlog is how many collections the listeners may fall behind before they miss some.
const backlog = 1024

// update changes what is watched, and has the thread look at the pool's usage again.
func (l *Library) update(t *vm.Thread, change func(n *notifier)) error {
	n := &l.notifier
	n.mu.Lock()
	change(n)
	first := n.events == nil
	if first {
		n.events = make(chan gc.Collection, backlog)
	}
	n.mu.Unlock()
	select {
	case n.events <- gc.Collection{After: t.HeapStats().Old}: // having no number, it is reported as no collection
	default:
	}
	if !first {
		return nil
	}
	t.Collector().Watch(n.events)
	return t.Spawn("Notification Thread", l.serveEvents)
}

func (l *Library) setNotifying(t *vm.Thread, _, collector heap.Ref, on bool) error {
	b := l.which(collector)
	return l.update(t, func(n *notifier) { n.listening[b] = on })
}

func (l *Library) setSensor(kind sensorKind) vm.Func {
	return vm.Void2(func(t *vm.Thread, pool, object heap.Ref) error {
		t.Pin(object)
		b := l.which(pool)
		return l.update(t, func(n *notifier) { n.sensors[b][kind].object = object })
	})
}

func (l *Library) setThreshold(kind sensorKind) vm.Func {
	return vm.Void3(func(t *vm.Thread, pool heap.Ref, _, threshold int64) error {
		b := l.which(pool)
		return l.update(t, func(n *notifier) { n.sensors[b][kind].threshold = threshold })
	})
}

func (l *Library) serveEvents(t *vm.Thread) error {
	for {
		var c gc.Collection
		t.Blocking(func() {
			select {
			case c = <-l.notifier.events:
			case <-t.Halted():
			}
		})
		if err := t.Exited(); err != nil {
			return err
		}
		// What a listener throws must not keep later events from the others.
		scope := t.OpenScope()
		usages := poolUsages(t, 0, c.After, c.Committed)
		for pool, now := range usages {
			_ = l.sense(t, bean(pool), usageSensor, now)
		}
		if c.Full {
			_ = l.sense(t, oldPool, collectionSensor, usages[oldPool])
		}
		if c.Number != 0 {
			_ = l.announce(t, c)
		}
		t.CloseScope(scope)
	}
}

// sense compares a pool's usage with one of its thresholds.
func (l *Library) sense(t *vm.Thread, pool bean, kind sensorKind, now usage) error {
	n := &l.notifier
	n.mu.Lock()
	before := n.sensors[pool][kind]
	on := before.threshold > 0 && now.used >= before.threshold
	n.sensors[pool][kind].on = on
	n.mu.Unlock()
	var err error
	if on && (!before.on || kind == collectionSensor) {
		var object heap.Ref
		if object, err = now.object(t); err == nil {
			_, err = triggerSensor.Call(t, vm.Object(before.object), vm.Int(1), vm.Object(object))
		}
	} else if before.on && !on {
		_, err = clearSensor.Call(t, vm.Object(before.object))
	}
	return err
}

// announce sends a collection to the listeners of its collector.
func (l *Library) announce(t *vm.Thread, c gc.Collection) error {
	b, action, cause := youngCollector, "end of minor GC", "Allocation Failure"
	if c.Full {
		b, action = fullCollector, "end of major GC"
	}
	if c.Requested {
		cause = "System.gc()"
	}
	l.notifier.mu.Lock()
	listening := l.notifier.listening[b]
	l.notifier.mu.Unlock()
	if !listening {
		return nil
	}
	collector := vm.Object(l.publish(t, b, heap.Null))
	builder, err := getBuilder.Call(t, collector)
	if err != nil {
		return err
	}
	info, err := l.describeCollection(t, builder.Ref(), c)
	if err != nil {
		return err
	}
	texts, err := t.NewStrings([]string{b.name(), action, cause})
	if err != nil {
		return err
	}
	text := func(i int) vm.Value { return vm.Object(t.Element(texts, i)) }
	_, err = sendNotification.Call(t, collector, vm.Long(c.End.UnixMilli()), text(0), text(1), text(2), vm.Object(info))
	return err
}

func (l *Library) lastCollection(t *vm.Thread, builder, collector heap.Ref, _ int32, _, _, _, _ heap.Ref) (heap.Ref, error) {
	if c := l.collections(t, collector); c.Count != 0 {
		return l.describeCollection(t, builder, c.Last)
	}
	return heap.Null, nil
}

// describeThreadCount describes the one attribute that a GcInfo has beyond the standard ones, as on HotSpot.
func describeThreadCount(t *vm.Thread, _, _ heap.Ref, _ int32, names, types, descriptions heap.Ref) error {
	texts, err := t.NewStrings([]string{"GcThreadCount", "Number of GC threads"})
	if err == nil {
		t.StoreElement(names, 0, t.Element(texts, 0))
		t.StoreElement(descriptions, 0, t.Element(texts, 1))
		heap.Elements[uint16](t.Memory, types)[0] = 'I'
	}
	return err
}

// describeCollection returns a GcInfo.
func (l *Library) describeCollection(t *vm.Thread, builder heap.Ref, c gc.Collection) (heap.Ref, error) {
	args := []vm.Value{vm.Object(builder), vm.Long(c.Number), vm.Long(c.Start.Sub(l.start).Milliseconds()), vm.Long(c.End.Sub(l.start).Milliseconds())}
	before, after := poolUsages(t, c.YoungBefore, c.OldBefore, c.Committed), poolUsages(t, 0, c.After, c.Committed)
	for _, usages := range [][]usage{before[:], after[:]} {
		array, err := vm.NewArrayFrom(t, usageClass, usages, func(u usage) (heap.Ref, error) { return u.object(t) })
		if err != nil {
			return heap.Null, err
		}
		args = append(args, vm.Object(array))
	}
	attributes, err := vm.NewArrayFrom(t, "java/lang/Object", []int{runtime.GOMAXPROCS(0)}, func(threads int) (heap.Ref, error) {
		return t.Box(vm.Int(int32(threads)), bytecode.TInt)
	})
	if err != nil {
		return heap.Null, err
	}
	return newGCInfo.New(t, append(args, vm.Object(attributes))...)
}
