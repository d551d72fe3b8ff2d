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
	youngPool bean = iota
	oldPool
	metadataPool
	youngCollector
	fullCollector
	metadataManager
	numBeans

	numPools = metadataPool + 1
)

// name gives the pools HotSpot's names, by which programs look for the one that holds old objects.
func (b bean) name() string {
	return [numBeans]string{"Eden Space", "Tenured Gen", "Metaspace", "Young Mark Sweep", "Full Mark Sweep", "Metaspace Manager"}[b]
}

// related returns the managers of a pool, or the pools of a manager.
func (b bean) related() []bean {
	collectors, heapPools := []bean{youngCollector, fullCollector}, []bean{youngPool, oldPool}
	return [numBeans][]bean{collectors, collectors, {metadataManager}, heapPools, heapPools, {metadataPool}}[b]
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
	newUsage             = &vm.MethodName{Class: usageClass, Name: "<init>", Descriptor: "(JJJJ)V"}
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
			{Method: "getMemoryPools0", Func: list(poolInterface, youngPool, oldPool, metadataPool)},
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
			{Method: "getCollectionUsage0", Func: vm.Func1(l.collectionUsage)},
			{Method: "setPoolUsageSensor", Func: l.setSensor(usageSensor)},
			{Method: "setPoolCollectionSensor", Func: l.setSensor(collectionSensor)},
			{Method: "setUsageThreshold0", Func: l.setThreshold(usageSensor)},
			{Method: "setCollectionThreshold0", Func: l.setThreshold(collectionSensor)},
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
		return []vm.Native{{Method: "setNotificationEnabled", Func: vm.Void3(l.setNotifying)}}
	case builderClass:
		return []vm.Native{
			{Method: "getLastGcInfo0", Func: vm.Func7(l.lastCollection)},
			{Method: "getNumGcExtAttributes", Func: vm.Returns(1)},
			{Method: "fillGcAttributeInfo", Func: vm.Void6(describeThreadCount)},
		}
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
	case youngPool, oldPool, metadataPool:
		// A threshold starts at 0 in a pool that can have one.
		usage, collection := [numPools]int64{unknown, 0, 0}[b], [numPools]int64{unknown, 0, unknown}[b]
		return newPool.New(t, vm.Object(name), vm.Bool(b != metadataPool), vm.Long(usage), vm.Long(collection))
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

// poolUsages divides the sizes of the heap and of the metadata among the pools.
func poolUsages(t *vm.Thread, young, old, committed int64) [numPools]usage {
	old, metadata := min(old, t.MaxHeap), t.Used()
	return [numPools]usage{{young, max(committed-old, young), unknown}, {old, old, t.MaxHeap}, {metadata, metadata, unknown}}
}

// measure returns a pool's usage, and the highest that has been measured since its peak was reset.
func (l *Library) measure(t *vm.Thread, pool bean) (now, peak usage) {
	stats := t.HeapStats()
	now = poolUsages(t, stats.Used-stats.Old, stats.Old, stats.Committed)[pool]
	l.mu.Lock()
	defer l.mu.Unlock()
	l.peaks[pool] = usage{max(l.peaks[pool].used, now.used), max(l.peaks[pool].committed, now.committed), now.max}
	return now, l.peaks[pool]
}

func (l *Library) totalUsage(t *vm.Thread, _ heap.Ref, ofHeap bool) (heap.Ref, error) {
	if ofHeap {
		stats := t.HeapStats()
		return usage{stats.Used, stats.Committed, stats.Max}.object(t)
	}
	now, _ := l.measure(t, metadataPool)
	return now.object(t)
}

func (l *Library) poolUsage(t *vm.Thread, pool heap.Ref) (heap.Ref, error) {
	now, _ := l.measure(t, l.which(pool))
	return now.object(t)
}

// collectionUsage returns a pool's usage after the last collection that could free any of it.
func (l *Library) collectionUsage(t *vm.Thread, object heap.Ref) (heap.Ref, error) {
	pool, stats := l.which(object), t.HeapStats()
	last := stats.Full.Last
	if pool == metadataPool {
		return heap.Null, nil // which says that the pool does not measure it
	} else if pool == youngPool && stats.Young.Last.End.After(last.End) {
		last = stats.Young.Last
	}
	return poolUsages(t, 0, last.After, last.Committed)[pool].object(t)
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
