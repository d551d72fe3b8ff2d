package management

import (
	"slices"

	"jvm.example/jvm/internal/gc"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// bean names a memory pool or a memory manager.
type bean int

const (
	heapPool bean = iota
	metadataPool
	youngCollector
	fullCollector
	metadataManager
	numBeans
)

func (b bean) name() string {
	return [numBeans]string{"Java Heap", "Metaspace", "Young Mark Sweep", "Full Mark Sweep", "Metaspace Manager"}[b]
}

// related returns the managers of a pool, or the pools of a manager.
func (b bean) related() []bean {
	return [numBeans][]bean{{youngCollector, fullCollector}, {metadataManager}, {heapPool}, {heapPool}, {metadataPool}}[b]
}

const (
	poolInterface    = "java/lang/management/MemoryPoolMXBean"
	managerInterface = "java/lang/management/MemoryManagerMXBean"
	poolClass        = "sun/management/MemoryPoolImpl"
	managerClass     = "sun/management/MemoryManagerImpl"
	collectorClass   = "sun/management/GarbageCollectorImpl"
	extendedClass    = "com/sun/management/internal/GarbageCollectorExtImpl"
	takesName        = "(Ljava/lang/String;)V"
)

var (
	newPool              = &vm.MethodName{Class: poolClass, Name: "<init>", Descriptor: "(Ljava/lang/String;ZJJ)V"}
	newManager           = &vm.MethodName{Class: managerClass, Name: "<init>", Descriptor: takesName}
	newCollector         = &vm.MethodName{Class: collectorClass, Name: "<init>", Descriptor: takesName}
	newExtendedCollector = &vm.MethodName{Class: extendedClass, Name: "<init>", Descriptor: takesName}
	newUsage             = &vm.MethodName{Class: "java/lang/management/MemoryUsage", Name: "<init>", Descriptor: "(JJJJ)V"}
)

func (l *Library) memoryNatives(class string) []vm.Native {
	list := func(component string, beans ...bean) vm.Func {
		return vm.Func0(func(t *vm.Thread) (heap.Ref, error) { return l.list(t, component, beans) })
	}
	related := func(component string) vm.Func {
		return vm.Func1(func(t *vm.Thread, self heap.Ref) (heap.Ref, error) {
			return l.list(t, component, l.which(self).related())
		})
	}
	switch class {
	case "sun/management/MemoryImpl":
		return []vm.Native{
			{Method: "getMemoryPools0", Func: list(poolInterface, heapPool, metadataPool)},
			{Method: "getMemoryManagers0", Func: list(managerInterface, youngCollector, fullCollector, metadataManager)},
			{Method: "getMemoryUsage0", Func: vm.Func2(l.totalUsage)},
			{Method: "setVerboseGC", Func: vm.Void2(setVerboseGC)},
		}
	case managerClass:
		return []vm.Native{{Method: "getMemoryPools0", Func: related(poolInterface)}}
	case poolClass:
		return []vm.Native{
			{Method: "getMemoryManagers0", Func: related(managerInterface)},
			{Method: "getUsage0", Func: vm.Func1(l.poolUsage)},
			{Method: "getPeakUsage0", Func: vm.Func1(l.peakUsage)},
			{Method: "resetPeakUsage0", Func: vm.Void1(l.resetPeak)},
			{Method: "getCollectionUsage0", Func: vm.Returns(vm.Object(heap.Null))}, // which says that a pool does not measure it
		}
	case collectorClass:
		return []vm.Native{
			{Method: "getCollectionCount", Func: vm.Func1(func(t *vm.Thread, self heap.Ref) (int64, error) {
				return l.collections(t, self).Count, nil
			})},
			{Method: "getCollectionTime", Func: vm.Func1(func(t *vm.Thread, self heap.Ref) (int64, error) {
				return l.collections(t, self).Time.Milliseconds(), nil
			})},
		}
	case extendedClass:
		// Metrics libraries add a listener without asking. No notification is promised, and none is sent.
		return []vm.Native{{Method: "setNotificationEnabled", Func: vm.Nothing()}}
	case "com/sun/management/internal/GcInfoBuilder":
		return []vm.Native{{Method: "getLastGcInfo0", Func: vm.Returns(vm.Object(heap.Null))}} // which says that there is no record
	}
	return nil
}

func (l *Library) list(t *vm.Thread, component string, beans []bean) (heap.Ref, error) {
	return vm.NewArrayFrom(t, component, beans, func(b bean) (heap.Ref, error) { return l.object(t, b) })
}

// object returns the one object that stands for a bean.
func (l *Library) object(t *vm.Thread, b bean) (heap.Ref, error) {
	if object := l.publish(t, b, heap.Null); object != heap.Null {
		return object, nil
	}
	object, err := b.make(t)
	if err != nil {
		return heap.Null, err
	}
	return l.publish(t, b, object), nil
}

// publish offers an object for a bean, and returns the first that was offered.
func (l *Library) publish(t *vm.Thread, b bean, object heap.Ref) heap.Ref {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.beans[b] == heap.Null && object != heap.Null {
		l.beans[b] = object
		t.Pin(object)
	}
	return l.beans[b]
}

func (b bean) make(t *vm.Thread) (heap.Ref, error) {
	name, err := t.NewString(b.name())
	if err != nil {
		return heap.Null, err
	}
	switch b {
	case heapPool, metadataPool:
		const noThreshold = -1
		return newPool.New(t, vm.Object(name), vm.Bool(b == heapPool), vm.Long(noThreshold), vm.Long(noThreshold))
	case metadataManager:
		return newManager.New(t, vm.Object(name))
	}
	if _, err := t.BootClass(extendedClass); err != nil { // jdk.management is not among the modules
		return newCollector.New(t, vm.Object(name))
	}
	return newExtendedCollector.New(t, vm.Object(name))
}

func (l *Library) which(object heap.Ref) bean {
	l.mu.Lock()
	defer l.mu.Unlock()
	return bean(slices.Index(l.beans[:], object))
}

func (l *Library) collections(t *vm.Thread, collector heap.Ref) gc.Collections {
	if l.which(collector) == youngCollector {
		return t.HeapStats().Young
	}
	return t.HeapStats().Full
}

// usage is a MemoryUsage.
type usage struct{ used, committed, max int64 }

func (u usage) object(t *vm.Thread) (heap.Ref, error) {
	return newUsage.New(t, vm.Long(0), vm.Long(u.used), vm.Long(u.committed), vm.Long(u.max))
}

// measure returns a pool's usage, and the highest that has been measured since its peak was reset.
func (l *Library) measure(t *vm.Thread, pool bean) (now, peak usage) {
	if pool == heapPool {
		stats := t.HeapStats()
		now = usage{min(stats.Used, stats.Max), min(max(stats.Used, stats.Committed), stats.Max), stats.Max}
	} else {
		used := t.Used()
		now = usage{used, used, -1}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.peaks[pool] = usage{max(l.peaks[pool].used, now.used), max(l.peaks[pool].committed, now.committed), now.max}
	return now, l.peaks[pool]
}

func (l *Library) totalUsage(t *vm.Thread, _ heap.Ref, ofHeap bool) (heap.Ref, error) {
	pool := metadataPool
	if ofHeap {
		pool = heapPool
	}
	now, _ := l.measure(t, pool)
	return now.object(t)
}

func (l *Library) poolUsage(t *vm.Thread, pool heap.Ref) (heap.Ref, error) {
	return l.totalUsage(t, heap.Null, l.which(pool) == heapPool)
}

func (l *Library) peakUsage(t *vm.Thread, pool heap.Ref) (heap.Ref, error) {
	_, peak := l.measure(t, l.which(pool))
	return peak.object(t)
}

func (l *Library) resetPeak(_ *vm.Thread, object heap.Ref) error {
	pool := l.which(object)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.peaks[pool] = usage{}
	return nil
}

func setVerboseGC(t *vm.Thread, _ heap.Ref, verbose bool) error {
	if verbose {
		t.Collector().SetLog(t.Stdout)
	} else {
		t.Collector().SetLog(nil)
	}
	return nil
}
